"""Saved states to rewind to, within bounded memory: close together lately, and sparser long ago."""

import bisect
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from tussock.formats.files import Stamp, Watch
from tussock.scene.camera import Point
from tussock.scene.layer import Arrays
from tussock.scene.scene import Scene

MAX_SNAPSHOTS = 256
MAX_SNAPSHOT_BYTES = 96 << 20
_FEWEST = 4  # kept whatever their size


class LayerState(NamedTuple):
    arrays: Arrays
    sources: Mapping[Path, Stamp]  # the files that the layer was built from


@dataclass
class Snapshot:
    """The state just after a tick and the first `edits_applied` edits."""

    tick: int
    edits_applied: int
    scene: Scene
    drift: dict[str, float]
    followed: tuple[Point, Point] | None
    states: dict[str, LayerState]

    @property
    def size(self) -> int:
        return sum(array.nbytes for state in self.states.values() for array in state.arrays.values())

    def fits(self, layer: str, watch: Watch) -> bool:
        """Whether it has a state for a layer built from these files. Another's could overrun its arrays."""
        state = self.states.get(layer)
        return state is not None and all(
            watch.stamps.get(path, stamp) == stamp for path, stamp in state.sources.items()
        )


class Snapshots:
    def __init__(self, first: Snapshot) -> None:
        self.kept = [first]

    def latest(self, tick: int) -> Snapshot:
        """The last one at or before `tick`."""
        return self.kept[max(0, self._count_until(tick) - 1)]

    def add(self, snapshot: Snapshot) -> None:
        """It replaces any other of the same tick."""
        kept = self.kept
        kept[self._count_until(snapshot.tick - 1) : self._count_until(snapshot.tick)] = [snapshot]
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

    def drop_until(self, tick: int) -> None:
        """The first stays, but with no states, so that its layers are built afresh."""
        del self.kept[1 : self._count_until(tick)]
        self.kept[0].states.clear()

    def forget(self, layers: Collection[str]) -> None:
        """Drop the states of layers that were rebuilt from new files, which they no longer fit."""
        for snapshot in self.kept:
            for name in layers:
                snapshot.states.pop(name, None)

    def _count_until(self, tick: int) -> int:
        return bisect.bisect_right(self.kept, tick, key=lambda snapshot: snapshot.tick)
