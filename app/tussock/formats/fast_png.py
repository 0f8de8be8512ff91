"""PNGs for captures: ten times as fast as Pillow's defaults, and of about the same size.

Pillow tries every filter on every row, and has no way to name one. Here a few rows choose for the picture.
"""

import struct

import numpy as np
from zlib_ng import zlib_ng

from tussock.formats.image import Pixels

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_COLOR_TYPES = {3: 2, 4: 6}  # by channels
_NONE, _SUB, _UP = 0, 1, 2  # filters: each byte as it is, less the one to its left, or less the one above
_LEVEL, _PIXEL_ART_LEVEL = 3, 2  # at 2, dithered gradients come out a quarter larger
_TRIAL_EVERY, _TRIAL_ROWS = 96, 3


def encode_fast_png(pixels: Pixels, software: str) -> bytes:
    """A PNG of RGBA pixels, with no alpha channel if nothing is transparent. Threads can run it at once."""
    height, width = pixels.shape[:2]
    packed = np.ascontiguousarray(pixels).view("<u4")[..., 0]
    # A row like the one above is all zeros under Up, and most rows of enlarged pixel art are.
    is_new = np.r_[True, (packed[1:] != packed[:-1]).any(axis=1)]
    rows = packed[is_new].view(np.uint8)
    channels = 3 if rows.view("<u4").min() >> 24 == 255 else 4
    if channels == 3:
        rgba, rows = rows, np.empty((len(rows), 3 * width), np.uint8)
        for channel in range(3):  # five times as fast as copying the three together
            rows[:, channel::3] = rgba[:, channel::4]
    best = _best_filter(rows, channels)
    lines = np.zeros((height, 1 + width * channels), np.uint8)
    lines[:, 0] = np.where(is_new, best, _UP)
    lines[is_new, 1:] = _filtered(rows, best, channels)
    chunks = {
        b"IHDR": struct.pack(">IIBB3x", width, height, 8, _COLOR_TYPES[channels]),
        b"tEXt": b"Software\0" + software.encode("latin-1"),
        b"IDAT": zlib_ng.compress(lines.data, _LEVEL if 2 * len(rows) > height else _PIXEL_ART_LEVEL),
        b"IEND": b"",
    }
    parts = [_SIGNATURE]
    for name, data in chunks.items():
        crc = zlib_ng.crc32(data, zlib_ng.crc32(name))
        parts += [len(data).to_bytes(4), name, data, crc.to_bytes(4)]
    return b"".join(parts)


def _best_filter(rows: Pixels, channels: int) -> int:
    starts = range(len(rows) % _TRIAL_EVERY // 2, len(rows), _TRIAL_EVERY)
    bands = [rows[start : start + 1 + _TRIAL_ROWS] for start in starts]  # each with the row above it

    def size(kind: int) -> int:
        trial = b"".join(_filtered(band, kind, channels)[1:].tobytes() for band in bands)
        return len(zlib_ng.compress(trial, _LEVEL))

    return min((_UP, _SUB, _NONE), key=size)


def _filtered(rows: Pixels, kind: int, channels: int) -> Pixels:
    if kind == _NONE:
        return rows
    result = rows.copy()
    if kind == _UP:
        result[1:] -= rows[:-1]
    else:
        result[:, channels:] -= rows[:, :-channels]
    return result
