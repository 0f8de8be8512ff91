"""Putting pictures on the window."""

from typing import NamedTuple

import moderngl

from tussock.gpu.device import Device
from tussock.gpu.programs import Programs
from tussock.gpu.resources import Resources
from tussock.gpu.state import COVER, OVERLAY
from tussock.paths import SHADERS
from tussock.window import theme
from tussock.window.events import Screen


class Box(NamedTuple):
    """Real pixels from the top left."""

    left: int
    top: int
    width: int
    height: int


class Canvas:
    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        self.device = Device(screen.context)
        self.gpu = Resources(self.device)
        self.programs = Programs(self.device, [SHADERS])
        self._program = self.programs.get(self.gpu, "window/quad.vert", "window/quad.frag")
        self._quad = self.gpu.geometry(mode=moderngl.TRIANGLE_STRIP, vertices=4)

    def begin(self, *, clear: bool) -> None:
        target = self.screen.target
        self.device.use(target)
        # moderngl goes on believing in the window's first size.
        target.viewport = target.scissor = (0, 0, *self.screen.size)
        self.device.uniforms = {"u_window": self.screen.size}
        if clear:
            red, green, blue, _ = (channel / 255 for channel in theme.INK)
            target.clear(red, green, blue, 1.0)

    def cover(self, picture: moderngl.Texture, box: Box, *, smooth: bool) -> None:
        """Stretch a picture over a box."""
        usual = picture.filter
        if smooth and picture.size != box[2:]:
            picture.filter = (moderngl.LINEAR, moderngl.LINEAR)
        self._program.draw(self._quad, COVER, u_picture=picture, u_box=box)
        picture.filter = usual

    def overlay(self, picture: moderngl.Texture, left: int, top: int) -> None:
        self._program.draw(self._quad, OVERLAY, u_picture=picture, u_box=(left, top, *picture.size))

    def release(self) -> None:
        self.gpu.release()
