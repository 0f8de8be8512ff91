"""The MTL material libraries of OBJ files."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image

from tussock.errors import TussockError, unknown_name
from tussock.formats.files import exists, find_file, read_text
from tussock.formats.image import Pixels, load_image
from tussock.formats.mesh_data import Material, Texture, Wrap, cutoff_for, srgb_to_linear
from tussock.formats.words import parse_numbers

_NUMBER = r"\s+[-+]?[\d.]+(?:e[-+]?\d+)?(?=\s)"
_OPTION = re.compile(
    rf"-(?:(o|s|t|mm|bm|boost|texres)((?:{_NUMBER}){{1,3}})|(blendu|blendv|cc|clamp|imfchan|type)\s+(\S+))\s+",
    re.IGNORECASE,
)
_UNDRAWN = dict.fromkeys(("bump", "map_bump", "norm"), "normal maps")
_UNDRAWN |= {"map_ke": "emission maps", "map_ns": "roughness maps", "map_pr": "roughness maps"}


@dataclass
class _Entry:
    path: Path
    linear: bool  # Blender writes linear colours; the other exporters write what the screen shows
    statements: dict[str, tuple[str, int]] = field(default_factory=dict)

    def numbers(self, keyword: str, default: list[float]) -> list[float]:
        if keyword not in self.statements:
            return default
        text, line = self.statements[keyword]
        numbers = parse_numbers(text.partition("#")[0].removeprefix("-halo").split(), self.path, line)
        if len(numbers) not in (1, len(default)):
            raise TussockError(f"{keyword} needs {len(default)} numbers, not {len(numbers)}", self.path, line)
        return numbers * (len(default) // len(numbers))

    def color(self, keyword: str, default: float) -> tuple[float, float, float]:
        values = np.clip(self.numbers(keyword, [default] * 3), 0.0, 1.0)
        red, green, blue = (values if self.linear else srgb_to_linear(values)).tolist()
        return red, green, blue


class Library:
    """The materials of every MTL file that one OBJ names."""

    def __init__(self, obj_path: Path) -> None:
        self._obj_path = obj_path
        self._entries: dict[str, _Entry] = {}
        self._images: dict[Path, Pixels] = {}
        self._read: set[Path] = set()
        self.notes: list[str] = []
        self.left_out: set[str] = set()

    def add(self, names: str, line: int) -> None:
        """`names` is one file's name, which may have spaces in it, or several."""
        whole = find_beside(names, self._obj_path, line)
        several = not exists(whole) and all(name.lower().endswith(".mtl") for name in names.split())
        for path in (
            [find_beside(name, self._obj_path, line) for name in names.split()] if several else [whole]
        ):
            if not exists(path) and not several:  # people rename the pair, and the OBJ keeps the old name
                twin = find_file(f"{self._obj_path.stem}.mtl", self._obj_path.parent)
                path = twin if exists(twin) else path
            if not exists(path):
                self.notes.append(f"the material file {path.name!r} is missing, so the mesh is drawn plain")
            elif path not in self._read:
                self._read.add(path)
                self._parse(read_text(path), path)

    def _parse(self, text: str, path: Path) -> None:
        entry, linear = None, "blender" in text[:200].lower()
        for number, line in enumerate(text.split("\n"), 1):
            keyword, rest = [*line.strip().split(None, 1), "", ""][:2]
            if keyword.lower() == "newmtl":
                entry = self._entries[rest] = _Entry(path, linear)
            elif entry:
                entry.statements[keyword.lower()] = rest, number

    def material(self, name: str) -> Material:
        entry = self._entries.get(name)
        if entry is None:
            if self._read and name.lower() not in ("none", "(null)", "default"):
                self.notes.append(unknown_name("material", name, self._entries))
            return Material(name, placeholder=True)
        texture, mask = self._texture(entry, "map_kd"), self._texture(entry, "map_d")
        # With a texture, exporters leave anything in Kd, black included, and do not mean it as a tint.
        color = (1.0, 1.0, 1.0) if texture else entry.color("kd", 0.8)
        if mask:
            texture = _masked(texture, mask)
        self.left_out.update(what for keyword, what in _UNDRAWN.items() if keyword in entry.statements)
        if not texture and 0 < entry.numbers("d", [1.0])[0] < 1:
            self.left_out.add("partial transparency")
        shininess = max(entry.numbers("ns", [0.0])[0], 0.0)
        return Material(
            name,
            color=(*color, 1.0),
            texture=texture,
            cutoff=cutoff_for(texture.pixels) if texture else 0.0,
            roughness=max(1.0 - (shininess / 1000) ** 0.5, 0.0),  # as Blender converts them
            emissive=(0.0, 0.0, 0.0) if "map_ke" in entry.statements else entry.color("ke", 0.0),
        )

    def _texture(self, entry: _Entry, keyword: str) -> Texture | None:
        name, line = entry.statements.get(keyword, ("", 0))
        options = {}
        while match := _OPTION.match(name):
            options[(match[1] or match[3]).lower()] = (match[2] or match[4]).split()
            name = name[match.end() :]
        if name in ("", "."):  # Blender writes a dot for an image that was never saved
            return None
        path = find_beside(name, entry.path, line)
        if path not in self._images:
            self._images[path] = load_texture(path, name, entry.path, line)
        sx, sy = [*parse_numbers(options.get("s", []), entry.path, line), 1.0, 1.0][:2]
        x, y = [*parse_numbers(options.get("o", []), entry.path, line), 0.0, 0.0][:2]
        wrap: Wrap = "clamp" if options.get("clamp") == ["on"] else "repeat"
        return Texture(self._images[path], (wrap, wrap), transform=(sx, 0.0, x, 0.0, sy, 1.0 - sy - y))


def find_beside(name: str, naming_file: Path, line: int) -> Path:
    """As `find_file`, but a path from the artist's own machine is also looked for nearby."""
    try:
        name = name.strip('"')
        base = re.split(r"[/\\]", name)[-1]
        tried = [find_file(guess, naming_file.parent) for guess in (name, base, f"textures/{base}")]
    except TussockError as error:
        raise TussockError(error.cause, naming_file, line) from None
    return next((path for path in tried if exists(path)), tried[0])


def load_texture(path: Path, name: str, naming_file: Path, line: int) -> Pixels:
    try:
        return load_image(path)
    except TussockError as error:
        raise TussockError(f"cannot load {name!r}: {error.cause}", naming_file, line) from None


def _masked(texture: Texture | None, mask: Texture) -> Texture:
    """A colour texture with a map_d image as its alpha: that image's own alpha, or else its brightness."""
    alpha = mask.pixels[..., 3] if mask.pixels[..., 3].min() < 255 else mask.pixels[..., 1]
    pixels = texture.pixels.copy() if texture else np.full_like(mask.pixels, 255)
    pixels[..., 3] = np.asarray(Image.fromarray(alpha).resize(pixels.shape[1::-1]))
    placed = texture or mask
    return Texture(pixels, placed.wrap, transform=placed.transform)
