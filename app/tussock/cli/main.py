"""The `tussock` command's entry, which turns every way of ending into one message and an exit code.

It imports nothing slow until it is ready for Ctrl-C.
"""

import _thread
import atexit
import errno
import gc
import os
import signal
import sys
import threading
from contextlib import suppress
from typing import Any, NoReturn, TextIO

from tussock.errors import TussockError
from tussock.lazy import collection_paused

EXIT_BAD_INPUT = 2
EXIT_INTERRUPTED = 130

_RETRY_SECONDS = 0.02


def main() -> None:
    interruption = _Interruption()
    sys.stdout, sys.stderr = _patient(sys.stdout), _patient(sys.stderr)
    try:
        try:
            interruption.listen()
            _run()
        finally:
            interruption.stop_listening()
            sys.stdout.flush()
    except BaseException as error:
        # Typer turns Ctrl-C into an exit code, and an import or a compiler into an error of its own.
        code = error.code if isinstance(error, SystemExit) else None
        if (
            isinstance(error, KeyboardInterrupt)
            or code == EXIT_INTERRUPTED
            or (interruption.came and code != 0)
        ):
            _fail("interrupted", EXIT_INTERRUPTED)
        if isinstance(error, TussockError):
            _fail(str(error))
        if isinstance(error, MemoryError):
            _fail("not enough memory; try a smaller size or count")
        if isinstance(error, OSError) and error.strerror:
            _fail(str(TussockError(error.strerror, error.filename)))
        raise


def _run() -> None:
    import logging

    with collection_paused():
        from tussock.cli.app import run

    atexit.register(gc.freeze)  # or Python searches every module for garbage on its way out, several times
    log = logging.getLogger("tussock")  # what the package logs is meant for the user
    if not log.handlers:
        log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    run(sys.argv[1:])


class _Interruption:
    """Ctrl-C and SIGTERM both raise KeyboardInterrupt, so that half-written files are cleared away."""

    def __init__(self) -> None:
        self.came = False
        self._usual_hook = sys.unraisablehook

    def listen(self) -> None:
        sys.unraisablehook = self._swallowed
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._interrupt)

    def stop_listening(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)
        sys.unraisablehook = self._usual_hook

    def _interrupt(self, *signal_and_frame: object) -> NoReturn:
        self.came = True
        raise KeyboardInterrupt

    def _swallowed(self, unraisable: "sys.UnraisableHookArgs") -> None:
        """Python drops what a finaliser or a callback from LLVM raises, so the interrupt is sent again."""
        if unraisable.exc_type is KeyboardInterrupt:
            threading.Timer(_RETRY_SECONDS, _thread.interrupt_main).start()
        elif not self.came:
            self._usual_hook(unraisable)


class _PatientStream:
    """Outlives its reader, as in `tussock check | head`, so the work is finished and the exit code true."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            return self._stream.write(text)
        except OSError as error:
            self._give_up(error)
            return len(text)

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError as error:
            self._give_up(error)

    def _give_up(self, error: OSError) -> None:
        os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
        is_closed = error.errno in (errno.EPIPE, errno.EINVAL)  # the second is how Windows says it
        if not is_closed and self is sys.stdout:
            raise TussockError(f"cannot write the output: {error.strerror}")


def _patient(stream: Any) -> Any:
    if stream is None:  # it was closed before we started
        return open(os.devnull, "w", errors="replace")
    with suppress(AttributeError):
        stream.reconfigure(errors="replace")  # a console may lack ° or a file name's letters
    return _PatientStream(stream)


def _fail(message: str, code: int = EXIT_BAD_INPUT) -> NoReturn:
    print(f"tussock: {message}", file=sys.stderr)
    sys.exit(code)
