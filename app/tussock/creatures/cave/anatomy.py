"""The spider's build, and the records that hold its state. Lengths are pixels.

It is seen from the side, so its legs stand in two rows, near and far. In a row, an outer leg is longer and
hinged higher, so that it arches over the inner one. Legs 0 to 3 are on its left, from the outermost in, and 4
to 7 on its right, from the innermost out; even legs are near and odd legs far.
"""

from typing import Any, NamedTuple

import numpy as np

LEGS = 8
BODY_RADIUS = 6.0  # of the circle that collides
ABDOMEN_RADIUS = 9.0

SIDE = np.array([-1.0, -1.0, -1.0, -1.0, 1.0, 1.0, 1.0, 1.0])
REST = np.array([-51.0, -39.0, -26.0, -14.0, 14.0, 26.0, 39.0, 51.0])  # along the ground from the body
HIP_X = np.array([-3.0, -4.0, -3.5, -2.5, 2.5, 3.5, 4.0, 3.0])
HIP_Y = np.array([4.0, 2.5, -3.0, -4.0, -4.0, -3.0, 2.5, 4.0])
BONES = np.array([[32.0, 47], [27, 38], [22, 24], [18, 19], [18, 19], [22, 24], [27, 38], [32, 47]])
# Two sets of four take turns, as in real spiders: neighbours in a row, and across the rows, are opposed.
GROUP = np.array([0, 1, 1, 0, 0, 1, 1, 0])
PARTNER = np.array([2, 3, 0, 1, 6, 7, 4, 5])  # the other leg of its row on its side

# The rows of a pose. Those after the feet are for drawing only; GAZE is a direction, and FACE
# holds the body's angle and how far the eyes are open.
BODY, HIPS, KNEES, FEET = 0, 1, 1 + LEGS, 1 + 2 * LEGS
ABDOMEN, GAZE, FACE, ANKLES = range(1 + 3 * LEGS, 5 + 3 * LEGS)

Record = Any  # one element of an array of the types below, whose fields read as attributes


def _record(fields: str) -> np.dtype[np.void]:
    return np.dtype((np.record, [(name, np.float64) for name in fields.split()]))


BODY_STATE = _record(
    "x y vx vy angle spin"  # the angle is 0 upright and grows anticlockwise; the spin is its latest change
    " attached station speed height"  # on a rail: the speed is to its own right, and the height as it wishes
    " sag_x sag_y sag_vx sag_vy"  # how far a landing has sprung it from the rail
    " heading held_x held_y across"  # steering: see `steer`
    " charge launch unsupported airborne no_grip still"  # timers, in seconds
    " awake to_inhale"  # at rest: 1 falling to 0 as loose limbs stiffen, and px to the top of its breath
    " phase stroke swing"  # the gait: cycles walked, px of a foot's stroke, seconds of a step
    " rise"  # px above its usual height, as far as there is room
    " facing turn turn_v bob bob_v gaze_x gaze_y calm age"  # looks only
)
LEG_STATE = _record(
    "hold_x hold_y station grip"  # where a foot is, or is going, and how good its normal is
    " tries"  # steps since the body came to rest: each makes it choosier, so that it cannot fidget for ever
    " thigh bend"  # radians: the thigh up from straight out, and the shin down from the thigh
    " knee_x knee_y foot_x foot_y"  # what those come to, in the body's frame
    " goal_thigh goal_bend was_thigh was_bend moved"  # see `turn_joints`
)


class Tuning(NamedTuple):
    """The settings that the kernels read, in pixels and seconds."""

    walk_speed: float = 105.0
    run_speed: float = 175.0
    ride_height: float = 20.0
    step_height: float = 6.0
    hop_height: float = 34.0
    jump_height: float = 112.0
    charge_time: float = 0.5
    coyote_time: float = 0.12
    gravity: float = 900.0
    breath: float = 0.7


class Controls(NamedTuple):
    """A stick, in screen directions with y up, and two buttons."""

    x: float = 0.0
    y: float = 0.0
    run: bool = False
    jump: bool = False
