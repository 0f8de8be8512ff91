"""Capturing a Stage to whichever kind of file its name asks for."""

import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tussock.capture.gif import LONGEST_GIF_FRAME, MAX_GIF_FPS, write_gif
from tussock.capture.sheet import is_sheet_description, sheet_files, write_sheet
from tussock.capture.timing import Timing
from tussock.capture.video import import_av, write_video
from tussock.capture.webp import MAX_WEBP_SIDE, encode_webp, write_webp
from tussock.errors import TussockError
from tussock.formats.image import Pixels, encode_png
from tussock.formats.writing import present_content, replacing, spare_unless, staging, write_file
from tussock.stage.stage import Stage, production_of

_SOFTWARE = "tussock capture"  # in each PNG, so that a later sequence knows which files it may replace
_encode_png = partial(encode_png, software=_SOFTWARE)
_STILLS: dict[str, Callable[[Pixels], bytes]] = {".png": _encode_png, ".webp": encode_webp}
_CLIPS = {".gif": write_gif, ".webp": write_webp, ".mp4": write_video, ".webm": write_video}
_FRAME_NUMBER = re.compile(r"%(0\d)?d")
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Output:
    """A file to write. Making one checks that the request can be met, before anything is rendered."""

    path: Path
    timing: Timing | None = None  # None for one picture
    sheet: bool = False
    transparent: bool = False

    def __post_init__(self) -> None:
        kind, timing = self.kind, self.timing
        if kind not in {*_STILLS, *_CLIPS}:
            raise TussockError("the name must end in .png, .gif, .webp, .mp4 or .webm", self.path)
        if self.sheet and kind != ".png":
            raise TussockError("a sheet is a PNG", self.path)
        if timing is None and (self.sheet or kind not in _STILLS):
            raise TussockError("this needs --duration SECONDS", self.path)
        if kind == ".gif" and timing and timing.rate > MAX_GIF_FPS:
            raise TussockError(
                f"a GIF plays at most {MAX_GIF_FPS} frames a second; WebP can do more", self.path
            )
        if kind == ".gif" and timing and timing.duration / timing.count > LONGEST_GIF_FRAME:
            raise TussockError(f"a GIF shows a frame for at most {LONGEST_GIF_FRAME} seconds", self.path)
        if kind == ".mp4" and self.transparent:
            raise TussockError("MP4 has no transparency; WebM, WebP, GIF and PNG do", self.path)
        if kind in (".mp4", ".webm"):
            import_av()

    @property
    def kind(self) -> str:
        return self.path.suffix.lower()

    @property
    def files(self) -> list[Path]:
        if self.sheet:
            return sheet_files(self.path)
        if self.timing and self.kind == ".png":
            return [_numbered(self.path, index) for index in range(self.timing.count)]
        return [self.path]

    @property
    def unnamed_files(self) -> list[Path]:
        """Those whose names Tussock makes up. A pattern such as `a-%02d.png` names all its frames."""
        is_pattern = not self.sheet and _FRAME_NUMBER.search(self.path.name)
        return [] if is_pattern else [file for file in self.files if file != self.path]


def capture(stage: Stage, output: Output, time: float, on_frame: Callable[[], None]) -> list[Path]:
    """Write the picture at `time`, or the frames of the output's timing. Returns the files."""
    path, timing = output.path, output.timing
    if output.kind == ".webp" and max(stage.size) > MAX_WEBP_SIDE:
        raise TussockError(f"a WebP has at most {MAX_WEBP_SIDE:,} pixels a side", path)
    _spare_sources(stage, output)
    is_ours = is_sheet_description if output.sheet else _is_captured
    spare_unless(is_ours, output.unnamed_files, "give the capture another name")
    stage.seek(time)
    if timing is None:
        write_file(path, _STILLS[output.kind](stage.frame()))
        return [path]
    _warn_of_open_loops(stage)
    frames = _frames(stage, timing, on_frame)
    if output.sheet:
        return write_sheet(path, frames, timing, stage.size, _pivot(stage))
    if output.kind == ".png":
        return _write_sequence(output, frames)
    with replacing(path) as scratch:
        _CLIPS[output.kind](scratch, frames, timing, output.transparent)
    return [path]


def _frames(stage: Stage, timing: Timing, on_frame: Callable[[], None]) -> Iterator[Pixels]:
    for index in range(timing.count):
        stage.seek(timing.time(index))
        yield stage.frame()
        on_frame()


def _spare_sources(stage: Stage, output: Output) -> None:
    """A sheet called `hero.png` would otherwise replace all three files of the Spine export `hero.json`."""
    sources = production_of(stage).sources
    for file in filter(os.path.exists, output.files):
        for source in sources:
            with suppress(OSError, ValueError):
                if file.samefile(source):
                    raise TussockError(
                        "the scene is made from this file; give the capture another name", file
                    )
    sought = {os.path.realpath(source) for source in sources}
    for file in output.unnamed_files:
        if os.path.realpath(file) in sought:
            raise TussockError("the scene would take this for its own; give the capture another name", file)


def _is_captured(frame: Path) -> bool:
    return f"tEXtSoftware\0{_SOFTWARE}".encode() in present_content(frame, 256)


def _numbered(path: Path, index: int) -> Path:
    pattern = path.name if _FRAME_NUMBER.search(path.name) else f"{path.stem}_%04d{path.suffix}"
    return path.with_name(_FRAME_NUMBER.sub(lambda number: number[0] % index, pattern))


def _write_sequence(output: Output, frames: Iterable[Pixels]) -> list[Path]:
    files = output.files
    with staging(output.path) as folder:
        for file, pixels in zip(files, frames, strict=True):
            (folder / file.name).write_bytes(_encode_png(pixels))
    if os.path.exists(leftover := _numbered(output.path, len(files))):
        _log.warning(f"{leftover} and any after it are left from an earlier capture.")
    return files


def _pivot(stage: Stage) -> tuple[int, int]:
    """The pixel of the world's origin, where plants and characters stand; failing that, the middle."""
    production = production_of(stage)
    width, height = stage.size
    x, y = production.renderer.view(production.playback).to_pixel((0.0, 0.0))
    if production.brief.shot.follow or not (0 <= x <= width and 0 <= y <= height):
        return width // 2, height // 2
    return round(x), round(y)


def _warn_of_open_loops(stage: Stage) -> None:
    production = production_of(stage)
    shot, cast = production.brief.shot, production.playback.cast
    if shot.loop is None:
        return
    for name, layer in cast.layers.items():
        if production.renderer.shows(layer) and (obstacle := layer.loop_obstacle()):
            _log.warning(f"The layer {name!r} will not close the loop: {obstacle}.")
    for obstacle in cast.tweens.loop_obstacles():
        _log.warning(f"A tween will not close the loop: {obstacle}.")
    if production.brief.replay:
        _log.warning("A replay's input does not repeat, so what it moves will not close the loop.")
