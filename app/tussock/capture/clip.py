"""Capturing a Stage to whichever kind of file its name asks for.

A still removes the descriptions of the sheet that it replaces, and is refused if one is edited.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tussock.capture.gif import LONGEST_GIF_FRAME, MAX_GIF_FPS, write_gif
from tussock.capture.loops import check_loop
from tussock.capture.native import exact_frames
from tussock.capture.sequence import write_sequence
from tussock.capture.sheets.descriptions import descriptions_of
from tussock.capture.timing import Timing
from tussock.capture.video import import_av, write_video
from tussock.capture.webp import MAX_WEBP_SIDE, encode_webp, write_webp
from tussock.errors import TussockError
from tussock.formats.fast_png import encode_fast_png
from tussock.formats.image import Pixels
from tussock.formats.writing import Outputs
from tussock.stage.driver import StageDriver

_STILLS: dict[str, Callable[[Pixels], bytes]] = {
    ".png": partial(encode_fast_png, software="Tussock"),
    ".webp": encode_webp,
}
_CLIPS = {".gif": write_gif, ".webp": write_webp, ".mp4": write_video, ".webm": write_video}


@dataclass(frozen=True)
class Output:
    """A file to write. Making one checks that the request can be met, before anything is rendered."""

    path: Path
    timing: Timing | None = None  # None for one picture
    transparent: bool = False

    def __post_init__(self) -> None:
        kind, timing = self.kind, self.timing
        if kind not in {*_STILLS, *_CLIPS}:
            raise TussockError("the name must end in .png, .gif, .webp, .mp4 or .webm", self.path)
        if timing is None and kind not in _STILLS:
            raise TussockError("this needs --duration SECONDS", self.path)
        if kind == ".gif" and timing and timing.count > 1 and timing.rate > MAX_GIF_FPS:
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


def clip_timing(path: Path, start: float, duration: float, fps: float) -> Timing:
    """Rounding up to whole frames must not make a GIF faster than it can play."""
    timing = Timing.of(start, duration, fps)
    if path.suffix.lower() == ".gif" and fps <= MAX_GIF_FPS < timing.rate:
        return Timing(start, duration, max(1, timing.count - 1))
    return timing


def capture(
    stage: StageDriver, output: Output, time: float, on_frame: Callable[[], None], reads: Collection[Path]
) -> list[Path]:
    """Write the picture at `time`, or the frames of the output's timing. Returns the files."""
    path, timing = output.path, output.timing
    if output.kind == ".webp" and max(stage.size) > MAX_WEBP_SIDE:
        raise TussockError(f"a WebP has at most {MAX_WEBP_SIDE:,} pixels a side", path)
    check_loop(stage, time)
    stage.seek(time)
    with Outputs(reads, "give the capture another name") as outputs, stage.runtime.context.current():
        if timing is None:
            (pixels,) = exact_frames(stage, [time])
            outputs.write(path, _STILLS[output.kind](pixels), named=True)
            for description in descriptions_of(path):
                outputs.remove(description)
            return [path]
        frames = _frames(stage, timing, on_frame)
        if output.kind == ".png":
            return write_sequence(outputs, path, frames, timing.count)
        _CLIPS[output.kind](outputs.reserve(path, named=True), frames, timing, output.transparent)
        return [path]


def _frames(stage: StageDriver, timing: Timing, on_frame: Callable[[], None]) -> Iterator[Pixels]:
    for pixels in exact_frames(stage, timing.times()):
        yield pixels
        on_frame()
