"""The Stage as our own window, captures, image tests and benchmark drive it. None of it is promised."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from tussock.errors import TussockError
from tussock.gpu.context import Context
from tussock.motion.clock import Clock
from tussock.motion.wind import Wind
from tussock.scene.camera import View
from tussock.scene.input import Input
from tussock.scene.layer import Layer
from tussock.scene.scene import Scene
from tussock.scene.textures import TextureSettings
from tussock.stage.config import StageConfig
from tussock.stage.feeds import is_post
from tussock.stage.reading import PendingFrame
from tussock.stage.runtime import Runtime
from tussock.stage.stage import Stage


class StageDriver(Stage):
    """A Stage that takes a whole `StageConfig`, and shows what a user's program does not need.

    Its scene and edits can still be read once it is closed, so that unsaved work outlives it.
    """

    def __init__(self, config: StageConfig, context: Context | None = None) -> None:
        self.config = config
        self.path = config.path
        self.runtime = self._open = Runtime(context, config)

    # Settings and files

    @property
    def scene(self) -> Scene:
        """With the edits so far."""
        return self.runtime.playback.scene

    @property
    def drafts(self) -> dict[Path, str]:
        """Unsaved texts that the next reload reads in place of their files."""
        return self.runtime.drafts

    @property
    def revision(self) -> int:
        """Grows whenever a reload may have changed the picture."""
        return self._runtime.revision

    @property
    def shader_folders(self) -> Sequence[Path]:
        """In the order that they are searched."""
        return self._runtime.programs.folders

    def layer_reads(self) -> list[list[Path]]:
        """The files that each layer was built from, shaders aside."""
        return [
            [*filter(os.path.isfile, watch.stamps)] for watch in self._runtime.playback.stack.watches.values()
        ]

    def overrides(self) -> dict[str, object]:
        """Every setting that has been laid over the file, by any means."""
        return self.runtime.settings | self.runtime.playback.edited_values()

    def choices(self, layer: str, setting: str) -> Sequence[str]:
        """The values that a setting can take, where only the layer's files can tell."""
        return self.layers[layer].choices(setting)

    def samplers(self, layer: str) -> dict[str, TextureSettings]:
        """Those of a layer that are the user's to feed, each with what the scene or the shader says of it."""
        feeds = self._runtime.playback.stack.feeds.get(layer)
        if feeds is None:
            return {}
        given = {name for program in feeds.main.programs for name in program.given or ()}
        return {name: each for name, each in feeds.samplers.items() if each.source or name not in given}

    def reload_files(self) -> list[TussockError]:
        """As `reload`, with the errors as objects."""
        return self._runtime.reload()

    def keep_edits(self) -> None:
        """Have the edits so far hold from the start, so that rewinding no longer undoes them."""
        self._runtime.settle()

    # Time

    @property
    def tick(self) -> int:
        """The latest one simulated."""
        return self._runtime.playback.tick

    @property
    def tick_rate(self) -> float:
        return self._runtime.playback.rate

    @property
    def alpha(self) -> float:
        """How far `time` is from the tick before (0) to the latest (1)."""
        return self._runtime.playback.alpha

    @property
    def last_logged_tick(self) -> int:
        return self._runtime.playback.inputs.end

    @property
    def feedback_layers(self) -> list[str]:
        return [each.layer.name for each in self._runtime.playback.stack.with_feedback]

    @property
    def reads_drags(self) -> bool:
        """Whether a shader has a use for the mouse's button."""
        feeds = self._runtime.playback.stack.feeds.values()
        return any("iMouse" in reader.inputs for each in feeds for reader in each.readers())

    def play(self, seconds: float, player: Callable[[], Input]) -> None:
        """Let time pass, asking `player` for the input of each tick that falls due."""
        self._runtime.playback.play(seconds, player)

    def drop_later_input(self) -> None:
        self._runtime.playback.inputs.drop_after(self.tick)

    def restart(self) -> None:
        """Go back to the start, with the edits so far and no input logged."""
        self._runtime.restart()

    def is_near(self, time: float) -> bool:
        """Whether `time` can be reached from the start without a noticeable wait."""
        return self._runtime.playback.is_near(time)

    def wind_forecast(self) -> Wind:
        """The wind as it is set now, on a clock of its own that can be put to any time."""
        now = self._runtime.playback.stack.layer_context
        return Wind(now.wind.settings, Clock(drift=now.clock.drift), now.scene.seed)

    # The picture

    @property
    def layers(self) -> Mapping[str, Layer[Any]]:
        return self._runtime.playback.stack.layers

    @property
    def shown_layers(self) -> list[Layer[Any]]:
        return list(filter(self._runtime.renderer.shows, self.layers.values()))

    @property
    def counts_pixels(self) -> bool:
        """Whether a smaller picture would be a different one, as with post-processing and most feedback."""
        stack, camera = self._runtime.playback.stack, self.scene.settings.camera
        if camera.whole_zoom and camera.frame:  # pixel art, whose zoom must stay whole on the screen
            return True
        sizes = (target.fixed_size for each in stack.with_feedback for target in each.state)
        return not all(sizes) or any(is_post(layer, stack.feeds) for layer in self.shown_layers)

    @property
    def view(self) -> View:
        return self._runtime.renderer.view(self._runtime.playback)

    @property
    def frame_cost(self) -> tuple[int, int]:
        """The draw calls and the bytes uploaded, for the latest frame."""
        return self._runtime.device.draw_calls, self._runtime.device.bytes_uploaded

    def palette_colors(self) -> NDArray[np.uint8]:
        return self._runtime.renderer.palette.colors()

    def set_quality(self, quality: float) -> None:
        """0..1: how much of their detail layers draw."""
        self._runtime.renderer.quality = quality

    def hold_camera(self, held: bool) -> None:
        """While held, a camera that frames a layer keeps the bounds that the layer has now."""
        framed = self.layers.get(self.scene.settings.camera.frame) if held else None
        self._runtime.renderer.held_bounds = framed.bounds() if framed else None

    def render(self, *, text_waits: bool = False) -> moderngl.Framebuffer:
        """Draw the present frame, and leave it on the GPU. The context must be current."""
        return self._runtime.render(text_waits=text_waits).color

    def draw_text(self, target: moderngl.Framebuffer) -> None:
        """After a `render` whose `text_waits`: draw that text in the viewport of `target`, at its size."""
        self._runtime.renderer.draw_text(self._runtime.playback, target)

    def start_frame(self) -> PendingFrame:
        """Draw the frame and start to read it, refusing one from which a layer had to leave something out."""
        with self._runtime.context.current():
            pending = self._runtime.start_frame()
        for layer in self.shown_layers:
            for fault in layer.faults:
                raise TussockError(f"{layer.name}: {fault}", self.config.path)
        return pending

    def complete_frame(self) -> NDArray[np.uint8]:
        return self.start_frame()()
