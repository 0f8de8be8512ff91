"""The path along which grass has been parted. It is read from past input, so a field needs no state."""

import math
from collections.abc import Callable, Sequence

Point = tuple[float, float]

RECOVERY = 2.0  # seconds until parted grass stands again
POINTER_RADIUS = 1.2  # metres
MAX_STRIDES = 24  # shaders/meadow/parting.glsl has the same

_SAMPLES = 18
_LONGEST_STRIDE = 12.0  # metres; a pointer that goes further at once has jumped, and leaves no path


def trail_uniforms(
    pointer_at: Callable[[int], Point | None],
    tick: int,
    now: float,
    tick_rate: float,
    pushers: Sequence[tuple[float, float, float, float]] = (),
) -> dict[str, object]:
    """The pointer's recent strides, and the `pushers` as strides that stand still. `now` is in ticks."""
    gap = math.ceil(RECOVERY * tick_rate / _SAMPLES)
    # At whole multiples of the gap, so that the path stays the same from one frame to the next.
    latest = (tick - 1) // gap * gap
    ticks = [tick, *range(latest, latest - (_SAMPLES + 1) * gap, -gap)]
    points = list(map(pointer_at, ticks))
    if not (any(points) or pushers):
        return {"u_trail_length": 0}
    ages = [max(now - sample, 0) / tick_rate / RECOVERY for sample in ticks]
    strides, details = [], []
    for newer, older, age, older_age in zip(points, points[1:], ages, ages[1:], strict=False):
        if newer and age < 1:
            strides.append(
                (*newer, *(older if older and math.dist(newer, older) < _LONGEST_STRIDE else newer))
            )
            details.append((age, older_age, POINTER_RADIUS))
    for x, _, z, radius in pushers[: MAX_STRIDES - len(strides)]:
        strides.append((x, z, x, z))
        details.append((0.0, 0.0, max(radius, 1e-3)))
    if not strides:
        return {"u_trail_length": 0}
    reach = max(detail[2] for detail in details)
    xs, zs = ([stride[i] for stride in strides for i in (axis, axis + 2)] for axis in (0, 1))
    return {
        "u_trail_length": len(strides),
        "u_trail_box": (min(xs) - reach, min(zs) - reach, max(xs) + reach, max(zs) + reach),
        "u_trail_strides": tuple(number for stride in strides for number in stride),
        "u_trail_details": tuple(number for detail in details for number in detail),
    }
