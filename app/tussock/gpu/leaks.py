"""Deleting what moderngl leaves behind when a program fails to build, and has no way to reach."""

import ctypes
from collections.abc import Callable
from typing import Any

import moderngl

_COMPILE_STATUS, _LINK_STATUS = 0x8B81, 0x8B82
_MOST_STAGES = 6


def gl_function(gl: moderngl.Context, name: str, result: Any = None) -> Callable[..., Any]:
    """An OpenGL function of the current context that moderngl does not wrap."""
    return ctypes.CFUNCTYPE(result)(gl.mglo._context.load_opengl_function(name))


def delete_failed_programs(gl: moderngl.Context) -> None:
    """Programs and shaders share one range of names, and the next free name lies beyond the failed ones."""
    is_program, is_shader = (gl_function(gl, name, ctypes.c_bool) for name in ("glIsProgram", "glIsShader"))
    delete_program, delete_shader = gl_function(gl, "glDeleteProgram"), gl_function(gl, "glDeleteShader")

    def has_failed(query: str, name: int, status: int) -> bool:
        succeeded = ctypes.c_int()
        gl_function(gl, query)(name, status, ctypes.byref(succeeded))
        return not succeeded.value

    next_free = gl_function(gl, "glCreateProgram", ctypes.c_uint)()
    delete_program(next_free)
    for name in range(1, next_free):
        if is_shader(name) and has_failed("glGetShaderiv", name, _COMPILE_STATUS):
            delete_shader(name)
        elif is_program(name) and has_failed("glGetProgramiv", name, _LINK_STATUS):
            attached = (ctypes.c_uint * _MOST_STAGES)()
            gl_function(gl, "glGetAttachedShaders")(name, _MOST_STAGES, None, attached)
            for shader in filter(None, attached):
                delete_shader(shader)
            delete_program(name)
