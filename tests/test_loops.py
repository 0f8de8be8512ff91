"""With --loop, the frame at the duration is the frame at 0, and the motion between is real."""

import numpy as np
import pytest

from tussock import Stage
from tussock.gpu.pixels import premultiply
from tussock.paths import ASSETS
from tussock.stage.renderer import Shot
from tussock.stage.stage import production_of

pytestmark = pytest.mark.gl
SIZE = (160, 90)
ALONE = {"only": "subject", "transparent": True}


def assert_closes(target, period, settings=None, **shot):
    with Stage(target, SIZE, settings=settings, _shot=Shot(loop=period, **shot)) as stage:
        frames = []
        for time in (0, 0.37 * period, period):
            stage.seek(time)
            frames.append(premultiply(stage.frame()).astype(int))  # what cannot be seen cannot differ
        production = production_of(stage)
        shown = filter(production.renderer.shows, production.playback.cast.layers.values())
        assert [layer.name for layer in shown if layer.loop_obstacle()] == []
    first, between, last = frames
    assert (np.abs(between - first).max(axis=2) > 8).sum() > 50
    assert np.abs(last - first).max() <= 2


@pytest.mark.parametrize(
    ("scene", "period"), [("grass", 2.0), ("grass", 1.37), ("bending", 3.0), ("meadow", 4.0)]
)
def test_wind_and_tweens(scene, period):
    assert_closes(scene, period)


def test_a_real_tree(reference):
    assert_closes(reference / "meshes/sketchfab-tree/scene.gltf", 4.0)


@pytest.mark.parametrize("period", [2.0, 1.37])
def test_a_tentacle(period):
    assert_closes(ASSETS / "rigs/tentacle.toml", period, **ALONE)


@pytest.mark.parametrize("period", [2.0, 1.37])
def test_our_own_spine_walk_with_its_scarf(period):
    assert_closes(ASSETS / "skeletons/sedge.json", period, {"subject.animation": "walk"}, **ALONE)


def test_a_real_spine_walk(reference):
    assert_closes(reference / "spine/4.2/spineboy-pro/spineboy-pro.skel", 1.5, {"subject.animation": "walk"})
