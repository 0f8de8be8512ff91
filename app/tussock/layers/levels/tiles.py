"""Drawing a map's layers as its editor does. Only the tiles near the picture are sent to the GPU."""

import bisect
import itertools
from collections.abc import Sequence
from typing import Any

import moderngl
import numpy as np

from tussock.arrays import F64
from tussock.errors import TussockError, unknown_name
from tussock.gpu.layer_gpu import Gpu
from tussock.gpu.program import Program
from tussock.gpu.state import PAINT, SOLID, Blend
from tussock.layers.levels.tile_atlas import TileAtlas
from tussock.levels.solids import is_marker
from tussock.levels.tile_map import MapLayer, Tile, TileMap, upright_boxes
from tussock.levels.words import FRONT, PLAYER, says
from tussock.motion.clock import Clock
from tussock.scene.camera import Point
from tussock.scene.layer import Frame, Layer

_BLENDS = {"normal": Blend.OVER, "add": Blend.ADD, "multiply": Blend.MULTIPLY, "screen": Blend.SCREEN}
_FRONT_NEARER = 4.0  # front layers lie this far before the layer's depth
_SPARE = 0.25  # of the picture's half size: the camera moves this far before tiles are chosen again
_SHRUNK = 1.5  # texels to a pixel from which they are averaged
_ON_A_FRAME = 1e-6  # s: rounding must not hold an animation's frame past its end


class _Batch:
    """One layer of the map."""

    def __init__(self, gpu: Gpu, layer: MapLayer, atlas: TileAtlas, shown: list[bool]) -> None:
        self.layer, self._gpu, self._atlas = layer, gpu, atlas
        self.count, self.repeats = 0, np.ones(2)
        self._alpha = np.broadcast_to(layer.alpha, layer.which.shape) * np.array(shown)[layer.which]
        self._boxes = layer.boxes().astype(np.float32).reshape(-1, 4).T.copy()
        tiles = [tile if is_shown else Tile() for tile, is_shown in zip(layer.tiles, shown, strict=True)]
        self._rects = np.array([atlas.rect(tile) for tile in tiles])
        # The most texels that any of its tiles has to a world unit.
        sides = np.linalg.norm(layer.places[:, 1:], axis=2).clip(1e-9)
        self.density = float((self._rects[layer.which, 2:] / sides)[self._alpha > 0].max(initial=0))
        self._colors = np.array([tile.color or (1.0,) * 4 for tile in tiles]) * layer.tint
        self._animated = [(index, tile) for index, tile in enumerate(tiles) if tile.frames]
        self._held: list[list[float]] = []  # the corners of the box whose tiles are in the buffer
        self._chosen, self._frames = np.zeros(0, np.intp), list[Tile]()
        self._buffer = gpu.buffer()
        layout = self._buffer, "2f 2f 2f 4f 4f/i", "in_corner", "in_top", "in_side", "in_rect", "in_color"
        self.quad = gpu.geometry(layout, mode=moderngl.TRIANGLE_STRIP, vertices=4)

    def prepare(self, center: Point, half_size: Point, clock: Clock) -> None:
        """Have the buffer hold all that reaches into a box, as it looks now."""
        frames = [_frame_of(tile, clock) for _, tile in self._animated]
        axes = zip(center, half_size, *self._held, strict=True)
        if not (self._held and all(low <= at - half and at + half <= high for at, half, low, high in axes)):
            held = center + np.outer((-1, 1), np.multiply(half_size, 1 + _SPARE))
            self._held = held.tolist()
            low, high = np.where(self.layer.repeat, [[-np.inf], [np.inf]], held).tolist()
            left, bottom, right, top = self._boxes
            near = (right >= low[0]) & (left <= high[0]) & (top >= low[1]) & (bottom <= high[1])
            self._chosen = np.flatnonzero(near & (self._alpha > 0))
        elif frames == self._frames:
            return
        self._frames, self.count = frames, len(self._chosen)
        for (index, _), frame in zip(self._animated, frames, strict=True):
            self._rects[index] = self._atlas.rect(frame)
        which, places = self.layer.which[self._chosen], self.layer.places[self._chosen]
        if any(self.layer.repeat) and self.count:
            places = self._repeated(places[0], held)
        colors = self._colors[which]
        colors[:, 3] *= self._alpha[self._chosen]
        colors[:, :3] *= colors[:, 3:]
        columns = places.reshape(-1, 6), self._rects[which], colors
        self._gpu.upload(self._buffer, np.hstack(columns, dtype=np.float32))

    def _repeated(self, place: F64, box: F64) -> F64:
        """One quad over as many whole copies of a picture as cover the box."""
        step = np.diag(place[1:])
        first, last = np.sort(np.floor((box - place[0]) / step), axis=0) * self.layer.repeat
        self.repeats = last - first + 1
        return upright_boxes(*(place[0] + first * step), *(self.repeats * step))


def _frame_of(tile: Tile, clock: Clock) -> Tile:
    ends = list(itertools.accumulate(seconds for _, seconds in tile.frames))
    if not ends[-1]:
        return tile.frames[0][0]
    time = clock.phase(1 / ends[-1]) * ends[-1] + _ON_A_FRAME
    return tile.frames[bisect.bisect(ends, time) % len(ends)][0]


class TileRenderer:
    def __init__(self, owner: Layer[Any], tiles: TileMap, front: Sequence[str] | None) -> None:
        self._owner = owner
        shown = {layer: [_is_shown(layer, tile) for tile in layer.tiles] for layer in tiles.layers}
        layers = [layer for layer in tiles.layers if any(shown[layer])]
        drawn = (tile for layer in layers for tile in itertools.compress(layer.tiles, shown[layer]))
        self._atlas = TileAtlas(owner.gpu, drawn, tiles.path)
        self._batches = [_Batch(owner.gpu, layer, self._atlas, shown[layer]) for layer in layers]
        self.is_blank = not layers
        self._in_front = _front_layers(layers, front)
        self._background = None
        if tiles.background:
            fill, place = [Tile(color=tiles.background)], upright_boxes(0, 0, *tiles.size)
            everywhere = MapLayer(("",), "scenery", fill, np.zeros(1, np.intp), place, repeat=(True, True))
            self._background = _Batch(owner.gpu, everywhere, self._atlas, [True])
        self._programs: dict[tuple[bool, bool], Program] = {}
        self._program(False, False)
        self.notes = [
            f"The layer {layer.name} blends normally: {layer.blend!r} is none of {', '.join(_BLENDS)}."
            for layer in layers
            if layer.blend not in _BLENDS
        ]

    def draw(self, frame: Frame) -> None:
        owner, view = self._owner, frame.view
        (x, y), half_size, pixel = view.plane_center(owner.settings.parallax), view.half_size, view.pixel
        if not view.is_flat:  # there is no telling how much it sees
            half_size = 16 * half_size[0], 16 * half_size[1]
        filled = self._background and owner.settings.background and not owner.context.transparent
        nearer = 0.0
        for batch in filter(None, [self._background if filled else None, *self._batches]):
            layer = batch.layer
            lag_x = round((x - layer.anchor[0]) * (1 - layer.parallax[0]) / pixel) * pixel
            lag_y = round((y - layer.anchor[1]) * (1 - layer.parallax[1]) / pixel) * pixel
            batch.prepare((x - lag_x, y - lag_y), half_size, owner.clock)
            nearer = _FRONT_NEARER if layer in self._in_front else nearer  # and so is all that lies over it
            uniforms: dict[str, Any] = {
                "u_atlas": self._atlas.texture,
                "u_shift": (lag_x, lag_y, nearer),
                "u_repeats": tuple(batch.repeats.tolist()),
                "instances": batch.count,
            }
            blend = _BLENDS.get(layer.blend, Blend.OVER)
            shrunk = batch.density * pixel >= _SHRUNK
            self._program(shrunk, False).draw(batch.quad, PAINT._replace(blend=blend), **uniforms)
            if layer in self._in_front and blend is Blend.OVER:  # again, into the depth buffer
                self._program(shrunk, True).draw(batch.quad, SOLID, **uniforms)

    def _program(self, shrunk: bool, opaque_only: bool) -> Program:
        if (shrunk, opaque_only) not in self._programs:
            self._programs[shrunk, opaque_only] = self._owner.program(
                "tiles/tile.vert", "tiles/tile.frag", SHRUNK=shrunk, OPAQUE_ONLY=opaque_only
            )
        return self._programs[shrunk, opaque_only]


def _is_shown(layer: MapLayer, tile: Tile) -> bool:
    """A picture of the player, where it starts, makes way for the player."""
    is_player = is_marker(layer, tile) and says((layer.name, *tile.tags), PLAYER)
    return layer.visible and tile.is_drawn and not is_player


def _front_layers(layers: list[MapLayer], names: Sequence[str] | None) -> set[MapLayer]:
    if names is None:
        return {layer for layer in layers if says(layer.names, FRONT)}
    known = {name.casefold(): name for layer in layers for name in layer.names}
    for name in names:
        if name.casefold() not in known:
            raise TussockError(unknown_name("drawn layer", name, known.values()))
    wanted = {name.casefold() for name in names}
    return {layer for layer in layers if not wanted.isdisjoint(map(str.casefold, layer.names))}
