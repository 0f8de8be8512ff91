"""Pictures at the art's own size: one of its pixels in one of ours, and no larger than its motion needs."""

import copy
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from tussock.errors import TussockError
from tussock.formats.image import Pixels
from tussock.gpu.pixels import premultiply, unpremultiply
from tussock.scene.camera import Bounds
from tussock.scene.scene import SUBJECT
from tussock.scene.subject import PixelGrid, Subject
from tussock.stage.config import StageConfig
from tussock.stage.driver import StageDriver
from tussock.stage.reading import PendingFrame

Box = tuple[int, int, int, int]  # left, bottom, right and top, in pixels from the pivot

_FLAT = {"camera.kind": "flat"}
_TRIAL_SIZE = (16, 16)
_ROOM = 0.15  # round a layer's bounds, to look for it in


def changed(
    config: StageConfig, settings: Mapping[str, object], size: tuple[int, int] | None = None
) -> StageConfig:
    new = copy.copy(config)
    new.settings = {name: value for name, value in config.settings.items() if name not in settings} | {
        **settings
    }
    new.size = size or config.size
    return new


def trial_stage(config: StageConfig, *, native: bool) -> StageDriver:
    """For asking questions of a scene before its size is known."""
    return StageDriver(changed(config, _FLAT if native else {}, _TRIAL_SIZE))


def find_subject(stage: StageDriver) -> tuple[str, Subject] | None:
    """The sprite or skeleton that a capture is about: the one shown alone, or the file that was opened."""
    shown = [layer.name for layer in stage.shown_layers if not layer.backdrop]
    name = stage.config.capture.only or (shown[0] if len(shown) == 1 else SUBJECT)
    return (name, layer) if isinstance(layer := stage.layers.get(name), Subject) else None


def at_native_size(takes: Sequence[tuple[StageConfig, Sequence[float]]]) -> list[StageConfig]:
    """Each config with the one camera and size that hold all of them, each at its times."""
    if takes[0][0].capture.follow:
        raise TussockError("--size native fits the picture to the whole motion, so leave out --follow")
    for name in takes[0][0].settings:
        if name.startswith("camera.") and name != "camera.zoom":
            raise TussockError(
                f"--size native aims the camera itself, so leave out {name}, or give --size WxH"
            )
    zoom_is_given, found = "camera.zoom" in takes[0][0].settings, []
    for config, times in takes:
        with trial_stage(config, native=True) as stage:
            zoom = stage.get("camera.zoom") if zoom_is_given else 1.0
            if not (subject := find_subject(stage)):
                return [changed(config, {"camera.zoom": None}, _scene_size(stage, zoom))]
            name, grid, bounds = subject[0], _zoomed(subject[1].pixel_grid(), zoom), subject[1].bounds()
        found.append(_covered(config, name, grid, bounds, times))
    boxes = np.array([box for box in found if box])
    if not len(boxes):
        raise TussockError(f"the layer {name!r} draws nothing, so it has no native size")
    (left, bottom), (right, top) = boxes[:, :2].min(axis=0).tolist(), boxes[:, 2:].max(axis=0).tolist()
    left, right = grid.tile or (left, right)
    return [_aimed(config, name, grid, (left, bottom, right, top)) for config, _ in takes]


def exact_frames(stage: StageDriver, times: Iterable[float]) -> Iterator[Pixels]:
    """The picture at each time. Each is given once the next is begun, so that a GPU is never left idle."""
    before = None
    for time in times:
        stage.seek(time)
        latest = _start_exact_frame(stage)
        if before:
            yield before()
        before = latest
    if before:
        yield before()


def _start_exact_frame(stage: StageDriver) -> PendingFrame:
    """Translucent pixel art gets the colours back that premultiplying rounded off."""
    pending = stage.start_frame()
    if not (stage.config.capture.transparent and (found := find_subject(stage))):
        return pending
    colors = found[1].pixel_grid().translucent

    def restored() -> Pixels:
        pixels = pending()
        packed = pixels.view(np.uint32)
        for color, rounded in zip(colors, unpremultiply(premultiply(colors[None]))[0], strict=True):
            packed[packed == rounded.view(np.uint32)] = color.view(np.uint32)
        return pixels

    return restored


def _aimed(config: StageConfig, name: str, grid: PixelGrid, box: Box) -> StageConfig:
    left, bottom, right, top = box
    center = np.add(grid.pivot, np.multiply((left + right, bottom + top), grid.texel / 2)).tolist()
    camera = {"center": center, "width": (right - left) * grid.texel, "zoom": 1, "frame": "", "follow": ""}
    camera |= dict.fromkeys(("pan", "keep", "eye_level", "limits", "whole_zoom"))  # back to their defaults
    settings = {f"camera.{key}": value for key, value in camera.items()} | _FLAT | {"render.width": 0}
    settings |= {f"{name}.{key}": value for key, value in grid.settings.items()}
    return changed(config, settings, (right - left, top - bottom))


def _scene_size(stage: StageDriver, zoom: float) -> tuple[int, int]:
    """A whole scene of pixel art has a native size too."""
    if not (width := stage.scene.settings.render.width):
        raise TussockError(
            "--size native needs a sprite or a skeleton, as the target or with --only, or a render.width"
        )
    return round(zoom * width), round(zoom * round(width * 9 / 16))


def _zoomed(grid: PixelGrid, zoom: float) -> PixelGrid:
    if grid.is_pixel_art and zoom != round(zoom):
        raise TussockError(f"pixel art at its native size needs a whole camera.zoom, not {zoom:g}")
    tile = grid.tile and (round(grid.tile[0] * zoom), round(grid.tile[1] * zoom))
    return replace(grid, texel=grid.texel / zoom, tile=tile)


def _covered(
    config: StageConfig, name: str, grid: PixelGrid, bounds: Bounds, times: Sequence[float]
) -> Box | None:
    """What the layer draws on at any of these times. The pictures decide, since bounds are only a guess."""
    alone = changed(config, {"palette.name": None})
    alone.capture = replace(config.capture, only=name, transparent=True)
    bounds = (bounds[:, :2] - grid.pivot) / grid.texel
    room = math.ceil(_ROOM * np.ptp(bounds, axis=0).min()) + 2
    while True:
        left, bottom, right, top = (
            (np.rint(bounds) + np.array([[-room], [room]])).astype(int).ravel().tolist()
        )
        left, right = grid.tile or (left, right)
        with StageDriver(_aimed(alone, name, grid, (left, bottom, right, top))) as stage:
            drawn = np.zeros(stage.size[::-1], bool)
            for time in times:
                stage.seek(time)
                drawn |= stage.complete_frame()[..., 3] > 0
        if not (drawn[[0, -1]].any() or (drawn[:, [0, -1]].any() and not grid.tile)):
            break
        room *= 3
    rows, columns = np.flatnonzero(drawn.any(axis=1)).tolist(), np.flatnonzero(drawn.any(axis=0)).tolist()
    return (left + columns[0], top - rows[-1] - 1, left + columns[-1] + 1, top - rows[0]) if rows else None
