"""One Stage's use of a context: where it draws, the standard uniforms, and counts of what it did."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import moderngl

from tussock.gpu.context import Context
from tussock.gpu.state import Blend, State
from tussock.gpu.timer import ClockTimer, QueryTimer

_ALPHA_OVER = (moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA)
_ALPHA_KEPT = (moderngl.ZERO, moderngl.ONE)
_BY_CHANNEL = (Blend.MULTIPLY, Blend.SCREEN, Blend.PER_FRAGMENT)
_FLUSH_AFTER = 10_000  # vertices: about a millisecond of llvmpipe's time
_WAIT_AFTER = 300_000  # vertices: until their pixels are filled, llvmpipe keeps all their triangles

# Indices never blend. A pass of transmittance starts white, and each draw leaves the share that it lets by.
Mode = Literal["color", "indices", "transmittance"]


class Device:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.gl = context.gl
        self.is_llvmpipe = "llvmpipe" in context.renderer
        self.has_slow_uniforms = self.is_llvmpipe and "Mesa 22." in context.version
        self.uniforms: dict[str, object] = {}  # offered to every program that declares them
        self.textures: dict[str, object] = {}  # the scene's choice, which beats even a draw's own
        self.mode: Mode = "color"
        self.draw_calls = 0
        self.bytes_uploaded = 0
        self.blended_by_channel = False  # since `use`: alpha alone cannot say what shows through
        self.behind_solids = False  # makes every draw test depth
        self.hidden_below = -1.0  # since `use`: solids cover every ray with a lower sine of elevation
        self.timer: QueryTimer | ClockTimer | None = None
        self._pass = ""
        self._unflushed = self._unfinished = 0  # vertices
        self._target: moderngl.Framebuffer | None = None
        self._state: State | None = None

    @property
    def is_multisampled(self) -> bool:
        return bool(self._target and self._target.samples > 1)

    def begin_pass(self, name: str) -> None:
        """Say what is drawn from now on, for the `timer`."""
        self._pass = name
        self.begin_layer("")

    def begin_layer(self, name: str) -> None:
        if self.timer:
            self.timer.begin((self._pass, name))

    def count_draw(self, vertices: int) -> None:
        """llvmpipe shades vertices on this thread, and its others fill no pixel until they are flushed."""
        self.draw_calls += 1
        self._unflushed += vertices
        self._unfinished += vertices
        if self._unfinished > _WAIT_AFTER and self.is_llvmpipe:
            self._unfinished = 0
            self.gl.finish()
        if self._unflushed > _FLUSH_AFTER and self.is_llvmpipe:
            self._unflushed = 0
            self.context.raw.Flush()

    def use(self, target: moderngl.Framebuffer, mode: Mode = "color") -> None:
        """Draw into `target` from now on. Someone else may have had the context, so nothing is assumed."""
        target.depth_mask = True
        target.use()
        self.gl.depth_func = "<="
        self._target, self.mode, self._state, self.blended_by_channel = target, mode, None, False
        self.hidden_below = -1.0

    @contextmanager
    def detour(self, target: moderngl.Framebuffer) -> Iterator[None]:
        """Draw into a layer's own `target`, and then go back to the picture."""
        picture, mode, by_channel = self._target, self.mode, self.blended_by_channel
        behind_solids, self.behind_solids = self.behind_solids, False
        self.use(target)
        try:
            yield
        finally:
            self.behind_solids = behind_solids
            if picture:
                self.use(picture, mode)
            self.blended_by_channel = by_channel

    def uncover(self) -> None:
        """Before a draw that replaces the picture. Blending alone cannot raise a transmittance again."""
        if self._target and self.mode == "transmittance":
            self.set_state(State())  # which spares the depth
            self._target.clear(1.0, 1.0, 1.0, 1.0)

    def set_state(self, state: State) -> None:
        if self.behind_solids:
            state = state._replace(depth_test=True)
        if state == self._state:
            return
        old, self._state = self._state, state
        flags = moderngl.DEPTH_TEST * state.depth_test | moderngl.CULL_FACE * state.cull
        if factors := self._factors(state.blend):
            flags |= moderngl.BLEND
            self.gl.blend_func = factors  # type: ignore[assignment]
            self.blended_by_channel |= state.blend in _BY_CHANNEL
        self.gl.enable_only(flags)
        if self._target and (old is None or old.depth_write != state.depth_write):
            self._target.depth_mask = state.depth_write

    def _factors(self, blend: Blend | None) -> tuple[int, ...] | None:
        if blend is Blend.MULTIPLY and self.mode != "indices":  # it adds no colour, and covers nothing
            return (*blend.value, *_ALPHA_KEPT)
        if self.mode == "transmittance":
            return (moderngl.ZERO, blend.value[1] if blend else moderngl.ZERO, *_ALPHA_KEPT)
        return (*blend.value, *_ALPHA_OVER) if blend and self.mode == "color" else None
