"""Comparing two pictures. Counting pixels catches a faint darkening and a small bright patch alike."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tussock.formats.image import Pixels
from tussock.formats.settings import Settings, setting

# Between families of renderer, edges and texture filtering differ pixel by pixel, but not in the large.
LOOSE_BLOCK = 8  # pixels a side
LOOSE_LEVEL = 20
LOOSE_SHARE = 0.02


class Tolerance(Settings):
    level: int = setting(2, "A pixel differs if any channel is off by more than this", low=0, high=255)
    share: float = setting(0.0005, "The share of the pixels that may differ", low=0, high=1)


@dataclass(frozen=True)
class Comparison:
    passed: bool
    summary: str
    picture: Pixels | None = None  # where they differ, in red


def compare(expected: Pixels, actual: Pixels, tolerance: Tolerance, *, loose: bool = False) -> Comparison:
    """`loose` compares the averages of blocks, within the wider of `tolerance` and the loose limits."""
    if expected.shape != actual.shape:
        return Comparison(False, f"the size is {_size(actual)}, and the reference's is {_size(expected)}")
    signed = actual.astype(np.int16) - expected
    level, share, what = tolerance.level, tolerance.share, "pixels"
    if loose:
        level, share = max(level, LOOSE_LEVEL), max(share, LOOSE_SHARE)
        what = f"{LOOSE_BLOCK}x{LOOSE_BLOCK} blocks"
    gaps = np.abs(_block_means(signed) if loose else signed).max(axis=2)
    count, allowed = int((gaps > level).sum()), int(share * gaps.size)
    summary = (
        f"{count:,} {what} are over {level} levels off ({allowed:,} may be); the worst is {gaps.max():.0f}"
    )
    return Comparison(count <= allowed, summary, _show(expected, np.abs(signed).max(axis=2), level))


def _block_means(values: NDArray[np.int16]) -> NDArray[np.float64]:
    means = values.astype(np.float64)
    for axis in (0, 1):
        starts = np.arange(0, values.shape[axis], LOOSE_BLOCK)
        lengths = np.diff(starts, append=values.shape[axis])
        means = np.add.reduceat(means, starts, axis) / lengths.reshape(-1, *[1] * (2 - axis))
    return means


def _show(expected: Pixels, gaps: NDArray[np.int16], level: int) -> Pixels:
    picture = np.full_like(expected, 255)
    picture[..., :3] = expected[..., :3].mean(axis=2, keepdims=True) / 4
    picture[gaps > 0, 2] += 70
    picture[gaps > level] = 255, 0, 60, 255
    picture[gaps > level, 1] = np.minimum(gaps[gaps > level] * 2, 220)  # towards yellow as it worsens
    return picture


def _size(pixels: Pixels) -> str:
    return f"{pixels.shape[1]}x{pixels.shape[0]}"
