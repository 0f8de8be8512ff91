"""What the readers of a skeleton's sections share."""

from collections import Counter

from tussock.spine.model import SkeletonData
from tussock.spine.read.node import Node
from tussock.spine.read.words import CONSTRAINT_TYPES


class Reading:
    """The model so far, its parts by name, and how much of each limit it has used."""

    def __init__(self, data: SkeletonData) -> None:
        self.data = data
        self.rules = data.rules
        self.bones: dict[str, int] = {}
        self.slots: dict[str, int] = {}
        self.constraints: dict[str, dict[str, int]] = {kind: {} for kind in CONSTRAINT_TYPES}
        self._spent: Counter[str] = Counter()

    def spend(self, node: Node, amount: int, limit: int, what: str) -> None:
        """Count something that a short file could ask for a lot of, before making it."""
        self._spent[what] += amount
        if self._spent[what] > limit:
            raise node.fail(f"the skeleton has too many {what}; the limit is {limit:,}")
