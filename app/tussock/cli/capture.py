"""`tussock capture`."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from tussock.cli import options
from tussock.cli.progress import progress
from tussock.errors import TussockError
from tussock.lazy import collection_paused

MAX_LOOP_SECONDS = 600  #: A loop, in seconds
PADDING = 2  # pixels: enough for bilinear filtering and one mipmap


def command(
    target: options.Target,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="A .png, .gif, .webp, .mp4 or .webm.")
    ],
    time: Annotated[float, typer.Option(metavar="T", help="When to take it, or to start, in seconds.")] = 0.0,
    duration: Annotated[
        float | None, typer.Option(metavar="D", help="Make a clip this long; as .png, numbered files.")
    ] = None,
    fps: Annotated[
        float, typer.Option(metavar="F", help="Frames a second in a clip; the count is rounded to fill it.")
    ] = 30.0,
    replay: Annotated[Path | None, typer.Option(metavar="FILE", help="Play this recorded input.")] = None,
    loop: Annotated[bool, typer.Option("--loop", help="Make the motion repeat over the duration.")] = False,
    sheet: Annotated[bool, typer.Option("--sheet", help="Lay the frames out as a sprite sheet.")] = False,
    transparent: Annotated[
        bool,
        typer.Option(
            "--transparent",
            help="Leave out the background, and layers that fill the picture. Alpha is straight.",
        ),
    ] = False,
    only: Annotated[
        str | None,
        typer.Option(
            metavar="LAYER",
            help="Draw just this layer; the others still simulate. An opened file is `subject`.",
        ),
    ] = None,
    follow: Annotated[
        bool,
        typer.Option(
            "--follow", help="Hold that layer's creature in place, and frame an opened rig by its body."
        ),
    ] = False,
    supersample: Annotated[
        int,
        typer.Option(
            metavar="N", min=1, max=8, help="Render N times larger, then shrink. Indexed scenes ignore it."
        ),
    ] = 1,
    size: Annotated[
        str | None,
        typer.Option(
            metavar="WxH",
            help="Size in pixels; 1280x720, or 256x256 for a sheet of a whole skeleton. `native` is one "
            "pixel for each of a sprite's or each unit of a skeleton, times any camera.zoom.",
        ),
    ] = None,
    animations: Annotated[
        str | None, typer.Option(metavar="A,B*", help="In a sheet: only these, by name or pattern.")
    ] = None,
    padding: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=0, max=64, help="In a sheet: pixels of extruded edge round each frame; 2."
        ),
    ] = None,
    indexed: Annotated[
        bool, typer.Option("--indexed", help="A sheet of indices, with a palette texture and its shader.")
    ] = False,
    seed: options.Seed = None,
    sets: options.Sets = None,
    palettes: Annotated[
        list[str] | None,
        typer.Option(
            "--palette", metavar="NAME_OR_FILE", help="Show it in this palette. A sheet takes several."
        ),
    ] = None,
    shaders: options.Shaders = None,
    layers: options.Layers = None,
) -> None:
    """Write a picture, a clip or a sprite sheet, with no display."""
    with collection_paused():
        from tussock.capture.clip import Output, capture, clip_timing
        from tussock.capture.native import at_native_size
        from tussock.capture.sheets.takes import SHORTEST_LOOP, Request, Sizing, plan_takes
        from tussock.formats.writing import noting_reads
        from tussock.stage.config import CaptureOptions, StageConfig
        from tussock.stage.driver import StageDriver

    palettes = palettes or []
    timing = None if duration is None else clip_timing(output, time, duration, fps)
    if loop and not (SHORTEST_LOOP <= duration <= MAX_LOOP_SECONDS if duration else sheet):
        raise TussockError(f"--loop needs a --duration from {SHORTEST_LOOP} to {MAX_LOOP_SECONDS} seconds")
    if follow and not only:
        raise TussockError("--follow needs --only LAYER, to say what to follow")
    if sheet and output.suffix.lower() != ".png":
        raise TussockError("a sheet is a PNG", output)
    for_sheets = {
        "--animations": animations is not None,
        "--padding": padding is not None,
        "--indexed": indexed,
        "a second --palette": len(palettes) > 1,
    }
    for option in (option for option, is_given in for_sheets.items() if is_given and not sheet):
        raise TussockError(f"{option} needs --sheet")
    wanted = Output(output, timing, transparent)
    is_native = size is not None and size.strip().lower() == "native"
    asked = CaptureOptions(duration if loop else None, only, follow, transparent, supersample)
    palette = palettes[0] if palettes and not sheet else None
    arguments = options.stage_arguments(None if is_native else size, seed, sets, palette, shaders, layers)
    with noting_reads() as reads, _saying_things_once():
        config = StageConfig(target, replay=replay, capture=asked, **arguments)
        if sheet:
            from tussock.capture.sheets.sheet import SheetOptions, write_sheets

            names = [name.strip() for name in animations.split(",")] if animations else []
            sizing: Sizing = "native" if is_native else "given" if size else "unstated"
            takes = plan_takes(config, Request(output.stem, time, duration, fps, loop, sizing, names))
            packing = SheetOptions(PADDING if padding is None else padding, palettes, indexed)
            with progress("Capturing", packing.passes * sum(take.timing.count for take in takes)) as step:
                files = write_sheets(output, takes, packing, step, reads)
        else:
            if is_native:
                (config,) = at_native_size([(config, timing.times() if timing else [time])])
            with StageDriver(config) as stage, progress("Capturing", timing.count if timing else 1) as step:
                files = capture(stage, wanted, time, step, reads)
    is_long = len(files) > 3 and not sheet
    print(f"Wrote {files[0]} to {files[-1]}" if is_long else f"Wrote {', '.join(map(str, files))}")


@contextmanager
def _saying_things_once() -> Iterator[None]:
    """One capture may open its scene many times, and each would repeat its notes."""
    said: set[str] = set()

    def is_new(record: logging.LogRecord) -> bool:
        is_repeat = record.getMessage() in said
        said.add(record.getMessage())
        return not is_repeat

    handlers = logging.getLogger("tussock").handlers[:1]
    for handler in handlers:
        handler.addFilter(is_new)
    try:
        yield
    finally:
        for handler in handlers:
            handler.removeFilter(is_new)
