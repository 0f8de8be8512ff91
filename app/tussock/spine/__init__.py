"""Spine skeletons, played with no OpenGL."""

from typing import TYPE_CHECKING

from tussock.lazy import lazy_exports

if TYPE_CHECKING:
    from tussock.spine.crowd import Crowd
    from tussock.spine.loading import load
    from tussock.spine.model import SkeletonData
    from tussock.spine.player import Player

__all__ = ["Crowd", "Player", "SkeletonData", "load"]

__getattr__ = lazy_exports(
    __name__,
    {
        "Crowd": "tussock.spine.crowd",
        "Player": "tussock.spine.player",
        "SkeletonData": "tussock.spine.model",
        "load": "tussock.spine.loading",
    },
)
