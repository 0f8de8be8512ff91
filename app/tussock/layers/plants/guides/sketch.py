"""Strokes and words over the picture. Places are complex numbers of pixels, from the bottom left."""

from functools import cache, lru_cache
from typing import Any

import moderngl
import numpy as np
from pyglm import glm

from tussock.gpu.state import OVERLAY
from tussock.layers.basic.lettering import Lettering
from tussock.layers.basic.lines import Rgba
from tussock.layers.basic.text import TEXT_SHADERS, Text, TextRenderer
from tussock.scene.layer import Layer

_lettering = cache(Lettering)  # every card has the same few words and numbers


class Sketch:
    """Gathers shapes until `draw`, which puts the words over the strokes."""

    def __init__(self, layer: Layer[Any]) -> None:
        self._gpu = gpu = layer.gpu
        self._program = gpu.program("guides/stroke.vert", "guides/stroke.frag")
        self._buffer = gpu.buffer()
        attributes = self._buffer, "4f 2f 4f 4f/i", "in_ends", "in_size", "in_start_color", "in_end_color"
        self._quad = gpu.geometry(attributes, mode=moderngl.TRIANGLE_STRIP, vertices=4)
        self._text = TextRenderer(gpu, gpu.program(*TEXT_SHADERS))
        self._strokes: list[tuple[float, ...]] = []
        self._words: list[Text] = []

    def line(self, start: complex, end: complex, width: float, color: Rgba) -> None:
        """With round ends."""
        self.box(start, end, width, width / 2, color, color)

    def box(self, start: complex, end: complex, width: float, corner: float, first: Rgba, last: Rgba) -> None:
        """It reaches `corner` past each end, and fades from the `first` colour to the `last`."""
        self._strokes.append((start.real, start.imag, end.real, end.imag, width, corner, *first, *last))

    def width(self, text: str, size: float) -> float:
        return size * _lettering(text).advance

    def write(self, text: str, at: complex, size: float, color: Rgba, align: float = 0.5) -> float:
        """`at` is its left end for an `align` of 0, and its right for 1. Returns its width."""
        words = _lettering(text)
        width = size * words.advance
        self._words.append((words, (at.real + (0.5 - align) * width, at.imag), size, size, color))
        return width

    def draw(self, size: tuple[int, int]) -> None:
        strokes, words, self._strokes, self._words = self._strokes, self._words, [], []
        if strokes:
            self._gpu.upload(self._buffer, np.array(strokes, np.float32))
            self._program.draw(self._quad, OVERLAY, instances=len(strokes))
        self._text.draw(words, _in_pixels(size))


@lru_cache(maxsize=4)
def _in_pixels(size: tuple[int, int]) -> dict[str, object]:
    return {
        "u_view_projection": glm.ortho(0, size[0], 0, size[1], 0, 1).to_bytes(),
        "u_anchor": (0.0, 0.0, 0.0),
        "u_right": (1.0, 0.0, 0.0),
        "u_up": (0.0, 1.0, 0.0),
    }
