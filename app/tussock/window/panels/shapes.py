"""Which control suits a setting, worked out from its declaration."""

import functools
import math
import types
import typing
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from tussock.formats.settings import parse_color
from tussock.formats.toml_file import nested_models
from tussock.scene.fields import Setting
from tussock.window.panels.widgets import Scale

Control = Literal["flag", "choice", "number", "vector", "color", "file", "text", "table", "tables", "toml"]

_EVEN_UNITS = ("°", "h")
_EVEN_UP_TO = 4  # a range that is no more than this many defaults long needs no logarithm


class Shape(NamedTuple):
    attribute: str
    key: str  # in a file
    control: Control
    optional: bool
    declared: Setting
    scale: Scale
    length: int  # of a vector
    model: type[BaseModel] | None


@functools.cache
def shapes_of(model: type[BaseModel]) -> tuple[Shape, ...]:
    return tuple(_shape(attribute, field) for attribute, field in model.model_fields.items())


def _shape(attribute: str, field: FieldInfo) -> Shape:
    extra = field.json_schema_extra
    declared = Setting(attribute, None, field, isinstance(extra, dict) and bool(extra.get("live")))
    options = _options(field.annotation)
    kinds = [kind for kind in options if kind is not type(None)]
    model = next(nested_models(field.annotation), None)
    parts = [_options(part)[0] for part in typing.get_args(kinds[0])]
    control: Control = "toml"
    if all(typing.get_origin(kind) is Literal for kind in kinds):
        control = "choice"
    elif len(kinds) > 1:
        control = "toml"
    elif model:
        control = "table" if kinds[0] is model else "tables"
    elif typing.get_origin(kinds[0]) is tuple and 2 <= len(parts) <= 4 and set(parts) <= {float, int}:
        control = "color" if declared.mentions(parse_color) else "vector"
    else:
        simple: dict[object, Control] = {
            bool: "flag",
            int: "number",
            float: "number",
            Path: "file",
            str: "text",
        }
        control = simple.get(kinds[0], "toml")
    scale = _scale(declared, whole=int in (kinds[0], *parts))
    return Shape(
        attribute, field.alias or attribute, control, kinds != options, declared, scale, len(parts), model
    )


def _options(annotation: Any) -> list[Any]:
    """The branches of a type, without their annotations."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is typing.Annotated:
        return _options(arguments[0])
    if origin in (typing.Union, types.UnionType):
        return [option for argument in arguments for option in _options(argument)]
    return [annotation]


def _scale(declared: Setting, *, whole: bool) -> Scale:
    low, high = declared.range
    low, high = -math.inf if low is None else low, math.inf if high is None else high
    default = declared.field.default
    usual = abs(default) if type(default) in (int, float) else 0
    reach = max(abs(low), abs(high))
    if math.isfinite(reach) and (declared.unit in _EVEN_UNITS or reach <= _EVEN_UP_TO * (usual or 1)):
        knee = 10 * reach
    else:
        knee = max(usual or 1, 5 if whole else 0)
    return Scale(low, high, knee, whole, declared.unit)
