"""Sharing a crowd between threads. Members never affect each other, so the results stay identical."""

import functools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

MAX_THREADS = 64
_USUAL_THREADS = 8
_BONES_PER_THREAD = 8000  # less work than this takes about as long as waking a thread


def usual_threads(bones: int) -> int:
    """How many threads are worth using for this many bones in all."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(cores, _USUAL_THREADS, bones // _BONES_PER_THREAD))


def run_all(work: Callable[[int], None], count: int) -> None:
    """Call `work` with 0 to `count - 1` side by side, the first on this thread."""
    others = [_pool(os.getpid()).submit(work, part) for part in range(1, count)]
    try:
        work(0)
    finally:
        if others:
            wait(others)
    for other in others:
        other.result()


@functools.cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, because a fork inherits the pool but not its threads."""
    return ThreadPoolExecutor(MAX_THREADS, thread_name_prefix="tussock-spine")
