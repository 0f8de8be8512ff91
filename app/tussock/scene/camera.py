"""The one camera: flat for 2D scenes, orbiting for 3D ones."""

import functools
import math
from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pyglm import glm

from tussock.formats.settings import Settings, Vec2, Vec3, setting
from tussock.plants.land import Land

Bounds = NDArray[np.float64]  # (2, 3): the lowest corner and the highest
Point = tuple[float, float]
Matrices = tuple[glm.mat4x4, glm.mat4x4]  # world to eye, and eye to clip space

_DESIGN_ASPECT = 16 / 9
_GRASS_TIPS = 0.6  # m above rolling ground: what a pointer seems to touch
_LOWEST_EYE = 1.2  # m above it, unless the camera is zoomed right in
_PLANES_KEPT = 256
_FRAMING_MARGIN = 1.25
_MOST_FILLING = 2.5  # times: how much further a whole zoom goes so that the limits fill the picture
_FLAT_DEPTH = 8.0  # how far a flat camera sees each way, in view widths
_FLAT, _ORBIT = {"kind": ["flat"]}, {"kind": ["orbit"]}


class CameraSettings(Settings):
    kind: Literal["flat", "orbit"] = setting("flat", "Flat is orthographic and looks along -z")
    frame: str = setting("", "A layer to fit in the picture, in place of center, width, target and distance")
    zoom: float = setting(1.0, "Magnification", low=0.02, high=50)
    whole_zoom: bool = setting(
        False, "Draw each unit as a whole number of pixels, or the reverse, and fill the limits", when=_FLAT
    )
    pan: Vec2 = setting(
        (0.0, 0.0), "Shift right and up; far layers lag by their parallax", unit="world units"
    )
    center: Vec2 = setting((0.0, 0.0), "The middle of a 16:9 picture", unit="world units", when=_FLAT)
    width: float = setting(
        16.0, "The width shown, in any window", low=1e-3, high=1e6, unit="world units", when=_FLAT
    )
    keep: Literal["center", "bottom", "top"] = setting(
        "center", "What stays put in other window shapes", when=_FLAT
    )
    eye_level: float | None = setting(
        None, "The y that stays put instead in a window wider than 16:9", low=-1e6, high=1e6, when=_FLAT
    )
    follow: str = setting("", "A named point to follow, such as a creature's", when=_FLAT)
    lag: float = setting(
        0.25, "How long following takes to catch up", low=0, high=10, unit="s", when={"follow": True}
    )
    limits: tuple[Vec2, Vec2] | None = setting(None, "Two corners that the picture stays within", when=_FLAT)
    target: Vec3 = setting((0.0, 1.0, 0.0), "The point looked at", unit="world units", when=_ORBIT)
    distance: float = setting(
        8.0, "Distance from the target", low=1e-3, high=1e6, unit="world units", when=_ORBIT
    )
    yaw: float = setting(0.0, "0 looks from +z, 90 from +x", low=-360, high=360, unit="°", when=_ORBIT)
    pitch: float = setting(
        10.0, "Height of the eye above the target", low=-89, high=89, unit="°", when=_ORBIT
    )
    fov: float = setting(
        35.0, "Vertical field of view of a 16:9 picture", low=1, high=120, unit="°", when=_ORBIT
    )
    aspect: float = setting(
        1.0,
        "A narrower picture shows more above and below, and no less to the sides",
        low=0.1,
        high=10,
        when=_ORBIT,
    )


def whole_pixel(settings: CameraSettings, size: tuple[int, int]) -> float:
    """World units to a pixel, near what the settings ask for, that keep pixel art even."""

    def scale(step: int) -> float:  # ... 1/3, 1/2, 1, 2, 3 ...
        return step + 1 if step >= 0 else 1 / (1 - step)

    def nearest(wanted: float) -> int:
        return round(wanted) - 1 if wanted >= 1 else 1 - round(1 / wanted)

    wanted = filling = size[0] / settings.width
    if settings.limits:
        spans = np.abs(np.subtract(*settings.limits)).clip(1e-9)
        filling = float(np.max(size / spans))
    step = nearest(min(max(wanted, filling), _MOST_FILLING * wanted))
    step += scale(step) < filling and scale(step + 1) <= _MOST_FILLING * wanted
    return 1 / scale(nearest(scale(step) * settings.zoom))


def _flat_matrix(center: Point, half_size: Point, depth: float) -> glm.mat4x4:
    (x, y), (half_x, half_y) = center, half_size
    reach = max(2 * half_x * _FLAT_DEPTH, 100.0)
    return glm.ortho(x - half_x, x + half_x, y - half_y, y + half_y, -reach - depth, reach - depth)


def _uniforms(matrix: glm.mat4x4, center: Point, half_size: Point) -> dict[str, object]:
    return {
        "u_view_projection": matrix.to_bytes(),
        "u_clip_to_world": glm.inverse(matrix).to_bytes(),
        "u_view": (*center, *half_size),
    }


@functools.lru_cache(maxsize=_PLANES_KEPT)
def _flat_uniforms(center: Point, half_size: Point, depth: float) -> dict[str, object]:
    """Kept from view to view: a plane that snaps to pixels often stays put while the camera creeps."""
    return _uniforms(_flat_matrix(center, half_size, depth), center, half_size)


class View:
    """The camera for one picture.

    `look_at` replaces the middle of the picture. `pixel` fixes a flat camera's world units per pixel and
    snaps every plane to that grid, for pixel art. `matrices` are a host's view and projection, which replace
    the settings.
    """

    def __init__(
        self,
        settings: CameraSettings,
        size: tuple[int, int],
        bounds: Bounds | None = None,
        look_at: Point | None = None,
        pixel: float | None = None,
        land: Land | None = None,
        matrices: Matrices | None = None,
    ) -> None:
        self._land = land
        self._planes: dict[tuple[float, float], dict[str, object]] = {}
        self.size = size
        self.is_flat = settings.kind == "flat"
        self._aspect = size[0] / size[1]
        self._snap = pixel
        self._view_projection: glm.mat4x4 | None = None  # a flat camera's depends on the plane
        self.depth_range: tuple[float, float] | None = None  # an orbit camera's near and far planes
        if matrices:
            self._aim_as_host(settings, *matrices)
        elif self.is_flat:
            self._aim_flat(settings, bounds, look_at)
        else:
            self._aim_orbit(settings, bounds)
        self.pixel = 2 * self.half_size[0] / size[0]  # world units a pixel; when orbiting, at the target

    def plane_center(self, parallax: float = 1.0) -> Point:
        """The point of a plane that is in the middle of the picture."""
        x, y = self._home[0] + self._shift[0] * parallax, self._home[1] + self._shift[1] * parallax
        if self._snap:
            half_x, half_y = self.half_size
            x = round((x - half_x) / self._snap) * self._snap + half_x
            y = round((y - half_y) / self._snap) * self._snap + half_y
        return x, y

    def matrix(self, parallax: float = 1.0, depth: float = 0.0) -> glm.mat4x4:
        """World to clip space, for a layer that lies `depth` behind z = 0."""
        if self._view_projection is None:
            return _flat_matrix(self.plane_center(parallax), self.half_size, depth)
        lag_x, lag_y = (shift * (1 - parallax) for shift in self._shift)
        return glm.translate(self._view_projection, glm.vec3(lag_x, lag_y, -depth))

    def plane_uniforms(self, parallax: float, depth: float) -> dict[str, object]:
        """The standard uniforms that depend on a layer's plane."""
        if (found := self._planes.get((parallax, depth))) is None:
            if len(self._planes) > _PLANES_KEPT:  # a tweened depth never repeats
                self._planes.clear()
            center = self.plane_center(parallax)
            if self._view_projection is None:
                found = _flat_uniforms(center, self.half_size, depth)
            else:
                found = _uniforms(self.matrix(parallax, depth), center, self.half_size)
            self._planes[parallax, depth] = found
        return found

    def to_world(self, pixel: Point) -> Point | None:
        """What is under a pixel counted from the top left, as `Input.pointer` has it. None is the sky."""
        x, y = 2 * pixel[0] / self.size[0] - 1, 1 - 2 * pixel[1] / self.size[1]
        if self.is_flat:
            center = self.plane_center()
            return center[0] + x * self.half_size[0], center[1] + y * self.half_size[1]
        ray = self.forward + self.right * x * self.slope[0] + self.up * y * self.slope[1]
        if self._land and self._land != Land():
            return self._land.hit((self.eye - glm.vec3(0, _GRASS_TIPS, 0)).to_tuple(), ray.to_tuple())
        if ray.y * self.eye.y > -1e-4:
            return None
        ground = self.eye - ray * (self.eye.y / ray.y)
        return ground.x, ground.z

    def to_pixel(self, point: Sequence[float], parallax: float = 1.0, depth: float = 0.0) -> Point:
        """Where a point (x, y) of a plane is, or a point (x, y, z), in pixels from the top left."""
        x, y, z, *_ = *point, 0.0
        clip = self.matrix(parallax, depth) * glm.vec4(x, y, z, 1)
        return (clip.x / clip.w + 1) * self.size[0] / 2, (1 - clip.y / clip.w) * self.size[1] / 2

    def _aim_as_host(self, settings: CameraSettings, view: glm.mat4x4, projection: glm.mat4x4) -> None:
        self._view_projection, self._snap, place = projection * view, None, glm.inverse(view)
        self.right, self.up, back = (glm.normalize(glm.vec3(place[axis])) for axis in range(3))
        self.forward, self.is_flat = -back, projection[2][3] == 0
        across, up = 1 / abs(projection[0][0]), 1 / abs(projection[1][1])
        if self.is_flat:
            clip_to_world = glm.inverse(self._view_projection)
            across, up = glm.length(glm.vec3(clip_to_world[0])), glm.length(glm.vec3(clip_to_world[1]))
            self.target, self.slope, self.half_size = glm.vec3(clip_to_world[3]), (0.0, 0.0), (across, up)
            self.eye, self._home = self.target + back * (4 * across), settings.center
        else:
            self.eye, self.slope = glm.vec3(place[3]), (across, up)
            distance = max(glm.distance(self.eye, glm.vec3(settings.target)), 1e-3)
            self.target, self.half_size = self.eye - back * distance, (distance * across, distance * up)
            self._home = self.target.x, self.target.y
        self._shift = self.target.x - self._home[0], self.target.y - self._home[1]

    def _aim_flat(self, settings: CameraSettings, bounds: Bounds | None, look_at: Point | None) -> None:
        (x, y), width = settings.center, settings.width
        if bounds is not None:
            x, y, _ = bounds.mean(axis=0).tolist()
            across, tall, _ = (bounds[1] - bounds[0]).tolist()
            width = max(across, tall * self._aspect, 1e-3) * _FRAMING_MARGIN
        width = self._snap * self.size[0] if self._snap else width / settings.zoom
        if (
            settings.whole_zoom and bounds is not None and width <= self.size[0]
        ):  # rounded down, to hold it all
            self._snap = 1 / math.floor(self.size[0] / width)
            width = self._snap * self.size[0]
        self.half_size = (width / 2, width / 2 / self._aspect)
        if bounds is None:
            extra_height = self.half_size[1] - width / 2 / _DESIGN_ASPECT
            share = {"center": 0.0, "bottom": 1.0, "top": -1.0}[settings.keep]
            if extra_height < 0 and settings.eye_level is not None:
                share = min(max((y - settings.eye_level) / (width / 2 / _DESIGN_ASPECT), -1.0), 1.0)
            y += extra_height * share
        middle = [at + pan for at, pan in zip(look_at or (x, y), settings.pan, strict=True)]
        for axis, half in enumerate(self.half_size if settings.limits else ()):
            low, high = sorted(corner[axis] for corner in settings.limits or ())
            fits = high - low > 2 * half
            middle[axis] = min(max(middle[axis], low + half), high - half) if fits else (low + high) / 2
            if axis and not fits and settings.keep != "center":
                middle[axis] = low + half if settings.keep == "bottom" else high - half
        self._home, self._shift = (x, y), (middle[0] - x, middle[1] - y)
        self.right, self.up, self.forward = glm.vec3(1, 0, 0), glm.vec3(0, 1, 0), glm.vec3(0, 0, -1)
        self.target = glm.vec3(middle[0], middle[1], 0)
        self.eye = self.target - self.forward * (2 * width)
        self.slope = (0.0, 0.0)

    def _aim_orbit(self, settings: CameraSettings, bounds: Bounds | None) -> None:
        slope = math.tan(math.radians(settings.fov) / 2) / min(self._aspect / settings.aspect, 1.0)
        self.slope = (slope * self._aspect, slope)  # tangents of the half angles
        yaw, pitch = math.radians(settings.yaw), math.radians(settings.pitch)
        level = math.cos(pitch)
        self.forward = -glm.vec3(math.sin(yaw) * level, math.sin(pitch), math.cos(yaw) * level)
        self.right = glm.vec3(math.cos(yaw), 0, -math.sin(yaw))
        self.up = glm.cross(self.right, self.forward)
        target, distance = glm.vec3(settings.target), settings.distance
        if bounds is not None:
            target = glm.vec3(bounds.mean(axis=0).tolist())
            half_x, half_y, half_z = ((bounds[1] - bounds[0]) / 2).tolist()
            radius = max(half_x, half_z)  # the same from every side, so that orbiting does not zoom
            tall = half_y * level + radius * abs(math.sin(pitch)) / 2
            distance = max(radius / self.slope[0], tall / slope, 1e-4) * _FRAMING_MARGIN + radius / 2
        distance /= settings.zoom
        self.target = target + self.right * settings.pan[0] + self.up * settings.pan[1]
        self.eye = self.target - self.forward * distance
        if self._land and self._land != Land():
            # The eye slides over the ground and still looks the same way, so orbiting down turns to the sky.
            lowest = float(self._land.height(self.eye.x, self.eye.z)) + min(_LOWEST_EYE, distance / 16)
            lift = glm.vec3(0, max(lowest - self.eye.y, 0.0), 0)
            self.eye, self.target = self.eye + lift, self.target + lift
        self.half_size = (distance * self.slope[0], distance * slope)
        self._home, self._shift = (self.target.x, self.target.y), (0.0, 0.0)
        self.depth_range = distance / 50, distance * 400
        projection = glm.perspective(2 * math.atan(slope), self._aspect, *self.depth_range)
        self._view_projection = projection * glm.lookAt(self.eye, self.target, self.up)
