import math

import numpy as np
import pytest

from tussock.motion.limbs import FOOT_X, FOOT_Y, advance_step, begin_step, dangle, new_feet, two_bone
from tussock.motion.smoothing import smooth


@pytest.mark.parametrize(
    ("goal", "side", "expected"),
    [
        ((5.0, 0.0), 1.0, (1.8, -2.4, 5, 0)),  # a 3-4-5 triangle
        ((5.0, 0.0), -1.0, (1.8, 2.4, 5, 0)),
        ((0.0, 70.0), 1.0, (0, 3, 0, 7)),  # too far
        ((0.0, 0.0), 1.0, (0, 3, 0, -1)),  # too near, and in no direction
    ],
)
def test_two_bone(goal, side, expected):
    assert two_bone(0.0, 0.0, *goal, 3.0, 4.0, side) == pytest.approx(expected)


def test_a_step_lifts_by_its_arc_and_lands_exactly():
    feet = new_feet(1)
    begin_step(feet, 0, 10.3, 0.0, 0.0, 4.0, 0.2)
    assert not advance_step(feet, 0, 0.1)
    assert feet[0, [FOOT_X, FOOT_Y]] == pytest.approx([5.15, 4])
    assert advance_step(feet, 0, 0.1)
    assert not advance_step(feet, 0, 0.1)
    assert feet[0, [FOOT_X, FOOT_Y]].tolist() == [10.3, 0]


def test_a_loose_limb_comes_to_hang():
    limb = np.array([[3.0, 0, 0, 0], [7, 0, 0, 0]])
    for _ in range(600):
        dangle(limb, 0.0, 0.0, np.array([3.0, 4.0]), 0.0, -50.0, 0.5, 1 / 60)
    assert limb[:, :2] == pytest.approx(np.array([[0, -3], [0, -7]]), abs=0.01)


def step_response(frequency, damping, response, dt, ticks):
    value, velocity, values = 0.0, 0.0, []
    for tick in range(ticks):
        value, velocity = smooth(value, velocity, 1.0, (tick == 0) / dt, frequency, damping, response, dt)
        values.append(value)
    return np.array(values)


def test_critically_damped_smoothing_matches_its_closed_form():
    omega_t = 2 * math.pi * np.arange(1, 1001) / 1000
    assert step_response(1.0, 1.0, 0.0, 1e-3, 1000) == pytest.approx(
        1 - (1 + omega_t) * np.exp(-omega_t), abs=5e-3
    )


def test_response_winds_up_or_overshoots():
    assert step_response(1.0, 1.0, -2.0, 1e-2, 200).min() < -0.1
    assert step_response(1.0, 1.0, 3.0, 1e-2, 200).max() > 1.1


@pytest.mark.parametrize("damping", [0.05, 1.0, 5.0])
def test_smoothing_is_stable_when_ticks_are_far_too_long(damping):
    assert step_response(50.0, damping, 0.0, 0.05, 2000)[-1] == pytest.approx(1, abs=1e-3)
