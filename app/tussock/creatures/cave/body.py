"""The spider's body: steering, riding a rail, jumping, flying and catching hold again."""

import math

from tussock.creatures.cave.anatomy import BODY_RADIUS, Controls, Record, Tuning
from tussock.creatures.cave.rails import HEADROOM, SLICK, WHEEL, Rails, nearest_station, ride_at, shifted
from tussock.motion.collision import Outline, cast_ray, nearest_point, push_out
from tussock.motion.kernel import inner_kernel
from tussock.motion.smoothing import smooth

CROUCH, TALL = 0.55, 1.45  # of the ride height
PUSH_OFF = 0.07  # s of a jump in which its feet stay down, if they reach
UPRIGHT = 0.8  # the uprightness from which loose legs may grab

_DEAD_ZONE = 0.2
_ACCELERATION, _BRAKING, _AIR_CONTROL = 800.0, 1400.0, 420.0  # px/s²
_FASTEST_TURN = 13.0  # radians a second
_FASTEST_FALL = 520.0  # px/s
_CARRY = 16.0  # px that up or down carries it round a corner, onto a floor or ceiling
_JUMP_MEMORY = 0.12  # s: a jump let go just before landing still happens
_TIME_TO_GRIP = 0.3  # s that the legs get to find footholds after it catches hold
_FORESIGHT = 0.2  # s of flight within which it turns to meet a surface
_BRUSHING = 14.0  # px from a surface within which it turns to that in any case
_CATCH = 9.0  # px beyond its ride height from which it catches hold
_TORN_OFF = 36.0  # px from its rail at which something must be in the way
_ROOM_TO_JUMP = 16.0  # px of headroom: under a lower roof its legs could not turn over
_SWEEP = 0.5 * BODY_RADIUS


@inner_kernel
def toward(value: float, target: float, most: float) -> float:
    return target if abs(target - value) <= most else value + math.copysign(most, target - value)


@inner_kernel
def ease(rate: float, dt: float) -> float:
    """The share of a gap that closes in `dt`, at `rate` a second."""
    return 1.0 - math.exp(-rate * dt)


@inner_kernel
def turn_between(start: float, end: float) -> float:
    return end - start - math.tau * math.floor((end - start) / math.tau + 0.5)


@inner_kernel
def turn_towards(me: Record, angle: float, rate: float, dt: float) -> None:
    """Ease the body round, but no faster than its legs can follow."""
    turn = turn_between(me.angle, angle) * ease(rate, dt)
    me.angle += max(-_FASTEST_TURN * dt, min(_FASTEST_TURN * dt, turn))


@inner_kernel
def uprightness(me: Record, up_x: float, up_y: float) -> float:
    """The cosine of the body's lean from a surface's up."""
    return up_y * math.cos(me.angle) - up_x * math.sin(me.angle)


@inner_kernel
def _sweep(me: Record, outline: Outline, dx: float, dy: float) -> bool:
    """Slide the body by (dx, dy), in strides too short to pass through anything. True if it touched rock."""
    strides = int(math.sqrt(dx * dx + dy * dy) / _SWEEP) + 1
    touched = False
    for _ in range(strides):
        x, y, pushed = push_out(outline, me.x + dx / strides, me.y + dy / strides, BODY_RADIUS)
        if pushed:
            touched = True
            squeezed = nearest_point(outline, x, y, 0.8 * BODY_RADIUS)[3] >= 0
            if squeezed or cast_ray(outline, me.x, me.y, x - me.x, y - me.y)[1] >= 0:
                break
        me.x, me.y = x, y
    return touched


@inner_kernel
def steer(me: Record, controls: Controls, up_x: float, up_y: float, dt: float) -> float:
    """Set `heading` from the stick, and return the stance that it asks for: -1 crouched to 1 tall.

    A new direction means what it says on the screen. A held one keeps the spider going the same way round
    every corner, so that holding right climbs a wall and crosses the ceiling beyond it. Up and down alone end
    a little way onto the next floor or ceiling, where they become the stance.
    """
    push = math.sqrt(controls.x * controls.x + controls.y * controls.y)
    if push < _DEAD_ZONE:
        me.heading = me.held_x = me.held_y = 0.0
        return 0.0
    x, y = controls.x / push, controls.y / push
    along, sideways = x * up_y - y * up_x, abs(x) > 0.4
    likeness = x * me.held_x + y * me.held_y
    if likeness < 0.92 or (sideways and me.heading == 0.0):
        if abs(along) > (0.45 if sideways else 0.62):
            me.heading = math.copysign(1.0, along)
        elif not sideways and abs(up_y) > 0.8:
            me.heading = 0.0
        elif sideways and (me.heading == 0.0 or likeness < 0.3):  # at a wall climbs it; away from it descends
            me.heading = math.copysign(1.0, x if up_y > -0.35 else -x)
        me.held_x, me.held_y, me.across = x, y, 0.0
    if me.heading != 0.0 and not sideways:
        me.across = me.across + abs(me.speed) * dt if along * me.heading < 0.35 else 0.0
        if me.across > _CARRY:
            me.heading = 0.0
        return 0.0
    if abs(up_y) < 0.75 or abs(controls.y) < 0.4:
        return 0.0
    return max(-1.0, min(1.0, 1.42 * controls.y * math.copysign(1.0, up_y)))


@inner_kernel
def _pace(controls: Controls, tuning: Tuning) -> float:
    push = min(1.0, math.sqrt(controls.x * controls.x + controls.y * controls.y))
    return push * (tuning.run_speed if controls.run else tuning.walk_speed)


@inner_kernel
def let_go(me: Record, wait: float) -> None:
    me.attached = me.airborne = me.heading = 0.0
    me.no_grip = wait


@inner_kernel
def ride(me: Record, rails: Rails, outline: Outline, controls: Controls, tuning: Tuning, dt: float) -> None:
    x, y, up_x, up_y = ride_at(rails, me.station, me.height)
    stance = steer(me, controls, up_x, up_y, dt)
    height = tuning.ride_height * (1.0 + stance * (TALL - 1.0 if stance > 0.0 else 1.0 - CROUCH))
    height += (tuning.ride_height * CROUCH - height) * min(1.0, 1.4 * me.charge / tuning.charge_time)
    me.height += (height - me.height) * ease(13.0, dt)

    wanted = me.heading * _pace(controls, tuning) * (1.0 + 0.3 * min(stance, 0.0))
    if me.unsupported < 0.0 and uprightness(me, up_x, up_y) < UPRIGHT:
        wanted = 0.0  # it has caught hold, and waits to turn its feet to the rock
    braking = (wanted - me.speed) * me.speed < 0.0
    me.speed = toward(me.speed, wanted, (_BRAKING if braking else _ACCELERATION) * dt)
    # The body swings wide of an outer corner and cuts an inner one; it is the body whose speed should hold.
    ahead_x, ahead_y, _, _ = ride_at(
        rails, shifted(rails, me.station, math.copysign(1.0, me.speed)), me.height
    )
    stretch = math.sqrt((ahead_x - x) ** 2 + (ahead_y - y) ** 2)
    travel = me.speed * dt / max(0.85, min(1.5, stretch))
    if travel != 0.0:
        me.station = shifted(rails, me.station, travel)
    me.phase += travel / (me.stroke + abs(me.speed) * me.swing)

    me.sag_x, me.sag_vx = smooth(me.sag_x, me.sag_vx, 0.0, 0.0, 3.2, 0.6, 0.0, dt)
    me.sag_y, me.sag_vy = smooth(me.sag_y, me.sag_vy, 0.0, 0.0, 3.2, 0.6, 0.0, dt)
    me.calm = toward(me.calm, 1.0 if me.speed == 0.0 else 0.0, 2.0 * dt)
    breath = me.calm * tuning.breath * math.sin(me.age * math.tau / 3.2)
    me.to_inhale = tuning.breath - breath
    x, y, up_x, up_y = ride_at(rails, me.station, me.height)
    x, y = x + me.sag_x + up_x * breath, y + me.sag_y + up_y * breath

    from_x, from_y = me.x, me.y
    _sweep(me, outline, x - me.x, y - me.y)
    me.vx, me.vy = (me.x - from_x) / dt, (me.y - from_y) / dt
    if me.unsupported > tuning.coyote_time or abs(x - me.x) + abs(y - me.y) > _TORN_OFF:
        let_go(me, 0.15)


@inner_kernel
def jump(me: Record, rails: Rails, controls: Controls, tuning: Tuning, dt: float) -> None:
    """Charge while the button is down, and leap when it comes up."""
    if controls.jump:
        me.charge, me.launch = min(me.charge + dt, tuning.charge_time), _JUMP_MEMORY
        return
    wedged = me.airborne > 0.3 and me.unsupported < 0.0
    roomy = me.attached and rails[int(me.station), HEADROOM] > _ROOM_TO_JUMP
    if me.launch > 0.0 and (roomy or wedged):
        height = tuning.hop_height + (tuning.jump_height - tuning.hop_height) * me.charge / tuning.charge_time
        speed = math.sqrt(2.0 * tuning.gravity * height)
        _, _, up_x, up_y = ride_at(rails, me.station, me.height)
        if wedged:
            up_x, up_y, me.speed = 0.0, 1.0, 0.0
        # Off a wall it leaps up as well as out, and from a ceiling it hardly more than drops.
        lift = max(0.0, min(1.0, 1.0 + 1.3 * up_y))
        out_x, out_y = up_x, up_y + 1.15 * lift
        speed *= (0.3 + 0.7 * lift) / math.sqrt(out_x * out_x + out_y * out_y)
        carried = me.speed * abs(up_y)
        me.vx, me.vy = out_x * speed + up_y * carried, out_y * speed - 0.3 * up_x * carried
        me.launch = 0.0
        let_go(me, 0.08)
    me.launch -= dt
    if me.launch <= 0.0:
        me.charge = me.launch = 0.0


@inner_kernel
def fly(me: Record, rails: Rails, outline: Outline, controls: Controls, tuning: Tuning, dt: float) -> None:
    me.airborne, me.no_grip, me.calm = me.airborne + dt, me.no_grip - dt, 0.0
    if abs(controls.x) < _DEAD_ZONE:
        me.vx -= me.vx * ease(0.8, dt)
    else:
        wanted = math.copysign(_pace(controls, tuning), controls.x)
        if me.vx / wanted < 1.0:  # steering never takes away from a leap
            me.vx = toward(me.vx, wanted, _AIR_CONTROL * dt)
    me.vy = max(me.vy - tuning.gravity * dt, -_FASTEST_FALL)

    from_x, from_y = me.x, me.y
    touched = _sweep(me, outline, me.vx * dt, me.vy * dt)
    speed = math.sqrt(me.vx * me.vx + me.vy * me.vy)
    moved = math.sqrt((me.x - from_x) ** 2 + (me.y - from_y) ** 2)
    me.unsupported = -1.0 if touched and moved < 20.0 * dt else 0.0  # wedged, with nothing to hold

    # Turn the feet to whatever is coming up, or else to the ground.
    soon = _FORESIGHT * cast_ray(outline, me.x, me.y, me.vx * _FORESIGHT, me.vy * _FORESIGHT)[0]
    x, y, gap, edge = nearest_point(outline, me.x + 0.8 * me.vx * soon, me.y + 0.8 * me.vy * soon, 26.0)
    closing = edge >= 0 and (x - me.x) * me.vx + (y - me.y) * me.vy > 0.3 * speed * gap
    angle = math.atan2(x - me.x, me.y - y) if closing and soon < _FORESIGHT else -0.0012 * me.vx
    x, y, _, brushed = nearest_point(outline, me.x, me.y, _BRUSHING)
    if brushed >= 0 and me.airborne > _TIME_TO_GRIP:  # sliding down wet rock, or its legs would crumple
        angle, closing = math.atan2(x - me.x, me.y - y), True
    if me.airborne > PUSH_OFF:
        turn_towards(me, angle, 12.0 if closing else 6.0, dt)

    reach = tuning.ride_height + _CATCH
    if me.no_grip <= 0.0 and nearest_point(outline, me.x, me.y, reach)[3] >= 0:
        _catch_hold(me, rails, outline, controls, tuning, touched)
    if touched and not me.attached:
        keep = min(1.0, speed * dt / (moved + 1e-9)) / dt
        me.vx, me.vy = (me.x - from_x) * keep, (me.y - from_y) * keep


@inner_kernel
def _catch_hold(
    me: Record, rails: Rails, outline: Outline, controls: Controls, tuning: Tuning, touched: bool
) -> None:
    """Take to the nearest rail, if the spider is flying at it or steering into it."""
    station = float(nearest_station(rails, me.x, me.y))
    for offset in (-10.0, 0.0, 10.0):
        if rails[int(shifted(rails, station, offset)), SLICK]:
            return
    x, y, up_x, up_y = ride_at(rails, station, WHEEL)
    if (x - me.x) ** 2 + (y - me.y) ** 2 > (tuning.ride_height + _CATCH) ** 2:
        return
    rising, speed = me.vx * up_x + me.vy * up_y, math.sqrt(me.vx * me.vx + me.vy * me.vy)
    steering = controls.x * up_x + controls.y * up_y < -0.5 and rising < 10.0
    landing = up_y > 0.5 and rising < 0.0 and me.vy < 0.0
    if not (touched or steering or landing or rising < -0.35 * speed):
        return
    if cast_ray(outline, me.x, me.y, x - me.x, y - me.y)[1] >= 0:
        return
    me.attached, me.station, me.unsupported = 1.0, station, -_TIME_TO_GRIP
    me.held_x = me.held_y = me.heading = 0.0
    fastest = max(_pace(controls, tuning), 0.6 * tuning.walk_speed)
    me.speed = max(-fastest, min(fastest, me.vx * up_y - me.vy * up_x))
    me.height = tuning.ride_height
    x, y, _, _ = ride_at(rails, station, me.height)
    me.sag_x, me.sag_y, me.sag_vx, me.sag_vy = me.x - x, me.y - y, up_x * rising, up_y * rising
