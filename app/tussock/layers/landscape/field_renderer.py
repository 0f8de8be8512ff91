"""Drawing a field of small plants that a vertex shader builds from nothing but their numbers."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tussock.gpu.resources import Geometry
from tussock.gpu.state import SOLID
from tussock.plants.field import BLOCK, CELL, HALF_WIDTH, Plan, Thinning, field_of
from tussock.plants.trail import trail_uniforms
from tussock.scene.layer import Arrays, Frame, Layer

SLOTS = 16  # vertex numbers that each plant has to itself; shaders/meadow/field.glsl has the same

_TABLE_WIDTH = 256
_TABLE_ROWS = 32  # enough for every block of the field, and the cells of the near ones
_PROBED_IN_A_TILE = 16


class Layout(NamedTuple):
    """What decides which plants are drawn, and as which of the shapes."""

    thinning: Thinning
    simplify_at: tuple[float, ...]  # the distances at which each shape gives way to the next
    margin: float  # how far a plant can stray from its root


class FieldRenderer:
    """`shapes` are the triangles of one plant, as slots, from the finest to the plainest.

    `shaders` names a vertex and a fragment shader, without their endings.
    """

    def __init__(self, layer: Layer[Any], shaders: str, shapes: Sequence[NDArray[np.int64]]) -> None:
        self.plan = Plan(np.zeros((0, 2), np.int32), [])
        self._layer, self._shapes = layer, shapes
        still = not layer.settings.bending
        self._whole, self._parted = (
            layer.program(f"{shaders}.vert", f"{shaders}.frag", NO_BENDING=still, PARTING=parting)
            for parting in (False, True)
        )
        self._field = field_of(layer.context.scene.land)
        self._survey = layer.gpu.texture(self._field.survey)
        self._table = layer.gpu.texture(np.zeros((_TABLE_ROWS, _TABLE_WIDTH, 2), np.int32))
        self._salt = int(layer.random().integers(2**31))
        self._owners = [layer.gpu.group() for _ in shapes]
        self._geometries: dict[int, Geometry] = {}
        self._planned_for: object = None
        self._draws: list[tuple[Geometry, int, int, tuple[int, int]]] = []  # with tiles, vertices and u_batch

    def altitude(self, frame: Frame) -> float:
        """Of the eye above the ground."""
        return 0.0 if frame.view.is_flat else self._field.altitude(*frame.view.eye)

    def draw(self, frame: Frame, layout: Layout, **uniforms: Any) -> None:
        uniforms |= self._prepare(frame, layout)
        program = self._parted if uniforms["u_trail_length"] else self._whole
        for geometry, tiles, vertices, batch in self._draws[:1]:
            program.draw_with(uniforms | {"u_batch": batch}, geometry, SOLID, tiles, vertices)
        for geometry, tiles, vertices, batch in self._draws[1:]:
            program.draw_again(geometry, instances=tiles, vertices=vertices, u_batch=batch)

    def probe(self, frame: Frame, layout: Layout, slots: Sequence[int], **uniforms: Any) -> Arrays:
        """Some `slots` of the first few plants of every tile in view, in the wind and without it."""
        uniforms |= self._prepare(frame, layout)
        near = sum(batch.tiles for batch in self.plan.batches if batch.side == 1)
        tiers = (0, 0, near), (near, BLOCK.bit_length() - 1, len(self.plan.cells) - near)
        arrays = {}
        for name, calm in (("rest", {"u_wind_strength": 0.0, "u_trail_length": 0}), ("moved", {})):
            found = [
                self._parted.read_back(
                    self._geometry(0, 1),
                    "v_position",
                    vertices=_PROBED_IN_A_TILE * SLOTS,
                    instances=tiles,
                    u_batch=(first, bits),
                    **uniforms | calm,
                )
                for first, bits, tiles in tiers
            ]
            arrays[name] = np.vstack(found).reshape(-1, SLOTS, 3)[:, slots].reshape(-1, 3)
        return arrays

    def _prepare(self, frame: Frame, layout: Layout) -> dict[str, Any]:
        context, settings, view = self._layer.context, self._layer.settings, frame.view
        matrix = view.matrix(settings.parallax, settings.depth)
        # A flat camera has no eye, so plants thin out from the middle of its picture instead.
        focus = tuple(view.target if view.is_flat else view.eye)
        if (matrix, layout) != self._planned_for:
            self._replan(np.array(focus), np.array(matrix), layout)
            self._planned_for = matrix, layout
        thinning = layout.thinning
        now = frame.tick - 1 + frame.alpha
        return {
            "u_tiles": self._table,
            "u_survey": self._survey,
            "u_field_half_width": HALF_WIDTH,
            "u_salt": self._salt,
            "u_focus": focus,
            "u_thinning": (thinning.density * CELL**2, thinning.near, thinning.reach),
            "u_simplify_at": layout.simplify_at,
            **trail_uniforms(
                lambda tick: context.inputs.at(tick).pointer,
                frame.tick,
                now,
                context.tick_rate,
                context.world.pushers,
            ),
        }

    def _replan(self, focus: NDArray[np.float64], matrix: NDArray[np.float64], layout: Layout) -> None:
        self.plan = self._field.plan(
            focus, matrix, layout.thinning, layout.margin, np.array(layout.simplify_at)
        )
        cells, batches = self.plan
        table = np.zeros((math.ceil(len(cells) / _TABLE_WIDTH), _TABLE_WIDTH, 2), np.int32)
        table.reshape(-1, 2)[: len(cells)] = cells
        self._layer.gpu.upload(self._table, table)
        for batch in batches:
            self._geometry(
                batch.shape, batch.blades
            )  # growing one releases it, so all grow before any is kept
        self._draws = [
            (
                self._geometries[shape],
                tiles,
                plants * self._shapes[shape].size,
                (first, side.bit_length() - 1),
            )
            for first, tiles, side, plants, shape in batches
        ]

    def _geometry(self, shape: int, plants: int) -> Geometry:
        """Indices for at least so many plants. They are made when first needed, with room to spare."""
        triangles, geometry = self._shapes[shape].ravel(), self._geometries.get(shape)
        if geometry is None or geometry.vertices < plants * triangles.size:
            self._owners[shape].release()
            first_slots = SLOTS * np.arange(plants * 3 // 2, dtype=np.uint32)
            indices = first_slots[:, None] + triangles.astype(np.uint32)
            geometry = self._geometries[shape] = self._owners[shape].geometry(indices=indices)
        return geometry


def ribbon(rungs: Sequence[int], tip: int | None = None) -> NDArray[np.int64]:
    """The triangles of a strip whose rung r has the slots 2r and 2r + 1, and which may end in a point."""
    slots = [2 * rung + edge for rung in rungs for edge in (0, 1)] + ([] if tip is None else [tip])
    # From the top down: what is in front is mostly drawn first, and hides the rest before it is shaded.
    return np.array([slots[i : i + 3] for i in range(len(slots) - 2)][::-1])
