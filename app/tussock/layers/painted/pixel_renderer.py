"""Any number of copies of one piece of pixel art, swaying by whole pixels, in one draw call."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tussock.arrays import F32, F64
from tussock.gpu.pixels import premultiply
from tussock.gpu.program import Program
from tussock.gpu.state import OVERLAY, PAINT
from tussock.motion.wind import GUST_WARP, GUST_WAVES
from tussock.plants.pixels.art import Art
from tussock.scene.camera import View
from tussock.scene.layer import Arrays, Layer

PIXEL_SHADERS = ("pixel/plant.vert", "pixel/plant.frag")
SWING_RATE = 0.5  # Hz


def swing_uniforms(layer: Layer[Any], speed: float = 1.0, speed_setting: str = "") -> dict[str, object]:
    """The timing that all of a layer's pixel art shares."""
    clock, gust_rate = layer.clock, layer.wind.settings.gust_rate
    rate = clock.fit(SWING_RATE * speed)
    has_several_swings = rate * (clock.period or 3600) > 1.5  # one alone has no gusts to tell apart
    turns = [
        clock.fit(gust_rate * wave[0]) / rate if has_several_swings else 0.0
        for wave in (*GUST_WAVES, GUST_WARP)
    ]
    return {"u_phase": clock.phase(speed, SWING_RATE, speed_setting), "u_gust_turns": tuple(turns)}


class PixelRenderer:
    """`sway` is in the artist's pixels. `texel` is the world units in a pixel of the file."""

    def __init__(self, layer: Layer[Any], program: Program, art: Art, sway: int) -> None:
        self.art, self._gpu, self._program = art, layer.gpu, program
        self._texture = layer.gpu.texture(premultiply(art.pixels), smooth=False)
        self._vertices, self._copies = layer.gpu.buffer(), layer.gpu.buffer()
        self._geometry = layer.gpu.geometry(
            (self._vertices, "2f 2f 2f 3f", "in_position", "in_uv", "in_part", "in_joint"),
            (self._copies, "3f 2f/i", "in_place", "in_wind"),
        )
        self._rows: F32 = np.zeros((0, 5), np.float32)
        self._sway = -1
        self.set_sway(sway)

    def set_sway(self, sway: int) -> None:
        """The joints depend on it, so a new value cuts the art again."""
        if sway != self._sway:
            from tussock.plants.pixels.mesh import pixel_mesh  # SciPy is slow to load, and paint needs none

            self._sway, self.mesh = sway, pixel_mesh(self.art, sway)
            self._gpu.upload(self._vertices, self.mesh.vertices)

    def place(self, feet: F64, wind_x: ArrayLike, pushes: ArrayLike = 0.0) -> None:
        """Stand copies on (n, 3) `feet`. Each feels the wind at its `wind_x`, and a push from -1 to 1."""
        rows = np.empty((len(feet), 5), np.float32)
        rows[:, :3], rows[:, 3], rows[:, 4] = feet, wind_x, pushes
        if rows.tobytes() != self._rows.tobytes():
            self._rows = rows
            self._gpu.upload(self._copies, rows)

    def draw(self, view: View, texel: float, **uniforms: Any) -> None:
        self._program.draw_with(
            {**self._uniforms(texel), "u_snap": view.is_flat, **uniforms},
            self._geometry,
            OVERLAY if view.is_flat else PAINT,
            len(self._rows),
            len(self.mesh.vertices),
        )

    def probe(self, texel: float, **uniforms: Any) -> Arrays:
        """The corners of every part of one copy after another, in the world. Patches are left out."""
        corners = self.mesh.corners * self.art.scale - self.art.foot
        rest = self._rows[:, None, :3] + np.pad(corners * texel, ((0, 0), (0, 1)))
        moved = self._program.read_back(
            self._geometry,
            "v_position",
            vertices=len(corners),
            instances=len(self._rows),
            **self._uniforms(texel) | {"u_snap": False} | uniforms,
        )
        normals = np.tile(np.array((0, 0, 1), np.float32), (len(moved), 1))
        return {"rest": rest.reshape(-1, 3).astype(np.float32), "moved": moved, "normals": normals}

    def _uniforms(self, texel: float) -> dict[str, Any]:
        scale = self.art.scale
        return {
            "u_texture": self._texture,
            "u_gain": (1.0, 1.0, 1.0, 1.0),
            "u_lift": (0.0, 0.0, 0.0),
            "u_sway": float(self._sway),
            "u_reach": self.mesh.reach,
            "u_foot": (self.art.foot[0] / scale, self.art.foot[1] / scale),
            "u_texel": texel * scale,
        }
