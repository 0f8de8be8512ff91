"""The shadow pass: what the sun sees of the layers that cast shadows."""

from collections.abc import Callable, Sequence
from typing import Any

import moderngl
import numpy as np
from pyglm import glm

from tussock.gpu.resources import Resources
from tussock.scene.layer import Frame, Layer, Surroundings
from tussock.scene.light import sun_direction

_MAP_SIZE = 2048


class ShadowPass:
    def __init__(self, around: Surroundings) -> None:
        self._around = around
        self._gpu = Resources(around.device)
        self._target: moderngl.Framebuffer | None = None
        self._no_shadow = self._depth_texture(1, np.ones(1, np.float32).tobytes())

    def draw(
        self, casters: Sequence[Layer[Any]], frame: Frame, enter: Callable[[Layer[Any]], None]
    ) -> dict[str, object]:
        """Draw the map, and return the uniforms that read it. `enter` sets a layer's standard uniforms."""
        device, light = self._around.device, self._around.scene.light
        boxes = [box for layer in casters if (box := layer.bounds()) is not None]
        if not (boxes and light.shadows):
            return {"u_shadow_map": self._no_shadow, "u_shadow_texel": 0.0}
        if self._target is None:
            self._map = self._depth_texture(_MAP_SIZE)
            self._target = self._gpu.own(device.gl.framebuffer(depth_attachment=self._map))
        low, high = np.min(boxes, axis=(0, 1)), np.max(boxes, axis=(0, 1))
        center, radius = (
            glm.vec3(((low + high) / 2).tolist()),
            max(float(np.linalg.norm(high - low)) / 2, 1e-4),
        )
        sun = glm.lookAt(center + glm.vec3(sun_direction(light)) * radius, center, glm.vec3(0, 1, 0))
        matrix = glm.ortho(-radius, radius, -radius, radius, 0, 8 * radius) * sun
        device.use(self._target)
        self._target.clear()
        for layer in casters:
            enter(layer)
            device.uniforms.update(u_view_projection=matrix, u_shadow_map=self._no_shadow)
            layer.draw_shadow(frame)
        return {
            "u_shadow_map": self._map,
            "u_shadow_matrix": matrix,
            "u_shadow_texel": 2 * radius / _MAP_SIZE,
        }

    def release(self) -> None:
        self._gpu.release()

    def _depth_texture(self, size: int, data: bytes | None = None) -> moderngl.Texture:
        texture = self._gpu.own(self._gpu.gl.depth_texture((size, size), data))
        texture.compare_func = "<="
        texture.repeat_x = texture.repeat_y = False
        return texture
