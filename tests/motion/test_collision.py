import numpy as np
import pytest

from support.outlines import crossings, distances, inside, loop_edges
from tussock.errors import TussockError
from tussock.motion.collision import cast_ray, index_outline, is_solid, nearest_point, push_out

SQUARE = loop_edges([(0, 0), (10, 0), (10, 10), (0, 10)])


@pytest.fixture(scope="module", params=[None, 1.5, 500.0])
def ragged(request):
    """A spiky island with a spiky hole, and a box, under grids from fine to a single cell."""
    random = np.random.default_rng(3)
    angles = np.linspace(0, 2 * np.pi, 60, endpoint=False)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    loops = [ring * random.uniform(low, high, (60, 1)) for low, high in ((30, 50), (8, 25))]
    edges = np.concatenate([*map(loop_edges, loops), SQUARE + 50])
    return edges, index_outline(edges, request.param), random.uniform(-80, 80, (400, 2))


def test_inside_matches_counting_every_edge(ragged):
    edges, outline, points = ragged
    assert [is_solid(outline, *point) for point in points] == inside(edges, points).tolist()


def test_nearest_matches_measuring_every_edge(ragged):
    edges, outline, points = ragged
    found = [nearest_point(outline, *point, 12.0)[2] for point in points]
    assert found == pytest.approx(np.minimum(distances(edges, points), 12.0))


def test_rays_match_crossing_every_edge(ragged):
    edges, outline, points = ragged
    ends = np.roll(points, 1, axis=0)
    ends[::5, 0], ends[1::5, 1] = points[::5, 0], points[1::5, 1]  # upright and level ones too
    found = [cast_ray(outline, *a, *(b - a))[0] for a, b in zip(points, ends, strict=True)]
    assert found == pytest.approx(crossings(edges, points, ends))


def test_a_pushed_circle_ends_in_the_open(ragged):
    edges, outline, points = ragged
    assert not inside(edges, np.array([push_out(outline, *point, 3.0)[:2] for point in points])).any()


@pytest.mark.parametrize("start", [(5.0, 11.0), (5.0, 10.0), (5.0, 6.0)])
@pytest.mark.parametrize("edges", [SQUARE, SQUARE[:, ::-1]])
def test_a_circle_leaves_by_the_nearest_side(edges, start):
    assert push_out(index_outline(edges), *start, 2.0) == (5.0, 12.0, True)


def test_a_ray_through_a_corner_hits():
    assert cast_ray(index_outline(SQUARE), -5.0, -5.0, 10.0, 10.0)[0] == 0.5


@pytest.mark.parametrize("x", [1.0, np.nan, np.inf, -1e300])
@pytest.mark.parametrize("edges", [SQUARE, np.zeros((0, 2, 2))])
def test_queries_far_from_anything_find_nothing(edges, x):
    outline = index_outline(edges)
    assert not is_solid(outline, x, 50.0)
    assert cast_ray(outline, x, 50.0, 1.0, x)[1] == nearest_point(outline, x, 50.0, 1.0)[3] == -1


@pytest.mark.parametrize("edges", [np.zeros((3, 2)), SQUARE * np.nan])
def test_bad_edges_are_refused(edges):
    with pytest.raises(TussockError):
        index_outline(edges)
