"""What is left out because it cannot be seen."""

from unittest.mock import Mock

import numpy as np
import pytest

from tussock import Stage
from tussock.layers.landscape import ground, shore
from tussock.layers.landscape.blades import Blades

pytestmark = pytest.mark.gl

SCENE = """
format = 2
[camera]
kind = "orbit"
[render]
samples = 4
background = "#ff00ff"
[land]
{land}
[[layer]]
name = "floor"
kind = "{kind}"
{more}
[[layer]]
kind = "sky"
"""
HILLS = "roll = 2\nvalley = 40\nridges = 200"
# Target, distance, pitch and field of view: usual, from above, wide, grazing, from below, and from far out.
CAMERAS = [
    ([0, 2, 0], 15, 3, 40),
    ([0, 0, 0], 30, 70, 40),
    ([0, 3, 0], 10, 10, 110),
    ([0, 0.05, 0], 8, 0, 60),
    ([0, -1, 0], 8, -20, 60),
    ([0, 100, 0], 4000, 10, 60),
]
CLOSE_UP = ([0, 30, 0], 0.2, 5, 60)  # its far plane is 80 m off


def written(tmp_path, kind, land="", more=""):
    (path := tmp_path / "scene.toml").write_text(SCENE.format(kind=kind, land=land, more=more))
    return path


@pytest.mark.parametrize(("module", "land"), [(shore, ""), (ground, ""), (ground, HILLS)])
def test_no_sky_or_ground_that_shows_is_left_out(module, land, tmp_path, monkeypatch):
    monkeypatch.setattr(module, "hide_sky", hide_sky := Mock(wraps=module.hide_sky))
    with Stage(written(tmp_path, module.__name__.rpartition(".")[2], land), (128, 72)) as stage:
        for camera in CAMERAS if land else [*CAMERAS, CLOSE_UP]:
            for name, value in zip(("target", "distance", "pitch", "fov"), camera, strict=True):
                stage.set(f"camera.{name}", value)
            culled = stage.frame().astype(int)
            with monkeypatch.context() as patch:
                patch.setattr(module, "is_seen_from_above", lambda *_: False)
                assert (np.abs(stage.frame() - culled).max(axis=2) > 2).mean() < 0.001, camera
    assert hide_sky.call_count >= 3


def test_hills_past_the_far_plane_keep_their_order(tmp_path):
    frames = []
    with Stage(written(tmp_path, "ground", HILLS), (160, 90), settings={"camera.pitch": 0}) as stage:
        for distance in (1, 20):  # from the same eye
            stage.set("camera.distance", distance)
            stage.set("camera.target", [0, 10, -distance])
            frames.append(stage.frame().astype(int))
    assert (np.abs(frames[0] - frames[1]).max(axis=2) > 2).mean() < 0.002


def test_the_sky_shows_through_holes_that_a_users_shader_cuts(tmp_path):
    (tmp_path / "holes.frag").write_text("#version 410 core\nvoid main() { discard; }\n")
    with Stage(written(tmp_path, "shore", more='fragment_shader = "holes.frag"'), (64, 36)) as stage:
        stage.set("camera.target", [0, 3, 0])
        assert not (stage.frame()[..., :3] == (255, 0, 255)).all(axis=2).any()


@pytest.mark.parametrize("wind", [0, 4])
def test_thick_grass_covers_the_ground_as_well_without_its_hidden_parts(wind, tmp_path, monkeypatch):
    path = written(tmp_path, "blades", more="count = 120_000\nreach = 24")
    settings = {"wind.strength": wind, "camera.target": [0, 1, 0], "camera.distance": 8, "camera.pitch": 5}

    def draw_whole(self, frame):
        self._renderer.draw(frame, self._layout(frame), u_whole=True, **self._uniforms())

    with Stage(path, (160, 90), settings=settings, transparent=True) as stage:
        cut = stage.frame().astype(int)
        monkeypatch.setattr(Blades, "draw", draw_whole)
        whole = stage.frame().astype(int)
    assert (cut != whole).any(axis=2).mean() > 0.05
    assert cut[..., 3].sum() > 0.99 * whole[..., 3].sum()
    assert np.abs((cut - whole)[whole[..., 3] == 255].mean(axis=0)[:3]).max() < 2
