"""The sky of a 3D scene: air, sun and clouds at the scene's time of day."""

import numpy as np

from tussock.formats.settings import setting
from tussock.gpu.state import State
from tussock.layers.parts.cloud_noise import cloud_noise
from tussock.plants.wood import grid_triangles
from tussock.scene.layer import Frame, Layer
from tussock.scene.light import sun_elevation
from tussock.scene.settings import LayerSettings

_BEHIND_SOLIDS = State(depth_test=True)
_GRID = (41, 37)  # corners across and up
_FLAT_SLOPE = 0.6  # a flat camera has no field of view, so it is shown this much sky to each side


class SkySettings(LayerSettings):
    clouds: float = setting(0.4, "How much of the sky they cover", low=0, high=1, live=True)
    drift: float = setting(
        0.0012, "How fast they pass, in skies a second; a loop holds them still", low=0, high=0.1, live=True
    )
    seed: int = setting(0, "Chooses the clouds", low=0, high=2**31)


class Sky(Layer[SkySettings]):
    """It is cheapest after the solid layers, since it then skips what they cover."""

    Settings = SkySettings
    backdrop = True

    def setup(self) -> None:
        self._by_day, self._by_night = (
            self.program("meadow/sky.vert", "meadow/sky.frag", STARS=stars) for stars in (False, True)
        )
        corners = np.dstack(np.meshgrid(*(np.linspace(-1, 1, side, dtype=np.float32) for side in _GRID)))
        grid = np.arange(_GRID[0] * _GRID[1]).reshape(_GRID[::-1])
        self._grid = self.gpu.geometry(
            (self.gpu.buffer(corners), "2f", "in_clip"), indices=grid_triangles(grid)
        )
        noise = cloud_noise(np.random.default_rng([self.around.scene.seed, self.settings.seed]), 512)
        self._noise = self.gpu.texture(noise, repeat=True)

    def draw(self, frame: Frame) -> None:
        view, settings = frame.view, self.settings
        across, up = (_FLAT_SLOPE, _FLAT_SLOPE * view.size[1] / view.size[0]) if view.is_flat else view.slope
        blown = 0.0 if self.clock.period else self.clock.cycles(settings.drift, 1.0, f"{self.name}.drift")
        program = self._by_day if sun_elevation(self.around.scene.light) > 0 else self._by_night
        program.draw(
            self._grid,
            _BEHIND_SOLIDS,
            u_ahead=tuple(view.forward + view.up * up * view.is_flat),
            u_right=tuple(view.right * across),
            u_up=tuple(view.up * up),
            u_noise=self._noise,
            u_cover=settings.clouds,
            # Along x whatever the wind's direction, which may be edited without the clouds jumping.
            u_drift=(blown % 1.0, 0.0),
        )


LAYER = Sky
