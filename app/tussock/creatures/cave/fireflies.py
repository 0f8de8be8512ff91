"""Fireflies that hover where the level puts them, until they are caught."""

import math

import numpy as np

from tussock.creatures.cave.ground import Ground
from tussock.creatures.cave.rails import ride_at
from tussock.formats.contours import Points

Point = tuple[float, float]

FREE = -1.0

_HOVER = np.array([9.0, 6.0])  # px each way
_RAIL_FOR_EACH = 450.0  # px, in a level that does not place them
_ABOVE = 30.0  # px from the rock, likewise
_PARTY, _GATHERING = 12.0, 1.5  # s that they circle the spider once all are caught, and take to come and go


class Fireflies:
    def __init__(self, ground: Ground, random: np.random.Generator) -> None:
        placed = ground.level.plan.fireflies
        if placed is None:
            placed = tuple(
                ride_at(ground.rails, station, _ABOVE)[:2] for station in ground.spread(_RAIL_FOR_EACH)
            )
        self.homes = np.array(placed, float).reshape(-1, 2)
        self.caught = np.full(len(self.homes), FREE)  # seconds since each was
        self._rates = random.uniform(1.0, 2.4, self.homes.shape)
        self._phases = random.uniform(0, 7, self.homes.shape)

    def places(self, time: float) -> Points:
        """Where each is hovering, or was when it was caught."""
        times = time - np.maximum(self.caught, 0.0)[:, None]
        return np.asarray(self.homes + _HOVER * np.sin(self._rates * times + self._phases))

    def step(self, time: float, dt: float, catcher: Point | None, reach: float) -> Point | None:
        """Catch the nearest, if it is within `reach` of `catcher`; otherwise return where it is.

        Once all are caught, they celebrate and then go home.
        """
        caught = [since + dt if since >= 0 else FREE for since in self.caught.tolist()]
        self.caught[:] = FREE if min(caught, default=0.0) > _PARTY else caught
        free = [number for number, since in enumerate(caught) if since < 0]
        if catcher is None or not free:
            return None
        places = self.places(time).tolist()
        gap, nearest = min((math.dist(places[number], catcher), number) for number in free)
        if gap < reach:
            self.caught[nearest] = 0.0
            return None
        return places[nearest][0], places[nearest][1]

    def party(self) -> float:
        """0, rising to 1 while they all circle the spider."""
        since: float = min([_PARTY, *self.caught.tolist()])
        share = max(0.0, min(1.0, (since - 1.0) / _GATHERING, (_PARTY - since) / _GATHERING))
        return share * share * (3 - 2 * share)
