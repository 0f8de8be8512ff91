"""The spider's legs: finding footholds, choosing when to step, and hanging when there are none."""

import math

from tussock.creatures.cave.anatomy import (
    BONES,
    FEET,
    GROUP,
    HIP_X,
    HIP_Y,
    HIPS,
    KNEES,
    LEGS,
    REST,
    SIDE,
    Record,
    Tuning,
)
from tussock.creatures.cave.rails import HEADROOM, SLICK, WHEEL, Rails, distance_along, ride_at, shifted
from tussock.motion.collision import Outline, cast_ray, push_out
from tussock.motion.kernel import inner_kernel
from tussock.motion.limbs import (
    DURATION,
    FOOT_STATE,
    FOOT_X,
    FOOT_Y,
    LOOSE,
    PLANTED,
    PROGRESS,
    STEPPING,
    TO_X,
    TO_Y,
    Doubles,
    advance_step,
    begin_step,
    dangle,
    may_step,
    two_bone,
)

_UNUSABLE = -1e9
_FAN = (0.0, -0.3, 0.3, -0.7, 0.7)  # radians from straight down at a station
_RAY = 2.6 * WHEEL
_GRIP_WORTH = 7.0  # px: a score is px off the ideal place, and this much is lost on a face at right angles
_CLEARLY_BETTER = 5.5  # px of score
_COMFORTABLE, _OVERSTRETCHED = 0.93, 0.985  # of a leg's reach
_APART = 7.0  # px that a foothold keeps from the next in its row
_WINDOW = 0.3  # of a gait cycle, in which a group may lift
_GRAB_TIME = 0.075  # s for a hanging leg to reach a foothold
_FASTEST_FOOT = 480.0  # px/s
_FOLDED = 13.0  # px short of fully folded: any nearer the hip, a moving foot would whip the knee round
_BUMP = 4.0  # px
_SLACK, _TENSE = 90.0, 260.0  # 1/s²: a loose limb's muscle, with the body on a surface and in flight
_LIMB_INERTIA = 0.07  # s
_SHELTER = 0.75  # of the air that would drag a limb behind the body


@inner_kernel
def _rest(me: Record, leg: int) -> float:
    """Standing tall draws the feet in, and crouching spreads them."""
    if me.rise > 0.0:
        return float(REST[leg] * (1.0 - 0.018 * me.rise))
    return float(REST[leg] - SIDE[leg] * 0.45 * me.rise)


@inner_kernel
def _span(leg: int, dx: float, dy: float) -> float:
    """A distance from the hip as a share of the leg's reach. Too near to fold up to counts as too far."""
    distance = math.sqrt(dx * dx + dy * dy)
    if distance < BONES[leg, 1] - BONES[leg, 0] + 3.5:
        return 2.0
    return float(distance / (BONES[leg, 0] + BONES[leg, 1]))


@inner_kernel
def _aim(me: Record, legs: Record, feet: Doubles, leg: int, rails: Rails, offset: float) -> float:
    """`offset` px along the rail from the body, held short of the leg's neighbours in its row."""
    if leg >= 2 and feet[leg - 2, FOOT_STATE] != LOOSE:
        offset = max(offset, distance_along(rails, me.station, legs[leg - 2].station) + _APART)
    if leg < LEGS - 2 and feet[leg + 2, FOOT_STATE] != LOOSE:
        offset = min(offset, distance_along(rails, me.station, legs[leg + 2].station) - _APART)
    return offset


@inner_kernel
def _search(
    me: Record, leg: int, rails: Rails, outline: Outline, offset: float, travel: float
) -> tuple[float, float, float, float, float]:
    """The best foothold near `offset`, for when the body is `travel` further on: score, x, y, station, grip.

    Rays fan out from the rail above the ideal place, so they see round corners. If none finds anything in
    reach, they are cast again from nearer the body.
    """
    body_x, body_y, up_x, up_y = ride_at(rails, shifted(rails, me.station, travel), me.height)
    hip_x = body_x + 0.5 * me.sag_x + HIP_X[leg] * up_y + HIP_Y[leg] * up_x
    hip_y = body_y + 0.5 * me.sag_y - HIP_X[leg] * up_x + HIP_Y[leg] * up_y
    ideal_x, ideal_y, _, _ = ride_at(rails, shifted(rails, me.station, offset), 0.0)
    best = (_UNUSABLE, 0.0, 0.0, 0.0, 0.0)
    for retreat in range(5):
        station = shifted(rails, me.station, offset - SIDE[leg] * 5.0 * retreat)
        if rails[int(station), SLICK]:
            continue
        x, y, up_x, up_y = ride_at(rails, station, WHEEL)
        for turn in _FAN:
            dx = _RAY * (up_y * math.sin(turn) - up_x * math.cos(turn))
            dy = _RAY * (-up_x * math.sin(turn) - up_y * math.cos(turn))
            along, edge = cast_ray(outline, x, y, dx, dy)
            hold_x, hold_y = x + dx * along, y + dy * along
            if edge < 0 or _span(leg, hold_x - hip_x, hold_y - hip_y) > _COMFORTABLE:
                continue
            normal_x = outline.edges[edge, 3] - outline.edges[edge, 1]
            normal_y = outline.edges[edge, 0] - outline.edges[edge, 2]
            grip = (normal_x * up_x + normal_y * up_y) / math.sqrt(normal_x * normal_x + normal_y * normal_y)
            score = _score(hold_x - ideal_x, hold_y - ideal_y, grip)
            if score > best[0]:
                best = (score, hold_x, hold_y, station, grip)
        if best[0] > _UNUSABLE:
            break
    return best


@inner_kernel
def _score(dx: float, dy: float, grip: float) -> float:
    return _GRIP_WORTH * (grip - 1.0) - math.sqrt(dx * dx + dy * dy)


@inner_kernel
def planted_on_side(feet: Doubles, side: float) -> int:
    count = 0
    for leg in range(LEGS):
        count += SIDE[leg] == side and feet[leg, FOOT_STATE] == PLANTED
    return count


@inner_kernel
def _wants_to_step(me: Record, feet: Doubles, leg: int, lag: float, gain: float) -> bool:
    """`lag` is how far the foot trails its place of rest, and `gain` how much better the best foothold is."""
    if gain < _CLEARLY_BETTER or planted_on_side(feet, SIDE[leg]) < 2:
        return False
    if me.speed == 0.0:
        return may_step(feet, GROUP, leg)
    cycle = (me.phase if me.speed > 0.0 else _WINDOW - me.phase) + 0.5 * GROUP[leg]
    its_turn = cycle - math.floor(cycle) < _WINDOW and lag > -0.1 * me.stroke
    return (its_turn or lag > me.stroke) and may_step(feet, GROUP, leg)


@inner_kernel
def _walk(
    me: Record,
    legs: Record,
    feet: Doubles,
    leg: int,
    rails: Rails,
    outline: Outline,
    tuning: Tuning,
    strained: bool,
    shortest: float,
    dt: float,
) -> None:
    """Begin a step, or aim the one that is under way."""
    mine, state = legs[leg], feet[leg, FOOT_STATE]
    if state == STEPPING:
        time = feet[leg, DURATION] * (1.0 - feet[leg, PROGRESS])
    else:
        time = max(shortest, _GRAB_TIME if state == LOOSE else 0.7 * me.swing if strained else me.swing)
    speed = me.speed
    if state != LOOSE and me.heading * speed > 0.0:  # it is speeding up to a walk at least
        speed = me.heading * max(abs(speed), min(abs(speed) + 40.0, tuning.walk_speed))
    direction, rest = max(-1.0, min(1.0, speed / 40.0)), _rest(me, leg)
    lead = 0.0 if state == LOOSE and GROUP[leg] == 0 else 0.5 * me.stroke * direction
    offset = _aim(me, legs, feet, leg, rails, rest + speed * time + lead)
    score, x, y, station, grip = _search(me, leg, rails, outline, offset, speed * time)
    ideal_x, ideal_y, _, _ = ride_at(rails, shifted(rails, me.station, offset), 0.0)
    gain = score - _score(mine.hold_x - ideal_x, mine.hold_y - ideal_y, mine.grip)

    if state == STEPPING:
        go = gain > _CLEARLY_BETTER and feet[leg, PROGRESS] < 0.6
    elif state == LOOSE or strained:
        go = score > _UNUSABLE
        feet[leg, FOOT_STATE] = LOOSE
    else:
        lag = (rest - distance_along(rails, me.station, mine.station)) * math.copysign(1.0, me.speed)
        go = _wants_to_step(me, feet, leg, lag, gain)
    if go:
        mine.hold_x, mine.hold_y, mine.station, mine.grip = x, y, station, grip
    if go and state != STEPPING:
        distance = math.sqrt((x - feet[leg, FOOT_X]) ** 2 + (y - feet[leg, FOOT_Y]) ** 2)
        lift = tuning.step_height * min(1.0, 0.4 + distance / 40.0) * BONES[leg, 1] / 36.0
        lift = min(lift, 0.35 * (tuning.ride_height + me.rise))
        _, _, up_x, up_y = ride_at(rails, shifted(rails, me.station, rest + 0.5 * speed * time), 0.0)
        if state == LOOSE:  # swing round the body, and not through it
            up_x, up_y = 0.5 * (x + feet[leg, FOOT_X]) - me.x, 0.5 * (y + feet[leg, FOOT_Y]) - me.y
            lift = max(0.0, 0.8 * BONES[leg, 1] / (math.sqrt(up_x * up_x + up_y * up_y) + 1e-6) - 1.0)
        begin_step(feet, leg, x, y, up_x * lift, up_y * lift, max(time, distance / _FASTEST_FOOT))
    elif state == STEPPING:  # bend the step round to a new foothold, and be on it exactly in time
        share = 1.5 * dt / max(time, dt)
        feet[leg, TO_X] = mine.hold_x + (feet[leg, TO_X] - mine.hold_x) * max(0.0, 1.0 - share)
        feet[leg, TO_Y] = mine.hold_y + (feet[leg, TO_Y] - mine.hold_y) * max(0.0, 1.0 - share)


@inner_kernel
def _hang(
    me: Record, limb: Doubles, leg: int, hip_x: float, hip_y: float, tuning: Tuning, dt: float
) -> tuple[float, float]:
    """A ragdoll limb, with just enough muscle to stay on its own side. In flight it spreads for a landing."""
    out, down = 0.8 * REST[leg] + SIDE[leg] * 5.0, 27.0 - 0.33 * abs(REST[leg])
    sin, cos = math.sin(me.angle), math.cos(me.angle)
    x, y = me.x + out * cos + down * sin, me.y + out * sin - down * cos
    knee_x, knee_y, x, y = two_bone(hip_x, hip_y, x, y, BONES[leg, 0], BONES[leg, 1], -SIDE[leg])
    muscle = _SLACK if me.attached else _TENSE
    sin, cos = math.sin(me.spin), math.cos(me.spin)
    for joint in range(2):
        dx, dy = limb[joint, 0] - me.x, limb[joint, 1] - me.y
        limb[joint, 0], limb[joint, 1] = me.x + dx * cos - dy * sin, me.y + dx * sin + dy * cos
        # The pose is reckoned from where the body was, since the limb has yet to move.
        pull_x = muscle * ((x if joint else knee_x) - me.vx * dt - limb[joint, 0])
        pull_y = muscle * ((y if joint else knee_y) - me.vy * dt - limb[joint, 1])
        limb[joint, 2] += (pull_x + _SHELTER * me.vx / _LIMB_INERTIA) * dt
        limb[joint, 3] += (pull_y + _SHELTER * me.vy / _LIMB_INERTIA) * dt
    dangle(limb, hip_x, hip_y, BONES[leg], 0.0, -tuning.gravity, _LIMB_INERTIA, dt)
    return limb[1, 0], limb[1, 1]


@inner_kernel
def _keep_clear(
    me: Record,
    feet: Doubles,
    leg: int,
    outline: Outline,
    hip_x: float,
    hip_y: float,
    x: float,
    y: float,
    dt: float,
) -> tuple[float, float]:
    """Ease a foot that is in the air at (x, y) away from its hip and out of the rock, without a jerk."""
    stepping = feet[leg, FOOT_STATE] == STEPPING
    fold = _FOLDED + BONES[leg, 1] - BONES[leg, 0]
    if stepping:
        fold *= min(1.0, 5.0 * feet[leg, PROGRESS], 5.0 * (1.0 - feet[leg, PROGRESS]))
    unfold = max(1.0, fold / (math.sqrt((x - hip_x) ** 2 + (y - hip_y) ** 2) + 1e-6))
    x, y = hip_x + (x - hip_x) * unfold, hip_y + (y - hip_y) * unfold
    clear_x, clear_y, _ = push_out(outline, x, y, 0.5)
    if stepping:  # over a bump, but past a spur: pushed out of that, it would jump from one side to the other
        share = max(0.0, min(1.0, 2.0 - math.sqrt((clear_x - x) ** 2 + (clear_y - y) ** 2) / _BUMP))
        return x + (clear_x - x) * share, y + (clear_y - y) * share
    dx, dy = clear_x - feet[leg, FOOT_X] - me.vx * dt, clear_y - feet[leg, FOOT_Y] - me.vy * dt
    excess = max(0.0, 1.0 - 1.5 * _FASTEST_FOOT * dt / (math.sqrt(dx * dx + dy * dy) + 1e-6))
    return clear_x - dx * excess, clear_y - dy * excess


@inner_kernel
def move_legs(
    me: Record,
    legs: Record,
    feet: Doubles,
    limbs: Doubles,
    pose: Doubles,
    rails: Rails,
    outline: Outline,
    tuning: Tuning,
    shortest: float,
    dt: float,
) -> None:
    """Move every leg by `dt`, and write its joints to `pose`. No step is quicker than `shortest`."""
    speed = abs(me.speed)
    me.rise = min(me.height, rails[int(me.station), HEADROOM]) - tuning.ride_height
    me.stroke = 17.0 + 0.025 * speed
    me.swing = max(0.075, min(0.15, 0.82 * me.stroke / (speed + 1.0)))
    sin, cos = math.sin(me.angle), math.cos(me.angle)
    _, _, up_x, up_y = ride_at(rails, me.station, 0.0)
    upright = up_y * cos - up_x * sin if me.attached else -1.0  # to its surface
    for leg in range(LEGS):
        hip_x = me.x + HIP_X[leg] * cos - HIP_Y[leg] * sin
        hip_y = me.y + HIP_X[leg] * sin + HIP_Y[leg] * cos
        strained = _span(leg, feet[leg, FOOT_X] - hip_x, feet[leg, FOOT_Y] - hip_y) > _OVERSTRETCHED
        # Until the body has turned to a new surface, legs would reach across each other.
        if upright > (0.8 if feet[leg, FOOT_STATE] == LOOSE else 0.0):
            _walk(me, legs, feet, leg, rails, outline, tuning, strained, shortest, dt)
        elif strained or feet[leg, FOOT_STATE] == STEPPING or me.attached or me.airborne > 0.07:
            feet[leg, FOOT_STATE] = LOOSE  # in a jump, feet push off for as long as they reach

        limb = limbs[leg]
        advance_step(feet, leg, dt)
        x, y = feet[leg, FOOT_X], feet[leg, FOOT_Y]
        if feet[leg, FOOT_STATE] == PLANTED and _span(leg, x - hip_x, y - hip_y) > 1.0:
            feet[leg, FOOT_STATE] = LOOSE  # the body went elsewhere during the step
        elif feet[leg, FOOT_STATE] == LOOSE:
            x, y = _hang(me, limb, leg, hip_x, hip_y, tuning, dt)
        if feet[leg, FOOT_STATE] != PLANTED:
            x, y = _keep_clear(me, feet, leg, outline, hip_x, hip_y, x, y, dt)
        knee_x, knee_y, x, y = two_bone(hip_x, hip_y, x, y, BONES[leg, 0], BONES[leg, 1], -SIDE[leg])

        if feet[leg, FOOT_STATE] != LOOSE:
            limb[0, 2], limb[0, 3], limb[1, 2], limb[1, 3] = me.vx, me.vy, 0.5 * me.vx, 0.5 * me.vy
        limb[0, 0], limb[0, 1], limb[1, 0], limb[1, 1] = knee_x, knee_y, x, y
        feet[leg, FOOT_X], feet[leg, FOOT_Y] = x, y
        pose[HIPS + leg, 0], pose[HIPS + leg, 1] = hip_x, hip_y
        pose[KNEES + leg, 0], pose[KNEES + leg, 1] = knee_x, knee_y
        pose[FEET + leg, 0], pose[FEET + leg, 1] = x, y
