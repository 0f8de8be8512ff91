"""What the layers that draw rigs share: flat shapes in a 2D scene, and lit bodies in a 3D one."""

import math
from collections.abc import Collection, Mapping
from functools import cached_property, lru_cache
from typing import TypeVar

import numpy as np
from pyglm import glm

from tussock.creatures.tracing import FRINGE
from tussock.formats.settings import Settings, Vec3, setting
from tussock.layers.rigs.segments import Segments, Window, window_of
from tussock.layers.rigs.tubes import Tubes
from tussock.scene.camera import Bounds, Point
from tussock.scene.layer import Frame, Layer
from tussock.scene.settings import LayerSettings

_EVERYWHERE = (0.0, 0.0, math.inf, math.inf)
# From the least quality that earns them: a tube's sides, and its finest detail in pixels.
_DETAILS = ((0.75, 10, 0.7), (0.3, 6, 1.0), (0.0, 4, 1.6))
_SHADOW_FROM_QUALITY = 0.15  # below it, the shadow map's texels are wider than most limbs
_THICKNESS = 0.1  # of the lesser side of a layer's bounds, each way


class Plane(Settings):
    position: Vec3 = setting((0.0, 0.0, 0.0), "Where its origin is", unit="world units")
    tilt: float = setting(0.0, "0 is upright; at 90 it is level and faces up", low=-180, high=180, unit="°")
    yaw: float = setting(0.0, "Its turn, anticlockwise from above", low=-360, high=360, unit="°")


class FigureSettings(LayerSettings):
    lit: bool | None = setting(
        None,
        "Round bodies in the scene's light; by default under an orbit camera, unless it has its own shaders. "
        "Eyes are on the front only, and one that strays far from its path loses its shadow. "
        "For a shader of your own, start from rig/tube.frag",
        live=True,
    )
    plane: Plane = setting({}, "Where its x and y lie in the world", live=True, when={"lit": True})


Own = TypeVar("Own", bound=FigureSettings)


class FigureLayer(Layer[Own]):
    pale_shadow = False

    def trace(self, frame: Frame, pixel: float, window: Window) -> int:
        """Write the figures into `self._segments.rows`, and return how many rows that took."""
        raise NotImplementedError

    def use_segments(self, segments: Segments) -> None:
        """In `setup`. Only the shaders that it starts with are compiled."""
        self._segments = segments
        _ = self._tubes if self.is_lit else segments.program

    @property
    def is_lit(self) -> bool:
        settings, scene = self.settings, self.context.scene
        if settings.lit is not None:
            return settings.lit
        is_3d = scene.camera.kind == "orbit" and scene.render.target == "rgba"
        return is_3d and not (settings.vertex_shader or settings.fragment_shader)

    solid = translucent = casts_shadow = is_lit

    @property
    def resolved(self) -> Mapping[str, Collection[object]]:  # type: ignore[override]
        return {"lit": [self.is_lit]}

    def plane(self) -> glm.mat4x4:
        """From the rigs' x and y to the world, before the layer's `depth`."""
        if not self.is_lit:
            return glm.mat4x4()
        plane = self.settings.plane
        turned = glm.rotate(
            glm.translate(glm.vec3(plane.position)), math.radians(plane.yaw), glm.vec3(0, 1, 0)
        )
        return glm.rotate(turned, -math.radians(plane.tilt), glm.vec3(1, 0, 0))

    def placed(self, box: Bounds) -> Bounds:
        """A box of the plane, in the world."""
        return _placed(tuple(box.ravel().tolist()), self._to_world().to_bytes()) if self.is_lit else box

    def in_plane(self, pointer: Point | None) -> Point | None:
        """An orbit camera's pointer is a place on the ground. This is the nearest point of the plane."""
        if not (pointer and self.is_lit and self.context.scene.camera.kind == "orbit"):
            return pointer
        x, y, _, _ = (glm.inverse(self._to_world()) * glm.vec4(pointer[0], 0, pointer[1], 1)).to_tuple()
        return x, y

    def draw(self, frame: Frame) -> None:
        if not self.is_lit:
            self._segments.draw(self.trace(frame, frame.view.pixel, window_of(self, frame.view)))

    def draw_translucent(self, frame: Frame) -> None:
        self._draw_tubes(frame, shadow=False, u_view_projection=frame.view.matrix(self.settings.parallax))

    def draw_shadow(self, frame: Frame) -> None:
        if frame.quality >= _SHADOW_FROM_QUALITY:
            self._draw_tubes(frame, shadow=True)

    def _draw_tubes(self, frame: Frame, *, shadow: bool, **uniforms: object) -> None:
        _, sides, coarseness = next(each for each in _DETAILS if frame.quality / (1 + shadow) >= each[0])
        pixel = coarseness * frame.view.pixel
        self._segments.drawn = count = self.trace(frame, pixel, _EVERYWHERE)
        rows = self._segments.rows[:count]
        self._tubes.draw(
            rows, sides, shadow=shadow, u_plane=self._to_world(), u_margin=FRINGE * pixel, **uniforms
        )

    def _to_world(self) -> glm.mat4x4:
        return glm.translate(glm.vec3(0, 0, -self.settings.depth)) * self.plane()

    @cached_property
    def _tubes(self) -> Tubes:
        return Tubes(self, self._segments.sheet)


@lru_cache(maxsize=64)  # each pass of each frame asks
def _placed(box: tuple[float, ...], to_world: bytes) -> Bounds:
    low, high = np.reshape(box, (2, 3))
    middle, half = (low + high) / 2, (high - low) / 2
    half[2] += 2 * _THICKNESS * min(half[0], half[1])
    matrix = np.frombuffer(to_world, np.float32).reshape(4, 4).T
    middle, half = matrix[:3, :3] @ middle + matrix[:3, 3], np.abs(matrix[:3, :3]) @ half
    return np.array([middle - half, middle + half])
