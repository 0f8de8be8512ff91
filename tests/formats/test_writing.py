import os

import pytest

from tussock import TussockError
from tussock.formats.writing import staging, write_file


def write_pair(folder):
    with staging(folder / "a") as scratch:
        (scratch / "a").write_text("new")
        (scratch / "b").write_text("new")


def contents(folder):
    return {file.name: file.read_text() for file in folder.iterdir()}


@pytest.mark.parametrize("write", [write_pair, lambda folder: write_file(folder / "b", "new")])
def test_a_read_only_file_is_left_alone_and_so_are_its_companions(tmp_path, monkeypatch, write):
    (tmp_path / "b").write_text("old")
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # root may write anything
    with pytest.raises(TussockError, match="read-only"):
        write(tmp_path)
    assert contents(tmp_path) == {"b": "old"}


def test_ctrl_c_does_not_part_files_that_belong_together(tmp_path, monkeypatch):
    replace = os.replace

    def interrupted_once(source, target):
        replace(source, target)
        monkeypatch.setattr(os, "replace", replace)
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "replace", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        write_pair(tmp_path)
    assert contents(tmp_path) == {"a": "new", "b": "new"}
