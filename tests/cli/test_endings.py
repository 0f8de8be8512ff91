"""However a command ends, it gives at most one message and a true exit code."""

import os
import subprocess
import sys

import pytest

from tussock.stage.targets import built_in_scenes

PROGRAM = """
import signal, sys, time
from tussock.cli import main

assert "typer" not in sys.modules  # Ctrl-C during that import would find nobody listening

def as_an_import_does():
    try:
        signal.raise_signal(signal.SIGINT)
    except KeyboardInterrupt:
        raise ImportError("initialisation failed") from None

class Finalised:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)

def as_a_compiler_does():
    Finalised()
    for _ in range(1000):
        time.sleep(0.01)

def terminated():
    signal.raise_signal(signal.SIGTERM)

def prints_and_fails():
    print("different", flush=True)
    print("finished", file=sys.stderr)
    sys.exit(1)

main._run = globals()[sys.argv[1]]
main.main()
"""


def ending_of(work, output=None):
    command = [sys.executable, "-c", PROGRAM, work]
    result = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, text=True)
    return result.returncode, result.stderr


@pytest.mark.parametrize("work", ["as_an_import_does", "as_a_compiler_does", "terminated"])
def test_an_interruption_is_reported_even_if_it_is_swallowed_or_disguised(work):
    assert ending_of(work) == (130, "tussock: interrupted\n")


def test_a_closed_pipe_changes_neither_the_work_nor_the_exit_code():
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        assert ending_of("prints_and_fails", pipe) == (1, "finished\n")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")
def test_output_to_a_full_disk_is_an_error():
    with open("/dev/full", "wb") as full:
        code, errors = ending_of("prints_and_fails", full)
    assert (code, errors) == (2, "tussock: cannot write the output: No space left on device\n")


def test_a_misspelt_command_gets_the_nearest(tussock_command):
    code, _, errors = tussock_command("captur", "grass", "-o", "a.png")
    assert (code, errors) == (2, "tussock: no command called 'captur'; did you mean 'capture'?\n")


def test_no_scene_is_taken_for_a_misspelt_command(tussock_command, monkeypatch):
    opened = []
    monkeypatch.setattr("tussock.window.launch.launch", lambda target, *_, **__: opened.append(target))
    assert [tussock_command(name)[0] for name in built_in_scenes()] == [0] * len(built_in_scenes())
    assert opened == list(built_in_scenes())
