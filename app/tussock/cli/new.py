"""`tussock new`."""

import logging
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tussock.cli import options
from tussock.errors import TussockError

if TYPE_CHECKING:
    from tussock.editing.scene_files import SceneFiles


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to make.")],
    target: Annotated[
        str | None, typer.Option("--from", metavar="TARGET", help=f"Start from this. {options.TARGET_HELP}")
    ] = None,
    size: options.Size = None,
    seed: options.Seed = None,
    sets: options.Sets = None,
    palette: options.Palette = None,
    shaders: options.Shaders = None,
    layers: options.Layers = None,
) -> None:
    """Write a scene, its shaders and files, and a suite, to edit.

    Nothing is overwritten. The options are written into the scene and the suite.

    The suite tests the first 3 s, and thinly up to 30 s with simulated layers hidden.
    """
    from tussock.editing.new_project import STARTER_SCENE, write_project
    from tussock.formats.shell import command_line

    arguments = options.stage_arguments(size, seed, sets, palette, shaders, layers)
    used = _files_of(target or STARTER_SCENE, arguments)
    copied_layers = layers and folder / layers.name
    written = write_project(
        folder, used, arguments.get("size"), lambda suite: _take_references(suite, copied_layers)
    )
    print(f"Wrote {len(written)} files and reference frames in {folder}; README.md there says what to try.")
    words = [folder / "scene.toml", *(["--layers", copied_layers] if copied_layers else [])]
    print(f"Open it with: {command_line(['tussock', *map(str, words)])}")


def _files_of(target: str | Path, arguments: Mapping[str, Any]) -> "SceneFiles":
    from tussock.editing.scene_files import SceneFiles
    from tussock.scene.scene import SUBJECT
    from tussock.scene.texture_hints import file_of, source_hints
    from tussock.stage.config import StageConfig
    from tussock.stage.driver import StageDriver

    with StageDriver(StageConfig(target, **{**arguments, "size": (64, 36)})) as stage:
        stage.frame()  # some programs compile only when they are first drawn
        own_first = sorted(
            stage.layers.values(),
            key=lambda layer: (layer.name != SUBJECT, layer.settings.kind not in stage.config.kinds),
        )
        builds = [(layer.name, program.build) for layer in own_first for program in layer.programs]
        shaders = [(name, source) for name, build in builds for source in (build.fragment, build.vertex)]
        code = _code_files(Path(os.path.abspath(arguments["layers"]))) if arguments["layers"] else ()
        simulated = [
            name for name, layer in stage.layers.items() if layer.simulated or name in stage.feedback_layers
        ]
        hints = (hint for _, source in shaders for hint in source_hints(source))
        hinted = {hint: file for hint in hints if (file := file_of(hint))}
        return SceneFiles(
            stage.path,
            stage.scene,
            stage.layer_reads(),
            stage.shader_folders,
            shaders,
            code,
            simulated,
            hinted,
        )


def _code_files(layers: Path) -> list[Path]:
    """The file, and the modules that it imported from its folder. They are unloaded, so that copies load."""
    from tussock.paths import is_built_in

    files = [layers]
    for name, module in list(sys.modules.items()):
        stem = layers.parent.joinpath(*name.split("."))
        file = Path(getattr(module, "__dict__", {}).get("__file__") or "")
        if file in (stem.parent / f"{stem.name}.py", stem / "__init__.py") and not is_built_in(file):
            files.append(file)
            del sys.modules[name]
    return files


def _take_references(path: Path, layers: Path | None) -> None:
    from tussock.paths import is_built_in
    from tussock.testing.suite import Suite

    log, suite = logging.getLogger("tussock"), Suite(path, layers)
    level = log.level
    log.setLevel(logging.ERROR)  # the scene's notes have been printed once already
    try:
        outcomes = [suite.run(case, update=True) for case in suite.cases]
    finally:
        log.setLevel(level)
    for outcome in outcomes:
        if outcome.status == "error":
            raise TussockError(outcome.note)
    for file in sorted(filter(os.path.isfile, suite.reads)):
        if not (is_built_in(file) or file.resolve().is_relative_to(path.parent.resolve())):
            log.warning(f"{file} is still read from outside the new folder.")
