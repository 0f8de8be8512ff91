"""The spider's legs: choosing when to step, and hanging when there is nothing to hold."""

import math

from tussock.creatures.cave.anatomy import (
    BONES,
    FEET,
    GROUP,
    HIPS,
    KNEES,
    LEGS,
    REST,
    SIDE,
    Record,
    Tuning,
)
from tussock.creatures.cave.body import PUSH_OFF
from tussock.creatures.cave.footholds import UNUSABLE, hip_of, search, span
from tussock.creatures.cave.joints import Shin, crowded, give_way, shin_of, unhurried
from tussock.creatures.cave.rails import HEADROOM, Rails, distance_along, ride_at, shifted
from tussock.motion.collision import Outline, push_out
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
)

_CLEARLY_BETTER = 5.5  # px of score
_OVERSTRETCHED = 0.985  # of a leg's reach
_APART = 7.0  # px that a foothold keeps from the next in its row
_WINDOW = 0.3  # of a gait cycle, in which a group may lift
_GRAB_TIME = 0.075  # s for a hanging leg to reach a foothold
_FASTEST_FOOT = 480.0  # px/s
_FOLDED = 13.0  # px short of fully folded: any nearer the hip, a moving foot would whip the knee round
_BUMP = 4.0  # px
_SLACK, _TENSE = 90.0, 260.0  # 1/s²: a loose limb's muscle, with the body on a surface and in flight
_LIMB_INERTIA = 0.07  # s
_OUTERMOST_FIRST = (0, 7, 1, 6, 2, 5, 3, 4)  # giving way lifts an outer leg, and lowers an inner one
_SHELTER = 0.75  # of the air that would drag a limb behind the body


@inner_kernel
def _rest(me: Record, leg: int) -> float:
    """Standing tall draws the feet in, and crouching spreads them."""
    if me.rise > 0.0:
        return float(REST[leg] * (1.0 - 0.018 * me.rise))
    return float(REST[leg] - SIDE[leg] * 0.45 * me.rise)


@inner_kernel
def _aim(me: Record, legs: Record, feet: Doubles, leg: int, rails: Rails, offset: float) -> float:
    """`offset` px along the rail from the body, held short of the leg's neighbours in its row."""
    if leg >= 2 and feet[leg - 2, FOOT_STATE] != LOOSE:
        offset = max(offset, distance_along(rails, me.station, legs[leg - 2].station) + _APART)
    if leg < LEGS - 2 and feet[leg + 2, FOOT_STATE] != LOOSE:
        offset = min(offset, distance_along(rails, me.station, legs[leg + 2].station) - _APART)
    return offset


@inner_kernel
def planted_on_side(feet: Doubles, side: float) -> int:
    count = 0
    for leg in range(LEGS):
        count += SIDE[leg] == side and feet[leg, FOOT_STATE] == PLANTED
    return count


@inner_kernel
def _wants_to_step(me: Record, feet: Doubles, leg: int, lag: float, gain: float, urgent: bool) -> bool:
    """`lag` is how far the foot trails its place of rest, and `gain` how much better the best foothold is."""
    if gain < _CLEARLY_BETTER or planted_on_side(feet, SIDE[leg]) < 2:
        return False
    if urgent:
        return True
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
    pose: Doubles,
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
    score, present, x, y, station, grip = search(me, legs, feet, leg, rails, outline, offset, speed * time)
    gain = score - present

    if state == STEPPING:
        go = gain > _CLEARLY_BETTER and feet[leg, PROGRESS] < 0.6
    elif state == LOOSE or strained:
        go = score > UNUSABLE
        feet[leg, FOOT_STATE] = LOOSE
    else:
        lag = (rest - distance_along(rails, me.station, mine.station)) * math.copysign(1.0, me.speed)
        go = _wants_to_step(me, feet, leg, lag, gain, crowded(pose, feet, leg))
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
    knee_x, knee_y, x, y = shin_of(leg, hip_x, hip_y, x, y)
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
def _put(me: Record, feet: Doubles, limbs: Doubles, pose: Doubles, leg: int, shin: Shin) -> None:
    """Record where a leg is, and keep its ragdoll ready to take over from there."""
    limb = limbs[leg]
    if feet[leg, FOOT_STATE] != LOOSE:
        limb[0, 2], limb[0, 3], limb[1, 2], limb[1, 3] = me.vx, me.vy, 0.5 * me.vx, 0.5 * me.vy
    limb[0, 0], limb[0, 1], limb[1, 0], limb[1, 1] = shin
    pose[KNEES + leg, 0], pose[KNEES + leg, 1], pose[FEET + leg, 0], pose[FEET + leg, 1] = shin
    feet[leg, FOOT_X], feet[leg, FOOT_Y] = shin[2], shin[3]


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
        hip_x, hip_y = hip_of((me.x, me.y, -sin, cos), leg)
        strained = span(leg, feet[leg, FOOT_X] - hip_x, feet[leg, FOOT_Y] - hip_y) > _OVERSTRETCHED
        # Until the body has turned to a new surface, legs would reach across each other.
        if upright > (0.8 if feet[leg, FOOT_STATE] == LOOSE else 0.0):
            _walk(me, legs, feet, pose, leg, rails, outline, tuning, strained, shortest, dt)
        elif strained or feet[leg, FOOT_STATE] == STEPPING or me.attached or me.airborne > PUSH_OFF:
            feet[leg, FOOT_STATE] = LOOSE  # in a jump, feet push off for as long as they reach

        in_the_air = feet[leg, FOOT_STATE] != PLANTED
        advance_step(feet, leg, dt)
        x, y = feet[leg, FOOT_X], feet[leg, FOOT_Y]
        if feet[leg, FOOT_STATE] == PLANTED and span(leg, x - hip_x, y - hip_y) > 1.0:
            feet[leg, FOOT_STATE] = LOOSE  # the body went elsewhere during the step
        elif feet[leg, FOOT_STATE] == LOOSE:
            x, y = _hang(me, limbs[leg], leg, hip_x, hip_y, tuning, dt)
        if feet[leg, FOOT_STATE] != PLANTED:
            x, y = _keep_clear(me, feet, leg, outline, hip_x, hip_y, x, y, dt)
        if in_the_air:
            x, y = unhurried(pose, leg, hip_x, hip_y, x, y, dt)
        if feet[leg, FOOT_STATE] == PLANTED and (x != feet[leg, FOOT_X] or y != feet[leg, FOOT_Y]):
            feet[leg, FOOT_STATE], feet[leg, PROGRESS] = STEPPING, 1.0  # it is late, and lands when it can
        pose[HIPS + leg, 0], pose[HIPS + leg, 1] = hip_x, hip_y
        _put(me, feet, limbs, pose, leg, shin_of(leg, hip_x, hip_y, x, y))

    for leg in _OUTERMOST_FIRST:
        if feet[leg, FOOT_STATE] != PLANTED:
            _put(me, feet, limbs, pose, leg, give_way(pose, leg, dt))
