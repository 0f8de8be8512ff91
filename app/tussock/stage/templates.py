"""Building a scene around a user's file, from one of `assets/templates/`."""

from dataclasses import replace
from pathlib import Path

from tussock.creatures.legs import has_legs
from tussock.errors import TussockError
from tussock.formats.atlas import load_atlas
from tussock.formats.files import exists, read_bytes
from tussock.formats.image import IMAGE_SUFFIXES, image_pixels, open_image
from tussock.formats.pixel_art import is_pixel_art
from tussock.formats.sprites import ATLAS_SUFFIXES, is_atlas
from tussock.formats.toml_file import TomlFile, load_toml
from tussock.levels.loading import MAP_SUFFIXES, is_map, load_map
from tussock.paths import ASSETS
from tussock.scene.scene import SUBJECT
from tussock.scene.textures import SHADER_SUFFIXES

_TILES_ACROSS = 24  # of a map, in the picture
_TEMPLATES = {
    "mesh": (".glb", ".gltf", ".obj", ".ply", ".stl"),
    "sprite": (*IMAGE_SUFFIXES, *ATLAS_SUFFIXES),
    "spine": (".json", ".skel", ".skel.bytes", ".json.txt"),
    "map": (*MAP_SUFFIXES, ".json"),
    "shader": SHADER_SUFFIXES,
}


def around_rig(rig: TomlFile) -> TomlFile:
    return _around(rig.path, "walker" if has_legs(rig.data) else "rig")


def around_file(path: Path) -> TomlFile:
    """For any kind of file but TOML."""
    if not exists(path):
        read_bytes(path)  # says why
    if is_map(path):
        return _around_map(path)
    for template, endings in _TEMPLATES.items():
        if path.name.lower().endswith(endings):
            return _around_sprites(path) if template == "sprite" else _around(path, template)
    known = "; ".join(f"{kind}: {' '.join(endings)}" for kind, endings in _TEMPLATES.items())
    raise TussockError(f"Tussock does not open this kind of file (scene or rig: .toml; {known})", path)


def _around(path: Path, template: str) -> TomlFile:
    file = load_toml(ASSETS / "templates" / f"{template}.toml")
    key = "fragment_shader" if template == "shader" else "file"
    layers = [{**layer, key: path} if layer.get("name") == SUBJECT else layer for layer in file.data["layer"]]
    return replace(file, data={**file.data, "about": path.name, "layer": layers})


def _around_sprites(path: Path) -> TomlFile:
    pictures = [path]
    if is_atlas(path):
        atlas = load_atlas(path)
        pictures = [atlas.page_path(page) for page in range(len(atlas.pages))]
    image = open_image(read_bytes(pictures[0]), pictures[0])
    is_flat = is_atlas(path) or is_pixel_art(image_pixels(image))
    file = _around(path, "pixels" if is_flat else "sprite")
    if image.mode == "P" and len(pictures) == 1:  # a palette of its length swaps it colour for colour
        return replace(file, data={**file.data, "palette": {"source": pictures[0]}})
    return file


def _around_map(path: Path) -> TomlFile:
    file, tiles = load_toml(ASSETS / "templates" / "map.toml"), load_map(path)
    terrain, *others = file.data["layer"]
    camera = {**file.data["camera"], "width": _TILES_ACROSS * tiles.unit}
    data = {**file.data, "about": path.name, "camera": camera, "layer": [{**terrain, "file": path}, *others]}
    match list({tile.picture for layer in tiles.layers for tile in layer.tiles if tile.picture}):
        case [only] if not only.data and only.is_indexed():
            data["palette"] = {"source": only.path}
    return replace(file, data=data)
