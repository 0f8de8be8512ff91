"""The one clock that every frequency comes from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

_STEPS = 10**10  # to which a cycle is rounded


@dataclass
class Clock:
    """Time in seconds, in double precision. With a `period`, all that runs from it repeats exactly."""

    time: float = 0.0
    period: float | None = None
    # What keeps a rate's running total from jumping when that rate is edited, by the setting's name.
    drift: dict[str, float] = field(default_factory=dict)
    # For each tweened setting: from a time to its mean rate, and how many cycles it is ahead of that mean.
    tweened: Mapping[str, Callable[[float], tuple[float, float]]] = field(default_factory=dict)

    def fit(self, frequency: float) -> float:
        """The nearest frequency (Hz) that makes whole cycles in the period. Nothing that moves is stopped."""
        if self.period is None or frequency == 0:
            return frequency
        cycles = max(1, round(abs(frequency) * self.period))
        return (cycles if frequency > 0 else -cycles) / self.period

    def cycles(self, rate: float, scale: float = 1.0, setting: str = "") -> float:
        """Cycles run so far at `rate * scale` Hz. Name the `setting` that `rate` is, so edits do not jump."""
        ahead = self.drift.get(setting, 0.0)
        if setting in self.tweened:
            rate, ahead = self.tweened[setting](self.time)
        frequency = rate * scale if self.period is None else self.fit(rate * scale)
        return frequency * self.time + ahead * scale

    def phase(self, rate: float, scale: float = 1.0, setting: str = "") -> float:
        """`cycles` wrapped to 0..1, which a 32-bit shader can hold however long the clock has run."""
        # Rounding first makes the end of a loop land on its start, not a hair before it.
        return round(self.cycles(rate, scale, setting) % 1.0 * _STEPS) % _STEPS / _STEPS

    def change_rate(self, setting: str, old: float, new: float) -> None:
        """Note that a setting changes now, so that cycles counted from it carry on from where they are."""
        self.drift = {**self.drift, setting: self.drift.get(setting, 0.0) + (old - new) * self.time}
