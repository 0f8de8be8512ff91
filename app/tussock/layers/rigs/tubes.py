"""Draws traced segments in a 3D scene: bodies as tubes with round ends, and fins as sheets."""

from typing import Any

import moderngl
import numpy as np

from tussock.arrays import F32
from tussock.creatures.looks import FINISH
from tussock.creatures.tracing import BLUR, CAP, SECTION
from tussock.gpu.resources import Geometry
from tussock.gpu.state import PAINT, SOLID
from tussock.layers.rigs.segments import SEGMENT_ATTRIBUTES
from tussock.plants.wood import grid_triangles
from tussock.scene.layer import Layer

_VERTEX, _FRAGMENT = "rig/tube.vert", "rig/tube.frag"
_BODY = PAINT._replace(depth_write=True, cull=True)  # blended, since skins may be translucent
_BODY_SHADOW = SOLID._replace(cull=True)


class Tubes:
    def __init__(self, layer: Layer[Any], sheet: moderngl.Texture) -> None:
        self._gpu, self._sheet = layer.gpu, sheet
        self._program = layer.program(_VERTEX, _FRAGMENT)
        vertex = str(layer.settings.vertex_shader or _VERTEX)
        self._shadow = layer.program(vertex, _FRAGMENT, replaceable=False, SHADOW=True)
        self._shapes: dict[tuple[int, int], tuple[moderngl.Buffer, Geometry]] = {}

    def draw(self, rows: F32, sides: int, *, shadow: bool, **uniforms: Any) -> None:
        """Fins go last, and write no depth, so that bodies show through them."""
        looks = rows[:, 2 * SECTION :]
        roundness, _, opacity, _ = looks.view(np.uint8)[:, 4 * FINISH : 4 * FINISH + 4].T
        is_round, is_end = roundness > 0, rows[:, CAP] != rows[:, SECTION + CAP]
        is_drop_shadow = (opacity < 255) | (looks[:, BLUR] > 0)
        program, body, fin = (self._shadow, _BODY_SHADOW, SOLID) if shadow else (self._program, _BODY, PAINT)
        uniforms["u_sheet"] = self._sheet
        for chosen, shape, state in (
            (is_round & ~is_end, (1, sides), body),
            (is_round & is_end, (max(sides // 3, 2), sides), body),
            (~(is_round | is_drop_shadow), (1, 1), fin),
        ):
            if not len(part := rows.compress(chosen, axis=0)):
                continue
            if shape not in self._shapes:
                self._shapes[shape] = self._shape(*shape)
            segments, geometry = self._shapes[shape]
            self._gpu.upload(segments, part)
            program.draw_with(uniforms, geometry, state, len(part))

    def _shape(self, bands: int, sides: int) -> tuple[moderngl.Buffer, Geometry]:
        """A buffer for segments, and the grid that each is drawn as. With one side it is a sheet."""
        round_it = np.linspace(0, np.pi * min(sides, 2), sides + 1)
        angle, along = np.meshgrid(round_it, np.linspace(0, 1, bands + 1))
        corners = np.dstack([along, np.cos(angle), np.sin(angle)]).round(6).astype(np.float32)
        segments = self._gpu.buffer()
        return segments, self._gpu.geometry(
            (self._gpu.buffer(corners), "3f", "in_corner"),
            (segments, *SEGMENT_ATTRIBUTES),
            indices=grid_triangles(np.arange(angle.size).reshape(angle.shape)),
        )
