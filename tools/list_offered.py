"""Print the names, arguments, flags and file keys that this version offers. A release keeps the list.

Each line is `owner: name name ...`. Where the owner ends in `()`, they are positional arguments, in order.
"""

import inspect
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import typer
from pydantic import BaseModel

from tussock.capture.suite import SuiteFile
from tussock.cli.app import COMMANDS
from tussock.creatures.rig_file import RigFile
from tussock.formats.level_file import LevelFile
from tussock.layers import kinds, layer_class
from tussock.paths import ASSETS, SHADERS
from tussock.plants.species import Species
from tussock.scene.settings import SceneSettings
from tussock.stage.replay import Replay

Lines = Iterator[tuple[str, list[str]]]

PACKAGES = ("tussock", "tussock.creatures", "tussock.formats", "tussock.motion", "tussock.spine")
DOCS = Path(__file__).resolve().parents[1] / "docs"


def python_names() -> Lines:
    manual = "".join(page.read_text("utf-8") for page in DOCS.glob("*.md"))
    documented = set(re.findall(r"[`.]([a-z]\w*)", manual))
    for package in map(import_module, PACKAGES):
        yield package.__name__, package.__all__
        for name in package.__all__:
            owner, thing = f"{package.__name__}.{name}", getattr(package, name)
            if inspect.isclass(thing):
                ours = [vars(base) for base in thing.__mro__ if base.__module__.startswith("tussock")]
                members = sorted(documented & {member for each in ours for member in each})
                yield owner, members
                if name != "SkeletonData":  # only `load` makes one
                    yield from arguments(owner, thing.__init__)
                for member in members:
                    yield from arguments(f"{owner}.{member}", getattr(thing, member))
            else:
                yield from arguments(owner, thing)


def arguments(owner: str, function: object) -> Lines:
    if inspect.isfunction(function) or inspect.ismethod(function):
        given = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
        public = [each for each in given if not each.name.startswith("_")]
        yield f"{owner}()", [each.name for each in public if each.kind <= each.POSITIONAL_OR_KEYWORD]
        yield f"{owner}(*)", [each.name for each in public if each.kind == each.KEYWORD_ONLY]


def flags() -> Lines:
    yield "commands", list(COMMANDS)
    for name in COMMANDS:
        app = typer.Typer(add_completion=False)
        app.command()(import_module(f"tussock.cli.{name}").command)
        options = [flag for each in typer.main.get_command(app).params for flag in each.opts]
        yield f"tussock {name}", [flag for flag in options if flag.startswith("-")]


def keys(owner: str, kind: Any, within: tuple[Any, ...] = ()) -> Lines:
    """The keys of a table and of those inside it, and the words that a choice accepts."""
    if get_origin(kind) is Literal:
        yield owner, [str(word) for word in get_args(kind)]
    elif inspect.isclass(kind) and issubclass(kind, BaseModel) and kind not in within:
        fields = {field.alias or name: field.annotation for name, field in kind.model_fields.items()}
        yield owner, list(fields)
        for name, inner in fields.items():
            if inner is not RigFile and RigFile not in get_args(inner):  # listed once, as a file
                yield from keys(f"{owner}.{name}", inner, (*within, kind))
    else:
        for inner in get_args(kind):
            yield from keys(owner, inner, within)


def offered() -> dict[str, list[str]]:
    files = {"scene": SceneSettings, "rig": RigFile, "level": LevelFile, "species": Species}
    files |= {"suite": SuiteFile, "replay": Replay}
    files |= {f"layer {kind}": layer_class(kind).Settings for kind in kinds()}
    lines = [
        *python_names(),
        *flags(),
        *(line for name, model in files.items() for line in keys(name, model)),
    ]
    for folder in ("scenes", "rigs", "plants", "levels", "meshes", "palettes", "skeletons"):
        lines.append((f"assets/{folder}", sorted(file.name for file in (ASSETS / folder).glob("*.*"))))
    for folder in ("common", "lib"):
        lines.append((f"shaders/{folder}", sorted(file.name for file in (SHADERS / folder).glob("*.glsl"))))
    found: dict[str, list[str]] = {}
    for owner, names in lines:
        found[owner] = list(dict.fromkeys([*found.get(owner, []), *names]))
    return {owner: names for owner, names in found.items() if names}


if __name__ == "__main__":
    for owner, names in offered().items():
        print(f"{owner}: {' '.join(names)}")
