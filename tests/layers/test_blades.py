import numpy as np
import pytest

import tussock
from support.stages import runtime_of
from tussock.layers.landscape import blades
from tussock.plants import field

pytestmark = pytest.mark.gl

SCENE = """
[camera]
kind = "orbit"
target = [0, 1.5, 0]
distance = 7
pitch = 12

[land]
roll = 0.5
wavelength = 20

[[layer]]
name = "grass"
kind = "blades"
count = 20000
reach = 40

[[layer]]
kind = "flowers"
count = 1500
reach = 20
kinds = [{ shape = "cup", color = "#ff0000", patchiness = 0, size = 0.2 }]
"""


@pytest.fixture(scope="module")
def shared_stage(tmp_path_factory):
    path = tmp_path_factory.mktemp("field") / "field.toml"
    path.write_text(SCENE)
    with tussock.Stage(path, size=(160, 90)) as stage:
        yield stage


@pytest.fixture
def stage(shared_stage):
    """Stepping from the start drops whatever the last test logged."""
    shared_stage.seek(0)
    shared_stage.step()
    return shared_stage


def blades_of(stage, name="moved"):
    """(blades, 3, 3): the root, middle and tip of each."""
    return stage.probe()["grass"][name].reshape(-1, 3, 3)


def test_roots_stay_on_the_land_while_tips_blow_downwind(stage):
    stage.set("wind.direction", 90)
    stage.set("grass.width", 0.001)  # the probe follows an edge, which turns about the root
    rest, moved = blades_of(stage, "rest"), blades_of(stage)
    land = runtime_of(stage).playback.scene.settings.land
    assert rest[:, 0, 1] == pytest.approx(land.height(rest[:, 0, 0], rest[:, 0, 2]), abs=0.12)
    assert np.abs(moved - rest)[:, 0].max() < 0.01
    across, _, downwind = (moved - rest)[:, 2].mean(axis=0)
    assert downwind > 0.08 and abs(across) < 0.01


def test_blades_bend_without_stretching_even_in_a_gale(stage):
    stage.set("wind.strength", 10)
    stage.set("grass.width", 0.001)
    rest, moved = (np.diff(blades_of(stage, name), axis=1) for name in ("rest", "moved"))
    near = (
        np.linalg.norm(blades_of(stage)[:, 0] - (0, 2, 7), axis=1) < 8
    )  # these still have their middle rows
    lengths = np.linalg.norm(moved[near], axis=2).sum(axis=1) / np.linalg.norm(rest[near], axis=2).sum(axis=1)
    assert np.abs(lengths - 1).max() < 0.1


def test_calm_is_still(stage):
    stage.set("wind.strength", 0)
    before = stage.frame()
    stage.seek(1.3)
    assert np.array_equal(stage.frame(), before)


@pytest.mark.parametrize(("layer", "points"), [("grass", 3), ("flowers", 2)])
def test_gust_bands_are_the_winds_own(stage, layer, points):
    stage.seek(86_400.4)
    arrays = stage.probe()[layer]
    rest, moved = (arrays[name].reshape(-1, points, 3) for name in ("rest", "moved"))
    gusts = runtime_of(stage).playback.stack.layer_context.wind.gust_at(rest[:, 0, 0], rest[:, 0, 2])
    assert np.corrcoef(gusts, (moved - rest)[:, -1, 0])[0, 1] > 0.7


def test_the_pointer_parts_the_grass_and_it_recovers(stage):
    stage.set("wind.strength", 0)
    for _ in range(10):
        stage.step(pointer=(1, -2))
    rest = blades_of(stage, "rest")
    outwards = rest[:, 0, ::2] - (1, -2)
    apart = np.linalg.norm(outwards, axis=1)

    def pushed_at(time):
        stage.seek(time)
        return ((blades_of(stage) - rest)[:, 2, ::2] * outwards).sum(axis=1) / apart

    pressed, rising, recovered, replayed = map(pushed_at, (stage.time, 1.3, 2.3, stage.time))
    beyond = outwards[:, 1] < 0  # on the near side, a lane opens towards the eye
    inside = beyond & (apart > 0.2) & (apart < 0.9)
    assert pressed[inside].min() > 0.1
    assert not pressed[apart > np.where(beyond, 1.6, 4.0)].any()
    assert 0 < rising[inside].mean() < 0.8 * pressed[inside].mean()
    assert not recovered.any()
    assert np.array_equal(replayed, pressed)


def test_parting_shows_in_the_picture(stage):
    stage.set("wind.strength", 0)
    before = stage.frame()
    stage.step(pointer=(0, 0))
    assert 0.01 < (stage.frame() != before).any(axis=2).mean() < 0.3


def test_the_picture_does_not_depend_on_tiles_shapes_or_culling(stage, monkeypatch):
    """So nothing can pop when a moving camera changes any of those."""
    usual = stage.frame().astype(int)
    grass = runtime_of(stage).playback.stack.layers["grass"]
    usual_count = grass.counts()["blades"]
    monkeypatch.setattr(field, "_SPLIT_WITHIN", 5.0)
    monkeypatch.setattr(field, "_in_view", lambda boxes, *_: np.ones(boxes.shape[:-1], bool))
    monkeypatch.setattr(grass._renderer, "_shapes", [blades._SHAPES[0]] * 4)
    monkeypatch.setattr(grass._renderer, "_geometries", {})
    monkeypatch.setattr(grass._renderer, "_planned_for", None)
    differing = np.abs(stage.frame() - usual).max(axis=2) > 2
    assert grass.counts()["blades"] > 3 * usual_count
    assert differing.mean() < 0.002
    stage.set("grass.bending", False)  # a fresh layer for the next test


def test_a_still_camera_uploads_nothing_whatever_the_count(stage):
    runtime = runtime_of(stage)
    draws = []
    for count in (10_000, 100_000):
        stage.set("grass.count", count)
        stage.frame()
        stage.step()
        stage.frame()
        assert runtime.device.bytes_uploaded == 0
        draws.append(runtime.device.draw_calls)
    assert draws[1] <= draws[0] < 90


def test_low_quality_spares_a_field_that_is_already_thin(stage):
    runtime = runtime_of(stage)
    stage.set("grass.count", 5000)
    counts = []
    for quality in (0.05, 1.0):
        runtime.renderer.quality = quality
        stage.frame()
        counts.append(runtime.playback.stack.layers["grass"].counts()["blades"])
    assert counts[0] > 0.7 * counts[1]


def test_bending_can_be_compiled_out(stage):
    stage.set("grass.bending", False)
    assert np.array_equal(blades_of(stage), blades_of(stage, "rest"))


def test_flowers_show_their_colour_and_an_empty_field_is_fine(stage):
    def red_pixels():
        red, green = stage.frame()[..., :2].astype(int).transpose(2, 0, 1)
        return (red > green + 80).sum()

    assert red_pixels() > 100
    stage.set("flowers.count", 0)
    stage.set("grass.count", 0)
    assert red_pixels() == 0
    assert stage.probe()["grass"]["moved"].shape == (0, 3)


def test_llvmpipe_is_never_left_a_whole_field_to_fill(stage, monkeypatch):
    device, waits = runtime_of(stage).device, []
    monkeypatch.setattr("tussock.gpu.device._WAIT_AFTER", 20_000)
    monkeypatch.setattr(type(device.gl), "finish", lambda gl: waits.append(device.is_llvmpipe))
    for is_llvmpipe in (True, False):
        monkeypatch.setattr(device, "is_llvmpipe", is_llvmpipe)
        stage.frame()
    assert len(waits) > 2 and all(waits)
