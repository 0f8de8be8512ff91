"""Saved states to rewind to, within bounded memory: close together lately, and sparser long ago."""

import bisect
from collections.abc import Collection
from dataclasses import dataclass

from tussock.scene.camera import Point
from tussock.scene.layer import Arrays

MAX_SNAPSHOTS = 256
MAX_SNAPSHOT_BYTES = 96 << 20
_FEWEST = 4  # kept whatever their size


@dataclass
class Snapshot:
    """The state just after a tick, before any edit made at that tick."""

    tick: int
    edits_applied: int
    drift: dict[str, float]
    followed: tuple[Point, Point] | None
    states: dict[str, Arrays]

    def __post_init__(self) -> None:
        self.size = sum(array.nbytes for state in self.states.values() for array in state.values())


class Snapshots:
    def __init__(self, first: Snapshot) -> None:
        self.kept = [first]

    def latest(self, tick: int) -> Snapshot:
        """The last one at or before `tick`."""
        return self.kept[max(0, self._count_until(tick) - 1)]

    def add(self, snapshot: Snapshot) -> None:
        kept = self.kept
        kept.insert(self._count_until(snapshot.tick), snapshot)
        most = max(_FEWEST, min(MAX_SNAPSHOTS, MAX_SNAPSHOT_BYTES // max(snapshot.size, 1)))
        while len(kept) > most:
            # Drop the one that leaves the smallest gap for its distance from now.
            costs = [
                (after.tick - before.tick) / (abs(snapshot.tick - middle.tick) + 1e-9)
                for before, middle, after in zip(kept, kept[1:], kept[2:], strict=False)
            ]
            del kept[1 + costs.index(min(costs))]

    def drop_after(self, tick: int) -> None:
        if self.kept[-1].tick > tick:
            del self.kept[max(1, self._count_until(tick)) :]

    def forget(self, layers: Collection[str]) -> None:
        """Drop the states of layers that were rebuilt from new files, which they no longer fit."""
        for snapshot in self.kept:
            for name in layers:
                snapshot.states.pop(name, None)

    def _count_until(self, tick: int) -> int:
        return bisect.bisect_right(self.kept, tick, key=lambda snapshot: snapshot.tick)
