"""Which renderer drew a Stage's frames. An array cannot say, and image tests keep references for each."""

import weakref
from typing import Any

import numpy as np
from numpy.typing import NDArray


class _Frames:
    def __init__(self) -> None:
        self.count = 0
        self.latest = ""  # the renderer of the latest
        self._alive: dict[int, str] = {}

    def add(self, pixels: NDArray[Any], renderer: str) -> None:
        owner = _owner(pixels)
        self.count, self.latest, self._alive[id(owner)] = self.count + 1, renderer, renderer
        weakref.finalize(owner, self._alive.pop, id(owner), None)

    def renderer_of(self, picture: object) -> str | None:
        """Of a frame, or of any view of one."""
        return self._alive.get(id(_owner(picture)))


def _owner(picture: object) -> object:
    while isinstance(picture, np.ndarray) and isinstance(picture.base, np.ndarray):
        picture = picture.base
    return picture


FRAMES = _Frames()
