"""A beach: sand, surf, a lagoon and islands.

Put a `sky` after it.
"""

import numpy as np

from tussock.formats.settings import Color, setting
from tussock.gpu.state import SOLID
from tussock.layers.landscape.horizon import hide_sky, is_seen_from_above
from tussock.layers.plants.plant_renderer import PlantRenderer
from tussock.plants.land import fractal_noise
from tussock.plants.placement import Placements
from tussock.plants.rocks import boulder, island, still
from tussock.plants.sway import Sway
from tussock.scene.layer import Frame, Layer
from tussock.scene.settings import LayerSettings

_NOISE_SIDE = 256
_REACH = 3000.0  # metres from the shore; shaders/shore/shore.vert has the same
_STILL = Sway()
# x, z from the shore, radius and height
_ISLANDS = ((-400, -950, 170, 50), (-260, -1500, 190, 36), (560, -1700, 280, 58), (250, -620, 26, 11))
# x, z from the shore, and size
_BOULDERS = (
    (-7.6, -1.6, 0.75),
    (-6.7, -0.7, 0.34),
    (-8.9, -3.2, 0.5),
    (7.2, 0.6, 0.5),
    (6.5, 1.1, 0.2),
    (8.2, -0.5, 0.85),
)
_PEBBLES = 46
_PEBBLE = (0.5, 0.44, 0.38)
_STONE = (0.38, 0.35, 0.33)


class ShoreSettings(LayerSettings):
    line: float = setting(
        -6.0, "The z of the water's edge; the sea lies beyond it", low=-1e3, high=1e3, unit="m"
    )
    rate: float = setting(0.14, "How often a wave comes in", low=0, high=2, unit="Hz", live=True)
    sand: Color = setting("#c4a680", "Dry sand", live=True)
    shallows: Color = setting("#3f9f9c", "The water over sand", live=True)
    deep: Color = setting("#17527c", "The open sea", live=True)


class Shore(Layer[ShoreSettings]):
    """The plane y = 0, which takes shadows. Put a `sky` after it."""

    Settings = ShoreSettings
    backdrop = True
    casts_shadow = True  # where the other layers' shadows reach; it has no bounds of its own

    def setup(self) -> None:
        self._programs = [
            self.program("shore/shore.vert", "shore/shore.frag", SEA=sea) for sea in (False, True)
        ]
        self._quad = self.gpu.geometry(indices=np.array([0, 1, 2, 2, 1, 3]))
        x, z = np.meshgrid(*[np.arange(_NOISE_SIDE) * 8 / _NOISE_SIDE] * 2)
        noise = np.dstack(
            [fractal_noise(x, z, seed, octaves, 8) for seed, octaves in enumerate((2, 4, 3, 5))]
        )
        self._noise = self.gpu.texture(np.rint(127.5 + 127 * noise.clip(-1, 1)).astype(np.uint8), repeat=True)
        line, random = self.settings.line, self.random()
        islands = [
            island((x, 0, z + line), radius, height, seed)
            for seed, (x, z, radius, height) in enumerate(_ISLANDS)
        ]
        stones = [boulder((x, 0, z + line), size, _STONE, random) for x, z, size in _BOULDERS]
        heaps = random.uniform((-7, 2.2), (7, 6.2), (_PEBBLES // 3, 2))
        for x, z in heaps[np.arange(_PEBBLES) % len(heaps)] + random.normal(0, 0.14, (_PEBBLES, 2)):
            stones.append(boulder((x, 0, z + line), 0.025 + 0.09 * random.random() ** 3, _PEBBLE, random))
        self._land = PlantRenderer(self, still(stones + islands), Placements(), "none")

    def draw(self, frame: Frame) -> None:
        settings = self.settings
        self._land.draw(_STILL, frame, u_debug=False)
        for program in self._programs:
            program.draw(
                self._quad,
                SOLID,
                u_noise=self._noise,
                u_line=settings.line,
                u_phase=self.phase("rate"),
                u_sand=settings.sand,
                u_shallows=settings.shallows,
                u_deep=settings.deep,
            )
        if is_seen_from_above(self, frame.view, frame.view.eye.y):
            hide_sky(self, frame.view, 0.0, 0.9 * _REACH - abs(settings.line))

    def draw_shadow(self, frame: Frame) -> None:
        self._land.draw(_STILL, frame)


LAYER = Shore
