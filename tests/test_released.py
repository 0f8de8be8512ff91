"""What each release offered is still offered, and what was stored with it still opens."""

import logging
import runpy
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parents[1]
RELEASES = sorted((ROOT / "tests" / "released").glob("*/"))

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


@each_release
def test_nothing_that_it_offered_has_gone_or_moved(release):
    now, broken = runpy.run_path(str(ROOT / "tools" / "list_offered.py"))["offered"](), {}
    for line in (release / "offered.txt").read_text("utf-8").splitlines():
        owner, names = line.split(": ")
        then, present = names.split(), now.get(owner, [])
        if owner.endswith("(*)"):  # a keyword may become positional too
            present = present + now.get(owner.replace("*", ""), [])
        if not (present[: len(then)] == then if owner.endswith("()") else set(then) <= set(present)):
            broken[owner] = (then, present)
    assert broken == {}


@pytest.mark.gl
@each_release
def test_its_files_open_without_a_warning_and_draw(release, tmp_path, tussock_command, caplog):
    folder = shutil.copytree(release, tmp_path / "stored")
    code, _, errors = tussock_command("check", folder / "suite.toml", "--update")
    assert code == 0, errors
    assert [record.message for record in caplog.records if record.levelno >= logging.WARNING] == []
    frames = list((folder / "references").glob("*.png"))
    assert len(frames) == (folder / "suite.toml").read_text("utf-8").count("[[case]]")
    for frame in frames:
        assert np.ptp(np.asarray(Image.open(frame).convert("L"))) > 20, frame.name
