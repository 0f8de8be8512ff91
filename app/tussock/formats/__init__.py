"""Readers for users' files. Nothing here imports OpenGL."""

from typing import TYPE_CHECKING

from tussock.lazy import lazy_exports

if TYPE_CHECKING:
    from tussock.formats.mesh import load_mesh
    from tussock.formats.palette import load_palette

__all__ = ["load_mesh", "load_palette"]

__getattr__ = lazy_exports(
    __name__, {"load_mesh": "tussock.formats.mesh", "load_palette": "tussock.formats.palette"}
)
