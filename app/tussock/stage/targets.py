"""Turning a TARGET into a scene: a built-in name, a scene file, or a file to build a scene around."""

import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from tussock.errors import TussockError, unknown_name
from tussock.formats.files import PathLike
from tussock.formats.toml_file import TomlFile, load_toml
from tussock.layers.kinds import Kinds, layer_class
from tussock.paths import ASSETS, BUILT_IN, built_in_name, own_or_built_in
from tussock.scene.scene import Scene, read_scene
from tussock.scene.settings import SceneSettings

DEFAULT_SCENE = "meadow"

_FOLDERS_SCENE = "scene.toml"
_SHOWN_FIRST = (
    DEFAULT_SCENE,
    *("grass", "woodside", "bending", "creatures", "cave", "highland", "swarm", "skeleton", "crowd"),
    *("lsystem", "glade"),
)
_ONLY_IN_SCENES = {"layer", "layers", "camera", "render"}
_ONLY_IN_RIGS = {"nodes", "grow"}
# The other kinds of TOML file: the keys that give each away, and how it is used.
_NOT_TARGETS = {
    "a suite": ({"case"}, "run it with `tussock check {name}`"),
    "a replay": ({"ticks"}, "play it with `tussock SCENE --replay {name}`"),
    "a plant species": (
        {"axiom", "rules", "stages"},
        'grow it in a scene file, in a [[layer]] with kind = "trees" and species = "{name}"',
    ),
    "a level": ({"size", "image", "shapes"}, "play it with `tussock cave --set level={name}`"),
}


@cache
def built_in_scenes() -> Mapping[str, Path]:
    """By name, in the order that the window shows them."""
    paths = {path.stem: path for path in sorted((ASSETS / "scenes").glob("*.toml"))}
    return {name: paths[name] for name in _SHOWN_FIRST if name in paths} | paths


def target_path(target: PathLike) -> Path:
    """The file that a TARGET means. A folder means the `scene.toml` in it."""
    name, scenes = os.fspath(target), built_in_scenes()
    if scene := scenes.get(name.removeprefix(BUILT_IN)):
        return scene
    path = Path(os.path.abspath(own_or_built_in(name)))
    if os.path.isdir(path) and name:
        return path / _FOLDERS_SCENE
    if not path.suffix and not os.path.exists(path):
        raise TussockError(unknown_name("scene", name, scenes))
    return path


def target_name(path: Path) -> str:
    """What a target is called on any machine. A `scene.toml` is told from others by its folder."""
    if path in built_in_scenes().values():
        return path.stem
    return f"{path.parent.name}/{path.name}" if path.name == _FOLDERS_SCENE else path.name


def open_scene(path: Path, kinds: Kinds | None = None) -> Scene:
    return read_scene(_scene_file(path), lambda kind: layer_class(kind, kinds).Settings)


def _scene_file(path: Path) -> TomlFile:
    file = load_toml(path) if path.name.lower().endswith(".toml") else None
    if file and _is_scene(file):
        return file
    from tussock.stage import templates  # and with it the readers of maps and sprites

    return templates.around_rig(file) if file else templates.around_file(path)


def _is_scene(file: TomlFile) -> bool:
    """Otherwise it is a rig. Other kinds are refused, by name."""
    keys = file.data.keys()
    if keys & (_ONLY_IN_SCENES | _ONLY_IN_RIGS):
        return bool(keys & _ONLY_IN_SCENES)
    for kind, (telling, use) in _NOT_TARGETS.items():
        if found := [key for key in keys if key in telling]:
            typed = file.path.relative_to(Path.cwd()) if file.path.is_relative_to(Path.cwd()) else file.path
            advice = use.format(name=built_in_name(file.path) or typed.as_posix())
            raise file.error(f"this is {kind}, not a scene or a rig; {advice}", found[0])
    return not keys or bool(keys & SceneSettings.model_fields.keys() - {"about"})
