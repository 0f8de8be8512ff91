"""Drawing layers whose shaders read pictures: the one below, another layer's, a buffer or their own last."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

import moderngl
import numpy as np

from tussock.errors import TussockError
from tussock.gpu.layer_gpu import Gpu
from tussock.gpu.program import Program
from tussock.gpu.resources import set_sampling, texture_of
from tussock.gpu.state import COVER
from tussock.layers.basic.fullscreen import VERTEX_SHADER, Fullscreen
from tussock.scene.layer import Frame, Layer, LayerContext
from tussock.scene.shader_inputs import Moment
from tussock.scene.textures import BELOW, LAYER, PALETTE
from tussock.stage.feeds import Buffer, Feed, Feeds, Reader, is_post
from tussock.stage.layer_stack import LayerStack
from tussock.stage.palette_pass import PalettePass

Size = tuple[int, int]

_SPARE_UNIT = 15  # samplers of different types may not share a texture unit, even when they are unfed


class Scope(NamedTuple):
    """One frame or tick, and what the renderer does for it."""

    stack: LayerStack
    frame: Frame
    is_tick: bool
    supersample: int
    output: Size
    opaque: bool
    standard_uniforms: Callable[[Layer[Any]], dict[str, object]]  # a new dictionary
    cast_shadows: Callable[[], None]
    draw_below: Callable[[Layer[Any]], moderngl.Framebuffer]


class Pictures:
    def __init__(self, context: LayerContext, palette: PalettePass) -> None:
        self._context = context
        self._palette = palette
        self._gpu = context.new_gpu()
        self._device = self._gpu.device
        self._targets: dict[object, tuple[moderngl.Framebuffer, Gpu]] = {}
        self._palettes: dict[int, moderngl.Texture] = {}  # by length

    def begin(self, scope: Scope) -> None:
        self._scope, self._feeds = scope, scope.stack.feeds
        self._drawn: dict[tuple[str, str], Any] = {}  # by what it is, and the layer's name
        self._waiting: set[tuple[str, str]] = set()

    def release(self) -> None:
        self._gpu.release()

    def prepare(self, layers: Iterable[Layer[Any]]) -> None:
        """Draw the other layers' pictures that these read. That may need the targets that they draw into."""
        for layer in layers:
            if layer.name in self._feeds and not self._shows_kept(layer):
                self._prepare(self._feeds[layer.name])

    def enter(self, layer: Layer[Any], size: Size | None = None) -> None:
        """Give the device the layer's uniforms and textures. A picture below that is not ready is black."""
        self._device.begin_layer(layer.name)
        if (feeds := self._feeds.get(layer.name)) is None:
            self._device.uniforms = self._scope.standard_uniforms(layer)
            self._device.uniforms.update(layer.settings.uniforms)
            self._device.textures = {}
            return
        size = size or self._full_size(layer)
        if feeds.buffers and not feeds.buffers_feed_back and ("buffers", layer.name) not in self._drawn:
            for buffer in feeds.buffers:
                buffer.target.fit(size)
                self._draw_buffer(feeds, buffer)
            self._drawn["buffers", layer.name] = True
        self._bind(feeds, feeds.main, size)

    def draw(self, layer: Layer[Any], canvas: moderngl.Framebuffer) -> None:
        """The layer's turn in the colour pass. `canvas` is in use, and holds the picture below."""
        if layer.name in self._feeds:
            self._device.begin_layer(layer.name)
            if self._feeds[layer.name].reads(BELOW) and not self._shows_kept(layer):
                self._copy_below(layer, canvas)
            if isinstance(layer, Fullscreen) and self._draws_aside(layer, canvas):
                self._show(layer, canvas)
                return
        self.enter(layer)
        layer.draw(self._scope.frame)

    def _draws_aside(self, layer: Fullscreen, canvas: moderngl.Framebuffer) -> bool:
        return (
            self._feeds[layer.name].keeps_picture
            or self._state_size(layer.name) not in (None, canvas.size)
            or (layer.is_foreign and self._device.mode == "indices")
        )

    def _show(self, layer: Fullscreen, canvas: moderngl.Framebuffer) -> None:
        picture = self._picture(layer)
        is_whole_zoom = not any(side % own for side, own in zip(canvas.size, picture.size, strict=True))
        set_sampling(picture, "nearest" if is_whole_zoom else "linear", "clamp")
        self._device.uniforms, self._device.textures = self._scope.standard_uniforms(layer), {}
        layer.show(picture)

    def tick(self, ticking: Iterable[Feeds]) -> None:
        """Advance these layers' feedback, in order."""
        for feeds in self._scope.stack.with_feedback:
            for target in feeds.state:
                (target.clear if feeds.started is None else target.fit)(self._full_size(feeds.layer))
            if feeds.started is None:
                feeds.started = self._scope.frame.tick
        for feeds in ticking:
            layer = feeds.layer
            self._device.begin_layer(layer.name)
            self._device.use(self._device.context.resting_target)
            self._prepare(feeds, below=True)
            if feeds.keeps_picture and not isinstance(layer, Fullscreen):
                self._scope.cast_shadows()
            for buffer in feeds.buffers * feeds.buffers_feed_back:
                self._draw_buffer(feeds, buffer)
            if layer.feedbacks:
                self.enter(layer)
                layer.draw_feedback(self._scope.frame)
            if feeds.keeps_picture:
                with feeds.picture.drawing(keep=_discards(layer)), self._marked("keeping", layer):
                    self._draw_alone(layer, feeds.picture.size)
            self._drawn.clear()

    @property
    def _is_indexed(self) -> bool:
        return self._context.scene.render.target == "indexed"

    def _full_size(self, layer: Layer[Any]) -> Size:
        return self._scope.output if is_post(layer, self._feeds) else self._scope.frame.view.size

    def _shows_kept(self, layer: Layer[Any]) -> bool:
        return self._feeds[layer.name].keeps_picture and isinstance(layer, Fullscreen)

    def _state_size(self, name: str) -> Size | None:
        """Of the feedback that a layer reads. Its shader counts on its own pixels matching those texels."""
        feeds = self._feeds.get(name)
        if feeds is None or feeds.keeps_picture:
            return feeds.picture.size if feeds and not feeds.picture.fixed_size else None
        sizes = (target.size for target in feeds.state if not target.fixed_size and target.scale == 1)
        return next(sizes, None) or next(filter(None, map(self._state_size, feeds.layers_read())), None)

    def _prepare(self, feeds: Feeds, *, below: bool = False) -> None:
        for name in feeds.layers_read():
            other = self._scope.stack.layers[name]
            if ("picture", name) in self._drawn or (name in self._feeds and self._feeds[name].keeps_picture):
                continue
            with self._marked("picture", other):
                if name in self._feeds:
                    self._prepare(self._feeds[name], below=True)
                if not isinstance(other, Fullscreen):
                    self._scope.cast_shadows()
                self._device.use(self._device.context.resting_target)
                self._picture(other)
        if below and feeds.reads(BELOW) and (BELOW, feeds.layer.name) not in self._drawn:
            self._copy_below(feeds.layer, self._scope.draw_below(feeds.layer))

    @contextmanager
    def _marked(self, what: str, layer: Layer[Any]) -> Iterator[None]:
        if (what, layer.name) in self._waiting:
            raise TussockError(f"{layer.name} reads the picture below, in which a layer reads {layer.name}'s")
        self._waiting.add((what, layer.name))
        try:
            yield
        finally:
            self._waiting.discard((what, layer.name))

    def _picture(self, layer: Layer[Any]) -> moderngl.Texture:
        """The layer alone, whether or not it is visible."""
        feeds = self._feeds.get(layer.name)
        if feeds and feeds.keeps_picture:
            return feeds.picture.texture
        if ("picture", layer.name) not in self._drawn:
            size = self._state_size(layer.name) if isinstance(layer, Fullscreen) else None
            target = self._target(("picture", layer.name), size or self._full_size(layer), "float32")
            with self._device.detour(target):
                target.clear()
                self._draw_alone(layer, target.size)
            self._drawn["picture", layer.name] = texture_of(target)
        picture: moderngl.Texture = self._drawn["picture", layer.name]
        return picture

    def _draw_alone(self, layer: Layer[Any], size: Size) -> None:
        if isinstance(layer, Fullscreen):
            self.enter(layer, size)
            layer.draw_unblended()
            return
        scratch = self._target(("alone", layer.name), size, "float32", depth=True)
        with self._device.detour(scratch):
            scratch.clear()
            self._device.use(scratch, "indices" if self._is_indexed else "color")
            self.enter(layer, size)
            layer.draw(self._scope.frame)
            if layer.translucent:
                layer.draw_translucent(self._scope.frame)
        self._copy(layer, texture_of(scratch), u_is_indexed=self._is_indexed)

    def _draw_buffer(self, feeds: Feeds, buffer: Buffer) -> None:
        self._bind(feeds, buffer.reader, buffer.target.size)
        with buffer.target.drawing(keep=buffer.discards and feeds.buffers_feed_back):
            buffer.reader.programs[0].draw(self._triangle, COVER, tussock_keep_alpha=True)

    def _copy_below(self, layer: Layer[Any], canvas: moderngl.Framebuffer) -> None:
        how: dict[str, Any] = {"u_opaque": self._scope.opaque}
        is_transmittance = self._device.mode == "transmittance"
        if not isinstance(canvas.color_attachments[0], moderngl.Texture):  # it is multisampled
            with self._device.detour(resolved := self._target("resolved", canvas.size)):
                self._device.gl.copy_framebuffer(resolved, canvas)
            canvas = resolved
        drawn = texture_of(canvas)
        if is_transmittance:  # the colours are those of the pass before
            how |= {"u_has_transmittance": True, "u_transmittance": drawn}
            drawn = self._drawn[BELOW, layer.name]
        else:
            how["u_is_indexed"] = self._is_indexed and not is_post(layer, self._feeds)
        target = self._target((BELOW, layer.name, is_transmittance), canvas.size)
        with self._device.detour(target):
            self._copy(layer, drawn, **how)
        self._drawn[BELOW, layer.name] = texture_of(target)
        self._drawn.pop(("buffers", layer.name), None)  # the shadow pass drew them with nothing below

    def _copy(self, layer: Layer[Any], drawn: moderngl.Texture, **how: Any) -> None:
        self._device.uniforms, self._device.textures = self._scope.standard_uniforms(layer), {}
        self._copier.draw(self._triangle, COVER, u_drawn=drawn, **how)

    def _bind(self, feeds: Feeds, reader: Reader, size: Size) -> None:
        layer, scope, context = feeds.layer, self._scope, self._context
        textures = {name: self._texture(feeds, feed) for name, feed in reader.feeds.items()}
        uniforms = scope.standard_uniforms(layer)
        uniforms |= {"u_resolution": size, "u_pixel": 2 * scope.frame.view.half_size[0] / size[0]}
        for name in reader.own_names:
            uniforms.pop(name, None)
        for name, (declared, _, _) in reader.unfed.items():
            uniforms[name] = self._black if declared.type == "sampler2D" else _SPARE_UNIT
        # A shader that counts in pixels draws the same picture when supersampled, unless it reads one.
        is_scaled = reader.is_foreign and size == scope.frame.view.size and not is_post(layer, self._feeds)
        is_scaled &= not any(_is_picture(feed) for feed in reader.feeds.values()) and reader is feeds.main
        scale = 1 / scope.supersample if is_scaled else 1.0
        uniforms["tussock_coord_scale"] = (scale, scale, 1.0, 1.0)
        clock, tick = context.clock, scope.frame.tick
        now = Moment(
            round(clock.time, 9) % clock.period if clock.period else clock.time,
            tick - feeds.started if feeds.started is not None and feeds.state else tick,
            context.tick_rate,
            (size[0] * scale, size[1] * scale),
            context.inputs.mouse_at(tick),
            tick,
            scope.frame.view,
        )
        uniforms |= {name: value(now) for name, value in reader.inputs.items()}
        sizes = {name: texture.size for name, texture in textures.items()}
        for name in reader.sized:
            uniforms[f"{name}Resolution"] = (*sizes.get(name, (0, 0)), float(name in sizes))
        if "iChannel" in reader.sized:
            channels = (sizes.get(f"iChannel{number}") for number in range(4))
            uniforms["iChannelResolution"] = np.array(
                [(*each, 1) if each else (0, 0, 0) for each in channels]
            )
        self._device.uniforms = uniforms | layer.settings.uniforms
        self._device.textures = dict(textures)

    def _texture(self, feeds: Feeds, feed: Feed) -> moderngl.Texture:
        source, name = feed.source, feeds.layer.name
        if isinstance(source, moderngl.Texture):
            texture = source
        elif isinstance(source, Buffer):
            texture = source.target.texture
        elif source == BELOW:
            texture = self._drawn.get((BELOW, name)) or self._black
        elif source == PALETTE:
            texture = self._shown_palette(name)
        elif (
            source == LAYER + name and feeds.picture.keeps_previous and ("keeping", name) not in self._waiting
        ):
            texture = feeds.picture.previous  # it has been drawn for this tick already
        else:
            texture = self._picture(self._scope.stack.layers[source.removeprefix(LAYER)])
        has_levels = texture is source and texture.filter[0] == moderngl.LINEAR_MIPMAP_LINEAR
        if feed.filter == "mipmap" and not has_levels:
            texture.build_mipmaps()
        set_sampling(texture, feed.filter, feed.wrap)
        return texture

    def _shown_palette(self, reader: str) -> moderngl.Texture:
        colors = self._palette.colors()[None]
        if not colors.size:
            raise TussockError(f"{reader} reads the scene's palette, and it has none; set palette.name")
        if colors.size not in self._palettes:
            self._palettes[colors.size] = self._gpu.texture(colors)
        self._gpu.upload(self._palettes[colors.size], colors)
        return self._palettes[colors.size]

    def _target(
        self, purpose: object, size: Size, dtype: str = "uint8", *, depth: bool = False
    ) -> moderngl.Framebuffer:
        key = purpose, self._scope.is_tick  # their sizes may differ, and they take turns
        target, owner = self._targets.get(key) or (None, self._gpu.group())
        if target is None or target.size != size:
            owner.release()
            target = owner.target(size, dtype=dtype, depth=depth)
            self._targets[key] = target, owner
        return target

    # A scene that reads no picture makes none of these.
    @cached_property
    def _copier(self) -> Program:
        return self._gpu.program(VERTEX_SHADER, "common/copy.frag")

    @cached_property
    def _triangle(self) -> Any:
        return self._gpu.geometry(vertices=3)

    @cached_property
    def _black(self) -> moderngl.Texture:
        return self._gpu.texture(np.array([[[0, 0, 0, 255]]], np.uint8))


def _is_picture(feed: Feed) -> bool:
    return not (isinstance(feed.source, moderngl.Texture) or feed.source == PALETTE)


def _discards(layer: Layer[Any]) -> bool:
    return isinstance(layer, Fullscreen) and "discard" in layer.programs[0].build.fragment.text
