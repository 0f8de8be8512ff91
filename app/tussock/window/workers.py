"""Other processes, for work that Python's threads cannot share: growing trees and compiling kernels."""

import multiprocessing
import os
import pickle
import signal
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
from pathlib import Path
from typing import TypeVar

from tussock.errors import TussockError
from tussock.formats.writing import write_file

Key = TypeVar("Key")
Result = TypeVar("Result")

_MOST = 4  # each may take 600 MB


def in_workers(jobs: Mapping[Key, Callable[[], Result]]) -> Iterator[tuple[Key, Result]]:
    """Each result as soon as it is ready. The workers end with the loop, whatever they are doing."""
    start = multiprocessing.get_context("spawn")  # OpenGL does not survive a fork
    with tempfile.TemporaryDirectory(prefix="tussock-") as folder:
        pool = ProcessPoolExecutor(min(os.cpu_count() or 1, _MOST), start, _begin)
        try:
            keys = {
                pool.submit(_run, job, Path(folder, str(number))): key
                for number, (key, job) in enumerate(jobs.items())
            }
            for done in as_completed(keys):
                yield keys[done], pickle.loads(done.result().read_bytes())
        except BrokenExecutor:
            raise TussockError("a process that was drawing was killed, perhaps for want of memory") from None
        finally:
            for worker in multiprocessing.active_children():
                worker.kill()
            pool.shutdown()


def _run(job: Callable[[], object], path: Path) -> Path:
    """The result goes by a file: a pool waits for ever for the rest of what a killed worker was sending."""
    write_file(path, pickle.dumps(job()))
    return path


def _begin() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
