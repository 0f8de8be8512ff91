import os

import numpy as np
import pytest

import tussock
from tussock.errors import TussockError

pytestmark = pytest.mark.gl

SPECIES = """\
axiom = "FA"
steps = 4
rules = [
  "A -> F[+(40)AL]/(90)[-(40)AL]",
]
"""

SCENE = """\
[camera]
kind = "orbit"

[land]
hills = [{ at = [3, 1], height = 2 }]

[[layer]]
name = "tree"
kind = "trees"
species = "species.toml"
at = [[3, 1]]
height = 5
detail = 0.5
shadows = false
"""


@pytest.fixture
def scene(tmp_path):
    (tmp_path / "species.toml").write_text(SPECIES)
    (tmp_path / "scene.toml").write_text(SCENE)
    return tmp_path / "scene.toml"


def save(path, text):
    stamp = path.stat().st_mtime_ns + 10**9
    path.write_text(text)
    os.utime(path, ns=(stamp, stamp))


def test_it_stands_on_the_land_and_its_crown_sways(scene):
    with tussock.Stage(scene, size=(32, 18)) as stage:
        stage.seek(2)
        arrays = stage.probe()["tree"]
    rest, travel = arrays["rest"], np.linalg.norm(arrays["moved"] - arrays["rest"], axis=1)
    foot = rest[:, 1] < rest[:, 1].min() + 0.01
    assert rest[foot].mean(axis=0) == pytest.approx((3, 2, 1), abs=0.1)
    assert np.ptp(rest[:, 1]) == pytest.approx(5, abs=0.1)
    assert travel[foot].max() < 1e-4
    assert 0.01 < travel.max() / 5 < 0.1


def test_it_grows_stands_and_grows_again(scene):
    settings = {"tree.growth.duration": 4, "tree.growth.stand": 5, "wind.strength": 0}
    with tussock.Stage(scene, size=(32, 18), settings=settings) as stage:
        pictures = []
        for time in (0, 1, 2, 5, 11):
            stage.seek(time)
            pixels = stage.frame()
            pictures.append(stage.probe()["tree"])
            assert time or (pixels == pixels[0, 0]).all()
    _, young, older, grown, next_young = pictures
    assert young["moved"][:, 1].max() < older["moved"][:, 1].max() < grown["moved"][:, 1].max()
    assert grown["moved"] == pytest.approx(grown["rest"], abs=1e-4)
    assert next_young["moved"] == pytest.approx(young["moved"], abs=1e-4)


def test_rules_reload_and_a_runaway_rule_leaves_the_last_good_plant(scene):
    species = scene.with_name("species.toml")
    with tussock.Stage(scene, size=(32, 18)) as stage:
        before = len(stage.probe()["tree"]["rest"])
        save(species, SPECIES.replace("steps = 4", "steps = 5"))
        assert stage.reload() == []
        after = len(stage.probe()["tree"]["rest"])
        assert after > 1.5 * before
        save(species, SPECIES.replace("steps = 4", "steps = 50"))
        (error,) = stage.reload()
        assert error.startswith(f"{species}:4: ") and "A -> F[+(40)AL]" in error
        assert len(stage.probe()["tree"]["rest"]) == after


def test_a_runaway_rule_in_the_scene_is_refused_at_its_line(scene):
    scene.write_text(SCENE + "[layer.lsystem]\n" + SPECIES.replace("steps = 4", "steps = 50"))
    with pytest.raises(TussockError, match="past the limit") as refusal:
        tussock.Stage(scene)
    assert refusal.value.line == SCENE.count("\n") + 5


def test_groves_are_strewn_within_their_ellipse_and_limited(scene):
    grove = "groves = [{ at = [100, 0], spread = [20, 1], count = 30 }]\nvariants = 2\n"
    scene.write_text(SCENE.replace("at = [[3, 1]]\n", grove))
    with tussock.Stage(scene, size=(32, 18)) as stage:
        rest = stage.probe()["tree"]["rest"]
    feet = rest[rest[:, 1] < 0]
    assert np.abs(feet[:, ::2] - (100, 0)).max(axis=0) == pytest.approx((19, 1), abs=2)
    scene.write_text(SCENE + grove.replace("30", "20000"))
    with pytest.raises(TussockError, match="at most 20,000 plants"):
        tussock.Stage(scene)
