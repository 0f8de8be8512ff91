"""The scene's land, as grassy ground out to the horizon.

It is dark under the blades, and beyond them has the colour of their tips, so give both layers the same
colours.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from tussock.formats.settings import Color, setting
from tussock.gpu.program import Program
from tussock.gpu.resources import Geometry
from tussock.gpu.state import SOLID
from tussock.layers.landscape.cloud_noise import cloud_noise
from tussock.layers.landscape.horizon import hide_sky, is_seen_from_above
from tussock.plants.close_ups import litter_picture
from tussock.plants.land import HORIZON, Land
from tussock.plants.wood import grid_triangles, unit
from tussock.scene.layer import Frame, Layer
from tussock.scene.settings import LayerSettings

_EVEN_WITHIN = 25.0  # rings are about evenly spaced this near the origin, and spread out beyond
_RINGS, _SPOKES = 108, 432
_STRAY = 0.015  # metres of height for each from the origin
_FINE_FROM_QUALITY = 0.6
_COVERED_FROM = 30.0  # metres of `shaded_within`: blades then hide how coarsely the near ground is lit
_NEAR_RINGS = 36  # out to 70 m; shaders/meadow/ground.vert fades the speckle by then
# Up to each ring, every how many rings and spokes have a vertex. Near triangles are about as wide as they
# are long, or light would smear along the spokes; far ones are narrow, for the sake of the skyline.
_FINE_STEPS = ((4, 1, 16), (8, 1, 8), (15, 1, 4), (_NEAR_RINGS, 1, 2), (_RINGS, 1, 1))
_PLAIN_STEPS = ((4, 1, 16), (12, 1, 8), (_NEAR_RINGS, 1, 4), (70, 2, 4), (_RINGS, 2, 2))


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
    litter: bool = setting(False, "Fallen leaves lie on it, in its colours")
    bending: bool = setting(True, "Off compiles the gust bands out of the shader, to measure what they cost")


class Ground(Layer[GroundSettings]):
    Settings = GroundSettings
    backdrop = True

    def setup(self) -> None:
        rng = self.random()
        grain = cloud_noise(rng, 256)
        grain[..., 3] = rng.integers(0, 256, grain.shape[:2])
        self._grain = self.gpu.texture(grain, repeat=True)
        self._litter = (
            self.gpu.texture(litter_picture(), mipmaps=True, repeat=True) if self.settings.litter else None
        )
        land = self.context.scene.land
        radii = (
            _EVEN_WITHIN * np.sinh(np.linspace(0, np.arcsinh(HORIZON / _EVEN_WITHIN), _RINGS + 1))[:, None]
        )
        angles = np.arange(_SPOKES) * 2 * np.pi / _SPOKES
        x, z = radii * np.cos(angles), radii * np.sin(angles)
        slope = land.slope(x, z, 0.5 + radii / 50)
        normals = unit(np.dstack([-slope[..., 0], np.ones_like(x), -slope[..., 1]]))
        vertices = np.dstack([x, land.height(x, z), z, normals, land.lushness(x, z)])
        near, far = _web(_FINE_STEPS, 0, _NEAR_RINGS), _web(_FINE_STEPS, _NEAR_RINGS, _RINGS)
        self._fine = [self._part(vertices, near), self._part(vertices, far)]
        self._covered = [self._part(vertices, near, PER_VERTEX=True, CLOSE=True), self._fine[1]]
        self._plain = [
            self._part(vertices, _web(_PLAIN_STEPS, 0, _NEAR_RINGS), PER_VERTEX=True),
            self._part(vertices, _web(_PLAIN_STEPS, _NEAR_RINGS, _RINGS), PER_VERTEX=True, FAR=True),
        ]
        self._lowest = float(vertices[..., 1].min())

    def draw(self, frame: Frame) -> None:
        settings, view = self.settings, frame.view
        is_covered = settings.shaded_within >= _COVERED_FROM and not self._fine[0][0].build.is_own
        parts = self._covered if is_covered else self._fine
        parts = self._plain if frame.quality < _FINE_FROM_QUALITY else parts
        altitude = _altitude(self.context.scene.land, *view.eye)
        from_above = is_seen_from_above(self, view, altitude)
        for program, geometry in parts:
            program.draw(
                geometry,
                SOLID._replace(cull=from_above),
                u_grain=self._grain,
                u_litter=self._litter,
                u_root_color=settings.root_color[:3],
                u_tip_color=settings.tip_color[:3],
                u_dry_color=settings.dry_color[:3],
                u_shaded_within=settings.shaded_within * (0.36 + 0.64 * frame.quality),
            )
        if from_above:
            hide_sky(self, view, self._lowest, 0.99 * HORIZON)

    def _part(
        self, vertices: NDArray[np.float64], triangles: NDArray[np.int64], **flags: bool
    ) -> tuple[Program, Geometry]:
        # Numbered in order of use, so that a vertex is still cached when it is next needed.
        used, first_use, numbers = np.unique(triangles, return_index=True, return_inverse=True)
        order = np.argsort(first_use)
        buffer = self.gpu.buffer(vertices.reshape(-1, 7)[used[order]].astype(np.float32))
        layout = buffer, "3f 3f 1f", "in_position", "in_normal", "in_lushness"
        flags["NO_BENDING"] = not self.settings.bending
        flags["LITTER"] = self.settings.litter
        program = self.program("meadow/ground.vert", "meadow/ground.frag", **flags)
        return program, self.gpu.geometry(layout, indices=np.argsort(order)[numbers])


@lru_cache(maxsize=4)
def _altitude(land: Land, x: float, y: float, z: float) -> float:
    """At the least: further out the triangles are larger, and stray further from the land."""
    out = math.hypot(x, z)
    if out > 0.99 * HORIZON:  # from beyond the rim, its underside shows
        return 0.0
    return y - float(land.height(x, z)) - _STRAY * out


def _web(steps: tuple[tuple[int, int, int], ...], first: int, last: int) -> NDArray[np.int64]:
    """The triangles from the `first` ring to the `last`, as numbers of crossings of rings and spokes."""
    rows = []
    for ring in range(first, last + 1):
        _, ring_step, spoke_step = next(step for step in steps if ring <= step[0])
        if ring % ring_step == 0:
            # A crossing that is left out gives way to its neighbour, so rings join with no cracks.
            rows.append(ring * _SPOKES + np.arange(_SPOKES + 1) % _SPOKES // spoke_step * spoke_step)
    wedges = np.split(grid_triangles(np.array(rows)), _SPOKES // 16, axis=1)  # narrow, for the vertex cache
    triangles = np.reshape(wedges, (-1, 3))
    return np.asarray(triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)])


LAYER = Ground
