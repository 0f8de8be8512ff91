"""`tussock capture`."""

from pathlib import Path
from typing import Annotated

import typer

from tussock.cli import options


def command(
    target: options.Target,
    output: Annotated[Path, typer.Option("--output", "-o")],
    time: float = 0.0,
    replay: Path | None = None,
    size: options.Size = None,
    seed: options.Seed = None,
    sets: options.Sets = None,
    palette: options.Palette = None,
    shaders: options.Shaders = None,
) -> None:
    """Write a picture, with no display."""
    from tussock.formats.image import encode_png
    from tussock.formats.writing import write_file
    from tussock.stage.stage import Stage

    with Stage(target, replay=replay, **options.stage_arguments(size, seed, sets, palette, shaders)) as stage:
        stage.seek(time)
        write_file(output, encode_png(stage.frame()))
