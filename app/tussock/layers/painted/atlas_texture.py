"""Pictures from a texture atlas, on one texture, with outlines that leave out what is not painted."""

import math
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

import moderngl
import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from tussock.arrays import F64
from tussock.errors import TussockError
from tussock.formats.atlas import Region, load_atlas
from tussock.formats.files import read_bytes
from tussock.formats.image import MAX_IMAGE_PIXELS, image_pixels, open_image
from tussock.formats.palette_binary import color_table
from tussock.gpu.layer_gpu import Gpu
from tussock.layers.painted.scenery import QUAD, grid_triangles

_MOST_HALVINGS = 3
_BLUR = 1 << _MOST_HALVINGS  # texels by which paint may spread when it is shrunk
_BAND = 8 * _BLUR  # rows that are turned into RGBA at once


class AtlasTexture:
    """The regions of an atlas that have these names. Other pages are not read.

    Indexed pages stay indexed until they are sent, for fresh memory is much of the time that starting takes.
    """

    def __init__(self, gpu: Gpu, path: Path, names: Iterable[str]) -> None:
        self._gpu = gpu
        self._atlas = atlas = load_atlas(path)
        self.names = sorted(atlas.by_name)
        self.regions: dict[str, list[Region]] = {}
        for name in names:
            atlas.region(name)
            self.regions[name] = [region for region in atlas.regions if region.name == name]
        used = [region for regions in self.regions.values() for region in regions]
        self._pages: dict[int, Image.Image] = {}
        self._tops: dict[int, int] = {}  # pages lie one under another
        width = height = 0
        for page in sorted({region.page for region in used}):
            image = self._load_page(page, [region for region in used if region.page == page])
            self._pages[page], self._tops[page] = image, height
            width, height = max(width, _whole_blurs(image.width)), height + _whole_blurs(image.height)
            if width * height > MAX_IMAGE_PIXELS:
                raise TussockError(f"the pages used have more than {MAX_IMAGE_PIXELS:,} pixels", path)
        self._size = max(width, _BLUR), max(height, _BLUR)
        if max(self._size) > (limit := gpu.max_size):
            cause = f"the pages used are too large for this driver's {limit:,} pixels a side"
            raise TussockError(cause, path)
        self._smooth = all(atlas.pages[page].smooth for page in self._pages)
        self._textures: dict[int, moderngl.Texture] = {}

    def texture(self, texels_a_pixel: float) -> moderngl.Texture:
        """Shrunk to suit the scale that it is drawn at. Mipmaps would double a software renderer's work."""
        halvings = 0
        if self._smooth and texels_a_pixel > 1:
            halvings = min(math.floor(math.log2(texels_a_pixel) + 0.3), _MOST_HALVINGS)
        if halvings not in self._textures:
            self._textures[halvings] = self._send(1 << halvings)
        return self._textures[halvings]

    def uvs(self, region: Region, points: ArrayLike) -> F64:
        """Texture coordinates of points given 0..1 from the picture's top left."""
        return np.asarray((region.on_page(points) + np.array([0, self._tops[region.page]])) / self._size)

    def skyline(self, region: Region, columns: int) -> F64:
        """Where paint starts in each column of the part that the atlas keeps: 0..1 from the picture's top."""
        corners = region.on_page(region.corners()).round().astype(int)
        (x, y), (right, bottom) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
        step = 2 if self._smooth else 1  # smooth paint is never one texel thin
        size = -((x - right) // step), -((y - bottom) // step)
        image = self._pages[region.page].resize(size, Image.Resampling.NEAREST, (x, y, right, bottom))
        painted = np.rot90(np.asarray(image.convert("RGBA").getchannel("A")), -region.degrees // 90)
        sides = [column * painted.shape[1] // columns for column in range(columns + 1)]
        painted = np.array([painted[:, left : right + 1].any(axis=1) for left, right in pairwise(sides)])
        rows = np.where(
            painted.any(axis=1), np.maximum(step * painted.argmax(axis=1) - _BLUR, 0), region.height
        )
        return np.asarray(region.corners()[1, 1] + rows / region.full_size[1])

    def outline(self, region: Region, columns: int, floor: float = 1.0) -> F64:
        """Triangles, as points 0..1 from the picture's top left, that leave out the empty sky above it."""
        (left, bottom), _, (right, _), _ = region.corners()
        tops = self.skyline(region, columns)
        tops = np.minimum(np.append(tops[0], tops), np.append(tops, tops[-1]))
        xs, floors = np.linspace(left, right, columns + 1), np.maximum(tops, min(bottom, floor))
        return grid_triangles(np.stack([np.column_stack([xs, row]) for row in (floors, tops)]))

    def stand(self, region: Region, x: float, y: float, height: float, columns: int = 0) -> F64:
        """Triangles as rows of x, y, u, v, standing on (x, y): a quad, or an outline of some `columns`."""
        points = self.outline(region, columns) if columns else region.corners()[QUAD]
        width = height * region.full_size[0] / region.full_size[1]
        return np.hstack([(points - (0.5, 1)) * (width, -height) + (x, y), self.uvs(region, points)])

    def _load_page(self, page: int, regions: list[Region]) -> Image.Image:
        atlas = self._atlas
        path = atlas.page_path(page)
        image = open_image(read_bytes(path), path)
        for region in regions:
            far = region.on_page(region.corners()).max(axis=0) - 0.01
            if (far > image.size).any() or min(*region.full_size, region.width, region.height) < 1:
                raise TussockError(f"the region {region.name!r} is empty or lies off its page", atlas.path)
        if image.mode == "P" and not atlas.pages[page].premultiplied:
            table = Image.fromarray(color_table(image)[None]).convert("RGBa")
            image.info.pop("transparency", None)
            image.putpalette(table.tobytes(), "RGBA")
        return image if image.mode in ("P", "RGBA") else Image.fromarray(image_pixels(image))

    def _send(self, shrink: int) -> moderngl.Texture:
        width, height = (side // shrink for side in self._size)
        texture = self._gpu.own(self._gpu.gl.texture((width, height), 4))
        texture.filter = (moderngl.LINEAR if self._smooth else moderngl.NEAREST,) * 2
        texture.repeat_x = texture.repeat_y = False
        for page, image in self._pages.items():
            for top in range(0, image.height, _BAND):
                band = _band(image, top, self._size[0])
                if not (image.mode == "P" or self._atlas.pages[page].premultiplied):  # as its table is
                    band = band.convert("RGBa")
                if shrink > 1:  # called RGBX, it is not premultiplied a second time
                    band = Image.frombytes("RGBX", band.size, band.tobytes()).reduce(shrink)
                texture.write(band.tobytes(), viewport=(0, (self._tops[page] + top) // shrink, *band.size))
        self._gpu.device.bytes_uploaded += 4 * width * height
        return texture


def _whole_blurs(side: int) -> int:
    return -(-side // _BLUR) * _BLUR


def _band(image: Image.Image, top: int, width: int) -> Image.Image:
    """Some rows as RGBA. The last row and column are drawn out to fill the texture, as clamping would."""
    bottom = min(top + _BAND, image.height)
    band = image.crop((0, top, image.width, bottom)).convert("RGBA")
    below, beside = _whole_blurs(bottom) - bottom, width - image.width
    if below or beside:
        return Image.fromarray(np.pad(np.asarray(band), ((0, below), (0, beside), (0, 0)), "edge"))
    return band
