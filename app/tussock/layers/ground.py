"""The scene's land, as grassy ground out to the horizon."""

import numpy as np

from tussock.formats.settings import Color, setting
from tussock.gpu.resources import Geometry
from tussock.gpu.state import SOLID
from tussock.layers.parts.cloud_noise import cloud_noise
from tussock.plants.land import HORIZON
from tussock.plants.wood import grid_triangles, unit
from tussock.scene.layer import Frame, Layer
from tussock.scene.settings import LayerSettings

_EVEN_WITHIN = 25.0  # rings are about evenly spaced this near the origin, and spread out beyond
_RINGS, _SPOKES = 108, 432
_FINE_FROM_QUALITY = 0.6


class GroundSettings(LayerSettings):
    root_color: Color = setting("#24502a", "The colour under blades", live=True)
    tip_color: Color = setting("#729e3c", "The colour of lush grass seen from afar", live=True)
    dry_color: Color = setting("#b8a558", "The colour of dry patches", live=True)
    shaded_within: float = setting(
        60.0,
        "How far from the eye it is dark, as under blades; 0 is a lawn",
        low=0,
        high=500,
        unit="m",
        live=True,
    )
    bending: bool = setting(True, "Off compiles the gust bands out of the shader, to measure what they cost")


class Ground(Layer[GroundSettings]):
    Settings = GroundSettings
    backdrop = True

    def setup(self) -> None:
        flags = {"NO_BENDING": not self.settings.bending}
        self._programs = [
            self.program(
                "meadow/ground.vert", "meadow/ground.frag", replaceable=True, PER_VERTEX=plain, **flags
            )
            for plain in (False, True)
        ]
        self._grain = self.gpu.texture(cloud_noise(self.random(), 256), repeat=True)
        land = self.around.scene.land
        radii = (
            _EVEN_WITHIN * np.sinh(np.linspace(0, np.arcsinh(HORIZON / _EVEN_WITHIN), _RINGS + 1))[:, None]
        )
        angles = np.arange(_SPOKES) * 2 * np.pi / _SPOKES
        x, z = radii * np.cos(angles), radii * np.sin(angles)
        slope = land.slope(x, z, 0.5 + radii / 50)
        normals = unit(np.dstack([-slope[..., 0], np.ones_like(x), -slope[..., 1]]))
        vertices = np.dstack([x, land.height(x, z), z, normals, land.lushness(x, z)])
        self._vertices = self.gpu.buffer(vertices.astype(np.float32))
        self._webs = self._web(1), self._web(2)

    def draw(self, frame: Frame) -> None:
        settings = self.settings
        plain = frame.quality < _FINE_FROM_QUALITY
        self._programs[plain].draw(
            self._webs[plain],
            SOLID,
            u_grain=self._grain,
            u_root_color=settings.root_color[:3],
            u_tip_color=settings.tip_color[:3],
            u_dry_color=settings.dry_color[:3],
            u_shaded_within=settings.shaded_within * (0.36 + 0.64 * frame.quality),
        )

    def _web(self, step: int) -> Geometry:
        """Triangles between every `step`th ring and spoke, from the middle outwards."""
        grid = np.arange((_RINGS + 1) * _SPOKES).reshape(-1, _SPOKES)[::step, ::step]
        indices = grid_triangles(np.hstack([grid, grid[:, :1]]))
        layout = self._vertices, "3f 3f 1f", "in_position", "in_normal", "in_lushness"
        return self.gpu.geometry(layout, indices=indices)


LAYER = Ground
