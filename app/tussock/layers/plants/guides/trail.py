"""The path that one vertex of a plant has just taken."""

import math
from typing import Any

import moderngl
import numpy as np
from pyglm import glm

from tussock.gpu.state import OVERLAY
from tussock.layers.basic.lines import Rgba
from tussock.layers.plants.motion_uniforms import response_uniforms
from tussock.layers.plants.plant_renderer import PlantRenderer
from tussock.motion.clock import Clock
from tussock.motion.wind import Wind
from tussock.plants.sway import Sway
from tussock.scene.layer import Layer

_STEPS_A_SECOND = 40  # ten to a cycle of the quickest leaf
_COARSEST = 0.25  # of those, at the lowest quality


class _Rates(Clock):
    """Asked for a phase, it answers how fast that phase runs, in Hz."""

    def phase(self, rate: float, scale: float = 1.0, setting: str = "") -> float:
        return self.fit(rate * scale)


class Trail:
    """It is worked out afresh from the present settings, so it needs no state and follows every edit."""

    def __init__(self, layer: Layer[Any], renderer: PlantRenderer, vertex: int) -> None:
        self._layer, self._is_skewed = layer, renderer.method == "skew"
        self._renderer = renderer
        self._rates_for: object = None
        gpu, plant = layer.gpu, renderer.plant
        limbs = plant.limbs if renderer.method == "branches" else None
        x, y, z, scale, cos, sin, *_ = renderer.placements.rows()[0].tolist()
        placed = glm.rotate(glm.translate(glm.vec3(x, y, z)), math.atan2(sin, cos), glm.vec3(0, 1, 0))
        foot = (0.0, 0.0, 0.0, plant.height) if plant.feet is None else plant.feet[vertex]
        model = glm.scale(placed, glm.vec3(scale))
        x, y, z = (model * glm.vec3(*foot[:3])).to_tuple()
        self._delay = 1 - abs(1 - (0.618 * x + y + 0.414 * z) % 2)  # as `plant_delay` in plant/sway.glsl
        self._vertex: dict[str, Any] = {
            "u_model": model.to_bytes(),
            "u_tip": tuple(plant.mesh.positions[vertex].tolist()),
            "u_tip_foot": tuple(map(float, foot)),
            "u_tip_weights": tuple(plant.weights[vertex].tolist()),
            "u_tip_limb": int(limbs.of_vertex[vertex]) if limbs else 0,
        }
        sway = "sway_none" if limbs else f"sway_{renderer.method}"
        self._program = gpu.program("guides/trail.vert", "guides/stroke.frag", SWAY=sway, LIMBS=bool(limbs))
        self._steps, self._uploaded = gpu.buffer(), (0.0, 0)  # and the seconds and steps that it holds
        attributes = self._steps, "2f 2f/i", "in_ages", "in_pulses"
        self._quad = gpu.geometry(attributes, mode=moderngl.TRIANGLE_STRIP, vertices=4)

    def draw(self, sway: Sway, seconds: float, color: Rgba, width: float, quality: float) -> None:
        layer, wind = self._layer, self._layer.wind
        steps = math.ceil(seconds * _STEPS_A_SECOND * max(quality, _COARSEST)) + 1
        is_pulsed = self._is_skewed and sway.push == "own"
        if is_pulsed or (seconds, steps) != self._uploaded:
            self._uploaded, ages = (seconds, steps), np.append(np.linspace(seconds, 0, steps), 0)
            felt = layer.clock.time - ages - self._delay * wind.settings.pulse.lag
            pulses = [is_pulsed and wind.gusts.skew(time) for time in felt.tolist()]
            rows = np.column_stack([ages[:-1], ages[1:], pulses[:-1], pulses[1:]])
            layer.gpu.upload(self._steps, rows.astype(np.float32))

        uniforms = self._renderer.uniforms(sway) | self._vertex | self._rates(sway)
        uniforms.update(u_seconds=seconds, u_color=color, u_width=width)
        self._program.draw_with(uniforms, self._quad, OVERLAY, steps)

    def _rates(self, sway: Sway) -> dict[str, object]:
        settings, clock = self._layer.wind.settings, self._layer.clock
        if clock.tweened or (sway, settings) != self._rates_for:
            rates = _Rates(clock.time, clock.period, tweened=clock.tweened)
            wind = Wind(settings, rates)
            own: dict[str, Any] = response_uniforms(sway, rates, f"{self._layer.name}.sway.speed")
            self._rates_for = None if clock.tweened else (sway, settings)
            self._last_rates: dict[str, object] = {
                "u_gust_rates": wind.gust_phases(),
                "u_detail_rates": own["u_cycles"],
                "u_other_rates": (wind.swing_phase(), wind.circle_phase(), own["u_limb_clock"][0]),
            }
        return self._last_rates
