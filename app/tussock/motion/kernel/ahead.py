"""Compiling kernels into the cache in a second process, while this one compiles those that it calls first.

It only saves time: whatever the other process fails to leave in the cache is compiled here.
"""

import atexit
import importlib
import multiprocessing
import os
import pickle
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from tussock.motion import compiling

Job = tuple[str, str, tuple[Any, ...]]  # a kernel's module and name, and the types of its arguments

_POLL = 0.05  # s
_awaited: dict[Path, subprocess.Popen[bytes]] = {}


def can_help() -> bool:
    """It takes a spare core, and a Python to run: a frozen program, or one that embeds Python, has none."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    is_python = Path(sys.executable or "").name.startswith("python") and not hasattr(sys, "frozen")
    return is_python and cores > 1 and not multiprocessing.parent_process()  # a pool has taken the cores


def start(jobs: dict[Path, Job]) -> None:
    """Each is under the path of its entry in the cache."""
    jobs = {path: job for path, job in jobs.items() if path not in _awaited and not os.path.exists(path)}
    if jobs and can_help():
        with suppress(OSError):
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", f"import {__name__} as ahead; ahead.serve()"],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            )
            atexit.register(process.wait)
            atexit.register(process.kill)
            _awaited.update(dict.fromkeys(jobs, process))
            assert process.stdin
            with process.stdin:
                pickle.dump([*jobs.values()], process.stdin)


def wait_for(path: Path) -> bool:
    """Returns whether that entry was left to the other process."""
    while path in _awaited and _awaited[path].poll() is None and not os.path.exists(path):
        compiling.stop_if_abandoned()
        time.sleep(_POLL)
    return path in _awaited


def serve() -> None:
    for module, name, types in pickle.load(sys.stdin.buffer):
        getattr(importlib.import_module(module), name).compile(types)
