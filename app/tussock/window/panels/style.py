"""The panels' look. Lengths are in the interface's pixels."""

from collections.abc import Iterator
from contextlib import contextmanager

from imgui_bundle import imgui

from tussock.window import theme
from tussock.window.theme import Rgba

TEXT_SIZE = 15.0
SMALL_SIZE = 13.0
PADDING = 14.0
CLEAR: Rgba = (0, 0, 0, 0)

# Font Awesome's code points.
PLAY, PAUSE, BACK, FORWARD, RESTART = "\uf04b", "\uf04c", "\uf048", "\uf051", "\uf049"
UNDO, REDO, SHOWN, HIDDEN, FOLDER = "\uf2ea", "\uf2f9", "\uf06e", "\uf070", "\uf07b"
SAVE_AS = "\uf56e"
OPEN, CLOSED, CROSS, PLUS, MINUS = "\uf078", "\uf054", "\uf00d", "+", "\u2212"

# The panels' ground is the colour that the window is cleared to, which is far quicker than blending it.
_COLORS: dict[Rgba, tuple[str, ...]] = {
    theme.TEXT: ("text", "input_text_cursor"),
    theme.FAINT: ("text_disabled", "scrollbar_grab_hovered", "scrollbar_grab_active"),
    (25, 31, 33, 255): ("popup_bg",),
    theme.SLATE: ("frame_bg", "button", "header_hovered", "separator"),
    theme.RAISED: (
        *("frame_bg_hovered", "frame_bg_active", "button_hovered", "button_active"),
        *("header", "header_active", "border", "scrollbar_grab"),
    ),
    theme.STRAW: ("check_mark", "slider_grab", "slider_grab_active", "nav_cursor"),
    theme.faded(theme.MOSS, 0.5): ("text_selected_bg",),
    CLEAR: ("window_bg", "child_bg", "scrollbar_bg"),
}


def apply() -> None:
    style, fonts = imgui.get_style(), imgui.get_io().fonts
    for color, roles in _COLORS.items():
        for role in roles:
            style.set_color_(imgui.Col_[role], vector(color))
    if selected := imgui.Col_.__members__.get("checkbox_selected_bg"):
        style.set_color_(selected, vector(theme.SLATE))
    style.window_padding = imgui.ImVec2(PADDING, 10)
    style.frame_padding = imgui.ImVec2(8, 4)
    style.item_spacing = imgui.ImVec2(6, 4)
    style.item_inner_spacing = imgui.ImVec2(4, 4)
    style.window_border_size = style.child_border_size = 0
    style.frame_rounding = style.grab_rounding = 4
    style.window_rounding = style.popup_rounding = style.scrollbar_rounding = 6
    style.scrollbar_size = 10
    style.indent_spacing = 12
    style.font_size_base = TEXT_SIZE
    for face in ("regular", "icons", "bold"):
        settings = imgui.ImFontConfig()
        settings.merge_mode = face == "icons"
        if file := theme.font_file(face):
            fonts.add_font_from_file_ttf(str(file), TEXT_SIZE * (0.8 if face == "icons" else 1), settings)
        elif face != "icons":
            fonts.add_font_default()


def vector(color: Rgba) -> imgui.ImVec4:
    return imgui.ImVec4(*(channel / 255 for channel in color))


def packed(color: Rgba) -> int:
    """A colour as draw lists take it."""
    return int.from_bytes(bytes(color), "little")


@contextmanager
def font(size: float = TEXT_SIZE, *, bold: bool = False) -> Iterator[None]:
    imgui.push_font(imgui.get_io().fonts.fonts[int(bold)], size)
    yield
    imgui.pop_font()


@contextmanager
def colors(**roles: Rgba) -> Iterator[None]:
    for role, color in roles.items():
        imgui.push_style_color(imgui.Col_[role], packed(color))
    yield
    imgui.pop_style_color(len(roles))
