"""A scene file as checked settings. A scene never changes: setting a value makes a new one."""

import os
import re
import typing
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from tussock.errors import TussockError, unknown_name
from tussock.formats.migration import OwnOrBuiltIn, with_names
from tussock.formats.settings import TYPED, parse_color, resolve_file
from tussock.formats.toml_file import MAX_TOML_NESTING, SettingError, TomlFile, parse_toml, validate
from tussock.paths import BUILT_IN, built_in_meant
from tussock.scene.fields import Setting, look_up, part_of, replaced, walk
from tussock.scene.settings import LayerSettings, SceneSettings
from tussock.scene.textures import as_texture

MAX_LAYERS = 256  #: Layers in a scene
POST = "render.post"
SUBJECT = "subject"  # the layer made for an opened file
TOML_STARTS = ("[", "{", '"')  # a typed value that starts with one of these is read as TOML

_LAYER_NAME = re.compile(r"[\w-]+")
_SCENE = ""  # the owner of settings that belong to no layer


@dataclass(frozen=True)
class Scene:
    file: TomlFile
    settings: SceneSettings
    layers: Mapping[str, LayerSettings]  # in file order
    tables: Mapping[str, dict[str, Any]]  # what each layer, and under "" the rest, was read from
    settings_of_kind: Callable[[str], type[LayerSettings]]
    posted: tuple[str, ...] = ()  # the layers that `render.post` has added after the file's

    def setting(self, name: str) -> Setting:
        owner, keys = self._split(name)
        return look_up(self._model(owner), keys, name)

    def all_settings(self) -> Iterator[Setting]:
        yield from walk(self.settings)
        for name, layer in self.layers.items():
            yield from walk(layer, f"{name}.")

    def interpret(self, name: str, value: object, folder: Path = TYPED) -> object:
        """A value as typed for `--set`: arrays and tables are TOML, and files are relative to `folder`."""
        found, value = self.setting(name), _plain(value)
        if (
            isinstance(value, str)
            and value == "none"
            and (found.holds(type(None)) or found.mentions(as_texture))
        ):
            return None if "none" not in found.choices else value
        if isinstance(value, str) and value.lstrip().startswith(TOML_STARTS):
            try:
                value = parse_toml(f"value = {value}")["value"]
            except ValueError:
                raise TussockError(f"{name}: {value!r:.60} is not a TOML value") from None
            except TussockError as error:
                raise TussockError(f"{name}: {error.cause}") from None
        elif isinstance(value, str | os.PathLike) and (depth := _list_depth(found)):
            items = _list_items(found, os.fspath(value), folder)
            value = [items] if items and depth > 1 else items
        return self._interpret_item(found, value, folder)

    def _interpret_item(self, found: Setting, value: object, folder: Path) -> object:
        home = self.file.path.parent
        if isinstance(value, list | tuple):
            return [self._interpret_item(found, item, folder) for item in value]
        if isinstance(value, Mapping) and found.mentions(as_texture):
            return {
                key: self._interpret_item(found, item, folder)
                if key == "source" or found.name.endswith(".textures")
                else item
                for key, item in value.items()
            }
        if isinstance(value, Mapping):  # files in a table are found when it is checked, from the scene
            return with_names(value, lambda name: _name_in_table(name, home, folder))
        if isinstance(value, str | os.PathLike) and (found.holds(Path) or _is_texture_source(found)):
            text = os.fspath(value)
            if folder == TYPED and not built_in_meant(text, home):  # or they may have meant the scene's own
                folder = Path.cwd()
            if Path(text).suffix or (os.path.isfile(folder / text) and not _is_texture_source(found)):
                return resolve_file(text, folder)
            return text or None
        if isinstance(value, str) and type(found.value) is float:
            with suppress(ValueError):
                return float(value)
        return next((choice for choice in found.choices if str(choice) == str(value)), value)

    def with_values(self, values: Mapping[str, object]) -> "Scene":
        """Set values by name, and check them. None returns a setting to its default."""
        if POST in values and len(values) > 1:  # the others may be of its layers
            others = {name: value for name, value in values.items() if name != POST}
            return self.with_values({POST: values[POST]}).with_values(others)
        tables, items = dict(self.tables), list(values.items())
        for index, (name, value) in enumerate(items):
            if any(name.startswith(f"{earlier}.") for earlier, _ in items[:index]):  # part of a new value
                return self.with_values(dict(items[:index])).with_values(dict(items[index:]))
            self.setting(name)
            owner, keys = self._split(name)
            table = _spelt_out(tables[owner], self._model(owner), keys)
            tables[owner] = _without(table, keys) if value is None else replaced(table, keys, value)
        scene = replace(self, tables=tables)
        for owner in (owner for owner, table in tables.items() if table is not self.tables[owner]):
            try:
                model = validate(type(self._model(owner)), tables[owner], self.file.path.parent)
            except SettingError as error:
                raise TussockError(f"{owner}.{error.cause}" if owner else error.cause) from None
            scene = scene._with_model(owner, model)
        return scene if scene.settings.render.post == self.settings.render.post else scene._with_post()

    def _with_post(self) -> "Scene":
        """Each shader of `render.post` is a layer named after its file, as if the scene ended with it."""
        layers = {name: layer for name, layer in self.layers.items() if name not in self.posted}
        tables = {name: self.tables[name] for name in (_SCENE, *layers)}
        written, posted = self.file.data["layer"][: len(layers)], []
        for file in self.settings.render.post:
            name = re.sub(r"[^\w-]", "_", file.stem)
            if name in layers and layers[name].fragment_shader == file:  # as it is once the scene is saved
                continue
            while _name_problem(name, layers):
                name += "_post"
            table = {
                "name": name,
                "kind": "fullscreen",
                "fragment_shader": file,
                "post": True,
                "blend": "replace",
            }
            is_same = name in self.posted and self.layers[name].fragment_shader == file
            tables[name] = self.tables[name] if is_same else table
            layers[name] = validate(self.settings_of_kind("fullscreen"), tables[name], self.file.path.parent)
            written.append(table)
            posted.append(name)
        file_ = replace(self.file, data={**self.file.data, "layer": written})
        return replace(self, file=file_, layers=layers, tables=tables, posted=tuple(posted))

    def with_unchecked(self, values: Mapping[str, object]) -> "Scene":
        """As `with_values` for values of the right type already, and quick enough for every tick."""
        models: dict[str, Any] = {_SCENE: self.settings, **self.layers}
        for name, value in values.items():
            owner, keys = self._split(name)
            models[owner] = replaced(models[owner], keys, value)
        return Scene(self.file, models.pop(_SCENE), models, self.tables, self.settings_of_kind, self.posted)

    def agrees_with(self, other: "Scene", name: str) -> bool:
        """Whether a setting has the same value in both scenes, or is in neither."""
        return self._holding(name) == other._holding(name)

    def _holding(self, name: str) -> list[object]:
        try:
            return [self.setting(name).value]
        except TussockError:
            return []

    def error(self, cause: str, name: str) -> TussockError:
        """An error that points at where a setting or a layer is written."""
        owner, *keys = name.split(".")
        path = [int(key) if key.isdecimal() else key for key in keys]
        if owner in self.layers:
            return self.file.error(cause, "layer", list(self.layers).index(owner), *path)
        return self.file.error(cause, owner, *path)

    def _split(self, name: str) -> tuple[str, list[str]]:
        first, *rest = name.split(".")
        if len(rest) >= MAX_TOML_NESTING:
            raise TussockError(f"{name:.40}… is nested too deeply; the limit is {MAX_TOML_NESTING}")
        if first in self.settings.__dict__:
            return _SCENE, [first, *rest]
        if first not in self.layers or not rest or rest[0] in ("name", "kind"):
            raise TussockError(unknown_name("setting", name, (found.name for found in self.all_settings())))
        return first, rest

    def _model(self, owner: str) -> BaseModel:
        return self.layers[owner] if owner else self.settings

    def _with_model(self, owner: str, model: Any) -> "Scene":
        if owner:
            return replace(self, layers={**self.layers, owner: model})
        return replace(self, settings=model)


def read_scene(file: TomlFile, settings_of_kind: Callable[[str], type[LayerSettings]]) -> Scene:
    tables = {_SCENE: {key: value for key, value in file.data.items() if key != "layer"}}
    if "layers" in file.data:
        raise file.error(unknown_name("setting", "layers", ["layer"]), "layers")
    settings = replace(file, data=tables[_SCENE]).read(SceneSettings)
    listed = file.data.get("layer")
    if not (isinstance(listed, list) and listed and all(isinstance(table, dict) for table in listed)):
        raise file.error("a scene needs at least one [[layer]] table", "layer")
    if len(listed) > MAX_LAYERS:
        raise file.error(f"the scene has {len(listed)} layers; the limit is {MAX_LAYERS}", "layer")
    layers: dict[str, LayerSettings] = {}
    for index, table in enumerate(listed):
        if not isinstance(kind := table.get("kind"), str):
            raise file.error('a layer needs a kind, such as kind = "mesh"', "layer", index, "kind")
        try:
            model = settings_of_kind(kind)
        except TussockError as error:
            raise file.error(error.cause, "layer", index, "kind") from None
        table = {"name": kind, **table}
        try:
            layer = validate(model, table, file.path.parent)
        except SettingError as error:
            raise file.error(error.cause, "layer", index, *error.key_path) from None
        if problem := _name_problem(layer.name, layers):
            raise file.error(problem, "layer", index, "name")
        layers[layer.name], tables[layer.name] = layer, table
    scene = Scene(file, settings, layers, tables, settings_of_kind)
    return scene._with_post() if settings.render.post else scene


def _is_texture_source(found: Setting) -> bool:
    return found.mentions(as_texture) and found.name.split(".")[3:] in ([], ["source"])


def _plain(value: Any) -> object:
    """A copy in Python's own types, which a replay can hold and the caller cannot change afterwards."""
    if hasattr(value, "tolist"):  # numpy's numbers and arrays
        return value.tolist()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list | tuple | set) else value


def _list_depth(found: Setting) -> int:
    """1 for a list of plain values, 2 for a list of those, and 0 where commas do not part a list."""
    if found.mentions(parse_color) or found.name.endswith(".rules"):  # a rule has commas of its own
        return 0
    keys, depth, kind = found.name.split("."), 0, found.field.annotation
    while parts := [part for part in typing.get_args(kind) if part is not type(None)]:
        if typing.get_origin(kind) is tuple:
            depth += 1
        elif len(parts) > 1 and typing.get_origin(kind) is not typing.Annotated:
            break  # it has several forms, and reads text in its own way
        kind = parts[0]
    while keys.pop().isdecimal():
        depth -= 1
    return 0 if isinstance(kind, type) and issubclass(kind, BaseModel) else max(depth, 0)


def _list_items(found: Setting, text: str, folder: Path) -> list[object]:
    if text.strip() in ("", "none"):
        return []
    if found.holds(Path) and os.path.isfile(folder / text):  # whose name may have a comma
        return [text]
    items = [item.strip() for item in text.split(",")]
    with suppress(ValueError):
        if found.holds(float) and not found.name.endswith(".waypoints"):  # where 112233 may be a colour
            return [float(item) for item in items]
    return [*items]


def _name_in_table(name: str, home: Path, folder: Path) -> str:
    if isinstance(name, OwnOrBuiltIn):
        return name.decided(home)
    return BUILT_IN + name if folder == TYPED and built_in_meant(name, home, folder) else name


def _name_problem(name: str, taken: Mapping[str, object]) -> str | None:
    if not _LAYER_NAME.fullmatch(name):
        return f"the layer name {name!r} may hold only letters, digits, - and _"
    if name in SceneSettings.model_fields:
        return f"{name!r} is one of the scene's own settings; give the layer another name"
    return f"two layers are called {name!r}; give each its own name" if name in taken else None


def _spelt_out(table: Any, model: Any, keys: list[str]) -> Any:
    """The table with defaults and shorthands written in full along `keys`, so that one part can be set."""
    if not keys or model is None:
        return table
    key, *rest = keys
    if isinstance(model, tuple | list):
        if not (isinstance(table, tuple | list) and len(table) == len(model)):
            table = [
                item.model_dump(by_alias=True) if isinstance(item, BaseModel) else item for item in model
            ]
        inner = table[int(key)]
    else:
        if not isinstance(table, dict):
            table = (
                model.model_dump(by_alias=True, exclude_unset=True) if isinstance(model, BaseModel) else model
            )
        inner = table.get(key)
    return replaced(table, [key], _spelt_out(inner, part_of(model, key), rest)) if rest else table


def _without(table: Any, keys: list[str]) -> Any:
    key, *rest = keys
    if isinstance(table, list | tuple):
        items = list(table)
        items[int(key) : int(key) + 1] = [_without(items[int(key)], rest)] if rest else []
        return items
    if not isinstance(table, dict) or key not in table:
        return table
    return (
        {**table, key: _without(table[key], rest)} if rest else {k: v for k, v in table.items() if k != key}
    )
