import numpy as np
import pytest

from tussock.plants.field import CELL, WIDE_VIEW, Thinning, field_of
from tussock.plants.land import Land
from tussock.plants.trail import RECOVERY, trail_uniforms
from tussock.scene.camera import CameraSettings, View

LAND = Land(roll=1.5, wavelength=30)


def plan_for(thinning, **camera):
    view = View(CameraSettings(kind="orbit", target=(0, 3, 0), fov=46, **camera), (160, 90))
    eye, matrix = np.array(view.eye, float), np.array(view.matrix(), float)
    return eye, matrix, field_of(LAND).plan(eye, matrix, thinning, 1.0, np.array([7.0, 15.0, 30.0]))


@pytest.mark.parametrize("count", [10, 10_000, 1_000_000, 20_000_000])
def test_a_wide_view_holds_the_count(count):
    thinning = Thinning.holding(count, 500.0, 100.0)
    radii = np.geomspace(1e-4, 100, 5000)
    assert np.trapezoid(thinning.per_cell(radii) / CELL**2 * WIDE_VIEW * radii, radii) == pytest.approx(
        count, rel=0.01
    )


def test_a_high_eye_spends_its_blades_on_the_ground_that_it_sees():
    def drawn(pitch):
        eye = plan_for(Thinning(0, 1, 0), pitch=pitch, distance=26)[0]
        thinning = Thinning.holding(20_000, 130.0, 60.0, field_of(LAND).altitude(*eye))
        return plan_for(thinning, pitch=pitch, distance=26)[2].blades

    assert [drawn(pitch) for pitch in (10, 30, 50)] == pytest.approx([drawn(-2)] * 3, rel=0.35)
    assert Thinning.holding(20_000, 130.0, 60.0, 1.7) == Thinning.holding(20_000, 130.0, 60.0)


def test_altitude_is_measured_from_the_land():
    for x, z in ((0, 0), (13.3, -41.7), (-159, 160)):
        assert field_of(LAND).altitude(x, 5, z) == pytest.approx(5 - LAND.height(x, z), abs=0.1)
    assert abs(field_of(LAND).altitude(1e6, 5, -1e6) - 5) < 3


@pytest.mark.parametrize("pitch", [-10, -60])
def test_orbiting_downwards_never_goes_under_the_land(pitch):
    camera = CameraSettings(kind="orbit", distance=30, pitch=pitch)
    free, held = View(camera, (160, 90)), View(camera, (160, 90), land=LAND)
    assert 1 < held.eye.y - LAND.height(held.eye.x, held.eye.z) < 1.5
    assert held.forward == free.forward and free.eye.y < -4


@pytest.mark.parametrize(("yaw", "pitch"), [(0, 0), (130, 10), (-70, 60)])
def test_every_blade_that_can_be_seen_is_drawn_once_and_finely_enough(yaw, pitch):
    thinning = Thinning.holding(200_000, 400.0, 80.0)
    eye, matrix, plan = plan_for(thinning, yaw=yaw, pitch=pitch, distance=12)
    drawn = {}
    for first, tiles, side, blades, shape in plan.batches:
        for x, z in plan.cells[first : first + tiles].tolist():
            for across, along in np.ndindex(side, side):
                assert (x + across, z + along) not in drawn
                drawn[x + across, z + along] = blades // side**2, shape

    x, z = eye[::2, None] + np.random.default_rng(0).normal(0, 25, (2, 20_000))
    roots = np.column_stack([x, LAND.height(x, z), z])
    ranges = np.linalg.norm(roots - eye, axis=1)
    clip = np.column_stack([roots + np.array([0, 0.8, 0]), np.ones_like(x)]) @ matrix.T
    seen = (np.abs(clip[:, :2]) < clip[:, 3:]).all(axis=1) & (ranges < thinning.reach)
    assert seen.sum() > 500
    ranks, shapes = np.array([drawn[cell] for cell in map(tuple, (roots[seen, ::2] // CELL).tolist())]).T
    assert (ranks >= 0.99 * thinning.per_cell(ranges[seen])).all()
    assert (np.array([0, 7, 15, 30])[shapes] <= ranges[seen] + 0.05).all()


def test_most_of_the_field_is_culled_and_more_blades_need_no_more_draws():
    few, many = (plan_for(Thinning.holding(count, 500.0, 110.0))[2] for count in (10_000, 1_000_000))
    assert 1_000_000 <= many.blades < 1_600_000  # the whole circle holds 4.8 million
    assert len(many.cells) == len(few.cells)
    assert len(many.batches) <= len(few.batches) < 60


def test_far_from_the_field_or_with_no_blades_nothing_is_drawn():
    assert not plan_for(Thinning.holding(1e5, 500.0, 100.0), distance=5000)[2].batches
    assert not plan_for(Thinning.holding(0, 0.0, 100.0))[2].batches


def test_the_trail_follows_the_pointer_and_is_forgotten():
    def pointer_at(tick):
        return (tick / 10, 0.0) if 0 < tick <= 60 else None

    trail = trail_uniforms(pointer_at, 60, 60.0, 60.0)
    assert trail["u_trail_strides"][:2] == (6.0, 0.0)
    assert trail["u_trail_box"][0] < 0 and trail["u_trail_box"][2] > 7
    later = 60 + round(60 * RECOVERY)
    assert trail_uniforms(pointer_at, later, later, 60.0) == {"u_trail_length": 0}


def test_a_jump_leaves_no_path_and_pushers_part_grass_too():
    trail = trail_uniforms(
        lambda tick: (50.0 * (tick > 7), 0.0) if tick > 0 else None, 9, 9.0, 60.0, [(1, 9, 2, 3)]
    )
    assert trail["u_trail_strides"] == (50, 0, 50, 0, 0, 0, 0, 0, 1, 2, 1, 2)
