"""Text in Roboto, as a distance field. Lengths are in heights of a capital."""

import importlib.util
import math
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from tussock.errors import TussockError

EDGE = 0.25  # the field's value on a letter's outline; it is lower inside
LINE = 23 / 14  # from one baseline to the next

_RAMP = 12  # texels in which the field rises by 1, as in shaders/label/label.frag
_MIDDLE = 5.5 / 14  # of a line, above its baseline
_ABOVE, _BESIDE = 1.4, 0.5  # room round the middles of lines: for stacked accents, and for overhangs
_EM, _CAP = 2048, 1456  # in the font's own units
_NOT_A_CHARACTER = "\uffff"


class Lettering:
    """Centred lines. `dropped` holds the accents that had to be left off."""

    def __init__(self, text: str) -> None:
        self.dropped = ""
        self._fields: dict[int, NDArray[np.uint8]] = {}
        self.lines = [
            "".join(map(self._spell, line)) for line in unicodedata.normalize("NFC", text).split("\n")
        ]
        self.advance = max(sum(map(_advance, line)) for line in self.lines)
        self.width = self.advance + 2 * _BESIDE
        self.height = LINE * (len(self.lines) - 1) + 2 * _ABOVE

    def field(self, cap: int) -> NDArray[np.uint8]:
        """(height, width), top row first, with `cap` texels in the height of a capital."""
        if cap not in self._fields:
            self._fields[cap] = self._field(cap)
        return self._fields[cap]

    def _field(self, cap: int) -> NDArray[np.uint8]:
        from scipy.ndimage import distance_transform_edt  # slow to import, and few scenes have labels

        image = Image.new("L", (math.ceil(self.width * cap), math.ceil(self.height * cap)))
        pen, font = ImageDraw.Draw(image), _font(cap * _EM / _CAP)
        for number, line in enumerate(self.lines):
            x = image.width / 2 - cap * sum(map(_advance, line)) / 2
            baseline = image.height / 2 + cap * (_MIDDLE + LINE * (number - (len(self.lines) - 1) / 2))
            for char in line:  # one at a time, as Pillow would round each advance to whole texels
                pen.text((x, round(baseline)), char, 255, font, "ls")
                x += cap * _advance(char)
        cover = np.asarray(image, np.float32) / 255
        if not cover.any():
            return np.full(cover.shape, 255, np.uint8)
        # A texel that the outline crosses says by its cover where; the others count from those.
        distance = 0.5 - cover + distance_transform_edt(cover == 0) - distance_transform_edt(cover == 1)
        distance -= 0.5 * ((cover == 0).astype(np.float32) - (cover == 1))
        return np.asarray(np.rint(255 * (EDGE + distance / _RAMP).clip(0, 1)), np.uint8)

    def _spell(self, char: str) -> str:
        """The character, or else the parts that it is made of: ① is 1, and ﬆ is s and t."""
        if char.isspace():
            return " "
        if _has(char):
            return char
        parts = unicodedata.normalize("NFKD", char)
        lacking = "".join(part for part in parts if not _has(part))
        if not all(map(unicodedata.combining, lacking)):
            cause = f"no {char!r} (U+{ord(char):04X})"
            raise TussockError(f"labels have Latin, Greek and Cyrillic letters and common signs, but {cause}")
        self.dropped += char if lacking else ""
        return "".join(filter(_has, parts))


@lru_cache(maxsize=8)
def _font(size: float) -> ImageFont.FreeTypeFont:
    """The package is only looked for, since importing it loads a whole GUI library."""
    package = importlib.util.find_spec("imgui_bundle")
    if not (package and package.origin):
        raise TussockError("labels take their font from imgui-bundle, which is not installed")
    path = Path(package.origin).parent / "assets/fonts/Roboto/Roboto-Regular.ttf"
    # The other layout engine is on some machines only, and a label must be the same on all.
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


@cache
def _advance(char: str) -> float:
    return _font(_EM).getlength(char) / _CAP


@cache
def _has(char: str) -> bool:
    """Pillow does not say, but it draws the same box for all that a font lacks."""
    font = _font(32)
    return bytes(font.getmask(char)) != bytes(font.getmask(_NOT_A_CHARACTER))
