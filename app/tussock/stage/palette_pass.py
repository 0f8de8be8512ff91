"""The palette pass: from the indices or colours that layers drew, to the colours shown."""

import moderngl
import numpy as np

from tussock.errors import TussockError
from tussock.formats.palette import load_palette
from tussock.gpu.resources import Resources
from tussock.gpu.state import COVER
from tussock.scene.layer import Surroundings
from tussock.scene.settings import SceneSettings


class PalettePass:
    def __init__(self, around: Surroundings) -> None:
        self._around = around
        self._gpu = Resources(around.device)

    def prepare(self, scene: SceneSettings) -> None:
        """Read the palettes that `scene` names. Runs when they or their settings change, and is watched.

        If it raises, the last good palettes must stay. It may be called with no context current.
        """
        palette, indexed = scene.palette, scene.render.target == "indexed"
        if indexed and palette.source is None:
            raise TussockError("an indexed scene needs palette.source, the palette that its art is drawn in")
        source = load_palette(palette.source) if palette.source else np.zeros((1, 4), np.uint8)
        shown = load_palette(palette.name) if palette.name else source
        with self._around.device.context.current():
            self._gpu.release()
            self.active = indexed or palette.name is not None
            self._source, self._shown = self._gpu.texture(source[None]), self._gpu.texture(shown[None])
            self._triangle = self._gpu.geometry(vertices=3)
            if self.active:
                self._program = self._around.programs.get(
                    self._gpu, "common/fullscreen.vert", "palette/swap.frag", INDEXED=indexed
                )

    def uniforms(self) -> dict[str, object]:
        """What `shaders/common/output.glsl` needs to turn colours into indices and back."""
        return {"u_palette": self._source}

    def draw(self, picture: moderngl.Texture) -> None:
        """Draw `picture` in the palette, pixel for pixel, into the target in use."""
        self._program.draw(self._triangle, COVER, u_picture=picture, u_shown=self._shown)

    def release(self) -> None:
        self._gpu.release()
