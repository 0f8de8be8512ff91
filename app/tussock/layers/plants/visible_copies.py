"""Which of a plant's many copies a pass draws, and at which level of detail."""

from collections.abc import Sequence

import numpy as np
from pyglm import glm

from tussock.arrays import F32, F64
from tussock.plants.detail import STEP
from tussock.scene.camera import View
from tussock.scene.culling import frustum_planes, touching
from tussock.scene.layer import Frame

Batch = tuple[
    int, F32
]  # a level, and its copies from the nearest: their rows, then how far they have morphed

# Past so many nearer copies, one is mostly hidden, and its detail falls faster than its size does.
_CROWD, _CROWDING = 250, 0.75
_LEAST_QUALITY = 0.3  # the share of its size that a copy counts for at a quality of 0
_SHADOW_DETAIL = 0.6  # the same for a shadow, whose edge is blurred
_KEPT = 8  # answers, for a camera that stands still


class VisibleCopies:
    """`sizes` are the heights in pixels at which each level after the first takes over."""

    def __init__(self, rows: F32, box: F64, height: float, sizes: Sequence[float]) -> None:
        self._rows, self._heights = np.pad(rows, ((0, 0), (0, 1))), height * rows[:, 3].astype(np.float64)
        x, y, z = box.mean(axis=0)
        cos, sin = rows[:, 4:6].T
        turned = np.array([cos * x + sin * z, np.full(len(rows), y), cos * z - sin * x])
        self._centers = np.ascontiguousarray(rows[:, :3].T + turned * rows[:, 3], np.float64)
        self._radii = float(np.linalg.norm(box[1] - box[0])) / 2 * rows[:, 3]
        # Each level starts to morph one step before the next takes over.
        self._knots = [-np.log(size * factor) for size in sizes for factor in (STEP, 1)] or [0.0]
        self._levels = [level + end for level in range(len(sizes)) for end in (0, 1)] or [0]
        self._seen: object = None
        self._answers: dict[object, list[Batch]] = {}

    def batches(self, frame: Frame, matrix: glm.mat4x4, *, morphs: bool, room: float) -> list[Batch]:
        """`matrix` is the camera's. `room` is how far the wind may carry any part, in heights."""
        if (seen := (frame.view, matrix, frame.quality, morphs, room)) != self._seen or len(
            self._answers
        ) > _KEPT:
            self._seen, self._answers = seen, {}
            self._ranges, self._pixels = self._measure(frame.view, matrix)
            self._pixels *= _LEAST_QUALITY + (1 - _LEAST_QUALITY) * frame.quality
        shadow = frame.shadow
        key = shadow and (shadow.texel, shadow.towards_sun, *(each.to_bytes() for each in shadow.volumes))
        if key not in self._answers:
            planes = shadow.planes if shadow else frustum_planes(matrix)
            shown = np.flatnonzero(touching(planes, self._centers, self._radii + room * self._heights))
            shown = shown[np.argsort(self._ranges[shown], kind="stable")]
            pixels = self._pixels[shown]
            if shadow:
                pixels = np.minimum(pixels, _SHADOW_DETAIL * self._heights[shown] / shadow.texel)
            morph, levels = np.modf(np.interp(-np.log(pixels), self._knots, self._levels) * morphs)
            rows, levels = self._rows.take(shown, axis=0), levels.astype(np.intp)
            rows[:, -1] = morph
            used = np.bincount(levels).nonzero()[0].tolist()
            self._answers[key] = [(level, rows.compress(levels == level, axis=0)) for level in used]
        return self._answers[key]

    def _measure(self, view: View, matrix: glm.mat4x4) -> tuple[F64, F64]:
        """Each copy's distance, and its height in pixels. Neither changes as the camera turns."""
        if view.is_flat:
            return np.array(view.forward) @ self._centers, self._heights / view.pixel
        eye = glm.inverse(matrix) * glm.vec4(0, 0, 1, 0)  # as this layer has it, with its depth and parallax
        offsets = self._centers - np.array(eye.xyz / eye.w)[:, None]
        ranges = np.maximum(np.sqrt(np.square(offsets).sum(axis=0)) - self._radii / 2, 1e-3 * self._heights)
        pixels = self._heights / ranges * (view.size[1] / (2 * view.slope[1]))
        if len(ranges) > _CROWD:
            pixels *= np.minimum(np.partition(ranges, _CROWD)[_CROWD] / ranges, 1) ** _CROWDING
        return ranges, pixels
