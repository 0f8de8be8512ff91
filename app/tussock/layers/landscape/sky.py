"""The sky of a 3D scene: air, sun and clouds at the scene's time of day."""

import math

import numpy as np

from tussock.formats.settings import setting
from tussock.gpu.layer_gpu import Gpu
from tussock.gpu.resources import Geometry
from tussock.gpu.state import State
from tussock.layers.landscape.cloud_noise import cloud_noise
from tussock.plants.wood import grid_triangles
from tussock.scene.layer import Frame, Layer
from tussock.scene.light import sun_elevation
from tussock.scene.settings import LayerSettings

_BEHIND_SOLIDS = State(depth_test=True)
# Corners across and up. A software renderer shades pixels on the edges of triangles twice.
_FINE_GRID, _COARSE_GRID = (41, 37), (21, 21)
_FINE_FROM_QUALITY = 0.3
_FLAT_SLOPE = 0.6  # a flat camera has no field of view, so it is shown this much sky to each side


class SkySettings(LayerSettings):
    clouds: float = setting(0.4, "How much of the sky they cover", low=0, high=1, live=True)
    drift: float = setting(
        0.0012,
        "How fast they pass, in skies a second; a loop holds them still",
        low=0,
        high=0.1,
        live=True,
        when={"clouds": True},
    )
    seed: int = setting(0, "Chooses the clouds", low=0, high=2**31)


class Sky(Layer[SkySettings]):
    """It is cheapest after the solid layers, since it then skips what they cover."""

    Settings = SkySettings
    backdrop = True

    def setup(self) -> None:
        self._programs = {
            (stars, clear): self.program("meadow/sky.vert", "meadow/sky.frag", STARS=stars, CLEAR=clear)
            for stars in (False, True)
            for clear in {False, not self.settings.clouds}
        }
        self._grids = {corners: screen_grid(self.gpu, *corners) for corners in (_FINE_GRID, _COARSE_GRID)}
        noise = cloud_noise(np.random.default_rng([self.context.scene.seed, self.settings.seed]), 512)
        self._noise = self.gpu.texture(noise, repeat=True)

    def draw(self, frame: Frame) -> None:
        view, settings = frame.view, self.settings
        across, up = (_FLAT_SLOPE, _FLAT_SLOPE * view.size[1] / view.size[0]) if view.is_flat else view.slope
        blown = 0.0 if self.clock.period else self.clock.cycles(settings.drift, 1.0, f"{self.name}.drift")
        stars = sun_elevation(self.context.scene.light) <= 0
        program = self._programs.get((stars, not settings.clouds)) or self._programs[stars, False]
        columns, rows = corners = _FINE_GRID if frame.quality >= _FINE_FROM_QUALITY else _COARSE_GRID
        cell = 2 * math.hypot(across / (columns - 1), up / (rows - 1))  # radians, at the most
        program.draw(
            self._grids[corners],
            _BEHIND_SOLIDS,
            u_ahead=tuple(view.forward + view.up * up * view.is_flat),
            u_right=tuple(view.right * across),
            u_up=tuple(view.up * up),
            u_hidden_below=self.gpu.device.hidden_below - cell,
            u_noise=self._noise,
            u_cover=settings.clouds,
            # Along x whatever the wind's direction, which may be edited without the clouds jumping.
            u_drift=(blown % 1.0, 0.0),
        )


def screen_grid(gpu: Gpu, across: int, up: int) -> Geometry:
    """Triangles over the whole picture, with so many corners."""
    corners = np.dstack(np.meshgrid(np.linspace(-1, 1, across), np.linspace(-1, 1, up))).astype(np.float32)
    triangles = grid_triangles(np.arange(across * up).reshape(up, across))
    return gpu.geometry((gpu.buffer(corners), "2f", "in_clip"), indices=triangles)


LAYER = Sky
