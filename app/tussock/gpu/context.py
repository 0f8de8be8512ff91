"""OpenGL contexts: the headless one that Stages share, a window's, or a host's."""

import functools
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import moderngl

from tussock.errors import TussockError
from tussock.gpu.current import (
    context_set_aside,
    current_context,
    current_handles,
    egl_initialiser,
    release_current,
)
from tussock.gpu.host_state import host_state_kept
from tussock.gpu.raw import RawGL, is_released, release

GL_VERSION = 410
_EGL = {"backend": "egl", "libgl": "libGL.so.1", "libegl": "libEGL.so.1"}  # unnamed, each costs a search
_MOST_EGL_DEVICES = 16
_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")


class Context:
    """A moderngl context. A window's is `always_current`; a headless one only inside `current()`."""

    def __init__(self, gl: moderngl.Context, *, always_current: bool = True) -> None:
        self.gl = gl
        self.raw = RawGL(gl)
        self.renderer: str = gl.info["GL_RENDERER"]
        self.version: str = gl.info["GL_VERSION"]
        self.description = f"{self.renderer}, {self.version}"  # as a reference image records it
        self.max_size: int = gl.info["GL_MAX_TEXTURE_SIZE"]  # pixels a side
        self.is_software = any(name in self.renderer.lower() for name in _SOFTWARE_RENDERERS)
        self._is_current = always_current
        self.resting_target = self._make_resting_target()  # something to have bound that outlives a Stage

    def _make_resting_target(self) -> moderngl.Framebuffer:
        return self.gl.screen or self.gl.simple_framebuffer((1, 1))

    def leave(self) -> None:
        """A Stage has released all that it made."""

    @contextmanager
    def current(self) -> Iterator[None]:
        """Make this context current for a block, then put back the caller's own."""
        if self._is_current:
            yield
            return
        with context_set_aside():
            self.gl.__enter__()  # type: ignore[no-untyped-call]
            self._is_current = True
            try:
                yield
            finally:
                self._is_current = False
                release_current()


class HostContext(Context):
    """One Stage's use of a caller's context, which is current when the Stage is made."""

    def __init__(self, gl: moderngl.Context) -> None:
        if not isinstance(gl, moderngl.Context):
            raise TussockError(f"the context must be a moderngl.Context, not {gl!r:.60}")
        if gl.version_code < GL_VERSION:
            raise TussockError(f"the context is OpenGL {gl.version_code / 100:.1f}; ask for 4.1 or later")
        super().__init__(gl, always_current=False)
        self._handles, self._make_current = current_context()

    def _make_resting_target(self) -> moderngl.Framebuffer:
        """Not the host's screen, since using a framebuffer sets its masks."""
        gl = self.gl
        with host_state_kept(gl, self.raw):
            self._color = gl.renderbuffer((1, 1))
            return gl.framebuffer(self._color)

    @contextmanager
    def current(self) -> Iterator[None]:
        if self._is_current:
            yield
            return
        if is_released(self.gl):
            raise TussockError("the context has been released; close its Stages first")
        with self._switched_to(), host_state_kept(self.gl, self.raw):
            self._is_current = True
            try:
                self.resting_target.use()
                yield
            finally:
                self._is_current = False

    @contextmanager
    def _switched_to(self) -> Iterator[None]:
        """A second window makes itself current unasked, and its objects have the same names as ours."""
        if current_handles() == self._handles:
            yield
            return
        with context_set_aside():
            try:
                for step in self._make_current:
                    step()
                yield
            finally:
                release_current()

    def leave(self) -> None:
        with self._switched_to():
            release(self.resting_target)
            release(self._color)


@contextmanager
def headless_driver_loading() -> Iterator[None]:
    """For a block that needs no OpenGL, before `headless_context`: another thread loads its driver."""
    if sys.platform != "linux" or _shared_context.cache_info().currsize:
        yield
        return
    thread = threading.Thread(target=egl_initialiser())
    thread.start()
    try:
        yield
    finally:
        thread.join()


def headless_context(*, software: bool = False) -> Context:
    """The shared context that needs no display. `software` prefers Mesa's software renderer to a GPU."""
    settings = software_device() if software else {}
    with _shared_context(**settings).current():
        is_lost = not any(current_handles())  # as when pygame quits, and ends EGL for the whole process
    if is_lost:
        _shared_context.cache_clear()
    return _shared_context(**settings)


@functools.cache
def software_device() -> dict[str, int]:
    """Settings for `create_standalone` that choose Mesa's software renderer, if it takes any."""
    if sys.platform != "linux" or _shared_context().is_software:
        return {}
    # Mesa lists it as one more EGL device, after the GPUs.
    for index in range(1, _MOST_EGL_DEVICES):
        with suppress(TussockError):
            if _shared_context(device_index=index).is_software:
                return {"device_index": index}
    return {}


def create_standalone(**settings: Any) -> moderngl.Context:
    """A new headless context, left current."""
    # EGL needs no display. GLX serves machines that have a display and no EGL.
    backends: list[dict[str, Any]] = [_EGL] if sys.platform == "linux" else [{}]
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


@contextmanager
def leaving_no_trace() -> Iterator[None]:
    """For a block that makes a context: afterwards the caller's own is current, and is moderngl's default."""
    store = moderngl._store  # type: ignore[attr-defined]
    callers_default = store.default_context  # what `moderngl.get_context()` gives the caller's own code
    with context_set_aside():
        try:
            yield
        finally:
            store.default_context = callers_default
            release_current()


@functools.cache
def _shared_context(**settings: Any) -> Context:
    with leaving_no_trace():
        return Context(create_standalone(**settings), always_current=False)
