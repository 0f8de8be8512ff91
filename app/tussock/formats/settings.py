"""How a setting is declared, once, for the TOML reader, `--set`, the inspector, the schema and the manual."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetPydanticSchema,
    PlainSerializer,
    ValidationError,
    ValidationInfo,
    WithJsonSchema,
    model_validator,
)
from pydantic_core import InitErrorDetails, core_schema

from tussock.errors import TussockError
from tussock.formats.files import exists, find_file
from tussock.formats.migration import OwnOrBuiltIn
from tussock.formats.toml_file import setting_error
from tussock.paths import BUILT_IN, own_or_built_in

TYPED = Path()  # the folder of names that are in no file, but on the command line or in Python

# For each setting's name, a list of values; or True for any but 0, false or nothing, and False for those.
Conditions = Mapping[str, Sequence[object] | bool]

_ESCAPES = {"\t": "t", "\n": "n", "\b": "b", "\f": "f", "\r": "r"}
_HEX_COLOR = re.compile(r"#?([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})", re.IGNORECASE)
_LARGEST_COORDINATE = 1e9


class Settings(BaseModel):
    """A table of settings. It never changes: an edit makes a new one."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, validate_default=True, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_true_for_a_number(cls, table: object) -> object:
        for key, value in table.items() if isinstance(table, dict) else ():
            field = cls.model_fields.get(key) if isinstance(value, bool) else None
            if field and field.annotation in (int, float):
                problem = InitErrorDetails(type="float_type", loc=(key,), input=value)
                raise ValidationError.from_exception_data(cls.__name__, [problem])
        return table


class PublicSettings(Settings):
    """Settings that programs make for themselves, and so must fail as the rest of the API does."""

    def __init__(self, /, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as failure:
            raise setting_error(failure, type(self), values) from None

    # Otherwise pydantic would read files' tables through it too, and lose the folder that they are in.
    __init__.__pydantic_base_init__ = True  # type: ignore[attr-defined]

    def __setattr__(self, name: str, value: object) -> None:
        raise TussockError(f"this {type(self).__name__} cannot be changed; make a new one")


def setting(
    default: Any,
    about: str,
    *,
    low: float | None = None,
    high: float | None = None,
    unit: str = "",
    live: bool = False,
    when: Conditions | None = None,
) -> Any:
    """Declare a setting. A `default` of `...` makes it required.

    `live` promises that its layer reads it afresh on every tick and draw, so that it can be edited and
    tweened without building the layer again. On a nested table it covers everything inside.

    `when` says that it does nothing unless one of some other settings has certain values, and the inspector
    then greys it out: `when={"shape": ["ring"]}`. They are looked for in its own table, and then in those
    round it.
    """
    extra: dict[str, Any] = {"unit": unit, "live": live, **({"when": dict(when)} if when else {})}
    return Field(default, description=about, ge=low, le=high, json_schema_extra=extra)


def parse_color(value: object) -> object:
    """`#rgb`, `#rrggbb`, either with alpha last or without the `#`, or 3 or 4 numbers in 0..1."""
    if isinstance(value, list | tuple) and len(value) in (3, 4):
        return (*value, 1.0)[:4]
    match = _HEX_COLOR.fullmatch(value.strip()) if isinstance(value, str) else None
    if not match:
        raise ValueError(f'{value!r} is not a colour; write it in quotes, like "#80c040"')
    digits = match[1] if len(match[1]) > 4 else "".join(digit * 2 for digit in match[1])
    return tuple(byte / 255 for byte in bytes.fromhex(digits.ljust(8, "f")))


def color_text(color: tuple[float, ...]) -> str:
    """An RGBA colour as `#rrggbb`, with alpha after it unless it is opaque."""
    digits = bytes(round(channel * 255) for channel in color).hex()
    return "#" + (digits[:6] if digits[6:] == "ff" else digits)


def _split_numbers(value: object) -> object:
    return [part.strip() for part in value.split(",")] if isinstance(value, str) else value


def resolve_file(name: str, folder: Path) -> Path:
    """The file that is called `name` by a file in `folder`. One of the user's need not exist."""
    if isinstance(name, OwnOrBuiltIn):
        name = name.decided(folder)
    if folder == TYPED or name.strip().startswith(BUILT_IN):
        path = own_or_built_in(name.strip())
        if path.is_absolute() and exists(path):
            return Path(os.path.abspath(path))
    path = find_file(name, folder)
    if (letter := next(filter(None, map(_ESCAPES.get, name)), None)) and not exists(path):
        meant = "a tab" if letter == "t" else "a line break" if letter in "nr" else "a control character"
        raise TussockError(
            f"{name!r}: \\{letter} is {meant} in TOML; write paths with / or in 'single quotes'"
        )
    return Path(os.path.abspath(path))


def _resolve_file(value: object, info: ValidationInfo) -> object:
    if not isinstance(value, str | Path):
        return value
    if not str(value).strip():
        raise ValueError("the file's name is empty; name one, or leave the key out")
    try:
        return resolve_file(os.fspath(value), (info.context or {}).get("folder", TYPED))
    except TussockError as error:
        raise ValueError(error.cause) from None


def _between(low: float, high: float) -> GetPydanticSchema:
    """As `Field(ge=low, le=high)`, which pydantic is several times slower to build for each number."""
    return GetPydanticSchema(lambda *_: core_schema.float_schema(ge=low, le=high))


_Channel = Annotated[float, _between(0, 1)]
_Coordinate = Annotated[float, _between(-_LARGEST_COORDINATE, _LARGEST_COORDINATE)]

# RGBA in 0..1, as the screen shows it (sRGB), with straight alpha.
Color = Annotated[
    tuple[_Channel, _Channel, _Channel, _Channel],
    BeforeValidator(parse_color),
    PlainSerializer(color_text, when_used="json"),
    WithJsonSchema({"type": "string", "format": "color"}),
]
Vec2 = Annotated[tuple[_Coordinate, _Coordinate], BeforeValidator(_split_numbers)]
Vec3 = Annotated[tuple[_Coordinate, _Coordinate, _Coordinate], BeforeValidator(_split_numbers)]
# Absolute once read. Written relative to the file that names it, or after `builtin:`.
File = Annotated[Path, BeforeValidator(_resolve_file)]
