"""What the painted 2D layers share: pictures from an atlas, and planes of them that repeat sideways."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import moderngl
import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from tussock.errors import TussockError
from tussock.formats.atlas import Region, load_atlas
from tussock.formats.files import read_bytes
from tussock.formats.image import MAX_IMAGE_PIXELS, image_pixels, open_image
from tussock.formats.palette_binary import color_table
from tussock.gpu.resources import Geometry, Resources
from tussock.gpu.state import OVERLAY, PAINT, State
from tussock.scene.camera import View

Floats = NDArray[np.float64]
Rgba = tuple[float, float, float, float]

MAX_COPIES = 256  # of a repeating plane across the picture
PICTURE_SHADERS = ("scenery/picture.vert", "scenery/picture.frag")

_QUAD = [0, 1, 2, 0, 2, 3]
_MOST_HALVINGS = 3


class Sheet:
    """The regions of an atlas that have these names, on one texture. Other pages are not read."""

    def __init__(self, gpu: Resources, path: Path, names: Iterable[str]) -> None:
        self._gpu = gpu
        self._atlas = atlas = load_atlas(path)
        self.names = sorted(atlas.by_name)
        self.regions: dict[str, list[Region]] = {}
        for name in names:
            atlas.region(name)
            self.regions[name] = [region for region in atlas.regions if region.name == name]
        used = [region for regions in self.regions.values() for region in regions]
        self._tops: dict[int, int] = {}  # pages lie one under another
        pages: list[NDArray[np.uint8]] = []
        for page in sorted({region.page for region in used}):
            self._tops[page] = sum(map(len, pages))
            pages.append(self._load_page(page, [region for region in used if region.page == page]))
            width, height = max(pixels.shape[1] for pixels in pages), sum(map(len, pages))
            if width * height > MAX_IMAGE_PIXELS:
                raise TussockError(f"the pages used have more than {MAX_IMAGE_PIXELS:,} pixels", path)
        if len(pages) != 1:
            width = max((pixels.shape[1] for pixels in pages), default=1)
            pages = [np.pad(pixels, ((0, 0), (0, width - pixels.shape[1]), (0, 0))) for pixels in pages]
        self._pixels = pages[0] if len(pages) == 1 else np.vstack(pages or [np.zeros((1, 1, 4), np.uint8)])
        self._smooth = all(atlas.pages[page].smooth for page in self._tops)
        self._textures: dict[int, moderngl.Texture] = {}
        if max(self._pixels.shape) > (limit := gpu.device.context.max_size):
            raise TussockError(
                f"the pages used are too large for this driver's {limit:,} pixels a side", path
            )

    def texture(self, texels_a_pixel: float) -> moderngl.Texture:
        """Shrunk to suit the scale that it is drawn at. Mipmaps would double a software renderer's work."""
        halvings = (
            min(max(math.floor(math.log2(max(texels_a_pixel, 1)) + 0.3), 0), _MOST_HALVINGS) * self._smooth
        )
        if halvings not in self._textures:
            pixels = self._pixels
            if halvings:
                height, width = pixels.shape[:2]
                # Called RGBX, Pillow shares the memory and does not premultiply a second time.
                image = Image.frombuffer("RGBX", (width, height), pixels, "raw", "RGBX", 0, 1)
                size = max(width >> halvings, 1), max(height >> halvings, 1)
                pixels = np.asarray(image.resize(size, Image.Resampling.BOX))
            self._textures[halvings] = self._gpu.texture(pixels, smooth=self._smooth)
        return self._textures[halvings]

    def uvs(self, region: Region, points: ArrayLike) -> Floats:
        """Texture coordinates of points given 0..1 from the picture's top left."""
        pixels = region.on_page(points) + np.array([0, self._tops[region.page]])
        return np.asarray(pixels / np.array(self._pixels.shape[1::-1]))

    def outline(self, region: Region, columns: int, floor: float = 1.0) -> Floats:
        """Triangles, as points 0..1 from the picture's top left, that leave out the empty sky above it."""
        (left, bottom), _, (right, top), _ = region.corners()
        xs, ys = np.linspace(left, right, 16 * columns), np.linspace(top, bottom, 64)
        last = np.array(self._pixels.shape[1::-1]) - 1
        x, y = (self.uvs(region, np.dstack(np.meshgrid(xs, ys))) * (last + 1)).astype(int).clip(0, last).T
        painted = self._pixels[y, x, 3].reshape(len(ys), columns, -1).any(axis=2)
        skyline = ys[np.maximum(painted.argmax(axis=0) - 3, 0)]
        skyline = np.minimum(np.r_[skyline[0], skyline], np.r_[skyline, skyline[-1]])
        xs, floors = np.linspace(left, right, columns + 1), np.maximum(skyline, min(bottom, floor))
        return grid_triangles(np.stack([np.column_stack([xs, row]) for row in (floors, skyline)]))

    def stand(self, region: Region, x: float, y: float, height: float, columns: int = 0) -> Floats:
        """Triangles as rows of x, y, u, v, standing on (x, y): a quad, or an outline of some `columns`."""
        points = self.outline(region, columns) if columns else region.corners()[_QUAD]
        width = height * region.full_size[0] / region.full_size[1]
        return np.hstack([(points - (0.5, 1)) * (width, -height) + (x, y), self.uvs(region, points)])

    def _load_page(self, page: int, regions: list[Region]) -> NDArray[np.uint8]:
        atlas = self._atlas
        path = atlas.page_path(page)
        pixels = _rgba(open_image(read_bytes(path), path))
        for region in regions:
            far = region.on_page(region.corners()).max(axis=0) - 0.01
            if (far > pixels.shape[1::-1]).any() or min(*region.full_size, region.width, region.height) < 1:
                raise TussockError(f"the region {region.name!r} is empty or lies off its page", atlas.path)
        if not atlas.pages[page].premultiplied:
            pixels = np.asarray(Image.fromarray(pixels).convert("RGBa"))
        return pixels


def _rgba(image: Image.Image) -> NDArray[np.uint8]:
    """Indexed pages are looked up directly, which spares three full-size copies at start-up."""
    if image.mode != "P":
        return image_pixels(image)
    packed = color_table(image).view(np.uint32)[:, 0]
    return np.asarray(packed[np.asarray(image)][..., None].view(np.uint8))


def pictures(gpu: Resources, vertices: ArrayLike) -> Geometry:
    """Triangles for `scenery/picture.vert`, from rows of x, y, u, v."""
    rows = np.asarray(vertices, np.float32).reshape(-1, 4)
    return gpu.geometry((gpu.buffer(rows), "2f 2f", "in_position", "in_uv"), vertices=len(rows))


def grid_triangles(points: NDArray[Any]) -> NDArray[Any]:
    """The triangles that cover a (rows, columns, numbers) grid of vertices."""
    corners = np.stack([points[:-1, :-1], points[1:, :-1], points[1:, 1:], points[:-1, 1:]], axis=2)
    return corners[:, :, _QUAD].reshape(-1, points.shape[2])


def copies(view: View, parallax: float, left: float, span: float, reach: float = 0.0) -> tuple[float, int]:
    """Where the first copy of a repeating plane starts, and how many fill the picture.

    One copy covers `left` to `left + span`, and may stick out by `reach` at either end.
    """
    middle, half = view.plane_center(parallax)[0], view.half_size[0] * (1 if view.is_flat else 4) + reach
    first, last = math.floor((middle - half - left) / span), math.floor((middle + half - left) / span)
    return left + first * span, min(last - first + 1, MAX_COPIES)


def hazed(tint: Rgba, haze_color: Rgba, haze: float) -> dict[str, Any]:
    """The uniforms of `scenery/tint.glsl` that tint a picture and then fade it into the air."""
    opacity = tint[3]
    return {
        "u_gain": (*(channel * (1 - haze) * opacity for channel in tint[:3]), opacity),
        "u_lift": tuple(channel * haze * opacity for channel in haze_color[:3]),
    }


def plane_state(view: View) -> State:
    """Under a flat camera the order of drawing is all that matters, which saves the depth test."""
    return OVERLAY if view.is_flat else PAINT
