"""Turning a TARGET into a scene: a built-in name, a scene file, or a file to build a scene around."""

import os
from dataclasses import replace
from pathlib import Path

from tussock.errors import TussockError, unknown_name
from tussock.formats.files import PathLike, exists, read_bytes
from tussock.formats.image import open_image
from tussock.formats.toml_file import TomlFile, load_toml
from tussock.layers import layer_class
from tussock.paths import ASSETS
from tussock.scene.scene import Scene, read_scene

DEFAULT_SCENE = "meadow"
SUBJECT = "subject"  # the layer made for an opened file

_FOLDERS_SCENE = "scene.toml"
_SHOWN_FIRST = (
    DEFAULT_SCENE,
    *("grass", "bending", "creatures", "cave", "swarm", "skeleton", "crowd", "lsystem", "glade"),
)
_TEMPLATES = {
    "mesh": (".glb", ".gltf", ".obj", ".ply", ".stl"),
    "sprite": (".png", ".webp", ".jpg", ".jpeg", ".gif", ".bmp", ".tga"),
    "spine": (".json", ".skel", ".skel.bytes", ".json.txt"),
}
_ONLY_IN_SCENES = {"layer", "layers", "camera", "render"}


def built_in_scenes() -> dict[str, Path]:
    """By name, in the order that the window shows them."""
    paths = {path.stem: path for path in sorted((ASSETS / "scenes").glob("*.toml"))}
    return {name: paths[name] for name in _SHOWN_FIRST if name in paths} | paths


def target_path(target: PathLike) -> Path:
    """The file that a TARGET means. A folder means the `scene.toml` in it."""
    name, scenes = os.fspath(target), built_in_scenes()
    if name in scenes:
        return scenes[name]
    path = Path(os.path.abspath(name))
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


def open_scene(path: Path) -> Scene:
    return read_scene(_scene_file(path), lambda kind: layer_class(kind).Settings)


def _scene_file(path: Path) -> TomlFile:
    name = path.name.lower()
    if name.endswith(".toml"):
        file = load_toml(path)
        for other, key in (("suite", "case"), ("replay", "ticks")):
            if key in file.data:
                raise file.error(f"this is a {other}, not a scene or a rig", key)
        return file if _ONLY_IN_SCENES & file.data.keys() or not file.data else _around(path, "rig")
    if not exists(path):
        read_bytes(path)  # says why
    for template, endings in _TEMPLATES.items():
        if name.endswith(endings):
            return _around(path, template)
    known = "; ".join(f"{kind}: {' '.join(endings)}" for kind, endings in _TEMPLATES.items())
    raise TussockError(f"Tussock does not open this kind of file (scene or rig: .toml; {known})", path)


def _around(path: Path, template: str) -> TomlFile:
    file = load_toml(ASSETS / "templates" / f"{template}.toml")
    layers = [
        {**layer, "file": path} if layer.get("name") == SUBJECT else layer for layer in file.data["layer"]
    ]
    data = {**file.data, "about": path.name, "layer": layers}
    if template == "sprite" and open_image(read_bytes(path), path).mode == "P":
        data["palette"] = {
            "source": path
        }  # indexed art, which a palette of its length swaps colour for colour
    return replace(file, data=data)
