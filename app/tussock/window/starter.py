"""`tussock new`: a folder with a scene, copies of its shaders, a suite and a note."""

import logging
import os
import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from tussock.capture.suite import SUITE_NAME, Suite
from tussock.errors import TussockError
from tussock.formats.files import read_text
from tussock.formats.settings import resolve_file
from tussock.formats.writing import write_file
from tussock.gpu.source import load_source
from tussock.paths import ASSETS, SHADERS
from tussock.stage.production import Production
from tussock.stage.stage import Stage, production_of
from tussock.stage.targets import SUBJECT
from tussock.window.saving import relocated_text, scene_text, unused
from tussock.window.toml_update import updated_text

_STARTER = ASSETS / "starter"
_SCENE, _NOTE, _REFERENCES = "scene.toml", "README.md", "references"
# These join a shader to the Stage. A copy would only go stale.
_PLUMBING = ("common/frame.glsl", "common/output.glsl", "common/lighting.glsl", "common/fullscreen.vert")


def write_starter(folder: Path, target: str | None, arguments: Mapping[str, Any]) -> list[Path]:
    """`arguments` are the Stage's, and end up in the scene. Nothing is overwritten, or left half done."""
    folder = Path(os.path.abspath(folder))
    if os.path.lexists(folder) and not folder.is_dir():
        raise TussockError("this is a file; name a folder", folder)
    opened: str | Path = target or _STARTER / _SCENE
    if target and Path(target).suffix:
        opened = resolve_file(target, Path())  # such as the built-in rigs/worm.toml
    with Stage(opened, **{**arguments, "size": (64, 36)}) as stage:
        stage.frame()  # some programs compile only when they are first drawn
        texts = _texts(production_of(stage), folder)
    suite = read_text(_STARTER / SUITE_NAME)
    if "size" in arguments:
        data = tomllib.loads(suite)
        data["case"] = [case | {"size": list(arguments["size"])} for case in data["case"]]
        suite = updated_text(suite, data)
    texts[folder / SUITE_NAME] = suite
    for path in (*texts, folder / _REFERENCES):
        if os.path.lexists(path):
            raise TussockError("this is already there; name a new or an empty folder", path)

    wanted = {folder / _REFERENCES, *(parent for path in texts for parent in path.parents)}
    new_folders = [path for path in wanted if not path.exists()]
    try:
        for path, text in texts.items():
            write_file(path, text)
        _take_references(Suite(folder / SUITE_NAME))
    except BaseException:
        for path in [*texts, *(folder / _REFERENCES).glob("*"), *sorted(new_folders, reverse=True)]:
            with suppress(OSError):
                path.rmdir() if path in new_folders else path.unlink()
        raise
    return list(texts)


def _texts(production: Production, folder: Path) -> dict[Path, str]:
    scene, cast = production.playback.scene, production.playback.cast
    copies, suggestions = _shader_copies(production, folder)
    texts = {copy: read_text(file) for file, copy in copies.items()}

    # Built-in rigs, species and levels are text too, and cannot be edited where they are.
    for file in {path for watch in cast.watches.values() for path in watch.stamps}:
        if file.suffix == ".toml" and file.is_relative_to(ASSETS) and file.is_file():
            copies[file] = folder / file.relative_to(ASSETS)
            texts[copies[file]] = relocated_text(read_text(file), file, copies[file])
    texts[folder / _SCENE] = scene_text(scene, folder, copies)
    layer_name, shader = min(suggestions or [("LAYER", "a shader")], key=lambda found: found[0] != SUBJECT)
    words = {"name": folder.name, "layer": layer_name, "shader": shader}
    texts[folder / _NOTE] = re.sub(r"\{(\w+)\}", lambda gap: words[gap[1]], read_text(_STARTER / "note.md"))
    return texts


def _shader_copies(production: Production, folder: Path) -> tuple[dict[Path, Path], list[tuple[str, str]]]:
    """Where each shader file goes; and layers, each with a shader of its own that is worth editing."""
    plumbing = {path for name in _PLUMBING for path, _ in load_source(name, [SHADERS], {}).origins}
    copies: dict[Path, Path] = {}
    suggestions = []
    for layer in production.playback.cast.layers.values():
        for source in (
            s for program in layer.programs for s in (program.build.fragment, program.build.vertex)
        ):
            for file in sorted({path for path, _ in source.origins} - plumbing - copies.keys()):
                homes = [*production.programs.folders, source.path.parent, file.parent]
                place = folder / "shaders" / file.relative_to(next(filter(file.is_relative_to, homes)))
                copies[file] = unused(place, *copies.values()) if place in copies.values() else place
            if source.path in copies:
                suggestions.append((layer.name, copies[source.path].relative_to(folder).as_posix()))
    return copies, suggestions


def _take_references(suite: Suite) -> None:
    log = logging.getLogger("tussock")
    level = log.level
    log.setLevel(logging.ERROR)  # the scene's notes have been printed once already
    try:
        outcomes = [suite.run(case, update=True) for case in suite.cases]
    finally:
        log.setLevel(level)
    for outcome in outcomes:
        if outcome.status == "error":
            raise TussockError(outcome.note)
