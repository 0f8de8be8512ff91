"""Pictures of plants: pixel art that moves by whole pixels, or anything else bending on a subdivided card.

Pixel art is a cut-out with at most four levels of translucency and 256 colours. Up to 256 pixels a side it
may have more colours, or soft edges with up to 48. If it was saved enlarged, it moves by its own pixels. It
needs a flat camera, and no shader of yours or setting that only a card has, such as `lit`. Its foot is the
atlas's `origin`, or else the middle of its lowest rows. One swing takes 2 s at a speed of 1, and comes back
0.3 as far as it went. Regions that share a name are `tuft_0`, `tuft_1` and so on, and a tileset's cells are
numbered from 0.

A card has up to 24 by 24 cells, and is cut out at half alpha. Up to 160 pixels a side it is not filtered.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from tussock.arrays import F64
from tussock.errors import TussockError
from tussock.formats.packing import Shelves
from tussock.formats.sprites import Sprite
from tussock.layers.painted.pixel_renderer import PIXEL_SHADERS, PixelRenderer, swing_uniforms
from tussock.layers.painted.scenery import copies
from tussock.layers.plants.bending_layer import MAX_COPIES, BendingLayer
from tussock.layers.plants.sprite_settings import SpriteSettings
from tussock.plants.card import card
from tussock.plants.pixels.art import Art
from tussock.plants.plant import BRANCH, LEAF, Plant
from tussock.plants.prepare import Prepared, prepare, stand
from tussock.plants.weights import smoothstep
from tussock.scene.camera import Bounds, View
from tussock.scene.layer import Arrays, Frame, Layer
from tussock.scene.subject import Animation, PixelGrid

_UNFILTERED = 160  # pixels a side, up to which a card's picture is not blended
_ROOM_TO_SWAY = 0.15  # heights, to each side
_LAYOUT_ASPECT = 4.0  # of the rows in which regions stand when they are given no places


class _Card(BendingLayer[SpriteSettings]):
    """One of a sprite layer's pictures, on a card. It uses that layer's programs and OpenGL objects."""

    def __init__(self, owner: Layer[SpriteSettings], sprite: Sprite, **changed: object) -> None:
        super().__init__(owner.settings.model_copy(update=changed), owner.context)
        self.gpu, self.programs, self._sprite = owner.gpu, owner.programs, sprite
        self.setup()

    def prepared(self) -> Prepared:
        prepared = prepare_sprite(self.settings, self._sprite)
        self.corner, self.height = prepared.subject.mesh.positions.min(axis=0), prepared.subject.height
        return prepared


class SpriteLayer(Layer[SpriteSettings]):
    """A picture, or the regions of an atlas or a tileset. Several take the places of `copies` in turn."""

    Settings = SpriteSettings

    def setup(self) -> None:
        settings, sprites = self.settings, self.settings.sprites()
        if not 0 < len(settings.copies) <= MAX_COPIES:
            raise TussockError(
                f"copies must list from 1 to {MAX_COPIES:,} places, not {len(settings.copies):,}"
            )
        arts = [Art.of(sprite, settings.tiles) for sprite in sprites]
        self._arts = {sprite.name: art for sprite, art in zip(sprites, arts, strict=True)}
        tallest = max(map(_height, arts))
        self._texel = settings.height / tallest or 1.0  # world units in a pixel
        self._plants: list[tuple[PixelRenderer, F64]] = []
        self._cards: list[_Card] = []
        is_flat, program = self.context.scene.camera.kind == "flat", None
        for sprite, art, places in zip(sprites, arts, self._places(arts), strict=False):
            if settings.moves_by_pixels(sprite, is_flat=is_flat):
                program = program or self.program(*PIXEL_SHADERS)
                plant = PixelRenderer(self, program, art, settings.pixel_sway(art))
                self._plants.append((plant, places + settings.position))
            else:
                height = settings.height * (_height(art) / tallest)
                self._cards.append(_Card(self, sprite, copies=places.tolist(), height=height))
        self.solid = self.casts_shadow = bool(self._cards)
        self.translucent = any(each.translucent for each in self._cards)
        methods = {method for each in self._cards for method in each.resolved["method"]}
        self.resolved = {"method": [*methods, *["pixels"] * bool(self._plants)]}
        self.notes = self._notes()

    def check(self, settings: SpriteSettings) -> None:
        if settings.sway.pixels is not None and not self._plants:
            raise TussockError('sway.pixels is for pixel art; set method to "pixels" first')

    def draw(self, frame: Frame) -> None:
        for each in self._live_cards():
            each.draw(frame)
        swing = self._stand_plants(frame.view)
        for plant, _ in self._plants:
            plant.draw(frame.view, self._texel, **swing)

    def draw_translucent(self, frame: Frame) -> None:
        for each in self._live_cards():
            each.draw_translucent(frame)

    def draw_shadow(self, frame: Frame) -> None:
        for each in self._live_cards():
            each.draw_shadow(frame)

    def draw_overlay(self, frame: Frame) -> None:
        for each in self._live_cards():
            each.draw_overlay(frame)

    def probe(self, frame: Frame) -> Arrays:
        swing = self._stand_plants(None)
        found = [each.probe(frame) for each in self._live_cards()]
        found += [plant.probe(self._texel, **swing) for plant, _ in self._plants]
        return {key: np.concatenate([arrays[key] for arrays in found]) for key in found[0]}

    def bounds(self) -> Bounds:
        boxes = [each.bounds() for each in self._cards]
        for plant, feet in self._plants:
            box = self._box(plant.art, math.ceil(plant.mesh.reach) * plant.art.scale)
            boxes.append(box + np.array([feet.min(axis=0), feet.max(axis=0)]))
        return np.array([np.min(boxes, axis=(0, 1)), np.max(boxes, axis=(0, 1))])

    def counts(self) -> dict[str, int]:
        triangles = sum(len(plant.mesh.vertices) // 3 * len(feet) for plant, feet in self._plants)
        return {"triangles": triangles + sum(each.counts()["triangles"] for each in self._cards)}

    def choices(self, setting: str) -> Sequence[str]:
        if setting != "regions" or not self.settings.has_regions:
            return ()
        return [sprite.name for sprite in self.settings.model_copy(update={"regions": ()}).sprites()]

    def animations(self) -> dict[str, Animation]:
        """Each region, standing alone at the scale that it has now."""
        settings, found = self.settings, {}
        for name, art in self._arts.items() if settings.has_regions else ():
            height = settings.height and _height(art) * self._texel
            box = self._box(art, _ROOM_TO_SWAY * art.size[1]) + settings.position
            found[name] = Animation({"regions": [name], "height": height, "copies": [[0, 0, 0]]}, box)
        return found

    def pixel_grid(self) -> PixelGrid:
        x, y, _ = np.add(self.settings.position, self.settings.copies[0]).tolist()
        if self._cards:  # its foot may be within a pixel, and its corners are on the grid
            first = self._cards[0]
            texel = first.settings.height / first.height or 1.0
            across, up = (texel * (first.corner[:2] - np.floor(first.corner[:2] + 0.5))).tolist()
            return PixelGrid((x + across, y + up), texel)
        art = self._plants[0][0].art
        tile = (-art.foot[0], art.size[0] - art.foot[0]) if self._is_one_strip() else None
        return PixelGrid((x, y), self._texel, True, tile, {"repeat": True}, art.translucent)

    def _box(self, art: Art, room: float) -> Bounds:
        """From its foot, with `room` pixels at each side."""
        room = 0 if art.tiles else room
        corners = np.array([(-room, 0, 0), (art.size[0] + room, art.size[1], 0)], float)
        return np.asarray((corners - (*art.foot, 0)) * self._texel)

    def _live_cards(self) -> list[_Card]:
        for each in self._cards:
            each.settings = self.settings  # once it is set up, a card reads only what is live
        return self._cards

    def _is_one_strip(self) -> bool:
        return len(self._arts) == len(self.settings.copies) == 1 and self._plants[0][0].art.tiles

    def _stand_plants(self, view: View | None) -> dict[str, Any]:
        settings = self.settings
        for plant, feet in self._plants:
            art = plant.art
            plant.set_sway(settings.pixel_sway(art))
            if view and settings.repeat and self._is_one_strip():
                span, foot = art.size[0] * self._texel, art.foot[0] * self._texel
                x, y, z = feet[0].tolist()
                left, count = copies(view, settings.parallax, x - foot, span, span / 2)
                feet = np.array([(left + foot + span * copy, y, z) for copy in range(count)])
            # Copies of a strip must move alike, to join up.
            plant.place(feet, settings.position[0] if art.tiles else feet[:, 0])
        return swing_uniforms(self, settings.sway.speed, f"{self.name}.sway.speed")

    def _places(self, arts: Sequence[Art]) -> list[F64]:
        """Where each picture's copies stand, from `position`."""
        given = np.array(self.settings.copies, float)
        if len(arts) == 1 or len(given) >= len(arts):
            return [given[index :: len(arts)] for index in range(len(arts))]
        if len(given) > 1:
            raise TussockError(
                f"{len(arts)} regions need as many places in copies, or none; pick some regions"
            )
        sizes = [art.size for art in arts]
        gap = 2 + max(height for _, height in sizes) // 16
        area = sum((width + 2 * gap) * (height + 2 * gap) for width, height in sizes)
        shelves = Shelves(1.25 * math.sqrt(area * _LAYOUT_ASPECT), gap)
        corners = np.array(shelves.place_all(sizes))  # upside down, so that each shelf's feet are level
        feet = corners + [art.foot for art in arts] - (shelves.size[0] // 2, gap)
        return list((np.pad(feet, ((0, 0), (0, 1))) * self._texel + given[0])[:, None])

    def _notes(self) -> list[str]:
        settings, notes = self.settings, [note for each in self._cards[:1] for note in each.notes]
        if self._cards and settings.sway.pixels is not None:
            notes.append(f"{self.name}.sway.pixels does nothing on a card")
        if len(self._arts) == len(self._plants) == 1 and not settings.has_regions:
            plant = self._plants[0][0]
            asked, most = settings.pixel_sway(plant.art), math.floor(plant.mesh.reach + 0.5)
            kind = "a strip of pixel art that tiles" if plant.art.tiles else "pixel art"
            limit = f", which is all that it can bend of the {asked} asked" if most < asked else ""
            if self.name == "subject" or limit:
                notes.append(f"{settings.file.name}: {kind}, swaying by {min(asked, most)} pixels{limit}")
        return notes


def _height(art: Art) -> float:
    """In pixels. As for a mesh, that of something long and low is taken to be a quarter of its length."""
    return max(art.size[1], art.size[0] / 4)


def prepare_sprite(settings: SpriteSettings, sprite: Sprite) -> Prepared:
    """On a card, with its foot at the origin."""
    picture = sprite.pixels
    smooth = max(picture.shape[:2]) > _UNFILTERED if settings.smooth is None else settings.smooth
    mesh = card(picture, settings.file, nearest=not smooth, unlit=not settings.lit)
    chosen: dict[str, object] = {"up": "y" if settings.up == "auto" else settings.up}
    if settings.has_regions and settings.method == "auto":
        chosen["method"] = "color"  # among plants, a stalk with its leaves to one side is no flag
    if sprite.origin and not settings.pivot:
        lowest = int((picture[::-1, :, 3] >= 128).any(axis=1).argmax())
        chosen["pivot"] = sprite.origin[0], sprite.origin[1] - lowest, 0.0
    reading = settings.model_copy(update=chosen)
    prepared = prepare(stand(mesh, reading), reading, finds_branches=False)
    if isinstance(plant := prepared.subject, Plant):
        weights = plant.weights.copy()
        # The whole card is one sheet, but a drawn trunk must not flutter.
        weights[:, LEAF] *= 0.6 * smoothstep(0.0, 0.3, weights[:, BRANCH])
        prepared = replace(prepared, subject=replace(plant, weights=weights))
    return prepared


LAYER = SpriteLayer
