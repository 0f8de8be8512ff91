"""Runs an example off screen, one frame for each line of a script, and saves what it showed.

It needs a process of its own: when SDL's offscreen driver quits, it ends every EGL context in the process.
"""

import collections
import gc
import json
import runpy
import sys

import moderngl
import numpy as np
import pygame

SIZE = (320, 180)
HAS_EGL = sys.platform == "linux"  # elsewhere, pygame opens a real window


def read(framebuffer):
    assert framebuffer.ctx.error == "GL_NO_ERROR"
    data = framebuffer.read((0, 0, *SIZE))
    _ = framebuffer.ctx.error  # moderngl's reading of a screen raises one
    return np.frombuffer(data, np.uint8).reshape(*SIZE[::-1], 3)[::-1]


def script_pygame(script, shown):
    """Lines may have a `key` and a `mouse`."""

    def flip():
        if asked_flags[0] & pygame.OPENGL:
            shown.append(read(moderngl.get_context().screen))
        else:
            shown.append(pygame.surfarray.array3d(pygame.display.get_surface()).swapaxes(0, 1))
        if len(shown) == len(script):
            pygame.event.post(pygame.Event(pygame.QUIT))

    class Clock:
        def tick(self, rate):
            return 1000 / rate

    set_mode, asked_flags = pygame.display.set_mode, []
    pygame.display.set_mode = lambda size, flags: asked_flags.append(flags) or set_mode(SIZE, flags)
    pygame.display.flip, pygame.Clock = flip, Clock
    pygame.key.get_pressed = lambda: collections.defaultdict(bool, {script[len(shown)].get("key"): True})
    pygame.mouse.get_pos, pygame.mouse.get_focused = lambda: script[len(shown)]["mouse"], lambda: True


def script_moderngl_window(script, shown):
    """Lines have a `time`, and may have a `key`. One that is `bare` leaves out what Stages draw."""
    import moderngl_window

    from tussock import Stage

    def run(config_class):
        arguments = ["--window=headless", "--size={}x{}".format(*SIZE), "--samples=0"]
        arguments += ["--backend=egl"] if HAS_EGL else []
        config = moderngl_window.create_window_config_instance(config_class, args=arguments)
        window, draw = config.wnd, Stage.draw
        window.keys = moderngl_window.get_local_window_cls("pygame2").keys  # with no window, all are one
        for line in script:
            window.is_key_pressed = lambda key, line=line: key == line.get("key")
            Stage.draw = (lambda *given, **keywords: None) if line.get("bare") else draw
            window.clear()
            window.render(line["time"], 1 / 60)
            shown.append(read(window.fbo))
        config.on_close()

    moderngl_window.run_window_config = run


if __name__ == "__main__":
    program, out, lines, pictures = sys.argv.pop(1), sys.argv.pop(1), json.load(sys.stdin), []
    (script_moderngl_window if "time" in lines[0] else script_pygame)(lines, pictures)
    gc.disable()  # so short a run need not search its modules for garbage, even on its way out
    runpy.run_path(program, run_name="__main__")
    gc.freeze()
    np.save(out, pictures)
