"""Fireflies that hover where the level puts them, until they are caught."""

import numpy as np

from tussock.creatures.cave import rails as rail
from tussock.creatures.cave.ground import Ground
from tussock.formats.contours import Points

Point = tuple[float, float]

FREE = -1.0

_HOVER = np.array([9.0, 6.0])  # px each way
_RAIL_FOR_EACH = 450.0  # px, in a level that does not place them
_MOST_UNPLACED = 24
_PARTY, _GATHERING = 12.0, 1.5  # s that they circle the spider once all are caught, and take to come and go


class Fireflies:
    def __init__(self, ground: Ground, random: np.random.Generator) -> None:
        placed = ground.level.plan.fireflies
        self.homes = _spread(ground) if placed is None else np.array(placed, float).reshape(-1, 2)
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
        caught = self.caught
        free = caught < 0
        caught += dt * ~free
        if not free.any():
            if caught.min(initial=np.inf) > _PARTY:
                caught[:] = FREE
            return None
        if catcher is None:
            return None
        places = self.places(time)
        gaps = np.where(free, np.hypot(*(places - catcher).T), np.inf)
        nearest = gaps.argmin()
        if gaps[nearest] < reach:
            caught[nearest] = 0.0
            return None
        return float(places[nearest, 0]), float(places[nearest, 1])

    def party(self) -> float:
        """0, rising to 1 while they all circle the spider."""
        since = float(self.caught.min(initial=_PARTY))
        share = max(0.0, min(1.0, (since - 1.0) / _GATHERING, (_PARTY - since) / _GATHERING))
        return share * share * (3 - 2 * share)


def _spread(ground: Ground) -> Points:
    """Evenly along the surfaces that can be held, and within reach of them."""
    stations = np.flatnonzero(np.roll(ground.rails[:, rail.SLICK], -ground.start) == 0) + ground.start
    count = int(np.clip(len(stations) * rail.SPACING / _RAIL_FOR_EACH, 3, _MOST_UNPLACED))
    chosen = stations[((np.arange(count) + 0.5) * len(stations) / count).astype(int)] % len(ground.rails)
    return np.array([rail.ride_at(ground.rails, float(station), 30.0)[:2] for station in chosen])
