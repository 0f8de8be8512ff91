"""A bank of sprite grass: overlaid strips, each skewed by one tweened uniform.

An atlas of pixel art keeps its colours, and is scattered on the pixel grid at the whole zoom nearest to
`height`. It gets no haze or soil colour unless you set them, and with no `blades` or `flowers` all its
regions grow.

Parted grass is drawn tuft by tuft, which costs a software renderer several times more. `probe()` gives one
copy of each strip, the front one first, and leaves parting out.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import moderngl
import numpy as np
from pyglm import glm

from tussock.arrays import F64
from tussock.formats.atlas import Region, load_atlas
from tussock.gpu.resources import Geometry, texture_of
from tussock.gpu.state import OVERLAY
from tussock.layers.basic.lines import Lines
from tussock.layers.painted.atlas_texture import AtlasTexture
from tussock.layers.painted.grass_settings import GrassSettings
from tussock.layers.painted.gust_tweens import GustTweens
from tussock.layers.painted.parting import Passers, Stems, Trail
from tussock.layers.painted.scenery import (
    PICTURE_SHADERS,
    copies,
    grid_triangles,
    pictures,
    plane_state,
)
from tussock.scene.layer import Arrays, Frame, Layer, Tick

_LAG = 1 / 3  # of a gust's duration, from one strip to the next
_COLUMNS = 16
_PEAKS = 13  # points along the top of each drawing
_MARGIN = 0.02  # heights left above the blades, for filtering
_CURVED_ROWS = 6
_WIDEST_STRIP = 8192  # texels
# Soil fills the gaps between the roots, higher up the thicker the grass is. In a strip's heights.
_SOIL_PER_BLADE, _LEAST_SOIL, _MOST_SOIL = 0.025, 0.06, 0.225
_DEBUG_COLORS = ((1.0, 0.9, 0.2, 1.0), (1.0, 0.3, 0.6, 1.0), (0.2, 0.9, 1.0, 1.0), (1.0, 1.0, 1.0, 1.0))


@dataclass
class _Strip:
    height: float
    drawings: Geometry  # in heights, from the strip's bottom left corner
    stems: Stems  # the same, to be bent
    mesh: Geometry  # `rest`, the soil, and `rest` again less the air above the blades
    rest: F64  # the whole strip's vertices, as the shader gets them
    picture: moderngl.Framebuffer = field(init=False)
    parted: moderngl.Framebuffer | None = None  # for one copy at a time that has been pushed aside


class Grass(Layer[GrassSettings]):
    """Each strip's drawings are combined into one picture, so a frame draws every pixel of it only once."""

    Settings = GrassSettings
    reacts = True

    def setup(self) -> None:
        settings = self.settings
        atlas, self._passers = load_atlas(settings.atlas), Passers(self)
        self._blades, self._flowers = settings.growing(atlas.by_name)
        names, self._pixel_art = [*self._blades, *self._flowers], None
        if settings.pixels or "atlas" in settings.model_fields_set:  # looking for pixel art takes time
            from tussock.layers.painted.pixel_grass import PixelGrass, pixel_drawings

            if drawings := pixel_drawings(settings, atlas, names):
                self._pixel_art = PixelGrass(self, drawings, self._blades, self._flowers)
                return
        self._span = settings.span * settings.height
        self._solid = min(max(_SOIL_PER_BLADE * sum(self._blades.values()), _LEAST_SOIL), _MOST_SOIL)
        self._sheet = AtlasTexture(self.gpu, settings.atlas, names)
        regions = [region for drawings in self._sheet.regions.values() for region in drawings]
        self._texels = max((region.full_size[1] for region in regions), default=1)  # in a drawing's height
        self._shapes = {
            name: np.array(list(map(self._shape, drawings))) for name, drawings in self._sheet.regions.items()
        }
        self._program = self.program("scenery/grass.vert", "scenery/picture.frag")
        self._combiner = self.gpu.program(*PICTURE_SHADERS)
        self._bent_rows = self.gpu.buffer()
        self._bent = self.gpu.geometry((self._bent_rows, "2f 2f", "in_position", "in_uv"))
        self._strips = [self._plan(index) for index in range(settings.strips)]
        self._lines = Lines(self)
        self._tweens = GustTweens(settings.strips, _LAG)
        self._pictures = self.gpu.group()
        self._combined_for: object = None

    def tick(self, tick: Tick) -> None:
        self._passers.remember(tick.world)

    def snapshot(self) -> Arrays:
        return {"pushers": self._passers.pushers}

    def restore(self, state: Arrays) -> None:
        self._passers.pushers = state["pushers"]

    def draw(self, frame: Frame) -> None:
        settings, view = self.settings, frame.view
        trail = self._passers.trail(frame, settings.push * settings.height, settings.ground)
        if self._pixel_art:
            self._pixel_art.draw(view, trail)
            return
        self._combine(view.pixel)
        for index, (strip, motion) in reversed(list(enumerate(self._moving()))):
            reach = abs(motion["u_skew"]) * (1 + settings.ripple) * strip.height
            left, count = copies(view, settings.parallax, -self._span / 2, self._span, reach)
            uniforms = motion | settings.tinting(index)
            for copy in range(count if trail else 1):
                origin = left + copy * self._span, settings.ground
                parted = trail and self._part(strip, trail, origin)
                self._program.draw(
                    strip.mesh,
                    plane_state(view),
                    instances=1 if trail else count,
                    first=0 if parted else len(strip.rest),  # bent blades may reach into the air
                    vertices=strip.mesh.vertices - len(strip.rest),
                    u_origin=origin,
                    u_texture=texture_of(parted or strip.picture),
                    **uniforms,
                )

    def draw_overlay(self, frame: Frame) -> None:
        """The quads of one copy of each strip, as the vertex shader has left them."""
        if self._pixel_art:  # which shows its parts as colours
            return
        quads = self.probe(frame)["moved"][:, :2].reshape(len(self._strips), -1, 6, 2)
        for corners, color in zip(quads, _DEBUG_COLORS, strict=False):
            self._lines.segments(corners[:, [0, 1, 1, 2]], color)  # the left side and the top

    def probe(self, frame: Frame) -> Arrays:
        """One copy of each strip, the front one first."""
        if self._pixel_art:
            return self._pixel_art.probe()
        origin = (-self._span / 2, self.settings.ground)
        rest, moved = [], []
        for strip, motion in self._moving():
            x, y, up = strip.rest.astype(np.float32).T
            rest.append(np.column_stack([x + origin[0], y + origin[1] + up * strip.height, 0 * x]))
            moved.append(
                self._program.read_back(strip.mesh, "v_position", vertices=len(x), u_origin=origin, **motion)
            )
        return {"rest": np.vstack(rest), "moved": np.vstack(moved)}

    def counts(self) -> Mapping[str, int]:
        if self._pixel_art:
            return {"drawings": self._pixel_art.drawings}
        return {"drawings": sum(strip.drawings.vertices for strip in self._strips) // 6}

    def _part(self, strip: _Strip, trail: Trail, origin: tuple[float, float]) -> moderngl.Framebuffer | None:
        """The picture for one copy of a strip, with the stretch in which stems lean drawn again."""
        if not (parted := strip.stems.parted(trail, origin)):
            return None
        (start, end, triangles), (width, rows) = parted, strip.picture.size
        left, right = math.floor(start * width), math.ceil(end * width)
        target = strip.parted = strip.parted or self._picture((width, rows))
        self.gpu.upload(self._bent_rows, triangles.astype(np.float32))
        target.scissor = 0, 0, width, rows
        with self.gpu.drawing_into(target):
            self.gpu.gl.copy_framebuffer(target, strip.picture)
            self._clear(target, left, right)
            target.scissor = left, 0, right - left, rows
            self._draw_drawings(strip, self._bent, vertices=len(triangles), u_origin=(0.0, 0.0))
        return target

    def _moving(self) -> list[tuple[_Strip, dict[str, Any]]]:
        """Each strip with the uniforms that move it."""
        settings, wind = self.settings, self.wind
        push = wind.settings.strength * wind.heading[0] * settings.sway
        shared = {"u_span": self._span, "u_curve": settings.curve, "u_ripple": settings.ripple}
        skews = self._tweens.skews(wind.gusts, self.clock.time)
        return [
            (strip, {"u_skew": push * skew, "u_height": strip.height, **shared})
            for strip, skew in zip(self._strips, skews, strict=True)
        ]

    def _plan(self, index: int) -> _Strip:
        settings, random = self.settings, self.random(f"strip {index}")
        height = settings.height * settings.shrink**index
        quads, peaks, roots = self._scatter(random, self._span / height)
        along = np.linspace(0, 1, _COLUMNS + 1)
        floor = settings.floor(index, along)
        ups = np.linspace(0, 1, _CURVED_ROWS + 1 if settings.curve else 2)

        def grid(tops: F64 | float) -> F64:
            up = np.minimum(ups[:, None], tops)
            return np.dstack(np.broadcast_arrays(along * self._span, floor, up, along, up))

        blades = grid(_skyline(peaks, self._span / height).clip(self._solid + _MARGIN, 1))
        # Soil reaches down to where the strip in front hides it. It is the picture's bottom row, drawn out.
        if index:
            hidden = settings.floor(index - 1, along) + self._solid * height / settings.shrink
            depth = np.maximum(floor - hidden, 0) / height
        else:
            depth = (floor - floor.min()) / height + settings.skirt
        soil = np.stack([blades[0], blades[0]])
        soil[0, :, 2], soil[..., 3] = -depth, 0.5
        rest = grid_triangles(grid(1.0))
        rows = np.vstack([rest, grid_triangles(soil), grid_triangles(blades)]).astype(np.float32)
        mesh = self.gpu.geometry((self.gpu.buffer(rows), "3f 2f", "in_position", "in_uv"), vertices=len(rows))
        stems = Stems(quads, roots, self._span / height, height, floor)
        return _Strip(height, pictures(self.gpu, quads), stems, mesh, rest[:, :3])

    def _scatter(self, random: np.random.Generator, length: float) -> tuple[F64, F64, F64]:
        """Drawings at random along a strip one unit high, from back to front: quads, peaks and roots' x."""
        quads, order = [np.zeros((0, 7 + _PEAKS, 4))], [np.zeros(0)]
        for table, in_drifts in ((self._blades, False), (self._flowers, True)):
            for name, density in table.items():
                count = round(density * length)
                if in_drifts:
                    drifts = (np.arange(count // 2 + 1) + random.random()) * length / (count // 2 + 1)
                    x = random.choice(drifts, count) + random.normal(0, 0.28, count)
                    size = random.uniform(0.7, 1, count)
                else:
                    x = (np.arange(count) + random.random(count)) * length / max(count, 1)
                    # Tall and short alternate, and whole stretches swell and dip.
                    swell = np.sin(math.tau * (x / length * round(length * 0.7) + random.random()))
                    size = (1 - 0.5 * ((np.arange(count) * 0.618) % 1)) * (0.9 + 0.1 * swell)
                shapes = self._shapes[name]
                chosen = shapes[random.integers(len(shapes), size=count)]
                chosen[..., :2] *= size[:, None, None]
                widths = random.choice([1, 1, -1], count) * random.uniform(0.9, 1.15, count)
                chosen[..., 0] *= widths[:, None]
                chosen[..., 0] += x[:, None] % length
                quads.append(chosen)
                order.append(0.2 - size if in_drifts else -size)
        placed = np.vstack(quads)[np.argsort(np.concatenate(order), kind="stable")]
        return placed[:, :6], placed[:, 6:-1, :2], placed[:, -1, 0]

    def _shape(self, region: Region) -> F64:
        """Rows of x, y, u, v for a drawing one unit high: its quad's six, points along its top, its root."""
        quad = self._sheet.stand(region, 0, 0, 1)
        peaks = np.zeros((_PEAKS, 4))
        peaks[:, 0] = np.linspace(quad[0, 0], quad[2, 0], _PEAKS)
        tops = 1 - self._sheet.skyline(region, _PEAKS - 1)
        peaks[:, 1] = np.maximum(np.append(tops[0], tops), np.append(tops, tops[-1]))
        return np.vstack([quad, peaks, np.zeros(4)])

    def _combine(self, pixel: float) -> None:
        """Draw each strip's drawings into its picture, a little finer than the frame's pixels."""
        settings = self.settings
        scale = 2 ** (
            math.ceil(3 * math.log2(1.1 * self._span / pixel)) / 3
        )  # steps, so that resizing is cheap
        width = round(min(max(scale, 16), 2 * self._texels * settings.span, _WIDEST_STRIP, self.gpu.max_size))
        if self._combined_for == (width, self._combiner.build):
            return
        self._combined_for = width, self._combiner.build
        self._pictures.release()
        for strip in self._strips:
            length = self._span / strip.height
            rows = min(max(round(width / length), 2), _WIDEST_STRIP, self.gpu.max_size)
            strip.picture, strip.parted = self._picture((width, rows)), None
            with self.gpu.drawing_into(strip.picture):
                self._clear(strip.picture, 0, width)
                # Three times over, for what hangs over one end comes in at the other.
                self._draw_drawings(strip, strip.drawings, instances=3, u_origin=(-length, 0.0))

    def _picture(self, size: tuple[int, int]) -> moderngl.Framebuffer:
        target = self._pictures.target(size)
        texture_of(target).filter = (moderngl.LINEAR, moderngl.LINEAR)
        return target

    def _clear(self, picture: moderngl.Framebuffer, left: int, right: int) -> None:
        """Leave only soil between two columns of texels."""
        for color, share in (((0.0, 0.0, 0.0, 0.0), 1.0), ((*self.settings.soil[:3], 1.0), self._solid)):
            picture.clear(color=color, viewport=(left, 0, right - left, math.ceil(share * picture.height)))

    def _draw_drawings(self, strip: _Strip, drawings: Geometry, **keywords: Any) -> None:
        length = self._span / strip.height
        self._combiner.draw(
            drawings,
            OVERLAY,
            u_view_projection=glm.ortho(0, length, 0, 1, -1, 1),
            u_span=length,
            u_scale=1.0,
            u_texture=self._sheet.texture(0.75 * self._texels / strip.picture.height),
            u_gain=(1.0, 1.0, 1.0, 1.0),
            u_lift=(0.0, 0.0, 0.0),
            **keywords,
        )


def _skyline(peaks: F64, length: float) -> F64:
    """Heights at the sides of the columns, such that the line through them passes over every peak."""
    columns = peaks[..., 0] / length * _COLUMNS
    if (np.abs(np.diff(columns)) > 1).any():  # a drawing so wide that its peaks could miss a column
        return np.ones(_COLUMNS + 1)
    tops = np.zeros(_COLUMNS)
    np.maximum.at(tops, np.floor(columns).astype(int) % _COLUMNS, peaks[..., 1])
    tops = np.maximum(tops, np.roll(tops, 1)) + _MARGIN
    return np.append(tops, tops[0])


LAYER = Grass
