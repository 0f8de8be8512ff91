"""Animated GIF, a frame at a time. Pillow's own writer holds every frame and merges those that repeat."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from tussock.capture.timing import Timing
from tussock.formats.image import Pixels

MAX_GIF_FPS = 50  # viewers slow down any frame shorter than 20 ms
LONGEST_GIF_FRAME = 655  # s: the format counts hundredths in 16 bits

_BAYER = (np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]) - 7.5) / 16
_DITHER_LEVELS = 9
_STALE_ERROR = 1.3  # times a palette's first error
_CLEAR_TO_BACKGROUND, _LEAVE_IN_PLACE = 2, 1


def write_gif(path: Path, frames: Iterable[Pixels], timing: Timing, transparent: bool) -> None:
    quantiser = _Quantiser(256 - transparent)
    with path.open("wb") as file:
        for index, pixels in enumerate(frames):
            clear = pixels[..., 3] < 128
            rgb = pixels[..., :3].copy()
            rgb[clear] = rgb[~clear][0] if not clear.all() else 0  # hidden pixels need no colour of their own
            indices, colors = quantiser.reduce(rgb)
            indices[clear] = 255
            image = Image.fromarray(indices)
            image.putpalette(colors.tobytes().ljust(768, b"\0"))
            if index == 0:
                file.writelines(GifImagePlugin.getheader(image.copy(), info={"loop": 0})[0])
            options: dict[str, Any] = (
                {"transparency": 255, "disposal": _CLEAR_TO_BACKGROUND}
                if transparent
                else {"disposal": _LEAVE_IN_PLACE}
            )
            duration = timing.milliseconds(index, step=10)
            file.writelines(
                GifImagePlugin.getdata(image, duration=duration, include_color_table=True, **options)
            )
        file.write(b";")


class _Quantiser:
    """Keeps few colours exactly. Many share one palette while it fits, so that they do not flicker."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._palette: Image.Image | None = None
        self._first_error = 0.0

    def reduce(self, rgb: Pixels) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
        """Indices (height, width) and their colours (n, 3)."""
        image = Image.fromarray(rgb)
        if image.getcolors(self._most):
            packed, indices = np.unique(rgb @ np.array([1 << 16, 1 << 8, 1]), return_inverse=True)
            return indices.reshape(rgb.shape[:2]).astype(np.uint8), (packed[:, None] >> [16, 8, 0]).astype(
                np.uint8
            )
        if self._palette is None or _error(image, self._palette) > self._first_error * _STALE_ERROR:
            self._palette = image.quantize(self._most, Image.Quantize.MEDIANCUT, kmeans=1)
            self._first_error = _error(image, self._palette)
        # An ordered dither stays still from frame to frame, where error diffusion crawls.
        rows, columns = np.ogrid[: rgb.shape[0], : rgb.shape[1]]
        nudged = np.rint(rgb + _BAYER[rows % 4, columns % 4, None] * _DITHER_LEVELS).clip(0, 255)
        mapped = Image.fromarray(nudged.astype(np.uint8)).quantize(
            palette=self._palette, dither=Image.Dither.NONE
        )
        colors = np.array(self._palette.getpalette(), np.uint8).reshape(-1, 3)[: self._most]
        return np.array(mapped), colors


def _error(image: Image.Image, palette: Image.Image) -> float:
    mapped = image.quantize(palette=palette, dither=Image.Dither.NONE).convert("RGB")
    return float(np.abs(np.asarray(mapped, np.int16) - np.asarray(image)).mean())
