"""Waiting for the compiler without freezing. Nothing here imports numba."""

import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

Result = TypeVar("Result")

_BETWEEN_CALLS = 0.1  # s
_SWITCH_INTERVAL = 1e-4  # s that the waiter queues for the GIL after each OpenGL call; Python's own is 5 ms


class Abandoned(BaseException):
    """Like Ctrl-C, it passes through whatever catches errors and goes on."""


@dataclass
class Progress:
    functions: list[str] = field(default_factory=list)  # those begun so far, in order
    is_abandoned: threading.Event = field(default_factory=threading.Event)


_waiter: ContextVar[Callable[[Progress], None] | None] = ContextVar("waiter", default=None)
_progress: ContextVar[Progress | None] = ContextVar("progress", default=None)


@contextmanager
def while_compiling(waiter: Callable[[Progress], None]) -> Iterator[None]:
    """Within the block, kernels compile on another thread, and this one calls `waiter` until they have.

    If that raises, the compiler stops before its next function, and the error goes to the kernel's caller.
    """
    token = _waiter.set(waiter)
    try:
        yield
    finally:
        _waiter.reset(token)


def run(compile: Callable[[], Result]) -> Result:
    waiter, progress = _waiter.get(), Progress()
    if waiter is None:
        return compile()
    thread = ThreadPoolExecutor(1, "compiler", _progress.set, (progress,))
    usual_interval = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_INTERVAL)
    try:
        job = thread.submit(compile)
        while not wait([job], _BETWEEN_CALLS).done:
            waiter(progress)
        return job.result()
    finally:
        progress.is_abandoned.set()
        thread.shutdown(wait=False)  # LLVM cannot be interrupted, and a window can close meanwhile
        sys.setswitchinterval(usual_interval)


def begin(function: str) -> None:
    """For the compiler to call before each function."""
    stop_if_abandoned()
    if progress := _progress.get():
        progress.functions.append(function)


def stop_if_abandoned() -> None:
    if (progress := _progress.get()) and progress.is_abandoned.is_set():
        raise Abandoned
