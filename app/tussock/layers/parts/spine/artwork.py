"""The part of a skeleton that never changes, as tables for the shaders: its pages and its vertices."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tussock.errors import TussockError
from tussock.formats.image import Pixels, load_image
from tussock.gpu.pixels import premultiply
from tussock.layers.parts.spine.draw_lists import ATTACHMENT, BLEND_MODES, CLIP, DRAWN, FIGURE, SLOT, UNSEEN
from tussock.spine.model import Floats, SkeletonData

MAX_INFLUENCES = 1 << 22  # over all frames of all attachments; indices travel in 32-bit floats
MAX_SHEET_PIXELS = 16384 * 8192
MIPMAP_LEVELS = 4
_GUTTER = 1 << MIPMAP_LEVELS  # pixels round each page of several, so that no mipmap mixes two


class Sheet(NamedTuple):
    """All the pages in one picture, so that a change of page never splits a draw."""

    pixels: Pixels  # premultiplied
    places: Floats  # (pages, 2, 2): the corner and the size of each page, as parts of the sheet
    smooth: bool


def load_sheet(data: SkeletonData, max_side: int) -> Sheet:
    """Of an atlas that several skeletons share, only the pages that this one uses are read."""
    atlas = data.atlas
    used = sorted({frame.page for item in data.attachments for frame in item.frames})
    gutter = _GUTTER if len(used) > 1 else 0
    sizes = np.array([atlas.page_size(index) for index in used], np.int64).reshape(-1, 2)
    corners, (width, height) = _shelve(sizes + 2 * gutter, max_side)
    if max(width, height) > max_side or width * height > MAX_SHEET_PIXELS:
        limit = f"{max_side:,} a side on this driver and {MAX_SHEET_PIXELS:,} pixels in all"
        cause = (
            f"its pages need a {width}x{height} texture, and the limit is {limit}; export at a smaller scale"
        )
        raise TussockError(cause, atlas.path)
    pixels = np.zeros((height, width, 4), np.uint8)
    for index, (x, y), size in zip(used, corners, sizes, strict=True):
        image = load_image(atlas.page_path(index))
        if image.shape[1::-1] != tuple(size):
            raise TussockError("the page changed while it was being read", atlas.page_path(index))
        # Filtering straight alpha would draw the colour of clear pixels into every edge.
        image = image if atlas.pages[index].premultiplied else premultiply(image)
        image = np.pad(image, ((gutter, gutter), (gutter, gutter), (0, 0)), "edge")
        pixels[y : y + image.shape[0], x : x + image.shape[1]] = image
    places = np.zeros((len(atlas.pages), 2, 2))
    places[used] = np.stack([corners + gutter, sizes], axis=1) / (width, height)
    return Sheet(pixels, places, any(atlas.pages[index].smooth for index in used))


def _shelve(sizes: NDArray[np.int64], max_side: int) -> tuple[NDArray[np.int64], tuple[int, int]]:
    """Lay rectangles in rows, tallest first. Returns their corners and the size of the whole."""
    row_width = min(max_side, 1.5 * math.sqrt(sizes.prod(axis=1).sum()))
    corners = np.zeros_like(sizes)
    x = top = width = bottom = 0
    for index in np.argsort(-sizes[:, 1], kind="stable"):
        wide, tall = sizes[index].tolist()
        if x and x + wide > row_width:
            x, top = 0, bottom
        corners[index] = x, top
        x += wide
        width, bottom = max(width, x), max(bottom, top + tall)
    return corners, (max(width, 1), max(bottom, 1))


class Artwork:
    """A *figure* is one frame of one attachment. Figures with the same triangles share a *topology*."""

    def __init__(self, data: SkeletonData, page_places: Floats) -> None:
        if sum(len(item.bones) * max(len(item.frames), 1) for item in data.attachments) > MAX_INFLUENCES:
            raise TussockError(f"its attachments have more than {MAX_INFLUENCES:,} bone weights", data.path)
        self.slots = np.array([(BLEND_MODES.index(slot.blend), 0) for slot in data.slots], SLOT)
        self.slots["deform_start"] = data.deform_starts[:-1]
        self.attachments = np.zeros(len(data.attachments), ATTACHMENT)
        self.topologies: list[tuple[int, NDArray[np.int32]]] = []  # vertex count and triangles
        known: dict[tuple[int, bytes], int] = {}
        figures = []
        vertices, influences = [np.zeros((0, 4))], [np.zeros((0, 4))]
        vertex_count = influence_count = 0
        clip_corners = np.zeros(len(data.slots), int)  # the most that each slot can show
        for index, item in enumerate(data.attachments):
            count = len(item.starts) - 1
            role = CLIP if item.kind == "clipping" else DRAWN if item.frames else UNSEEN
            self.attachments[index] = (role, len(figures), item.end, item.convex, item.inverse, item.color)
            topology = known.setdefault((count, item.triangles.tobytes()), len(known))
            if topology == len(self.topologies):
                self.topologies.append((count, item.triangles))
            shapes = [
                (page_places[f.page, 0] + f.uvs * page_places[f.page, 1], f.points) for f in item.frames
            ]
            if role == CLIP:
                shapes = [(np.zeros((count, 2)), item.points)]
                clip_corners[item.slot] = max(clip_corners[item.slot], count)
            for uvs, points in shapes:
                figures.append((topology, vertex_count, count, influence_count, len(points)))
                vertices.append(
                    np.column_stack([uvs, item.starts[:-1] + influence_count, np.diff(item.starts)])
                )
                influences.append(np.column_stack([points, item.weights, item.bones]))
                vertex_count, influence_count = vertex_count + count, influence_count + len(points)
        self.figures = np.array(figures, FIGURE)
        self.vertices = np.concatenate(vertices).astype(np.float32)  # u, v, first influence, influences
        self.influences = np.concatenate(influences).astype(np.float32)  # x, y, weight, bone
        self.clip_edges = int(clip_corners.sum())  # the most that one member can need
