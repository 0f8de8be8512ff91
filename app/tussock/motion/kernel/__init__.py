"""The decorators for compiled loops.

A kernel cannot allocate, checks no bounds, divides by zero as numpy does and releases the GIL. There is no
`fastmath`: it lets a simulation diverge between CPUs.
"""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

from tussock.lazy import collection_paused
from tussock.motion import compiling
from tussock.motion.kernel import ahead, cache
from tussock.motion.kernel.compiler import Compiler

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nopython": True, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


def kernel(function: Function) -> Function:
    """Compile `function` when Python first calls it, with the kernels that it calls, and keep it on disk."""
    return _declare(function, inline=False)


def inline_kernel(function: Function) -> Function:
    """A kernel that is merged into its callers, to save a hot call or so that their loops can vectorise."""
    return _declare(function, inline=True)


def compile_ahead(*calls: tuple[Any, ...]) -> None:
    """Each is a kernel and its arguments. On a first run, another core compiles them in the meantime."""
    jobs = {}
    for each, *arguments in calls:
        if isinstance(each, Kernel) and not each.overloads:
            types = tuple(map(each.typeof_pyval, arguments))
            jobs[cache.Entry(each.py_func, types, each.targetctx).path] = (
                each.__module__,
                each.__name__,
                types,
            )
    ahead.start(jobs)


def _declare(function: Function, *, inline: bool) -> Function:
    options = {**_OPTIONS, "forceinline": inline}  # if it is left out, numba takes the first caller's
    return function if numba.config.DISABLE_JIT else cast(Function, Kernel(function, options))


class Kernel(CPUDispatcher):  # type: ignore[misc]
    """What Python calls."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        super().__init__(function, {}, options, Compiler)

    @functools.cached_property
    def _callee(self) -> "_Callee":
        return _Callee(self.py_func, {}, {**self.targetoptions, "no_cpython_wrapper": True}, Compiler)

    @property
    def _numba_type_(self) -> Any:
        """What another kernel sees under this one's name."""
        return self._callee._numba_type_

    def compile(self, types: tuple[Any, ...]) -> Any:
        entry = cache.Entry(self.py_func, types, self.targetctx)
        if not self._load(types, entry):
            compiling.run(lambda: self._compile(types, entry))
        return self.overloads[types].entry_point

    def _load(self, types: tuple[Any, ...], entry: cache.Entry) -> bool:
        with global_compiler_lock:
            if types not in self.overloads and (stored := entry.load()):
                self.add_overload(stored)
        return types in self.overloads

    def _compile(self, types: tuple[Any, ...], entry: cache.Entry) -> None:
        if ahead.wait_for(entry.path) and self._load(types, entry):
            return
        with global_compiler_lock:
            if types in self.overloads:  # another thread was first
                return
            with collection_paused():
                super().compile(types)
            entry.save(self.overloads[types])


class _Callee(CPUDispatcher):  # type: ignore[misc]
    """What kernels call. It has no machine code of its own, but becomes part of theirs."""

    def add_overload(self, compiled: Any) -> None:
        self.overloads[compiled.signature.args] = compiled
