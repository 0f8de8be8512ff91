"""Keeping legs graceful: no knee whips round, and no shin passes through the next in its row."""

import math

from tussock.creatures.cave.anatomy import BONES, FEET, HIPS, KNEES, LEGS, SIDE
from tussock.creatures.cave.body import turn_between
from tussock.motion.kernel import inner_kernel
from tussock.motion.limbs import FOOT_STATE, STEPPING, Doubles, two_bone

Shin = tuple[float, float, float, float]  # a knee and a foot

_FASTEST_KNEE, _FASTEST_FOOT = 540.0, 780.0  # px/s, about the hip
_CROWDED, _GRAZING = 2.0, 0.3  # px from the next shin: if that stands, and if it is passing
_MOST_GIVE = 12.0  # radians a second that a leg in the air turns to let another by
_HALVINGS = 12  # in finding that turn: with fewer, a leg that rests on another would tremble


@inner_kernel
def shin_of(leg: int, hip_x: float, hip_y: float, x: float, y: float) -> Shin:
    """The leg reaching for (x, y), with its knee outwards."""
    return two_bone(hip_x, hip_y, x, y, BONES[leg, 0], BONES[leg, 1], -SIDE[leg])


@inner_kernel
def posed_shin(pose: Doubles, leg: int) -> Shin:
    return pose[KNEES + leg, 0], pose[KNEES + leg, 1], pose[FEET + leg, 0], pose[FEET + leg, 1]


@inner_kernel
def _straddles(a: Shin, b: Shin, margin: float) -> bool:
    """Whether the ends of `b` are on both sides of the line of `a`, or within `margin` px of that."""
    dx, dy = a[2] - a[0], a[3] - a[1]
    knee, foot = dx * (b[1] - a[1]) - dy * (b[0] - a[0]), dx * (b[3] - a[1]) - dy * (b[2] - a[0])
    margin *= math.sqrt(dx * dx + dy * dy)
    return (knee < margin or foot < margin) and (knee > -margin or foot > -margin)


@inner_kernel
def cross(a: Shin, b: Shin, margin: float) -> bool:
    return _straddles(a, b, margin) and _straddles(b, a, margin)


@inner_kernel
def crowded(pose: Doubles, feet: Doubles, leg: int) -> bool:
    """Whether a shin is about to touch the next in its row."""
    found = False
    for other in range(leg - 2, leg + 3, 4):
        if 0 <= other < LEGS:
            margin = _GRAZING if feet[other, FOOT_STATE] == STEPPING else _CROWDED
            found |= cross(posed_shin(pose, leg), posed_shin(pose, other), margin)
    return found


@inner_kernel
def _angles(hip_x: float, hip_y: float, shin: Shin) -> tuple[float, float]:
    """The thigh's direction, and how far the knee is bent."""
    thigh = math.atan2(shin[1] - hip_y, shin[0] - hip_x)
    return thigh, abs(turn_between(thigh, math.atan2(shin[3] - shin[1], shin[2] - shin[0])))


@inner_kernel
def unhurried(
    pose: Doubles, leg: int, hip_x: float, hip_y: float, x: float, y: float, dt: float
) -> tuple[float, float]:
    """(x, y) itself, or else as far as the leg's joints can turn towards that from `pose` in `dt`."""
    was_x, was_y = pose[HIPS + leg, 0], pose[HIPS + leg, 1]
    thigh, bend = _angles(was_x, was_y, posed_shin(pose, leg))
    new_thigh, new_bend = _angles(hip_x, hip_y, shin_of(leg, hip_x, hip_y, x, y))
    swing = turn_between(thigh, new_thigh)
    dx, dy = x - hip_x - pose[FEET + leg, 0] + was_x, y - hip_y - pose[FEET + leg, 1] + was_y
    needed = max(abs(swing) * BONES[leg, 0] / _FASTEST_KNEE, math.sqrt(dx * dx + dy * dy) / _FASTEST_FOOT)
    if needed <= dt:
        return x, y
    thigh += swing * dt / needed
    shin = thigh - SIDE[leg] * (bend + (new_bend - bend) * dt / needed)
    x = hip_x + BONES[leg, 0] * math.cos(thigh) + BONES[leg, 1] * math.cos(shin)
    return x, hip_y + BONES[leg, 0] * math.sin(thigh) + BONES[leg, 1] * math.sin(shin)


@inner_kernel
def _turned(pose: Doubles, leg: int, angle: float) -> Shin:
    hip_x, hip_y = pose[HIPS + leg, 0], pose[HIPS + leg, 1]
    dx, dy = pose[FEET + leg, 0] - hip_x, pose[FEET + leg, 1] - hip_y
    sin, cos = math.sin(angle), math.cos(angle)
    return shin_of(leg, hip_x, hip_y, hip_x + dx * cos - dy * sin, hip_y + dx * sin + dy * cos)


@inner_kernel
def give_way(pose: Doubles, leg: int, dt: float) -> Shin:
    """A leg in the air, turned about its hip just far enough to clear its neighbours, if a little will do."""
    shin = posed_shin(pose, leg)
    for other in range(leg - 2, leg + 3, 4):
        if not 0 <= other < LEGS:
            continue
        blocked, clear, theirs = 0.0, math.copysign(_MOST_GIVE * dt, leg - other), posed_shin(pose, other)
        if cross(shin, theirs, 0.1) and not cross(_turned(pose, leg, clear), theirs, 0.1):
            for _ in range(_HALVINGS):
                middle = 0.5 * (blocked + clear)
                if cross(_turned(pose, leg, middle), theirs, 0.1):
                    blocked = middle
                else:
                    clear = middle
            return _turned(pose, leg, clear)
    return shin
