"""Any mix of calls must leave the marker where its logged input and edits put it."""

import random

import numpy as np
import pytest

from support import marker
from tussock import Stage, TussockError
from tussock.stage import snapshots

pytestmark = pytest.mark.gl
SIZE, RATE = (48, 27), 20


class Model:
    """The marker's motion worked out from the log alone, with no snapshots."""

    def __init__(self):
        self.tick, self.moves, self.edits = 0, {}, []

    def drop_future(self):
        self.moves = {tick: move for tick, move in self.moves.items() if tick <= self.tick}
        self.edits = [edit for edit in self.edits if edit[0] <= self.tick]

    def position(self):
        x, values, cycles = 0.0, {"speed": 1.0, "start": 0.0, "rate": 0.37}, 0.0
        for tick in range(self.tick + 1):
            if tick:
                x += (values["speed"] + 6 * self.moves.get(tick, 0)) / RATE
                cycles += values["rate"] / RATE
            for _, name, value in (edit for edit in self.edits if edit[0] == tick):
                x = value if name == "start" and value != values[name] else x
                values[name] = value
        return x, np.sin(2 * np.pi * cycles)


def position(stage):
    return stage.probe()["marker"]["at"]


@pytest.mark.parametrize("seed", range(4))
def test_a_time_is_the_same_however_it_was_reached(marker_scene, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(snapshots, "MAX_SNAPSHOTS", 5)
    rng, model = random.Random(seed), Model()
    with Stage(marker_scene, SIZE, settings={"tick_rate": RATE, "marker.bob": 1}) as stage:
        for _ in range(120):
            action = rng.choice(["step", "seek", "seek", "edit", "camera", "size", "reload"])
            if action == "step":
                model.drop_future()
                move = rng.choice([-1, 0, 1])
                for _ in range(rng.randint(1, 30)):
                    stage.step(axes=(move, 0))
                    model.tick += 1
                    model.moves[model.tick] = move
            elif action == "seek":
                model.tick = rng.choice(
                    [rng.randint(0, 190), RATE * rng.randint(0, 9), *(edit[0] for edit in model.edits[-1:])]
                )
                stage.seek(model.tick / RATE)
            elif action == "edit":
                model.drop_future()
                model.edits.append((model.tick, rng.choice(["speed", "start", "rate"]), rng.randint(-2, 2)))
                stage.set(f"marker.{model.edits[-1][1]}", np.float32(model.edits[-1][2]))
            elif action == "camera":
                model.drop_future()
                stage.set(
                    *rng.choice(
                        [("camera.follow", "marker"), ("camera.follow", ""), ("camera.pan", np.ones(2))]
                    )
                )
            elif action == "size":
                stage.size = rng.randint(1, 9), rng.randint(1, 9)
                stage.frame()
            elif stage.time <= 10:
                marker_scene.write_text(marker_scene.read_text() + "\n")
                assert stage.reload() == []
            assert position(stage) == pytest.approx(model.position(), abs=1e-6)
        stage.size = SIZE
        stage.save_replay(tmp_path / "run.toml")
        with Stage(marker_scene, SIZE, replay=tmp_path / "run.toml") as again:
            for time in (stage.time, 7.01, 0.33, 0, 4):
                stage.seek(time)
                again.seek(time)
                assert np.array_equal(stage.frame(), again.frame())
                assert np.array_equal(position(stage), position(again))


@pytest.fixture
def stage(marker_scene):
    with Stage(marker_scene, SIZE, settings={"tick_rate": RATE}) as opened:
        yield opened


def test_after_a_late_reload_early_times_match_a_new_stage_and_the_present_stays(stage, marker_scene):
    stage.seek(20.5)
    marker_scene.write_text(marker_scene.read_text() + "speed = 3\n")
    assert stage.reload() == []
    for time, x in [(21, 22), (4.5, 13.5), (20.5, 20.5), (0, 0), (9, 27), (21, 22)]:
        stage.seek(time)
        assert position(stage)[0] == pytest.approx(x)


def test_a_late_reload_keeps_the_phase_that_a_run_of_edits_gave(stage, marker_scene):
    stage.set("marker.bob", 1)
    for time, rate in [(12.1, 1), (12.2, 2.5), (12.3, 0.5)]:
        stage.seek(time)
        stage.set("marker.rate", rate)
    marker_scene.write_text(marker_scene.read_text() + "\n")
    assert stage.reload() == []
    stage.seek(12.5)
    assert position(stage)[1] == pytest.approx(np.sin(2 * np.pi * (0.37 * 12.1 + 0.1 + 0.25 + 0.1)))


def test_a_rewind_that_needs_a_file_which_has_gone_changes_nothing(stage, tmp_path):
    stage.seek(2)
    (tmp_path / "other.txt").write_text("1")
    stage.set("marker.file", tmp_path / "other.txt")
    stage.set("marker.rate", 2)
    stage.set("marker.bob", 1)
    stage.seek(3.3)
    before = position(stage)
    (tmp_path / "side.txt").unlink()
    with pytest.raises(TussockError, match=r"side\.txt"):
        stage.seek(1)
    assert (stage.time, stage.get("marker.rate")) == (3.3, 2)
    assert np.array_equal(position(stage), before)


def test_a_state_is_never_restored_into_a_layer_built_from_another_file(stage, tmp_path):
    stage.seek(2.5)
    stage.set("marker.start", 4)
    (tmp_path / "side.txt").write_text("3.0")
    stage.seek(1.5)
    assert position(stage)[0] == pytest.approx(0.5)  # afresh from the snapshot at 1 s


def test_a_stage_carries_on_rightly_after_ctrl_c_within_a_tick(stage, monkeypatch):
    tick = marker.Marker.tick

    def interrupted(layer, given):
        if layer.ticks_run == 50:
            layer.ticks_run, layer.x[:] = 51, 99
            raise KeyboardInterrupt
        tick(layer, given)

    monkeypatch.setattr(marker.Marker, "tick", interrupted)
    with pytest.raises(KeyboardInterrupt):
        stage.seek(5)
    stage.step()
    assert position(stage)[0] == pytest.approx(stage.time) == 51 / RATE


def test_edits_within_a_list_that_an_earlier_edit_made_can_be_rewound_and_reloaded(stage, marker_scene):
    tween = {"target": "marker.bob", "to": 1, "duration": 1}
    stage.set("tween", [tween, {**tween, "target": "wind.strength"}])
    stage.set("tween.1.duration", 2)
    stage.seek(3)
    stage.set("marker.speed", 2)
    stage.seek(2.5)
    marker_scene.write_text(marker_scene.read_text() + "\n")
    assert (stage.reload(), stage.get("tween.1.duration")) == ([], 2)
    with Stage(marker_scene, SIZE, settings={"tween": [tween], "tween.0.duration": 4}) as other:
        assert other.get("tween.0.duration") == 4
