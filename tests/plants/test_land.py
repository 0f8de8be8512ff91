import math

import numpy as np
import pytest

from tussock.plants.land import Land, fractal_noise


def test_land_is_flat_until_it_is_shaped():
    assert not Land().height(np.linspace(-900, 900, 50), 3.0).any()


def test_a_hill_stands_where_it_is_put():
    land = Land(hills=[{"at": (5, -3), "radius": 4, "height": 2}])
    assert land.height([5, 9], -3) == pytest.approx([2, 2 / math.e])
    assert land.slope(9, -3, step=1e-5) == pytest.approx([-1 / math.e, 0], abs=1e-4)


def test_a_ray_meets_the_near_side_of_a_hill():
    land = Land(hills=[{"at": (0, -20), "radius": 5, "height": math.e}])
    assert land.hit((0, 1, 0), (0, 0, -3)) == pytest.approx((0, -15), abs=0.05)
    assert land.hit((30, 2, 0), (1, -1, 0)) == pytest.approx((32, 0))
    assert land.hit((0, 3, 0), (0, 0, -1)) is None


def test_noise_is_smooth_and_can_repeat():
    x = np.linspace(0, 4, 2000)
    noise = fractal_noise(x, 0.3 * x, 1, 3, period=4)
    assert np.ptp(noise) > 0.5 and np.abs(np.diff(noise)).max() < 0.03
    assert fractal_noise(x + 4, 0.3 * x - 8, 1, 3, period=4) == pytest.approx(noise)
