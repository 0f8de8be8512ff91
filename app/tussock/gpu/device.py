"""One Stage's use of a context: where it draws, the standard uniforms, and counts of what it did."""

from collections.abc import Iterator
from contextlib import contextmanager

import moderngl

from tussock.gpu.context import Context
from tussock.gpu.state import State

_ALPHA_FACTORS = (moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA)


class Device:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.gl = context.gl
        self.uniforms: dict[str, object] = {}  # offered to every program that declares them
        self.draw_calls = 0
        self.bytes_uploaded = 0
        self._target: moderngl.Framebuffer | None = None
        self._may_blend = True
        self._state: State | None = None

    def use(self, target: moderngl.Framebuffer, *, blending: bool = True) -> None:
        """Draw into `target` from now on. Someone else may have had the context, so nothing is assumed."""
        target.depth_mask = True
        target.use()
        self.gl.depth_func = "<="
        self._target, self._may_blend, self._state = target, blending, None

    @contextmanager
    def detour(self, target: moderngl.Framebuffer) -> Iterator[None]:
        """Draw into a layer's own `target`, and then go back to the picture."""
        picture, blending = self._target, self._may_blend
        self.use(target)
        try:
            yield
        finally:
            if picture:
                self.use(picture, blending=blending)

    def set_state(self, state: State) -> None:
        if state == self._state:
            return
        old, self._state = self._state, state
        flags = moderngl.DEPTH_TEST * state.depth_test | moderngl.CULL_FACE * state.cull
        if state.blend and self._may_blend:
            flags |= moderngl.BLEND
            self.gl.blend_func = state.blend.value + _ALPHA_FACTORS  # type: ignore[assignment]
        self.gl.enable_only(flags)
        if self._target and (old is None or old.depth_write != state.depth_write):
            self._target.depth_mask = state.depth_write
