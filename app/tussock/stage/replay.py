"""Replay files: the input and live edits of a run, which play back exactly."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from tussock.formats.files import PathLike
from tussock.formats.settings import Settings, Vec2, setting
from tussock.formats.toml_file import FORMAT, TomlFile
from tussock.formats.writing import write_file
from tussock.paths import built_in_name
from tussock.scene.input import Input, InputLog
from tussock.stage.playback import Edit, Playback

_Axis = Annotated[float, Field(ge=-1, le=1)]


class InputChange(Settings):
    tick: int = setting(..., "The first tick with this input; it holds until the next change", low=1)
    keys: tuple[Literal["left", "right", "up", "down", "run", "jump"], ...] = setting((), "The actions held")
    axes: tuple[_Axis, _Axis] = setting((0.0, 0.0), "The stick: right and up")
    pointer: Vec2 | None = setting(None, "The pointer", unit="world units")


class LoggedEdit(Settings):
    tick: int = setting(..., "The tick after which it was made", low=0)
    time: float | None = setting(
        None, "The exact moment, if that was between ticks", low=0, high=1e12, unit="s"
    )
    name: str = setting(..., "The setting, named as for --set")
    value: Any = setting(None, "Its new value; with none, its default")


class Replay(Settings):
    ticks: int = setting(
        ..., "How many ticks were recorded; after them there is no input", low=0, high=10**12
    )
    settings: dict[str, Any] = setting({}, "Settings from the start, the seed and tick rate among them")
    input: tuple[InputChange, ...] = setting((), "Each change of input, in order")
    edit: tuple[LoggedEdit, ...] = setting((), "Each live edit, in order")

    def inputs(self) -> InputLog:
        log = InputLog()
        for change in self.input:
            log.end = change.tick - 1
            log.record(change.tick, Input(frozenset(change.keys), change.axes, change.pointer))
        log.end = self.ticks
        return log


def read_replay(file: TomlFile) -> Replay:
    replay = file.read(Replay)
    logs = {"input": [change.tick for change in replay.input], "edit": [edit.tick for edit in replay.edit]}
    for key, ticks in logs.items():
        for index, tick in enumerate(ticks):
            if tick > replay.ticks or (index and tick < ticks[index - 1]):
                raise file.error(f"ticks must be in order and at most {replay.ticks}", key, index)
    return replay


def save_replay(path: PathLike, playback: Playback, settings: Mapping[str, object]) -> None:
    """Write the run so far. `settings` are those that the Stage was opened with."""
    folder = Path(os.path.abspath(path)).parent
    opening = {**settings, "seed": playback.base.settings.seed, "tick_rate": playback.base.settings.tick_rate}
    inputs = [_input_table(tick, given) for tick, given in playback.inputs.changes()]
    ticks = max([playback.inputs.end, playback.tick, *(edit.tick for edit in playback.edits)])
    if inputs and playback.inputs.end < ticks:
        inputs.append({"tick": playback.inputs.end + 1})
    lines = [f"format = {FORMAT}", f"ticks = {ticks}", f"settings = {_toml(opening, folder)}"]
    for key, tables in (("input", inputs), ("edit", list(map(Edit._asdict, playback.edits)))):
        lines += [f"{key} = [", *(f"    {_toml(table, folder)}," for table in tables), "]"]
    write_file(path, "\n".join(lines) + "\n")


def _input_table(tick: int, given: Input) -> dict[str, object]:
    axes = given.axes if any(given.axes) else None
    return {"tick": tick, "keys": sorted(given.keys) or None, "axes": axes, "pointer": given.pointer}


def _relative(path: Path, folder: Path) -> Path:
    return Path(os.path.relpath(path, folder)) if path.drive == folder.drive else path


def _toml(value: Any, folder: Path) -> str:
    """A value on one line. tomlkit would take seconds over a long recording."""
    if isinstance(value, Mapping):
        keys = {key: key if key.isascii() and key.isidentifier() else _toml(key, folder) for key in value}
        pairs = (f"{keys[key]} = {_toml(item, folder)}" for key, item in value.items() if item is not None)
        return "{ " + ", ".join(pairs) + " }"
    if isinstance(value, Path):
        value = built_in_name(value) or _relative(value, folder).as_posix()
    if isinstance(value, str):
        return (
            '"'
            + "".join(c if c.isprintable() and c not in '"\\' else f"\\U{ord(c):08x}" for c in value)
            + '"'
        )
    if isinstance(value, Sequence):
        return "[" + ", ".join(_toml(item, folder) for item in value) + "]"
    return str(value).lower()
