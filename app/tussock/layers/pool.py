"""A pool seen from above: sand and pebbles under rippling, sunlit water.

The bed is costly to paint and never moves, so it is painted again only when the view or a shader changes.
"""

import moderngl
import numpy as np
from numpy.typing import NDArray

from tussock.formats.settings import Color, Vec2, setting
from tussock.gpu.resources import Resources, texture_of
from tussock.gpu.state import COVER, OVERLAY
from tussock.layers.parts.caustics import caustic_tile
from tussock.scene.layer import Frame, Layer
from tussock.scene.settings import LayerSettings

_GRID = (28, 16)  # cells across and up the picture
_WAVE_RATES = (1.0, 1.37, 0.79)  # against `ripple`


class PoolSettings(LayerSettings):
    center: Vec2 = setting((0.0, 0.0), "Its deepest point", unit="world units")
    radius: float = setting(900.0, "From there to the shore, sideways", low=1, high=1e5, unit="world units")
    aspect: float = setting(1.6, "How much wider it is than tall", low=0.1, high=10)
    pebbles: int = setting(9000, "How many lie in and round it", low=0, high=200_000)
    sand: Color = setting("#f2dcae", "The bed's colour when dry", live=True)
    shallow: Color = setting("#5cdce8", "The tint of a little water", live=True)
    deep: Color = setting("#07234f", "The colour of a lot of it", live=True)
    murk: float = setting(1.7, "How soon depth hides the bed", low=0, high=20, live=True)
    caustics: float = setting(1.0, "How bright the moving net of light is", low=0, high=4, live=True)
    ripple: float = setting(0.3, "How fast the water moves", low=0, high=5, unit="Hz", live=True)


class Pool(Layer[PoolSettings]):
    Settings = PoolSettings
    backdrop = True

    def setup(self) -> None:
        gpu = self.gpu
        self._sand = self.program("common/fullscreen.vert", "pool/sand.frag", replaceable=False)
        self._pebble = self.program("pool/pebble.vert", "pool/pebble.frag", replaceable=False)
        self._flood = self.program("common/fullscreen.vert", "pool/flood.frag", replaceable=False)
        self._water = self.program("pool/water.vert", "pool/water.frag")
        self._triangle = gpu.geometry(vertices=3)
        pebbles = (gpu.buffer(self._scatter()), "3f/i", "in_pebble")
        self._pebbles = gpu.geometry(pebbles, mode=moderngl.TRIANGLE_STRIP, vertices=4)
        columns, rows = _GRID
        corners = np.stack(np.meshgrid(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1)), axis=-1)
        cells = np.arange(corners.size // 2).reshape(rows + 1, -1)[:-1, :-1, None]
        indices = cells + np.array([0, 1, columns + 1, columns + 1, 1, columns + 2])
        self._grid = gpu.geometry(
            (gpu.buffer(corners.astype(np.float32)), "2f", "in_corner"), indices=indices
        )
        self._net = gpu.texture(caustic_tile(), repeat=True)
        self._canvases = gpu.own(Resources(gpu.device))
        self._painted: object = None

    def draw(self, frame: Frame) -> None:
        settings, view = self.settings, frame.view
        basin = (*settings.center, settings.radius, settings.radius / settings.aspect)
        builds = [program.build for program in self.programs]
        wanted = (view.size, view.half_size, view.plane_center(settings.parallax), settings, builds)
        if wanted != self._painted:
            self._paint(view.size, basin)
            self._painted = wanted
        self._water.draw(
            self._grid,
            COVER,
            u_basin=basin,
            u_bed=self._bed,
            u_net=self._net,
            u_caustics=settings.caustics,
            u_phases=[self.phase("ripple", rate) for rate in _WAVE_RATES],
        )

    def _paint(self, size: tuple[int, int], basin: tuple[float, ...]) -> None:
        settings, device = self.settings, self.around.device
        self._canvases.release()
        dry, wet = self._canvases.target(size), self._canvases.target(size)
        self._bed = texture_of(wet)
        self._bed.filter = texture_of(dry).filter = (moderngl.LINEAR, moderngl.LINEAR)
        with device.detour(dry):
            self._sand.draw(self._triangle, COVER, u_basin=basin, u_sand=settings.sand)
            self._pebble.draw(self._pebbles, OVERLAY, instances=settings.pebbles)
        with device.detour(wet):
            self._flood.draw(
                self._triangle,
                COVER,
                u_basin=basin,
                u_bed=texture_of(dry),
                u_shallow=settings.shallow,
                u_deep=settings.deep,
                u_murk=settings.murk,
            )

    def _scatter(self) -> NDArray[np.float32]:
        """x, y and radius, smallest first. Most lie in drifts, which are coarsest in their middles."""
        settings, rng = self.settings, self.random()
        count, reach = settings.pebbles, 1.5 * np.array([settings.radius, settings.radius / settings.aspect])
        drifts = rng.uniform(-1, 1, (max(count // 110, 1), 2)) * reach
        stray = rng.normal(0, 1, (count, 2))
        places = drifts[rng.integers(len(drifts), size=count)] + stray * rng.choice([38, 70, 220], (count, 1))
        radii = (
            2.2
            + 26 * rng.random(count) ** 7 * np.exp(-0.3 * (stray**2).sum(axis=1))
            + 4 * rng.random(count) ** 2
        )
        return np.column_stack([places + settings.center, radii])[np.argsort(radii)].astype(np.float32)


LAYER = Pool
