"""Any number of copies of one plant, bent by the wind. Many are culled, and simplified with distance."""

import itertools
from typing import Any

import numpy as np

from tussock.arrays import F32
from tussock.errors import TussockError
from tussock.formats.mesh_data import OPACITY, TANGENT
from tussock.gpu.resources import Attributes
from tussock.layers.plants.motion_uniforms import response_uniforms, wind_uniforms
from tussock.layers.plants.pivots import Pivots
from tussock.layers.plants.surfaces import Surfaces
from tussock.layers.plants.visible_copies import Batch, VisibleCopies
from tussock.plants.detail import Detail, simplified, whole
from tussock.plants.placement import Placements
from tussock.plants.plant import Plant
from tussock.plants.sway import Method, Sway
from tussock.scene.camera import Bounds
from tussock.scene.layer import Arrays, Frame, Layer

PLANT_SHADER = "plant/plant.vert"

MAX_PROBED_VERTICES = 100_000_000  #: Vertices that `probe()` gives for a layer of plants

# So many copies are culled and simplified; and so few, if they have so many triangles in all.
_MANY, _FEW, _HEAVY = 200, 4, 200_000
_ROOM_TO_SWAY = 0.1  # heights, to each side
_MOST_SORTS = 32  # of translucent triangles in a frame; more copies than this share them


def are_many(copies: int, plant: Plant) -> bool:
    return copies >= _MANY or (copies >= _FEW and copies * len(plant.mesh.triangles) >= _HEAVY)


class PlantRenderer:
    """The layer keeps its `Sway` in a setting called `sway`, so that editing its speed makes no jump.

    A `vertex_shader` of your own includes `plant/plant.glsl` and calls `emit_plant`; give it `attributes`
    here and uniforms when drawing. With `one_by_one`, every copy gets its own draw calls.
    With a `detail`, even few copies use it.
    """

    def __init__(
        self,
        layer: Layer[Any],
        plant: Plant,
        placements: Placements,
        method: Method = "color",
        *,
        vertex_shader: str = PLANT_SHADER,
        fragment_shader: str = "plant/surface.frag",
        attributes: tuple[Attributes, ...] = (),
        one_by_one: bool = False,
        stagger: float = 0.0,
        detail: Detail | None = None,
    ) -> None:
        self.plant, self.placements, self.method = plant, placements, method
        self._layer, self._stagger = layer, stagger
        self._height = plant.height
        self._moment: object = None
        rows = placements.rows()
        self.copies = len(rows)
        mesh, is_culled = plant.mesh, detail is not None or (are_many(self.copies, plant) and not one_by_one)
        # OpenGL promises 16 attributes, and with all these there is no room for the levels'.
        is_full = (
            method == "color" and plant.feet is not None and {OPACITY, TANGENT} <= mesh.attributes.keys()
        )
        detail = detail or (simplified(plant) if is_culled and not (attributes or is_full) else whole(mesh))
        self._levels = detail.levels
        self._limbs = plant.limbs if method == "branches" else None
        self._table = self._limbs and layer.gpu.texture(self._limbs.texels(), smooth=False)
        for name, layout, values, picked in (
            ("in_foot", "4f", plant.feet, detail.sources),
            (
                "in_branch_gradient",
                "3f",
                plant.branch_gradients() if method == "color" else None,
                detail.sources,
            ),
            ("in_limb", "1f", self._limbs.of_vertex if self._limbs else None, detail.moves_as),
        ):
            if values is not None:
                attributes = (
                    *attributes,
                    (layer.gpu.buffer(values[picked].astype(np.float32)), layout, name),
                )
        self._pivots: Pivots | None = None
        self._rows = np.pad(rows, ((0, 0), (0, 1)))  # none has morphed
        self._uploaded, self._copies_buffer = self._rows, layer.gpu.buffer(self._rows)
        self._copies = (self._copies_buffer, "4f 3f 3f 1f/i", "in_place", "in_turn", "in_tint", "in_morph")
        self._all: list[Batch] = [(0, each) for each in (self._rows[:, None] if one_by_one else [self._rows])]
        self._surfaces = Surfaces(
            layer,
            mesh,
            plant.weights,
            vertex_shader,
            self._copies,
            *attributes,
            fragment_shader=fragment_shader,
            detail=detail,
            SWAY="sway_color" if self._limbs else f"sway_{method}",
            LIMBS=bool(self._limbs),
            BRANCHES=method == "color",
            OWN_FEET=plant.feet is not None,
        )
        self.bounds = self._bounds(rows)
        box = np.array([detail.positions.min(axis=0), detail.positions.max(axis=0)], np.float64)
        sizes = [level.pixels for level in self._levels[1:]]
        self._visible = VisibleCopies(rows, box, self._height, sizes) if is_culled else None

    def draw(self, sway: Sway, frame: Frame, **uniforms: object) -> None:
        """The colour pass, or the shadow pass if `frame` is its."""
        uniforms = self.uniforms(sway) | uniforms
        for level, rows in self._batches(sway, frame):
            uniforms.update(self._begin(level, rows))
            self._surfaces.draw(uniforms, len(rows), shadow=frame.shadow is not None, level=level)

    def draw_translucent(self, sway: Sway, frame: Frame) -> None:
        """The farthest copies first."""
        if not (self._surfaces.is_translucent and self.copies):
            return
        uniforms, (x, y, z) = self.uniforms(sway), frame.view.forward.to_tuple()
        batches = self._batches(sway, frame) if self._visible else [(0, self._rows)]
        for level, rows in reversed(batches):
            rows = rows[np.argsort(-rows[:, :3] @ (x, y, z), kind="stable")]
            for part in np.array_split(rows, min(len(rows), max(_MOST_SORTS >> level, 1))):
                own, (cos, sin) = self._begin(level, part), part[-1, 4:6].tolist()
                forward = (cos * x - sin * z, y, cos * z + sin * x)
                self._surfaces.draw_translucent(uniforms | own, forward, len(part), level)

    def draw_pivots(self, sway: Sway, frame: Frame, **uniforms: object) -> None:
        """For the debug view. Of many copies, only those that are drawn whole have them."""
        for level, rows in self._batches(sway, frame):
            if self._limbs and len(rows) and not level:
                self._pivots = self._pivots or Pivots(self._layer, self._limbs, self.plant.feet, self._copies)
                self._begin(level, rows)
                self._pivots.draw(self.uniforms(sway) | uniforms, len(rows))

    def probe(self, sway: Sway, **uniforms: object) -> Arrays:
        """Every vertex of one copy after another, in the world, whether or not it is in view."""
        positions = self.plant.mesh.positions
        if self.copies * len(positions) > MAX_PROBED_VERTICES:
            cause = f"probe() would give over {MAX_PROBED_VERTICES:,} vertices for layer {self._layer.name!r}"
            raise TussockError(f"{cause}; probe a scene with fewer copies")
        uniforms = self.uniforms(sway) | uniforms
        moved, normals = (self._read_back(varying, uniforms) for varying in ("v_position", "v_normal"))
        return {"rest": self.placements.placed(positions), "moved": moved, "normals": normals}

    def _batches(self, sway: Sway, frame: Frame) -> list[Batch]:
        # A shader that tells copies apart by their numbers needs them all, in their order.
        if not self._visible or self._surfaces.reads("gl_InstanceID"):
            return self._all
        settings, wind = self._layer.settings, self._layer.wind.settings
        push = wind.strength * (1 + wind.gustiness) * (1 + sway.lean)
        room = min(push * (sway.trunk + sway.branch + sway.leaf), 1.0)
        if self.method in ("skew", "uv") or settings.vertex_shader:  # these stretch, by their own amounts
            room += 1.0
        matrix = frame.view.matrix(settings.parallax, settings.depth)
        return self._visible.batches(frame, matrix, morphs=self._surfaces.reads("in_morph"), room=room)

    def _begin(self, level: int, rows: F32) -> dict[str, object]:
        """Make ready to draw some copies, and give their level's uniforms."""
        if rows is not self._uploaded:
            self._layer.gpu.upload(self._copies_buffer, rows)
            self._uploaded = rows
        after = self._levels[min(level + 1, len(self._levels) - 1)]
        return {"u_flutter_kept": (self._levels[level].flutter, after.flutter)}

    def first_copy(self, sway: Sway) -> F32:
        """Where the real vertex shader puts the first copy's vertices."""
        return self._surfaces.read_back("v_position", self.uniforms(sway) | self._begin(0, self._rows[:1]))

    def _read_back(self, varying: str, uniforms: dict[str, object]) -> F32:
        found = [
            self._surfaces.read_back(varying, uniforms | self._begin(level, rows), len(rows))
            for level, rows in self._all
        ]
        return np.concatenate(found) if len(found) > 1 else found[0]

    def uniforms(self, sway: Sway) -> dict[str, object]:
        """Those that move it. Every pass of a frame gets the same dictionary, and must not change it."""
        layer, clock, is_skewed = self._layer, self._layer.clock, self.method == "skew"
        moment = clock.time, sway, layer.wind.settings, clock.drift, clock.tweened
        if moment != self._moment:
            self._moment = moment
            self._uniforms: dict[str, object] = {
                **wind_uniforms(layer.wind, pulses=is_skewed),
                **response_uniforms(sway, layer.clock, f"{layer.name}.sway.speed"),
                "u_height": self._height,
                "u_stagger": self._stagger,
                "u_limbs": self._table,
                "u_skew": layer.wind.skew() if is_skewed else 0.0,  # for stored copies of plant.glsl
                "u_one_weight": self.method != "color",
            }
        return self._uniforms

    def _bounds(self, rows: F32) -> Bounds:
        if not len(rows):
            return np.zeros((2, 3))
        positions = self.plant.mesh.positions
        height = self._height if self.plant.feet is None else float(self.plant.feet[:, 3].max())
        room = height * np.array([_ROOM_TO_SWAY, 0.02, _ROOM_TO_SWAY])
        box = np.column_stack([positions.min(axis=0) - room * (1, 0, 1), positions.max(axis=0) + room])
        corners = self.placements.placed(np.array(list(itertools.product(*box)), np.float32))
        return np.array([corners.min(axis=0), corners.max(axis=0)], np.float64)
