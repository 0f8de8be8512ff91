"""Compiled kernels on disk.

numba's own cache looks only at the file that a kernel is in, so it misses an edit to a callee or a constant
elsewhere, and it keeps nothing for a frozen program, which has no such file. Ours is keyed on the bytecode
and constants that a kernel can reach. What is read back is run, so it is checked against a digest first.
"""

import functools
import hashlib
import logging
import os
import pickle
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core import serialize
from numba.core.compiler import CompileResult

from tussock.paths import cache_folder
from tussock.version import __version__

_ENTRIES_KEPT = 8  # of each kernel: for its argument types, and for other versions that share the folder
_DIGEST_BYTES = hashlib.sha256().digest_size

log = logging.getLogger(__name__)


class Entry:
    """The file for one kernel and one set of argument types: a digest, then the pickled machine code."""

    def __init__(self, function: Callable[..., Any], types: tuple[Any, ...], target: Any) -> None:
        parts = _compiler(), target.codegen().magic_tuple(), _fingerprint(function), [*map(_describe, types)]
        name = hashlib.sha256(repr(parts).encode()).hexdigest()[:24]
        self.path = cache_folder() / "kernels" / f"{function.__module__}.{function.__name__}" / f"{name}.nbc"
        self._target = target

    def load(self) -> Any:
        """None for an entry that is absent or damaged, which is then compiled and saved again."""
        with suppress(Exception):  # a sound entry may still name something that a library has since dropped
            stored = self.path.read_bytes()
            if stored[:_DIGEST_BYTES] == self._digest(pickled := stored[_DIGEST_BYTES:]):
                return CompileResult._rebuild(self._target, *pickle.loads(pickled))
        _say_once(logging.INFO, "Compiling kernels. This happens once; later runs use the cache.")
        return None

    def save(self, compiled: Any) -> None:
        pickled, folder = serialize.dumps(compiled._reduce()), self.path.parent
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder) as scratch:  # so that nobody reads half of it
                Path(scratch, "entry").write_bytes(self._digest(pickled) + pickled)
                os.replace(Path(scratch, "entry"), self.path)
        except OSError:
            advice = "set TUSSOCK_CACHE to a folder that you can write to"
            _say_once(logging.WARNING, f"Cannot keep compiled kernels in {cache_folder()}; {advice}.")
        with suppress(OSError):  # another process may be doing the same
            for stale in sorted(folder.glob("*.nbc"), key=os.path.getmtime)[:-_ENTRIES_KEPT]:
                stale.unlink()

    def _digest(self, pickled: bytes) -> bytes:
        """It covers the name too, so that one entry cannot stand in for another."""
        return hashlib.sha256(self.path.name.encode() + pickled).digest()


@functools.cache
def _compiler() -> tuple[object, ...]:
    """All that shapes the machine code, besides the kernel and the processor."""
    ours = hashlib.sha256(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))
    versions = sys.version_info[:2], __version__, numba.__version__, np.__version__
    return ours.hexdigest(), versions, numba.config.BOUNDSCHECK


@functools.cache
def _fingerprint(function: Any) -> str:
    code: CodeType = function.__code__
    values = [*code.co_consts, *(function.__defaults__ or ())]
    values += [cell.cell_contents for cell in function.__closure__ or ()]
    values += _named(function.__globals__, code.co_names)
    parts = code.co_code, code.co_names, [*map(_describe, values)]
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _named(scope: dict[str, Any], names: tuple[str, ...]) -> Iterator[object]:
    """What `names` can stand for: globals, and the attributes of modules among those."""
    for value in (scope[name] for name in names if name in scope):
        yield value
        if isinstance(value, ModuleType):
            yield from (vars(value)[name] for name in names if name in vars(value))


def _describe(value: Any) -> object:
    """The same in every process, which a `repr` with an address or a path in it is not."""
    if hasattr(value, "py_func"):
        return _fingerprint(value.py_func), value.targetoptions
    if isinstance(value, numba.types.BaseTuple):
        return getattr(value, "fields", ()), [*map(_describe, value)]
    if isinstance(value, np.ndarray):
        return value.dtype, value.tolist()
    if isinstance(value, tuple):
        return getattr(value, "_fields", ()), [*map(_describe, value)]
    if hasattr(value, "__name__"):
        return value.__name__, getattr(value, "_fields", ())
    return value


@functools.cache
def _say_once(level: int, message: str) -> None:
    log.log(level, message, extra={"on_screen": level > logging.INFO})  # the window shows progress itself
