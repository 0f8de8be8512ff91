"""A scene's palette settings, and finding palettes by name."""

from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator

from tussock.errors import unknown_name
from tussock.formats.settings import File, Settings, setting
from tussock.paths import ASSETS


def built_in_palettes() -> dict[str, Path]:
    return {path.stem: path for path in sorted((ASSETS / "palettes").glob("*.*"))}


def _find_palette(value: object) -> object:
    if isinstance(value, str) and not Path(value).suffix:
        if value not in built_in_palettes():
            raise ValueError(unknown_name("palette", value, built_in_palettes()))
        return built_in_palettes()[value]
    return value


PaletteFile = Annotated[File, BeforeValidator(_find_palette)]


class PaletteSettings(Settings):
    name: PaletteFile | None = setting(None, "The palette to show the scene in: a built-in name or a file")
    source: PaletteFile | None = setting(None, "The palette that an indexed scene's art is drawn in")
