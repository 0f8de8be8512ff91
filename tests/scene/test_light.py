import itertools
import math

import numpy as np
import pytest

from tussock.scene.light import LightSettings, light_uniforms, sun_direction


def at(hour):
    return light_uniforms(LightSettings(time_of_day=hour))


def test_the_sun_rises_at_six_and_stands_on_its_heading():
    assert sun_direction(LightSettings(time_of_day=6, heading=90)) == pytest.approx((0, 0, 1))
    assert sun_direction(LightSettings(time_of_day=12, heading=0)) == pytest.approx((0.5, math.sqrt(0.75), 0))


def test_evening_is_warmer_than_noon_and_moonlight_is_dim_and_blue():
    noon, evening, night = (at(hour)["u_sun_color"] for hour in (12, 17.4, 0))
    assert evening[0] / evening[2] > 2 * noon[0] / noon[2]
    assert night[2] > night[0] and max(night) < 0.2 * min(noon)
    assert at(0)["u_sun_direction"][1] > 0 and (at(0)["u_night"], at(12)["u_night"]) == (1, 0)


def test_light_never_jumps_through_the_day():
    def sunbeam(hour):
        return np.outer(at(hour)["u_sun_color"], at(hour)["u_sun_direction"])

    beams = [sunbeam(hour) for hour in np.linspace(0, 24, 2400).tolist()]
    assert max(np.abs(after - before).max() for before, after in itertools.pairwise(beams)) < 0.1
