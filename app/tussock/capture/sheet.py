"""Sprite sheets: a uniform grid, described as a libGDX atlas and as Aseprite-style JSON."""

import json
import math
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from tussock import __version__
from tussock.capture.timing import Timing
from tussock.errors import TussockError
from tussock.formats.atlas import Page, Region, atlas_text, is_captured_sheet
from tussock.formats.files import MAX_TEXT_BYTES
from tussock.formats.image import MAX_IMAGE_PIXELS, MAX_IMAGE_SIDE, Pixels, encode_png
from tussock.formats.writing import present_content, staging

_APP = "tussock"


def sheet_files(path: Path) -> list[Path]:
    return [path, path.with_suffix(".atlas"), path.with_suffix(".json")]


def is_sheet_description(path: Path) -> bool:
    """Whether this `.atlas` or `.json` is one that `write_sheet` wrote."""
    if path.suffix == ".atlas":
        return is_captured_sheet(path)
    try:
        return bool(json.loads(present_content(path, MAX_TEXT_BYTES))["meta"]["app"] == _APP)
    except (ValueError, LookupError, TypeError, RecursionError):
        return False


def write_sheet(
    path: Path, frames: Iterable[Pixels], timing: Timing, cell: tuple[int, int], pivot: tuple[int, int]
) -> list[Path]:
    """`pivot` is in pixels from the top left of every cell. Returns the three files."""
    width, height = cell
    columns = min(timing.count, max(1, round(math.sqrt(timing.count * height / width))))
    size = columns * width, math.ceil(timing.count / columns) * height
    if max(size) > MAX_IMAGE_SIDE or math.prod(size) > MAX_IMAGE_PIXELS:
        advice = "ask for a smaller --size or fewer frames"
        raise TussockError(f"a sheet of {size[0]}x{size[1]} is too large to load; {advice}", path)
    origin = pivot[0], height - pivot[1]  # libGDX counts from the bottom
    regions = [
        Region(
            path.stem,
            0,
            index % columns * width,
            index // columns * height,
            *cell,
            index=index,
            origin=origin,
        )
        for index in range(timing.count)
    ]
    files = sheet_files(path)
    with staging(path) as folder:
        sheet = np.zeros((size[1], size[0], 4), np.uint8)
        for region, pixels in zip(regions, frames, strict=True):
            sheet[region.y : region.y + height, region.x : region.x + width] = pixels
        atlas = atlas_text([Page(path.name, size, smooth=False)], regions)
        aseprite = json.dumps(_aseprite(path, regions, timing, size, pivot), indent=1)
        for file, content in zip(files, (encode_png(sheet), atlas.encode(), aseprite.encode()), strict=True):
            (folder / file.name).write_bytes(content)
    return files


def _aseprite(
    path: Path, regions: list[Region], timing: Timing, size: tuple[int, int], pivot: tuple[int, int]
) -> dict[str, object]:
    cell = {"w": regions[0].width, "h": regions[0].height}
    whole = {"x": 0, "y": 0, **cell}
    frames = [
        {
            "filename": f"{path.stem} {region.index}",
            "frame": {"x": region.x, "y": region.y, **cell},
            "rotated": False,
            "trimmed": False,
            "spriteSourceSize": whole,
            "sourceSize": cell,
            "duration": timing.milliseconds(region.index),
        }
        for region in regions
    ]
    pivot_key = {"frame": 0, "bounds": whole, "pivot": {"x": pivot[0], "y": pivot[1]}}
    meta = {
        "app": _APP,
        "version": __version__,
        "image": path.name,
        "format": "RGBA8888",
        "size": {"w": size[0], "h": size[1]},
        "scale": "1",
        "frameTags": [{"name": path.stem, "from": 0, "to": len(regions) - 1, "direction": "forward"}],
        "slices": [{"name": "pivot", "color": "#0000ffff", "keys": [pivot_key]}],
    }
    return {"frames": frames, "meta": meta}
