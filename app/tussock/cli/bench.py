"""`tussock bench`."""

import dataclasses
import json
import os
import platform
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tussock.cli import options
from tussock.errors import TussockError, unknown_name

if TYPE_CHECKING:
    from tussock.bench.figures import Figure

PARTS = (
    "python",
    "bending",
    "branches",
    "rigs",
    "walkers",
    "spine",
    "capture",
    "start",
    "compiling",
    "reload",
    "scaling",
    "woods",
    "gpu",
    "scenes",
)


def command(
    target: Annotated[
        str | None, typer.Argument(help="Give just this scene's or file's GPU time, layer by layer.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
    only: Annotated[
        list[str] | None, typer.Option(metavar="PART", help=f"Run just this part: {', '.join(PARTS)}.")
    ] = None,
    spine: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE:ANIMATION=MICROSECONDS",
            help="Pose this export, against the official runtime's time for a skeleton a frame.",
        ),
    ] = None,
    size: Annotated[str | None, typer.Option(metavar="WxH", help="For a target: its size in pixels.")] = None,
    sets: options.Sets = None,
    shaders: options.Shaders = None,
    layers: options.Layers = None,
) -> None:
    """Measure speed, as ratios taken in one run. It takes a few minutes."""
    for part in set(only or ()) - set(PARTS):
        raise TussockError(unknown_name("part", part, PARTS))
    if target and (only or spine):
        raise TussockError("a target is timed alone, so leave out --only and --spine")
    if not target and (size or sets or shaders or layers):
        raise TussockError("--size, --set, --shaders and --layers need a target")
    exports = list(map(_parse_export, spine or ()))

    from tussock.bench import capturing, frames, gpu_time, kernels, plants, scenes
    from tussock.gpu.context import headless_context
    from tussock.stage.config import StageConfig
    from tussock.stage.targets import built_in_scenes

    arguments = options.stage_arguments(size, None, sets, None, shaders, layers)
    configs = [StageConfig(each, **arguments) for each in ([target] if target else built_in_scenes())]
    measures = {
        "python": frames.python_time,
        "bending": frames.bending,
        "branches": plants.finding_branches,
        "rigs": kernels.rig_solver,
        "walkers": kernels.walkers,
        "spine": lambda: kernels.spine_posing([kernels.Peer(*export) for export in exports]),
        "capture": capturing.png_sequences,
        "start": frames.start_up,
        "compiling": kernels.first_runs,
        "reload": frames.reloading,
        "scaling": scenes.scaling,
        "woods": scenes.woods,
        "gpu": lambda: (figure for config in configs for figure in gpu_time.by_layer(config)),
        "scenes": scenes.frame_rates,
    }
    context = headless_context()
    machine = f"{context.renderer}, {context.version}; {os.cpu_count()} cores, {platform.machine()}"
    if not as_json:
        print(machine + ("; a software renderer" if context.is_software else ""))
    figures = []
    for part in ["gpu"] if target else only or PARTS:
        for figure in measures[part]():
            figures.append({"part": part, **dataclasses.asdict(figure), "met": figure.met})
            if not as_json:
                print(_line(figure), flush=True)
    if as_json:
        print(json.dumps({"machine": machine, "software": context.is_software, "figures": figures}, indent=2))


def _parse_export(text: str) -> tuple[Path, str, float]:
    match = re.fullmatch(r"(.+):([^:]+)=(\d+\.?\d*)", text)
    if not (match and float(match[3])):
        raise TussockError(
            f"--spine needs FILE:ANIMATION=MICROSECONDS, such as hero.json:run=30, not {text!r}"
        )
    return Path(match[1]), match[2], float(match[3])


def _line(figure: "Figure") -> str:
    verdict = {True: "met", False: "MISSED", None: ""}[figure.met]
    target = (
        f"at most {figure.at_most:g}"
        if figure.at_most
        else f"at least {figure.at_least:g}"
        if figure.at_least
        else ""
    )
    notes = "; ".join(filter(None, (target, figure.detail)))
    value = format(figure.value, ".3g" if figure.value < 999 else ",.0f")
    return f"{verdict:<7}{figure.name}: {value} {figure.unit}" + (f" ({notes})" if notes else "")
