"""Baking curves into straight segments, with an index that finds the segment for any time at once."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from tussock.spine import channels as ch
from tussock.spine.kernels.tables import CURVE, NEVER, SEGMENT, Records
from tussock.spine.model import Curve

# The editor does not solve its Béziers exactly: it joins this many points on each.
BEZIER_SEGMENTS = 10
_BUCKETS_PER_SEGMENT = 2


def bake(curves: Sequence[Curve]) -> tuple[Records, Records, NDArray[np.uint32]]:
    """The curve, segment and bucket tables. Of the first, only what concerns searching is filled in."""
    segments, owner = _segments(curves)
    table = np.zeros(len(curves), CURVE)
    sizes = np.bincount(owner, minlength=len(curves))
    ends = np.array([curve.times[-1] for curve in curves])
    counts = np.where(ends > 0, _BUCKETS_PER_SEGMENT * (sizes - 2), 1)
    rate = counts / np.where(ends > 0, ends, 1.0)
    starts = np.cumsum(counts) - counts
    table["rate"], table["last_bucket"], table["buckets"] = rate, counts - 1, starts

    # A bucket points at the last segment that starts in an earlier bucket, or else at the leading one.
    bucket = np.clip(np.nan_to_num(segments["time"]) * rate[owner], 0, counts[owner] - 1).astype(np.int64)
    bucket[segments["time"] == NEVER] = -1
    bucket[np.isnan(segments["time"])] = counts - 1
    buckets = np.searchsorted(starts[owner] + bucket + 1, np.arange(counts.sum()), side="right") - 1
    return table, segments, buckets.astype(np.uint32)


def _segments(curves: Sequence[Curve]) -> tuple[Records, NDArray[np.intp]]:
    """Each curve's segments, between a leading one for the setup value and a last one that stops searches."""
    sizes = np.array([len(curve.times) + 2 for curve in curves], np.intp)
    owner = np.repeat(np.arange(len(curves)), sizes)
    key = np.arange(sizes.sum()) - (np.cumsum(sizes) - sizes)[owner]
    time = np.fromiter(chain.from_iterable((NEVER, *curve.times, np.nan) for curve in curves), float)
    value = np.fromiter(chain.from_iterable((curve.setup, *curve.values, 0.0) for curve in curves), float)
    eases = list(chain.from_iterable(("stepped", *curve.eases, "stepped") for curve in curves))
    stepped = np.array([ease == "stepped" for ease in eases], bool)
    curved = np.array([isinstance(ease, tuple) for ease in eases], bool)
    is_deform = np.array([curve.kind == ch.DEFORM for curve in curves], bool)[owner]
    end_time = np.where(stepped, time, np.roll(time, -1))
    # A deform runs from 0 to 1 between each two keys.
    end_value = np.where(is_deform, 1.0, np.roll(value, -1))

    handles = np.array([ease for ease in eases if isinstance(ease, tuple)], float).reshape(-1, 4)
    t = np.linspace(0, 1, BEZIER_SEGMENTS + 1)
    basis = np.array([(1 - t) ** 3, 3 * (1 - t) ** 2 * t, 3 * (1 - t) * t**2, t**3])
    times = np.einsum("ik,ij", np.array([time[curved], *handles[:, ::2].T, end_time[curved]]), basis).T
    values = np.einsum("ik,ij", np.array([value[curved], *handles[:, 1::2].T, end_value[curved]]), basis).T
    # Handles that reach outside their interval must not make time run backwards.
    times = np.minimum(np.maximum.accumulate(times, axis=1), end_time[curved, None])

    source = np.repeat(np.arange(len(time)), np.where(curved, BEZIER_SEGMENTS, 1))
    time, value, end_time, end_value = time[source], value[source], end_time[source], end_value[source]
    pieces = curved[source]
    time[pieces], end_time[pieces] = times[:, :-1].ravel(), times[:, 1:].ravel()
    value[pieces], end_value[pieces] = values[:, :-1].ravel(), values[:, 1:].ravel()
    slope = np.divide(
        end_value - value, end_time - time, out=np.zeros_like(time), where=end_time - time > 1e-30
    )

    segments = np.zeros(len(source), SEGMENT)
    segments["time"], segments["value"], segments["slope"], segments["key"] = time, value, slope, key[source]
    return segments, owner[source]
