"""Other processes, for work that Python's threads cannot share: growing trees and compiling kernels."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager

from tussock.errors import TussockError

_MOST = 4  # each may take 600 MB


@contextmanager
def workers() -> Iterator[Executor]:
    """They end with the block, whatever they are doing."""
    start = multiprocessing.get_context("spawn")  # OpenGL does not survive a fork
    pool = ProcessPoolExecutor(min(os.cpu_count() or 1, _MOST), start, _begin)
    try:
        yield pool
    except BrokenExecutor:
        raise TussockError("a process that was drawing was killed, perhaps for want of memory") from None
    finally:
        for worker in multiprocessing.active_children():
            worker.kill()
        pool.shutdown()


def _begin() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
