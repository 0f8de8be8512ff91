"""How much a bent mesh has changed its shape."""

import numpy as np
from numpy.typing import NDArray

from tussock.arrays import F32
from tussock.plants.topology import Integers, edges_of

_PERCENTILE = 95  # the very worst edge is a sliver, and says little
_MOST_EDGES = 20_000  # of a larger mesh, a fixed random sample is measured
_SHORTEST = 1e-4  # of the farthest coordinate; in a shorter edge, rounding would pass for stretch


class StretchGauge:
    def __init__(self, rest: F32, triangles: Integers) -> None:
        ends = np.sort(edges_of(triangles).astype(np.int64))
        edges = np.array(np.divmod(np.unique(ends @ (len(rest), 1)), len(rest)))
        edges = edges[:, _lengths(rest, edges) > _SHORTEST * np.abs(rest).max()]
        if edges.shape[1] > _MOST_EDGES:
            edges = np.random.default_rng(0).choice(edges, _MOST_EDGES, replace=False, axis=1)
        self._edges, self._rest = edges, _lengths(rest, edges)

    def read(self, moved: F32) -> float:
        """The share of its length by which one edge in twenty has grown or shrunk, at least."""
        changes = np.abs(_lengths(moved, self._edges) / self._rest - 1)
        rank = len(changes) * _PERCENTILE // 100
        return float(np.partition(changes, rank)[rank]) if len(changes) else 0.0


def _lengths(points: F32, edges: NDArray[np.int64]) -> F32:
    columns = np.ascontiguousarray(points.T)
    x, y, z = np.square(columns.take(edges[0], axis=1) - columns.take(edges[1], axis=1))
    return np.asarray(np.sqrt(x + y + z))
