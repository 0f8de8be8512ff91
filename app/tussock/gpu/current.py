"""Setting aside whichever OpenGL context is current, and bringing it back.

moderngl cannot say which context is current, and with the wrong one a read silently returns another's pixels.
"""

import ctypes
import functools
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

Restore = Callable[[], object]

_EGL_DRAW, _EGL_READ, _EGL_PLATFORM_DEVICE = 0x3059, 0x305A, 0x313F


@contextmanager
def context_set_aside() -> Iterator[None]:
    """Run a block with no context current. The block must leave none current in turn."""
    restores = [restore for release in _window_systems() if (restore := release())]
    try:
        yield
    finally:
        for restore in restores:
            restore()


def current_context() -> tuple[list[int | None], list[Restore]]:
    """The handles of the context that is current, and the steps that make it current again."""
    restores = [restore for release in _window_systems() if (restore := release())]
    for restore in restores:
        restore()
    return current_handles(), restores


def current_handles() -> list[int | None]:
    return [_handle(function).value for function in _getters()]


@functools.cache
def _getters() -> list[Any]:
    names = ("eglGetCurrentContext", "glXGetCurrentContext", "wglGetCurrentContext", "CGLGetCurrentContext")
    libraries = (system.args[0] for system in _window_systems())
    return [getattr(library, name) for library in libraries for name in names if hasattr(library, name)]


def egl_initialiser() -> Callable[[], object] | None:
    """A call that loads the driver of the first EGL device, and lets other threads run meanwhile."""
    with suppress(OSError, AttributeError):
        egl, device, count = ctypes.CDLL("libEGL.so.1"), ctypes.c_void_p(), ctypes.c_int()
        egl.eglGetProcAddress.restype = egl.eglGetPlatformDisplay.restype = ctypes.c_void_p
        if address := egl.eglGetProcAddress(b"eglQueryDevicesEXT"):
            ctypes.CFUNCTYPE(ctypes.c_uint)(address)(1, ctypes.byref(device), ctypes.byref(count))
        if count.value:
            display = ctypes.c_void_p(egl.eglGetPlatformDisplay(_EGL_PLATFORM_DEVICE, device, None))
            return functools.partial(egl.eglInitialize, display, None, None)
    return None


def release_current() -> None:
    for release in _window_systems():
        release()


@functools.cache
def _window_systems() -> list[functools.partial[Restore | None]]:
    known: dict[str, list[tuple[str, Callable[[ctypes.CDLL], Restore | None]]]] = {
        "darwin": [("/System/Library/Frameworks/OpenGL.framework/OpenGL", _release_cgl)],
        "win32": [("opengl32", _release_wgl)],
    }
    libraries = known.get(sys.platform, [("libEGL.so.1", _release_egl), ("libGL.so.1", _release_glx)])
    systems = []
    for name, release in libraries:
        with suppress(OSError):
            systems.append(functools.partial(release, ctypes.CDLL(name)))
    return systems


def _handle(function: Any, *arguments: int) -> ctypes.c_void_p:
    function.restype = ctypes.c_void_p
    return ctypes.c_void_p(function(*arguments))


def _release_egl(egl: ctypes.CDLL) -> Restore | None:
    if not (context := _handle(egl.eglGetCurrentContext)):
        return None
    display = _handle(egl.eglGetCurrentDisplay)
    surfaces = [_handle(egl.eglGetCurrentSurface, role) for role in (_EGL_DRAW, _EGL_READ)]
    egl.eglMakeCurrent(display, None, None, None)
    return lambda: egl.eglMakeCurrent(display, *surfaces, context)


def _release_glx(glx: ctypes.CDLL) -> Restore | None:
    if not (context := _handle(glx.glXGetCurrentContext)):
        return None
    display = _handle(glx.glXGetCurrentDisplay)
    drawables = _handle(glx.glXGetCurrentDrawable), _handle(glx.glXGetCurrentReadDrawable)
    glx.glXMakeContextCurrent(display, None, None, None)
    return lambda: glx.glXMakeContextCurrent(display, *drawables, context)


def _release_wgl(wgl: ctypes.CDLL) -> Restore | None:
    if not (context := _handle(wgl.wglGetCurrentContext)):
        return None
    device = _handle(wgl.wglGetCurrentDC)
    wgl.wglMakeCurrent(None, None)
    return lambda: wgl.wglMakeCurrent(device, context)


def _release_cgl(cgl: ctypes.CDLL) -> Restore | None:
    if not (context := _handle(cgl.CGLGetCurrentContext)):
        return None
    cgl.CGLSetCurrentContext(None)
    return lambda: cgl.CGLSetCurrentContext(context)
