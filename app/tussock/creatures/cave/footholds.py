"""Where a foot could go: rays find the rock near the place that it would like, and each hit gets a score."""

import math

from tussock.creatures.cave.anatomy import BONES, HIP_X, HIP_Y, LEGS, REST, SIDE, Record
from tussock.creatures.cave.joints import Shin, cross, shin_of
from tussock.creatures.cave.rails import SLICK, WHEEL, Rails, ride_at, shifted
from tussock.motion.collision import Outline, cast_ray
from tussock.motion.kernel import inner_kernel
from tussock.motion.limbs import FOOT_STATE, LOOSE, Doubles

# A score is px off the ideal place, negated. These are taken off it too.
UNUSABLE = -1e9
_POOR_GRIP = 7.0  # on a face at right angles to the rail
_TANGLE = 14.0  # where the shin would cross the next in its row

_FAN = (0.0, -0.3, 0.3, -0.7, 0.7)  # radians from straight down at a station
_RAY = 2.6 * WHEEL
_COMFORTABLE = 0.93  # of a leg's reach
_NEAREST = 0.3  # of the way from the body to a foot's place of rest
_ELBOW_ROOM = 1.5  # px between shins

Body = tuple[float, float, float, float]  # its place and its up


@inner_kernel
def span(leg: int, dx: float, dy: float) -> float:
    """A distance from the hip as a share of the leg's reach. Too near to fold up to counts as too far."""
    distance = math.sqrt(dx * dx + dy * dy)
    if distance < BONES[leg, 1] - BONES[leg, 0] + 3.5:
        return 2.0
    return float(distance / (BONES[leg, 0] + BONES[leg, 1]))


@inner_kernel
def hip_of(body: Body, leg: int) -> tuple[float, float]:
    x, y, up_x, up_y = body
    return x + HIP_X[leg] * up_y + HIP_Y[leg] * up_x, y - HIP_X[leg] * up_x + HIP_Y[leg] * up_y


@inner_kernel
def _shin_to(body: Body, leg: int, x: float, y: float) -> Shin:
    hip_x, hip_y = hip_of(body, leg)
    return shin_of(leg, hip_x, hip_y, x, y)


@inner_kernel
def _tangles(body: Body, legs: Record, feet: Doubles, leg: int, x: float, y: float) -> bool:
    shin, found = _shin_to(body, leg, x, y), False
    for other in range(leg - 2, leg + 3, 4):
        if 0 <= other < LEGS and feet[other, FOOT_STATE] != LOOSE:
            found |= cross(shin, _shin_to(body, other, legs[other].hold_x, legs[other].hold_y), _ELBOW_ROOM)
    return found


@inner_kernel
def _score(dx: float, dy: float, grip: float, tangled: bool) -> float:
    return _POOR_GRIP * (grip - 1.0) - _TANGLE * tangled - math.sqrt(dx * dx + dy * dy)


@inner_kernel
def search(
    me: Record,
    legs: Record,
    feet: Doubles,
    leg: int,
    rails: Rails,
    outline: Outline,
    offset: float,
    travel: float,
) -> tuple[float, float, float, float, float, float]:
    """The best foothold near `offset`, for when the body is `travel` further on.

    Returns its score, that of the leg's present foothold, and its x, y, station and grip. Rays fan out from
    the rail above the ideal place, so they see round corners. If they find nothing good in reach, they are
    cast again from nearer the body.
    """
    x, y, up_x, up_y = ride_at(rails, shifted(rails, me.station, travel), me.height)
    body = (x + 0.5 * me.sag_x, y + 0.5 * me.sag_y, up_x, up_y)
    hip_x, hip_y = hip_of(body, leg)
    ideal_x, ideal_y, _, _ = ride_at(rails, shifted(rails, me.station, offset), 0.0)
    x, y = float(legs[leg].hold_x), float(legs[leg].hold_y)
    present = _score(x - ideal_x, y - ideal_y, legs[leg].grip, _tangles(body, legs, feet, leg, x, y))
    best = (UNUSABLE, present, 0.0, 0.0, 0.0, 0.0)
    for retreat in range(5):
        along = offset - SIDE[leg] * 5.0 * retreat
        if retreat and SIDE[leg] * (along - travel) < _NEAREST * abs(REST[leg]):
            break
        station = shifted(rails, me.station, along)
        if rails[int(station), SLICK]:
            continue
        x, y, up_x, up_y = ride_at(rails, station, WHEEL)
        for turn in _FAN:
            dx = _RAY * (up_y * math.sin(turn) - up_x * math.cos(turn))
            dy = _RAY * (-up_x * math.sin(turn) - up_y * math.cos(turn))
            along, edge = cast_ray(outline, x, y, dx, dy)
            hold_x, hold_y = x + dx * along, y + dy * along
            if edge < 0 or span(leg, hold_x - hip_x, hold_y - hip_y) > _COMFORTABLE:
                continue
            normal_x = outline.edges[edge, 3] - outline.edges[edge, 1]
            normal_y = outline.edges[edge, 0] - outline.edges[edge, 2]
            grip = (normal_x * up_x + normal_y * up_y) / math.sqrt(normal_x * normal_x + normal_y * normal_y)
            tangled = _tangles(body, legs, feet, leg, hold_x, hold_y)
            score = _score(hold_x - ideal_x, hold_y - ideal_y, grip, tangled)
            if score > best[0]:
                best = (score, present, hold_x, hold_y, station, grip)
        if best[0] > -_TANGLE:
            break
    return best
