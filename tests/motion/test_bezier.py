import math

import numpy as np
import pytest

from tussock import TussockError
from tussock.motion import BezierPath


def test_four_curves_make_a_circle():
    k = 55.228
    corners, handles = [(100, 0), (0, 100), (-100, 0), (0, -100)], [(0, k), (-k, 0), (0, -k), (k, 0)]
    path = BezierPath(corners, handles, closed=True)
    assert path.length == pytest.approx(200 * math.pi, rel=5e-4)
    assert path.at(path.length * 1.125) == pytest.approx([70.71, 70.71], abs=0.05)
    assert path.heading(0) == pytest.approx(90, abs=0.01)


def test_speed_is_even_however_uneven_the_handles():
    path = BezierPath([(0, 0), (300, 40), (320, 200)], [(5, 0), (60, 60), None])
    strides = np.hypot(*np.diff(path.at(np.linspace(0, path.length, 400)), axis=0).T)
    assert strides == pytest.approx(path.length / 399, rel=5e-3)
    assert path.at([-5, 1e6]).tolist() == [[0, 0], [320, 200]]


@pytest.mark.parametrize(
    "points", [[(0, 0)], [(1, 1), (1, 1)], [(0, 0), (math.nan, 1)], [(0, 0, 0), (1, 1, 1)]]
)
def test_bad_paths_are_refused(points):
    with pytest.raises(TussockError):
        BezierPath(points)
