"""A benchmark's figures, and timing two things fairly."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

Work = Callable[[], object]


@dataclass(frozen=True)
class Figure:
    """`value` in `unit`. A ratio has the unit "x", and `detail` gives its two sides."""

    name: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None
    detail: str = ""

    @property
    def met(self) -> bool | None:
        if self.at_most is not None:
            return self.value <= self.at_most
        return None if self.at_least is None else self.value >= self.at_least


def seconds(work: Work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def in_turn(first: Work, second: Work, rounds: int) -> tuple[float, float]:
    """The median seconds of each. Taking turns exposes both to the same noise; one round warms up."""
    times = [(seconds(first), seconds(second)) for _ in range(rounds + 1)][1:]
    return statistics.median(pair[0] for pair in times), statistics.median(pair[1] for pair in times)


def slowdown(name: str, product: float, baseline: float, at_most: float) -> Figure:
    return Figure(name, product / baseline, "x", at_most=at_most, detail=_sides(product, baseline))


def speedup(name: str, product: float, baseline: float, at_least: float) -> Figure:
    return Figure(name, baseline / product, "x", at_least=at_least, detail=_sides(product, baseline))


def _sides(product: float, baseline: float) -> str:
    return f"{_duration(product)} against {_duration(baseline)}"


def _duration(time: float) -> str:
    scale, unit = next((pair for pair in ((1.0, "s"), (1e-3, "ms")) if time >= pair[0]), (1e-6, "µs"))
    return f"{time / scale:.3g} {unit}"
