"""The inspector's tabs for layers, the palette and the rest of the scene."""

import functools
import itertools
from pathlib import Path
from typing import Any

from imgui_bundle import imgui

from tussock.editing.bindings import SceneBinding
from tussock.editing.document import palette_values
from tussock.editing.saving import file_name
from tussock.formats.image import IMAGE_SUFFIXES
from tussock.scene.palette import built_in_palettes
from tussock.scene.scene import SUBJECT
from tussock.scene.settings import LayerSettings
from tussock.scene.textures import WORDS, TextureSettings
from tussock.scene.uniforms import OwnUniform, own_uniforms
from tussock.window import theme
from tussock.window.panels import style, widgets
from tussock.window.panels.form import Form, Scope
from tussock.window.panels.shapes import shapes_of
from tussock.window.panels.widgets import Scale
from tussock.window.session import Session

_LAYER_ROW = 24.0
_MOST_LAYER_ROWS, _LIST_SHARE = 6.5, 0.3
_SWATCH, _MOST_SWATCHES = 28.0, 512
_SCENE_TABLES = ("camera", "light", "render", "tween")
_PLANE = ("depth", "parallax", "vertex_shader", "fragment_shader")


class LayersTab:
    def __init__(self) -> None:
        self.chosen = ""
        self._shown_in = 0.0  # the height of the list when it was last scrolled to the chosen layer
        self._uniforms_for: object = None
        self._uniforms: list[OwnUniform] = []

    def draw(self, form: Form, session: Session) -> None:
        layers, binding = session.scene.layers, SceneBinding(session.document)
        if self.chosen not in layers:
            self._shown_in = 0.0
            tunable = (name for name, layer in session.layers.items() if own_uniforms(layer))
            self.chosen = SUBJECT if SUBJECT in layers else next(tunable, next(iter(layers)))
        imgui.dummy((0, 2))
        # The settings get most of a short window. Half a row shows that there are more.
        rows = int(imgui.get_content_region_avail().y * _LIST_SHARE / _LAYER_ROW) + 0.5
        height = _LAYER_ROW * min(len(layers), max(rows, 1.5), _MOST_LAYER_ROWS)
        if height != self._shown_in:
            self._shown_in, above = height, [*layers].index(self.chosen) - int(height / _LAYER_ROW) + 1
            imgui.set_next_window_scroll((0, max(0, above) * _LAYER_ROW))
        imgui.set_next_window_content_size((0, _LAYER_ROW * len(layers)))  # or a new list cannot scroll yet
        imgui.begin_child("layers", (0, height))
        imgui.push_style_var(imgui.StyleVar_.item_spacing, (0, 0))
        for settings in layers.values():
            self._layer_row(form, binding, settings)
        imgui.pop_style_var()
        imgui.end_child()
        imgui.dummy((0, 2))
        imgui.separator()

        with widgets.scrolling(f"settings of {self.chosen}"):
            self._settings(form, binding, session)

    def _layer_row(self, form: Form, binding: SceneBinding, settings: LayerSettings) -> None:
        imgui.push_id(settings.name)
        start, draw = imgui.get_cursor_screen_pos(), imgui.get_window_draw_list()
        width = imgui.get_content_region_avail().x - 2
        if imgui.invisible_button("row", (max(1, width - 28), _LAYER_ROW)):
            self.chosen = settings.name
        form.widgets.note_place(f"layer {settings.name}")
        if (is_chosen := self.chosen == settings.name) or imgui.is_item_hovered():
            ground = style.packed(theme.RAISED if is_chosen else theme.SLATE)
            draw.add_rect_filled(start, (start.x + width, start.y + _LAYER_ROW - 1), ground, 4)
        ink = theme.TEXT if settings.visible else theme.FAINT
        draw.add_text((start.x + 8, start.y + 4), style.packed(ink), settings.name)
        with style.font(style.SMALL_SIZE):
            left = start.x + width - 34 - imgui.calc_text_size(settings.kind).x
            draw.add_text(
                (left, start.y + 5), style.packed(theme.QUIET if is_chosen else theme.FAINT), settings.kind
            )
        imgui.same_line()
        glyph, ink = (style.SHOWN, theme.QUIET) if settings.visible else (style.HIDDEN, theme.FAINT)
        if form.widgets.icon(glyph, "Show or hide", color=ink):
            form.put(binding, (settings.name, "visible"), not settings.visible)
        imgui.pop_id()

    def _settings(self, form: Form, binding: SceneBinding, session: Session) -> None:
        layer, settings = session.layers[self.chosen], session.scene.layers[self.chosen]
        keys = (settings.name,)
        counts = "  ·  ".join(itertools.starmap(_counted, layer.counts().items()))
        for line in filter(None, [counts, *layer.notes]):
            widgets.caption(line)
        uniforms_for = [(program.build, program.given is None) for program in layer.programs]
        if uniforms_for != self._uniforms_for:
            self._uniforms_for, self._uniforms = uniforms_for, own_uniforms(layer)
        if self._uniforms:
            widgets.heading("Shader uniforms")
        for uniform in self._uniforms:
            imgui.push_id(uniform.name)
            value = settings.uniforms.get(uniform.name, uniform.initial)
            if isinstance(value, str):  # digits; the layer has them as a number or as a colour
                value = layer.settings.uniforms.get(uniform.name, uniform.initial)
            control = functools.partial(_uniform_control, form, uniform, value)
            form.row(binding, (*keys, "uniforms", uniform.name), uniform.name, uniform.about, control)
            imgui.pop_id()
        if samplers := session.stage.samplers(settings.name):
            widgets.heading("Textures")
        for name, texture in samplers.items():
            with form.section(name, opened=True) as opened:
                if opened:
                    sources = [*WORDS, *session.layers, *built_in_palettes()]
                    _texture_rows(form, binding, (*keys, "textures", name), texture, sources)
        own = [shape for shape in shapes_of(type(settings)) if shape.key not in LayerSettings.model_fields]
        # What can be tuned while it runs comes first, and what builds the layer again after that.
        for heading, live in (("Tuning", True), ("Set-up", False)):
            if group := [shape.key for shape in own if shape.declared.live == live]:
                widgets.heading(heading)
                form.table(
                    binding,
                    keys,
                    settings,
                    only=group,
                    open_first=live,
                    scope=Scope(layer.resolved),
                )
        with form.section("Plane and shaders") as opened:
            if opened:
                form.table(binding, keys, settings, only=_PLANE)


def palette_tab(form: Form, session: Session) -> None:
    binding, settings = SceneBinding(session.document), session.scene.settings.palette
    imgui.dummy((0, 4))
    known = {path: name for name, path in built_in_palettes().items()}
    shown = known.get(settings.name, settings.name.name) if settings.name else ""
    width = imgui.get_content_region_avail().x
    picked = widgets.choice(shown, ["", *known.values()], width, "The scene’s own colours")
    form.widgets.note_place("palettes")
    if picked is not None:
        form.later(lambda: session.document.set_together(palette_values(picked or None)))

    colors = session.stage.palette_colors()[:_MOST_SWATCHES]
    across = max(1, int((width + 4) // (_SWATCH + 4)))
    side = (width + 4) / across - 4
    imgui.dummy((0, 2))
    for index, color in enumerate((colors / 255).tolist()):
        if index % across:
            imgui.same_line(0, 4)
        imgui.push_id(index)
        edited = widgets.color(color[:3], side, alpha=False, labelled=False)
        form.widgets.note_place(f"palette.colors.{index}")
        widgets.tooltip(f"Colour {index}", "Click to change it; right-click to put it back")
        if edited or imgui.is_item_clicked(1):
            form.put(binding, ("palette", "colors", str(index)), edited)
        if str(index) in settings.colors:
            corner = imgui.get_item_rect_min()
            for radius, ink in ((4, theme.INK), (2.5, theme.STRAW)):
                imgui.get_window_draw_list().add_circle_filled(
                    (corner.x + 6, corner.y + 6), radius, style.packed(ink)
                )
        imgui.pop_id()
    if not len(colors):
        widgets.caption(
            "Choose a palette, or drop a palette file on the window, to see and edit its colours."
        )
    widgets.heading("Settings")
    form.table(binding, ("palette",), settings, skip=["colors"])


def scene_tab(form: Form, session: Session) -> None:
    binding, settings = SceneBinding(session.document), session.scene.settings
    imgui.dummy((0, 4))
    form.table(binding, (), settings, only=_SCENE_TABLES)
    widgets.heading("Set-up")
    form.table(binding, (), settings, skip=["wind", "palette", *_SCENE_TABLES])


def _texture_rows(
    form: Form, binding: SceneBinding, keys: tuple[str, ...], texture: TextureSettings, words: list[str]
) -> None:
    def control(width: float) -> object:
        source = texture.source
        shown = file_name(source, binding.folder) if isinstance(source, Path) else source or ""
        name = form.widgets.file(shown, binding.folder, width, words)
        if name is not None and not name.strip():
            form.put(binding, keys, None)
        return binding.file(name) if name and Path(name).suffix else (name or "").strip() or None

    about = TextureSettings.model_fields["source"].description or ""
    form.row(binding, (*keys, "source"), "Source", about, control)
    is_image = str(texture.source).lower().endswith(IMAGE_SUFFIXES)
    form.table(binding, keys, texture, only=["filter", "wrap", *["flip", "premultiply"] * is_image])


def _counted(things: str, count: int) -> str:
    return f"1 {things.removesuffix('s')}" if count == 1 else f"{count:,} {things}"


def _uniform_control(form: Form, uniform: OwnUniform, value: Any, width: float) -> Any:
    # The scene may still hold a value from when the uniform had another type.
    initial = uniform.initial if isinstance(uniform.initial, tuple) else (uniform.initial,)
    given = value if isinstance(value, tuple) else (value,)
    numbers = [*given, *initial[len(given) :]][: len(initial)]
    reach = max(abs(uniform.low), abs(uniform.high))
    scale = Scale(uniform.low, uniform.high, 10 * reach, whole=uniform.type[0] in "iu")
    if uniform.is_color:
        return widgets.color(numbers, width, alpha=len(numbers) == 4)
    if uniform.type == "bool":
        edited, ticked = imgui.checkbox("##flag", bool(numbers[0]))
        return int(ticked) if edited else None
    if len(numbers) > 1:
        return form.widgets.numbers(numbers, scale, width)
    return form.widgets.number(numbers[0], scale, width)
