"""Tussock makes plants and creatures move with shaders and maths."""

from typing import TYPE_CHECKING

from tussock.errors import TussockError
from tussock.lazy import lazy_exports

if TYPE_CHECKING:
    from tussock import creatures, formats, motion, spine
    from tussock.stage.stage import Stage

__all__ = ["Stage", "TussockError", "creatures", "formats", "motion", "spine"]
__version__ = "0.1.0"

__getattr__ = lazy_exports(
    __name__,
    {
        "Stage": "tussock.stage.stage",
        "creatures": "tussock.creatures",
        "formats": "tussock.formats",
        "motion": "tussock.motion",
        "spine": "tussock.spine",
    },
)
