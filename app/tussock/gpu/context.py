"""OpenGL contexts: the headless one that Stages share, or a window's."""

import functools
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import moderngl

from tussock.errors import TussockError
from tussock.gpu.current import context_set_aside, release_current

GL_VERSION = 410
_MOST_EGL_DEVICES = 16
_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")


class Context:
    """A moderngl context. A window's is `always_current`; a headless one only inside `current()`."""

    def __init__(self, gl: moderngl.Context, *, always_current: bool = True) -> None:
        self.gl = gl
        self.renderer: str = gl.info["GL_RENDERER"]
        self.max_size: int = gl.info["GL_MAX_TEXTURE_SIZE"]  # pixels a side
        self.is_software = any(name in self.renderer.lower() for name in _SOFTWARE_RENDERERS)
        self._is_current = always_current

    @contextmanager
    def current(self) -> Iterator[None]:
        """Make this context current for a block, then put back the caller's own."""
        if self._is_current:
            yield
            return
        with context_set_aside():
            self.gl.__enter__()
            self._is_current = True
            try:
                yield
            finally:
                self._is_current = False
                release_current()


def headless_context(*, software: bool = False) -> Context:
    """The shared context that needs no display. `software` prefers Mesa's software renderer to a GPU."""
    usual = _usual_context()
    return (_software_context() or usual) if software and not usual.is_software else usual


def create_standalone(**settings: Any) -> moderngl.Context:
    """A new headless context, left current."""
    # EGL needs no display. GLX serves machines that have a display and no EGL.
    backends = [{"backend": "egl"}] if sys.platform == "linux" else [{}]
    if sys.platform == "linux" and os.environ.get("DISPLAY") and not settings:
        backends.append({})
    failures = []
    for backend in backends:
        try:
            return moderngl.create_context(require=GL_VERSION, standalone=True, **backend, **settings)
        except Exception as error:  # glcontext raises nothing more specific
            release_current()
            failures.append(str(error).strip())
    raise TussockError(f"no usable OpenGL 4.1 driver ({failures[0]}); `tussock doctor` says what to install")


@functools.cache
def _usual_context() -> Context:
    return _open()


@functools.cache
def _software_context() -> Context | None:
    # Mesa lists its software renderer as one more EGL device, after the GPUs.
    for index in range(1, _MOST_EGL_DEVICES if sys.platform == "linux" else 0):
        try:
            context = _open(device_index=index)
        except TussockError:
            continue
        if context.is_software:
            return context
        with context.current():
            context.gl.release()
    return None


def _open(**settings: Any) -> Context:
    store = moderngl._store  # type: ignore[attr-defined]
    callers_default = store.default_context  # what `moderngl.get_context()` gives the caller's own code
    with context_set_aside():
        try:
            return Context(create_standalone(**settings), always_current=False)
        finally:
            store.default_context = callers_default
            release_current()
