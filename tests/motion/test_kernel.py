import os
import subprocess
import sys

from tussock.motion import kernel

SCRIPT = """
import logging
from tussock.motion.kernel import kernel
logging.basicConfig(level="INFO")

@kernel
def double(x):
    return 2 * x

print(double(21))
"""


def run(script, cache):
    environment = {**os.environ, "TUSSOCK_CACHE": str(cache)}
    done = subprocess.run(
        [sys.executable, script], env=environment, capture_output=True, text=True, check=True
    )
    assert done.stdout == "42\n"
    return done.stderr


def test_only_the_first_run_compiles_and_an_unwritable_cache_costs_one_warning(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(SCRIPT)
    assert "Compiling" in run(script, tmp_path / "cache")
    assert run(script, tmp_path / "cache") == ""
    assert run(script, script / "under a file").count("TUSSOCK_CACHE") == 1


def test_an_edit_to_a_file_imported_at_second_hand_changes_the_key(tmp_path, monkeypatch):
    monkeypatch.setattr(kernel, "PACKAGE", tmp_path)
    (tmp_path / "part").mkdir()
    (tmp_path / "top.py").write_text("from tussock.part import (\n    middle,\n)\n")
    (tmp_path / "part/middle.py").write_text("from tussock.bottom import LIMIT\n")
    keys = set()
    for limit in (1, 2):
        (tmp_path / "bottom.py").write_text(f"LIMIT = {limit}\n")
        keys.add(kernel._folder_for.__wrapped__(tmp_path / "top.py"))
    assert len(keys) == 2
