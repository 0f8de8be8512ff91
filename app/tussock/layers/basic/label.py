"""Words in a scene, which look the same on every machine."""

import logging

from pyglm import glm

from tussock.errors import TussockError
from tussock.formats.settings import Color, Vec3, setting
from tussock.layers.basic.lettering import LINE, Lettering
from tussock.layers.basic.text import TEXT_SHADERS, TextRenderer
from tussock.scene.camera import View
from tussock.scene.layer import Frame, Layer
from tussock.scene.settings import LayerSettings

MAX_LABEL_LETTERS = 200

_NOTE_SCALE = 0.58
_NOTE_DROP = 1.265  # capitals, from the middle of the text's last line to that of the note's first

_log = logging.getLogger(__name__)


class LabelSettings(LayerSettings):
    text: str = setting(..., "The words, in Latin, Greek or Cyrillic letters")
    note: str = setting("", "Smaller words underneath")
    position: Vec3 = setting((0.0, 0.0, 0.0), "The middle of the text", unit="world units", live=True)
    size: float = setting(0.3, "The height of a capital", low=1e-4, high=1e5, unit="world units", live=True)
    color: Color = setting("#ffffff", "The colour of the words", live=True)


class Label(Layer[LabelSettings]):
    """Text that faces the camera, over the layers before it."""

    Settings = LabelSettings
    only_text = True

    def setup(self) -> None:
        texts = (self.settings.text, self.settings.note)
        if max(map(len, texts)) > MAX_LABEL_LETTERS:
            raise TussockError(f"a label may have at most {MAX_LABEL_LETTERS} letters")
        self._text, self._note = map(Lettering, texts)
        if dropped := self._text.dropped + self._note.dropped:
            _log.warning(f"{self.name}: the font lacks an accent of {dropped!r}, which is left off")
        self._renderer = TextRenderer(self.gpu, self.program(*TEXT_SHADERS))

    def draw(self, frame: Frame) -> None:
        if not frame.text_waits:
            self.draw_text(frame)

    def draw_text(self, frame: Frame) -> None:
        settings, text, note = self.settings, self._text, self._note
        drop = _NOTE_DROP + LINE / 2 * (len(text.lines) - 1 + _NOTE_SCALE * (len(note.lines) - 1))
        view, size, color = frame.view, settings.size, settings.color
        pixels = self._pixels_a_capital(view)
        self._renderer.draw(
            (
                (text, (0.0, 0.0), size, pixels, color),
                (note, (0.0, -drop * size), size * _NOTE_SCALE, pixels * _NOTE_SCALE, color),
            ),
            {"u_anchor": settings.position, "u_right": view.right.to_tuple(), "u_up": view.up.to_tuple()},
        )

    def _pixels_a_capital(self, view: View) -> float:
        settings = self.settings
        matrix = view.matrix(settings.parallax, settings.depth)
        distance = (matrix * glm.vec4(*settings.position, 1)).w
        rise = abs((matrix * glm.vec4(view.up * settings.size, 0)).y)
        return rise / distance * view.size[1] / 2 if distance > 0 else 0.0


LAYER = Label
