"""With no display: one picture of the target, or of every built-in scene."""

import logging
import math
import tempfile
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from tussock.editing.saving import unused
from tussock.errors import TussockError
from tussock.formats.image import encode_png
from tussock.formats.writing import write_file
from tussock.stage.config import StageConfig
from tussock.stage.driver import StageDriver
from tussock.stage.targets import built_in_scenes, target_path
from tussock.window import theme
from tussock.window.hud.cards import Painter
from tussock.window.workers import in_workers

log = logging.getLogger(__name__)

STILL_TIME = 2.0  # s: by then everything is moving
_TILE_SIZE = (640, 360)
_TILE_QUALITY = 0.75  # the least that still smooths edges
_SLOWEST = ("cave", "skeleton", "forest")  # begun early, so that the others find their kernels compiled
_GAP, _CAPTION = 12, 84
_NEXT = (
    ("With a display, play any of these", "tussock cave"),
    ("With none, record it", "tussock capture grass -o grass.gif --duration 2"),
    ("Try a mesh, a sprite or a Spine export of your own", "tussock capture tree.glb -o tree.png"),
    ("Start a scene, with shaders to edit", "tussock new mine"),
)

_Tile = tuple[Image.Image, str]  # a picture, and what its scene is about


def write_still(target: str | None, arguments: Mapping[str, Any], time: float | None = None) -> Path:
    """Returns where it went: the current folder if that can be written, and never over another file."""
    time = STILL_TIME if time is None else time
    picture = _every_scene(arguments, time) if target is None else _frame(target, arguments, time)[0]
    name = "tussock.png" if target is None else f"tussock-{target_path(target).name.partition('.')[0]}.png"
    png = encode_png(np.asarray(picture))
    try:
        write_file(path := unused(Path.cwd() / name), png)
    except TussockError:
        write_file(path := Path(tempfile.mkdtemp(prefix="tussock-")) / name, png)
    return path


def _frame(target: str, arguments: Mapping[str, Any], time: float, quality: float = 1.0) -> _Tile:
    with StageDriver(StageConfig(target, **arguments)) as stage:
        stage.set_quality(quality)
        stage.seek(time)
        return Image.fromarray(stage.frame()), stage.scene.settings.about


def _tiles(names: list[str], arguments: Mapping[str, Any], time: float) -> Iterator[tuple[int, _Tile]]:
    """Each with its place in `names`, as soon as it is drawn."""
    # As in the window, what names a layer or a recording is for the default scene alone.
    shared = {key: value for key, value in arguments.items() if key not in ("settings", "replay")}
    quality = _TILE_QUALITY if arguments["size"][1] <= _TILE_SIZE[1] else 1.0
    default, *others = enumerate(names)  # it goes first, so that a wrong setting is refused at once
    log.info(f"Rendering {len(names)} scenes. The first run also compiles their kernels.")
    jobs = {
        index: partial(_frame, name, shared if index else arguments, time, quality)
        for index, name in [default, *sorted(others, key=lambda each: each[1] not in _SLOWEST)]
    }
    for done, (index, tile) in enumerate(in_workers(jobs), 1):
        yield index, tile
        log.info(f"Rendered {names[index]} ({done} of {len(names)})")


def _every_scene(arguments: Mapping[str, Any], time: float) -> Image.Image:
    names = list(built_in_scenes())
    size = arguments.get("size", _TILE_SIZE)
    columns = min(3, len(names))
    across, down = size[0] + _GAP, size[1] + _CAPTION
    scale = 1.25 * min(size[0] / _TILE_SIZE[0], size[1] / _TILE_SIZE[1])
    has_card = scale > 0.6  # large enough to read
    rows = math.ceil((len(names) + has_card) / columns)
    sheet = Image.new("RGBA", (columns * across + _GAP, rows * down + _GAP), theme.INK)
    for index, (tile, about) in _tiles(names, {**arguments, "size": size}, time):
        left, top = _GAP + index % columns * across, _GAP + index // columns * down
        sheet.paste(tile, (left, top))
        label = Painter(1.0).title(names[index], about, max(100, across))
        sheet.alpha_composite(label.crop((_GAP, 0, across, _CAPTION)), (left, top + size[1]))
    if has_card:  # in the middle of what is left of the last row
        card = Painter(scale).commands("Tussock", _NEXT)
        left, top = len(names) % columns * across, _GAP + (rows - 1) * down
        sheet.alpha_composite(card, ((left + sheet.width - card.width) // 2, top))
    return sheet
