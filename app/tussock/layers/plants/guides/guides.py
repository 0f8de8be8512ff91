"""The guides' settings, and drawing them for the first copy of a layer's plant. Each is made on first use.

To compare methods side by side, set `sway.push` to shared; a very large `wind.gust_size` keeps them in step.
"""

import cmath
from functools import cached_property
from typing import Any

import numpy as np
from pyglm import glm

from tussock.arrays import F32
from tussock.formats.settings import Settings, setting
from tussock.layers.plants.guides.card import draw_card, formula_of
from tussock.layers.plants.guides.ghost import Ghost
from tussock.layers.plants.guides.sketch import Sketch
from tussock.layers.plants.guides.trail import Trail
from tussock.layers.plants.plant_renderer import PlantRenderer
from tussock.plants.placement import Placements
from tussock.plants.stretch import StretchGauge
from tussock.scene.camera import View
from tussock.scene.layer import Frame, Layer

_UNITS_UP = 62.0  # capitals in the picture's height
_OFF_AXIS = 0.7  # a vertex this much lower is as good a tip, for each unit that it is nearer the stem
_CARD_HANDICAP = 0.2  # heights; the corners of a leaf card are clear, so a trail of one would hang in the air
_ARROW_ABOVE = 0.09  # heights
_TRAIL, _ARROW = (1.0, 0.27, 0.12, 1.0), (0.07, 0.13, 0.24, 1.0)
_BARB = cmath.rect(0.75, 2.6)  # units, for an arrow along x


class GuideSettings(Settings):
    ghost: bool = setting(False, "A pale copy at rest")
    trail: float = setting(0.0, "How much of the tip's path shows", low=0, high=20, unit="s")
    arrow: bool = setting(False, "The push W, to scale", when={"sway.push": ["shared"]})
    formula: bool = setting(False, "The method's formula")
    stretch: bool = setting(
        False, "The change in length that one edge in twenty exceeds, measured each frame"
    )
    legend: bool = setting(True, "What the debug view's colours mean")


class Guides:
    def __init__(self, layer: Layer[Any], renderer: PlantRenderer) -> None:
        self._layer, self._renderer = layer, renderer

    def draw(self, shown: GuideSettings, frame: Frame) -> None:
        if shown.ghost:
            self._ghost.draw(frame.view)
        if not frame.text_waits:
            self._draw_marks(shown, frame)

    def draw_overlay(self, shown: GuideSettings, frame: Frame) -> None:
        if not frame.text_waits:
            self._draw_card(shown, frame.view, legend=shown.legend)

    def draw_text(self, shown: GuideSettings, frame: Frame) -> None:
        self._draw_marks(shown, frame)
        if frame.debug:
            self.draw_overlay(shown, frame)

    def _draw_marks(self, shown: GuideSettings, frame: Frame) -> None:
        view, sway = frame.view, self._layer.settings.sway
        if shown.trail:
            self._trail.draw(sway, shown.trail, _TRAIL, 0.27 * self._unit(view), frame.quality)
        if has_arrow := shown.arrow and sway.push == "shared":
            self._draw_arrow(view)
        if not frame.debug:
            self._draw_card(shown, view, legend=False)
        if has_arrow:
            self._sketch.draw(view.size)  # unless it went with the card

    def _draw_card(self, shown: GuideSettings, view: View, *, legend: bool) -> None:
        foot = (shown.formula or shown.stretch or legend) and self._pixel(view, self._foot)
        if isinstance(foot, complex) and 0 <= foot.real <= view.size[0]:
            method, sway = self._renderer.method, self._layer.settings.sway
            formula = formula_of(method, sway.uv_power) if shown.formula else None
            stretch = self._gauge.read(self._renderer.first_copy(sway)) if shown.stretch else None
            draw_card(
                self._sketch, foot, view.size, self._unit(view), formula, stretch, method if legend else None
            )
            self._sketch.draw(view.size)

    def _draw_arrow(self, view: View) -> None:
        """As `crown_push` in shaders/plant/sway.glsl."""
        wind, sway, foot, tip = self._layer.wind, self._layer.settings.sway, self._foot, self._rest[self._tip]
        (swing_x, _, swing_z), (x, z) = wind.swing(), wind.velocity(foot.x, foot.z)
        height = self._top - foot.y
        push = sway.trunk * glm.vec3(swing_x + sway.lean * x, 0, swing_z + sway.lean * z)
        above = glm.vec3(tip[0], foot.y + height * (1 + _ARROW_ABOVE), tip[2])
        start, end = self._pixel(view, above), self._pixel(view, above + height * push)
        if start is None or end is None:
            return
        sketch, unit = self._sketch, self._unit(view)
        ahead = (end - start) / max(abs(end - start) / unit, 1.0)  # its head shrinks with a short one
        sketch.line(start - 0.4j * unit, start + 0.4j * unit, 0.16 * unit, _ARROW)
        for other in (start, end + ahead * _BARB, end + ahead * _BARB.conjugate()):
            sketch.line(other, end, 0.22 * unit, _ARROW)
        sketch.write("W", (start + end) / 2 + 1.4j * unit, unit, _ARROW)

    def _unit(self, view: View) -> float:
        """Pixels in the height of a capital. It follows the picture's shape as an orbit camera does."""
        return min(view.size[0] / self._layer.context.scene.camera.aspect, view.size[1]) / _UNITS_UP

    def _pixel(self, view: View, point: glm.vec3) -> complex | None:
        settings = self._layer.settings
        x, y, _, w = (view.matrix(settings.parallax, settings.depth) * glm.vec4(point, 1)).to_tuple()
        return complex((x / w + 1) * view.size[0], (y / w + 1) * view.size[1]) / 2 if w > 0 else None

    @cached_property
    def _foot(self) -> glm.vec3:
        return glm.vec3(self._layer.settings.position) + glm.vec3(self._layer.settings.copies[0])

    @cached_property
    def _rest(self) -> F32:
        """A merged mesh holds its copies one after another."""
        renderer = self._renderer
        positions = renderer.plant.mesh.positions
        count = len(positions) * renderer.copies // len(self._layer.settings.copies)
        x, y, z, scale, cos, sin, *_ = renderer.placements.rows()[0].tolist()
        return Placements((x, y, z), np.arctan2(sin, cos), scale).placed(positions[:count])

    @cached_property
    def _top(self) -> float:
        return float(self._rest[:, 1].max())

    @cached_property
    def _tip(self) -> int:
        """The vertex at the top of the stem, or failing that a high one near it."""
        mesh, (x, y, z) = self._renderer.plant.mesh, (self._rest - self._foot.to_tuple()).T
        on_card = np.zeros(len(mesh.positions), bool)
        for material, faces in zip(mesh.materials, mesh.material_faces(), strict=True):
            on_card[mesh.triangles[faces]] = material.has_holes
        return int(np.argmax(y - _OFF_AXIS * np.hypot(x, z) - _CARD_HANDICAP * y.max() * on_card[: len(y)]))

    @cached_property
    def _gauge(self) -> StretchGauge:
        triangles = self._renderer.plant.mesh.triangles
        return StretchGauge(self._rest, triangles[triangles[:, 0] < len(self._rest)])

    @cached_property
    def _ghost(self) -> Ghost:
        return Ghost(self._layer, self._renderer.plant.mesh, self._rest)

    @cached_property
    def _trail(self) -> Trail:
        return Trail(self._layer, self._renderer, self._tip)

    @cached_property
    def _sketch(self) -> Sketch:
        return Sketch(self._layer)
