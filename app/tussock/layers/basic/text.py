"""Draws lettering at any size, facing the camera."""

import math
from collections.abc import Iterable
from functools import lru_cache

import moderngl
import numpy as np
from numpy.typing import NDArray

from tussock.gpu.layer_gpu import Gpu
from tussock.gpu.program import Program
from tussock.gpu.state import OVERLAY
from tussock.layers.basic.lettering import EDGE, Lettering
from tussock.layers.basic.lines import Rgba

TEXT_SHADERS = ("label/label.vert", "label/label.frag")

_COARSEST = 42  # texels in a capital; it is doubled until they are no larger than pixels
_MOST_TEXELS = 4_000_000  # in one field, which then takes most of a second to make

# The words, their middle from `u_anchor`, a capital's height there and in pixels, and their colour.
Text = tuple[Lettering, tuple[float, float], float, float, Rgba]


class TextRenderer:
    """It keeps the distance field of each `Lettering` that it has drawn."""

    def __init__(self, gpu: Gpu, program: Program) -> None:
        self._gpu, self._program = gpu, program
        self._quad = gpu.geometry(vertices=6)
        self._fields: dict[tuple[Lettering, int], tuple[moderngl.Texture, float]] = {}

    def draw(self, texts: Iterable[Text], uniforms: dict[str, object]) -> None:
        """`uniforms` say where `u_anchor` is, and which way the camera faces."""
        is_first = True
        for words, (x, y), size, pixels, color in texts:
            if not any(words.lines):
                continue
            cap = _resolution(words.width, words.height, pixels, self._gpu.max_size)
            if (words, cap) not in self._fields:
                self._fields[words, cap] = self._trimmed(words.field(cap))
            (field, lift), texel = self._fields[words, cap], size / cap
            width, height = field.size
            box = (x, y + texel * lift, texel * width, texel * height)
            if is_first:
                is_first, own = False, {"u_field": field, "u_box": box, "u_color": color, "u_pen": EDGE}
                self._program.draw_with(uniforms | own, self._quad, OVERLAY)
            else:
                self._program.draw_again(
                    self._quad, instances=1, vertices=6, u_field=field, u_box=box, u_color=color
                )

    def _trimmed(self, field: NDArray[np.uint8]) -> tuple[moderngl.Texture, float]:
        """Without the blank rows above and below, which are half of it; and how many texels that lifts it."""
        inked = np.flatnonzero(field.min(axis=1) < 255)
        top, end = (max(inked[0] - 1, 0), min(inked[-1] + 2, len(field))) if len(inked) else (0, 1)
        return self._gpu.texture(field[top:end]), float(len(field) - top - end) / 2


@lru_cache(maxsize=256)
def _resolution(width: float, height: float, pixels: float, max_size: int) -> int:
    """Texels in a capital. A field that is enlarged has round corners."""
    finest = min(max_size / max(width, height), math.sqrt(_MOST_TEXELS / (width * height)))
    doublings = math.ceil(math.log2(max(pixels / _COARSEST, 1)))
    return int(min(_COARSEST * 2**doublings, finest))
