"""From a species to a plant that is ready for the wind."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from tussock.arrays import F64
from tussock.errors import TussockError
from tussock.formats.image import load_image
from tussock.formats.mesh_data import Material, Mesh, Texture, srgb_to_linear
from tussock.motion.lsystem.turtle import Drawing
from tussock.plants.branches.limbs import Limbs, leaf_rows
from tussock.plants.branching import analyse
from tussock.plants.close_ups import peeling_bark, ridged_bark
from tussock.plants.detail import Detail, simplified
from tussock.plants.foliage import Canopy, build_cards, card_offsets, card_sizes
from tussock.plants.plant import Plant
from tussock.plants.species import Cards, Species
from tussock.plants.sprigs import bark_picture, card_picture
from tussock.plants.wood import Part, build_wood, unit

MAX_PLANT_SYMBOLS = 250_000  #: Symbols in a plant's word

_FEWEST_CARDS = 48  # detail never thins foliage below this
_ROUNDNESS = 0.75  # how much of a card's normal comes from the canopy
_KEPT = 8
_DRAWINGS: dict[object, Drawing] = {}
_DETAILS: dict[object, Detail] = {}
_FINE_BARK = {"ridged": ridged_bark, "peeling": peeling_bark}
_LEAF_OF_SPRIG = 0.18  # its length, against a card that shows several

_Made = TypeVar("_Made")


class _Foliage(NamedTuple):
    """All the cards of one kind."""

    material: Material
    look: Cards
    nodes: list[int]
    offsets: F64
    facings: F64


class Specimen:
    """One individual of a species, 1 tall. It is grown once, and can then be built at any level of detail."""

    def __init__(self, species: Species, seed: int) -> None:
        self._key = species.model_dump_json(), seed
        drawing = _kept(
            _DRAWINGS, self._key, lambda: species.walk_3d(species.grow(seed, MAX_PLANT_SYMBOLS), seed)
        )
        foliage = []
        for symbol, look in (("L", species.leaves), ("K", species.blossoms)):
            if marks := [mark for mark in drawing.marks if mark.symbol == symbol]:
                offsets, facings = card_offsets(marks, card_sizes(marks, look.size))
                foliage.append(
                    _Foliage(_card_material(look), look, [m.node for m in marks], offsets, facings)
                )
        corners = [(drawing.points[kind.nodes][:, None] + kind.offsets).reshape(-1, 3) for kind in foliage]
        everything = np.vstack([drawing.points, *corners])
        size = max(everything[:, 1].max(), 0.5 * np.abs(everything).max())
        if not 1e-9 < size < 1e15:
            raise TussockError(f"the plant comes out {size:g} tall; it needs an F, L or K of a usable size")

        self._species, self._seed = species, seed
        self._foliage = [kind._replace(offsets=kind.offsets / size) for kind in foliage]
        self._branching = analyse(drawing, drawing.points / size, species.girth, species.taper, seed)
        if not species.girth:
            self._branching = replace(self._branching, radii=np.minimum(drawing.widths / (2 * size), 1.0))
        if not (foliage or self._branching.stems):
            raise TussockError("the rules draw nothing: the grown word needs an F, L or K")
        cards = np.vstack([np.zeros((0, 3)), *corners]).reshape(-1, 4, 3) / size
        self._canopy = Canopy(cards.mean(axis=1), np.square(cards[:, 1] - cards[:, 0]).sum(axis=1))

    def build(self, detail: float = 1.0, fewest_cards: int = 0) -> Plant:
        """Below a `detail` of 1, twigs are left out and the cards are fewer and larger.

        `fewest_cards` are spared from that thinning.

        The mesh's colours hold the share of the sky that each vertex sees in their alpha, and its attributes
        `_SPROUTS_FROM` and `_SPROUTS_TO` say where and when each vertex appears as the plant grows.
        """
        species, rng = self._species, np.random.default_rng(self._seed)
        parts = build_wood(self._branching, detail)
        colors = [self._bark_colors(part) for part in parts]
        ids = [0] * len(parts)
        materials = [_bark_material(species.bark)]
        cards = sum(len(kind.nodes) for kind in self._foliage)
        for kind in self._foliage:
            part, tints = self._cards(kind, min(max(detail, fewest_cards / cards), 1.0), rng)
            parts.append(part)
            colors.append(tints)
            ids.append(len(materials))
            materials.append(kind.material)

        starts = np.cumsum([0] + [len(part.positions) for part in parts])
        positions, normals, uvs, weights, sprouts_from, sprouts_to = (
            np.vstack(column).astype(np.float32) for column in list(zip(*parts, strict=True))[:-2]
        )
        mesh = Mesh(
            positions,
            np.vstack([part.triangles + starts[i] for i, part in enumerate(parts)]).astype(np.int32),
            normals,
            uvs,
            np.vstack(colors).astype(np.float32),
            tuple(materials),
            np.repeat(ids, [len(part.triangles) for part in parts]).astype(np.int32),
            {"_SPROUTS_FROM": sprouts_from, "_SPROUTS_TO": sprouts_to},
        )
        return Plant(mesh, weights, limbs=self._limbs(parts, len(parts) - len(self._foliage)))

    def levels(self, plant: Plant, detail: float) -> Detail:
        """The levels of detail of `plant`, which `build(detail)` gave."""
        return _kept(_DETAILS, (*self._key, detail), lambda: simplified(plant))

    def loose_leaves(self, count: int) -> tuple[Plant, float]:
        """Cards of no size at the middles of some of its own, and the length of one leaf."""
        if not self._foliage:
            raise TussockError("it has no leaves or blossom to shed")
        kind, rng = self._foliage[0], np.random.default_rng(self._seed)
        part, colors = self._cards(kind, 1.0, rng)
        cards = part.positions.reshape(-1, 4, 3)
        picked = rng.integers(len(cards), size=count)
        size = float(np.median(np.linalg.norm(cards[:, 3] - cards[:, 0], axis=1)))
        material = kind.material
        if not kind.look.image and kind.look.shape not in ("leaf", "maple"):
            material, size = _card_material(Cards(shape="leaf")), _LEAF_OF_SPRIG * size
        corners = (4 * picked[:, None] + np.arange(4)).ravel()
        colors[:, 3] = 1  # out in the open
        normals, uvs, tints = (each[corners].astype(np.float32) for each in (part.normals, part.uvs, colors))
        mesh = Mesh(
            cards[picked].mean(axis=1).repeat(4, axis=0).astype(np.float32),
            (4 * np.arange(count)[:, None, None] + part.triangles[:2]).reshape(-1, 3).astype(np.int32),
            normals,
            uvs,
            tints,
            (material,),
        )
        return Plant(mesh, part.weights[corners[::4].repeat(4)].astype(np.float32)), size

    def _limbs(self, parts: list[Part], first_cards: int) -> Limbs:
        """The wood's rows are the same at any detail, and each card adds one."""
        rows, of_vertex = [self._branching.limb_rows], [part.limbs for part in parts[:first_cards]]
        for part in parts[first_cards:]:
            corners = part.positions.reshape(-1, 4, 3)
            of_vertex.append(sum(map(len, rows)) + np.arange(len(corners)).repeat(4))
            rows.append(leaf_rows(part.sprouts_to[::4, :3], corners[:, 3] - corners[:, 0], part.limbs[::4]))
        return Limbs(np.vstack(rows).astype(np.float32), np.concatenate(of_vertex))

    def _bark_colors(self, part: Part) -> F64:
        _, openness = self._canopy.sample(part.positions)
        color = srgb_to_linear(np.array(self._species.bark_color[:3]))
        return np.column_stack([np.tile(color, (len(openness), 1)), 0.3 + 0.7 * openness])

    def _cards(self, kind: _Foliage, detail: float, rng: np.random.Generator) -> tuple[Part, F64]:
        total = len(kind.nodes)
        count = max(round(total * detail), min(total, _FEWEST_CARDS))
        # Evenly through the word, which is evenly through the crown. Together they cover nearly as much.
        kept = np.arange(count) * total // count
        offsets = kind.offsets[kept] * (total / count) ** 0.44
        part = build_cards(self._branching, np.array(kind.nodes)[kept].tolist(), offsets, kind.facings[kept])
        outwards, openness = self._canopy.sample(part.positions)
        facings = part.normals * np.where((part.normals * outwards).sum(axis=1, keepdims=True) < 0, -1, 1)
        normals = unit(_ROUNDNESS * outwards + (1 - _ROUNDNESS) * facings + (0, 0.15, 0))

        chance = np.repeat(rng.random((total, 2))[kept], 4, axis=0)
        sunny = np.clip(openness * 1.2 - 0.55 + 0.6 * chance[:, 0], 0, 1)[:, None]
        deep, outer = (
            srgb_to_linear(np.array(color[:3])) for color in (kind.look.color, kind.look.sunny_color)
        )
        tints = (deep + (outer - deep) * sunny) * (1 - 0.42 * chance[:, 1:] ** 2)
        return part._replace(normals=normals), np.column_stack([tints, openness])


def _kept(store: dict[object, _Made], key: object, make: Callable[[], _Made]) -> _Made:
    """The last few are kept: a wood's layers grow the same trees, and most edits build a layer again."""
    store[key] = store.pop(key) if key in store else make()
    if len(store) > _KEPT:
        del store[next(iter(store))]
    return store[key]


def _bark_material(pattern: str) -> Material:
    bark = Material("bark", translucency=0.0, double_sided=False)
    if pattern not in _FINE_BARK:
        return replace(bark, texture=Texture(bark_picture(pattern)))
    colors, normals = map(Texture, _FINE_BARK[pattern]())
    return replace(bark, texture=colors, normal_map=normals)


def _card_material(look: Cards) -> Material:
    pixels = load_image(look.image) if look.image else card_picture(look.shape)
    texture = Texture(pixels, wrap=("clamp", "clamp"))
    return Material(look.shape, texture=texture, cutoff=0.4, roughness=0.7, translucency=0.8)
