"""The HUD's cards, painted with Pillow. Lengths are in the interface's pixels, which `scale` makes real."""

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from tussock.window import theme
from tussock.window.theme import Rgba

KeyHint = tuple[str, str]  # the keys, parted by spaces, and what they do
KeyGroup = tuple[str, tuple[KeyHint, ...]]

_GLASS = theme.faded(theme.INK, 0.84)
_ROW = 25
_SMOOTHING = 4  # Pillow draws shapes with hard edges, so corners are drawn this much larger and shrunk


class Fault(NamedTuple):
    place: str
    cause: str
    excerpt: tuple[tuple[int, str], ...]  # numbered lines round the faulty one
    line: int


class Style(NamedTuple):
    face: str = "regular"
    size: float = 14
    color: Rgba = theme.TEXT


_BODY = Style()
_QUIET = Style(size=13, color=theme.QUIET)
_CAP = Style("bold", 11.5)
_HEADING = Style("bold", 11, theme.STRAW)
_TITLE = Style("bold", 20)
_CODE = Style("mono", 14, theme.QUIET)


class Painter:
    def __init__(self, scale: float) -> None:
        self.scale = scale

    def title(self, name: str, about: str, room: float) -> Image.Image:
        lines = self._wrap(about, _QUIET, min(room, 680) - 32)[:3] if about else []
        width = max([self._width(name, _TITLE), *(self._width(line, _QUIET) for line in lines)])
        self._begin(width + 32, 46 + 18 * len(lines) + 3 * bool(lines))
        self._text(16, 23, name, _TITLE)
        for index, line in enumerate(lines):
            self._text(16, 46 + 18 * index, line, _QUIET)
        return self._image

    def notice(self, text: str, color: Rgba, room: float) -> Image.Image:
        lines = self._wrap(text, _BODY, min(room, 720) - 46)[:6]
        self._begin(max(self._width(line, _BODY) for line in lines) + 46, 14 + 20 * len(lines))
        self._box(14, 13, 8, 8, 4, color)
        for index, line in enumerate(lines):
            self._text(30, 17 + 20 * index, line, _BODY)
        return self._image

    def strip(self, hints: Sequence[KeyHint], room: float) -> Image.Image:
        """One row of hints. Those before the last are dropped until it fits."""
        hints = list(hints)
        widths = [self._caps_width(keys) + self._width(what, _QUIET) + 20 for keys, what in hints]
        while len(hints) > 1 and sum(widths) > room:
            del hints[-2], widths[-2]
        self._begin(sum(widths) + 4, 34)
        x = 8.0
        for (keys, what), width in zip(hints, widths, strict=True):
            self._text(self._caps(x, 17, keys) + 3, 17, what, _QUIET)
            x += width
        return self._image

    def key_list(self, groups: Sequence[KeyGroup], room: float) -> Image.Image:
        """Groups in columns: as many as fit, up to three."""
        hints = [hint for _, group in groups for hint in group]
        keys_width = max(self._caps_width(keys) for keys, _ in hints)
        column_width = keys_width + max(self._width(what, _BODY) for _, what in hints) + 32
        columns = [0.0] * max(1, min(3, int((room - 24) / column_width)))
        places = []
        for _, group in groups:
            column = columns.index(min(columns))
            places.append((24 + column * column_width, 16 + columns[column]))
            columns[column] += _ROW * (len(group) + 1) + 12
        self._begin(len(columns) * column_width + 24, max(columns) + 22, theme.faded(theme.INK, 0.93))
        for (heading, group), (x, y) in zip(groups, places, strict=True):
            self._text(x, y + 12, heading.upper(), _HEADING)
            for row, (keys, what) in enumerate(group, 1):
                self._caps(x, y + 12 + _ROW * row, keys)
                self._text(x + keys_width + 8, y + 12 + _ROW * row, what, _BODY)
        return self._image

    def faults(self, faults: Sequence[Fault], more: int, room: float) -> Image.Image:
        width = min(room, 760)
        place = Style("bold", 14, theme.ALARM)
        rows: list[tuple[str, Style]] = []
        for fault in faults:
            rows += [(line, place) for line in self._wrap(fault.place, place, width - 40) if line]
            rows += [(line, _BODY) for line in self._wrap(fault.cause, _BODY, width - 40)[:5]]
            for number, code in fault.excerpt:
                style = _CODE._replace(color=theme.TEXT) if number == fault.line else _CODE
                rows.append((f"{number:>4}  {code}"[: int((width - 40) / self._width("0", _CODE))], style))
        others = f"And {more} more, in the terminal. " if more else ""
        rows.append((f"{others}The last good version stays until the next good save.", _QUIET))
        self._begin(width, 24 + 21 * len(rows), theme.faded(theme.INK, 0.95))
        self._box(0, 12, 3, 21 * len(rows), 1, theme.ALARM)
        for index, (text, style) in enumerate(rows):
            if style.face == "mono" and style.color == theme.TEXT:
                self._box(14, 12 + 21 * index, width - 28, 21, 4, (74, 40, 37, 255))
            self._text(20, 22.5 + 21 * index, text, style)
        return self._image

    def _begin(self, width: float, height: float, color: Rgba = _GLASS) -> None:
        size = max(1, math.ceil(width * self.scale)), max(1, math.ceil(height * self.scale))
        self._image = Image.new("RGBA", size, (*color[:3], 0))
        self._draw = ImageDraw.Draw(self._image)
        self._box(0, 0, width, height, 9, color)

    def _box(self, x: float, y: float, width: float, height: float, radius: float, color: Rgba) -> None:
        left, top, across, down, corner = (round(n * self.scale) for n in (x, y, width, height, radius))
        corner = min(corner, across // 2, down // 2)
        mask = Image.new("L", (max(1, across), max(1, down)), 255)
        for right, low in ((0, 0), (0, 1), (1, 0), (1, 1)) if corner > 0 else ():
            quarter = _disc(corner).crop(
                (right * corner, low * corner, (right + 1) * corner, (low + 1) * corner)
            )
            mask.paste(quarter, (right * (across - corner), low * (down - corner)))
        self._image.paste(color, (left, top), mask)

    def _text(self, x: float, middle: float, text: str, style: Style) -> None:
        at = round(x * self.scale), round(middle * self.scale)
        self._draw.text(at, text, style.color, _font(style.face, style.size * self.scale), anchor="lm")

    def _width(self, text: str, style: Style) -> float:
        return _font(style.face, style.size * self.scale).getlength(text) / self.scale

    def _cap_width(self, key: str) -> float:
        return max(20, self._width(key, _CAP) + 12)

    def _caps_width(self, keys: str) -> float:
        return sum(self._cap_width(key) + 3 for key in keys.split())

    def _caps(self, x: float, middle: float, keys: str) -> float:
        for key in keys.split():
            width = self._cap_width(key)
            self._box(x, middle - 10, width, 20, 5, theme.RAISED)
            self._text(x + (width - self._width(key, _CAP)) / 2, middle, key, _CAP)
            x += width + 3
        return x

    def _wrap(self, text: str, style: Style, room: float) -> list[str]:
        lines = []
        for rest in text[:2000].splitlines() or [""]:
            while len(rest) > 1 and (width := self._width(rest, style)) > room:
                fits = max(1, int(len(rest) * room / width))
                while fits > 1 and self._width(rest[:fits], style) > room:
                    fits -= 1
                cut = max(rest.rfind(" ", 0, fits + 1), rest.rfind("/", 0, fits)) + 1 or fits
                lines.append(rest[:cut].rstrip())
                rest = rest[cut:]
            lines.append(rest)
        return lines


@functools.lru_cache(maxsize=32)
def _font(face: str, pixels: float) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    file = theme.font_file(face)
    return ImageFont.truetype(file, pixels) if file else ImageFont.load_default(pixels)


@functools.lru_cache(maxsize=16)
def _disc(radius: int) -> Image.Image:
    side = 2 * radius * _SMOOTHING
    disc = Image.new("L", (side, side))
    ImageDraw.Draw(disc).ellipse((0, 0, side - 1, side - 1), 255)
    return disc.reduce(_SMOOTHING)
