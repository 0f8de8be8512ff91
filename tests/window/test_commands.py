"""`tussock` with no display, and `tussock new`."""

import errno
import os
import subprocess
import sys
import tomllib
from functools import partial
from pathlib import Path
from textwrap import dedent
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from support.workbench import edit
from tussock import Stage, TussockError
from tussock.window import still
from tussock.window.workers import in_workers

pytestmark = pytest.mark.gl


def frame(target, time=1.0, **arguments):
    with Stage(target, (96, 54), **arguments) as stage:
        stage.seek(time)
        return stage.frame()[..., :3]


@pytest.fixture
def no_display(monkeypatch):
    monkeypatch.setattr("tussock.window.platform.display.sys", SimpleNamespace(platform="linux"))
    monkeypatch.delenv("DISPLAY", raising=False)


def test_with_no_display_it_writes_a_picture_and_says_why(scene, no_display, tussock_command):
    code, output, _ = tussock_command(scene, "--size", "96x54", "--set", "wind.strength=2")
    assert code == 0
    assert str(scene.with_name("tussock-scene.png")) in output
    assert "no display" in output
    expected = frame(scene, still.STILL_TIME, settings={"wind.strength": 2})
    assert (np.array(Image.open("tussock-scene.png")) == expected).all()
    assert tussock_command("medow")[0] == 2


def test_in_a_read_only_folder_the_picture_goes_to_a_temporary_one(
    scene, no_display, tussock_command, monkeypatch
):
    def write_file(path, content):
        if path.parent == scene.parent:
            raise TussockError("Permission denied", path)
        path.write_bytes(content)

    (elsewhere := scene.parent / "temporary").mkdir()
    monkeypatch.setattr(still, "write_file", write_file)
    monkeypatch.setattr("tempfile.tempdir", str(elsewhere))
    code, output, _ = tussock_command(scene, "--size", "16x9")
    (picture,) = elsewhere.glob("*/*.png")
    assert (code, str(picture) in output) == (0, True)


def test_with_no_target_it_shows_every_scene_labelled(scene, no_display, tussock_command, monkeypatch):
    monkeypatch.setattr(still, "built_in_scenes", lambda: {"scene.toml": scene, "rigged.toml": scene})
    assert tussock_command("--size", "200x150")[0] == 0
    sheet = np.array(Image.open("tussock.png"))
    assert sheet.shape[:2] == (246, 436)
    for left in (12, 224):
        assert sheet[155, left + 5].tolist() == [51, 64, 51]
        assert (sheet[165:200, left : left + 120] > 200).all(axis=2).any()  # white letters


def test_a_worker_that_dies_is_an_error():
    with pytest.raises(TussockError, match="was killed"):
        list(in_workers({"dies": partial(os._exit, 1)}))


def test_stopping_while_large_results_come_back_leaves_no_worker_and_no_file(tmp_path):
    script = """
        import functools, multiprocessing, time
        from tussock.window.workers import in_workers
        jobs = dict.fromkeys(range(40), functools.partial(bytes, 8_000_000))
        for number, result in in_workers(jobs | {1: functools.partial(time.sleep, 3600)}):
            time.sleep(0.01)  # by now the next is on its way
            break
        print(len(result), multiprocessing.active_children())
    """
    own = os.environ | {"TMPDIR": str(tmp_path)}
    said = subprocess.check_output([sys.executable, "-c", dedent(script)], env=own, text=True, timeout=60)
    assert said.split() == ["8000000", "[]"]
    assert not any(tmp_path.glob("tussock-*"))


def test_the_sheet_says_what_to_type_next(scene, no_display, tussock_command, monkeypatch):
    monkeypatch.setattr(
        still, "built_in_scenes", lambda: dict.fromkeys(f"{'./' * n}scene.toml" for n in range(3))
    )
    assert tussock_command("--size", "320x180")[0] == 0
    sheet = np.array(Image.open("tussock.png"))
    assert sheet.shape[:2] == (540, 1008)  # the scenes fill one row, so it gets another
    assert (sheet[-250:-100, 350:650] > 200).all(axis=2).any()
    assert tussock_command("--size", "1x1")[0] == 0


def test_a_new_folder_passes_its_own_suite_until_a_shader_is_edited(folder, tussock_command):
    assert tussock_command("new", "my scene", "--size", "96x54", "--set", "wind.strength=2")[0] == 0
    mine = folder / "my scene"
    assert tomllib.loads((mine / "scene.toml").read_text())["wind"]["strength"] == 2
    assert "shaders/starter/sunset.frag" in (mine / "README.md").read_text()
    mine = mine.rename(folder / "moved")
    assert tussock_command("check", mine)[0] == 0
    edit(mine / "shaders/starter/sunset.frag", "u_ridges = 4", "u_ridges = 2")
    assert tussock_command("check", mine)[0] == 1

    code, _, errors = tussock_command("new", mine)
    assert (code, "already there" in errors) == (2, True)
    assert "u_ridges = 2" in (mine / "shaders/starter/sunset.frag").read_text()


@pytest.mark.parametrize("target", ["rigged.toml", "creatures", "cave"])
def test_a_copy_looks_like_what_it_was_made_from_and_uses_its_own_shaders(scene, tussock_command, target):
    assert tussock_command("new", "deep/copy", "--from", target, "--size", "16x9")[0] == 0
    assert (frame("deep/copy") == frame(target)).all()
    for shader in Path("deep/copy/shaders").rglob("*.frag"):
        shader.write_text("broken")
    assert tussock_command("capture", "deep/copy", "-o", "x.png")[0] == 2


def test_a_failure_leaves_no_half_of_a_folder(scene, tussock_command, monkeypatch):
    calls = iter(range(99))

    def fills_up(_):
        if next(calls) == 3:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fills_up)
    code, _, errors = tussock_command("new", "deep/copy", "--from", scene)
    assert (code, "No space" in errors, Path("deep").exists()) == (2, True, False)


def test_a_recording_that_could_not_be_kept_is_refused_before_the_run(tussock_command, tmp_path):
    (tmp_path / "file").touch()
    code, _, errors = tussock_command("grass", "--record", tmp_path / "file" / "run.toml")
    assert (code, "run.toml: cannot write" in errors) == (2, True)
