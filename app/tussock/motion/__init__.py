"""Tweens, wind, rigs and L-systems. Nothing here imports OpenGL, and only rigs import numba."""

from typing import TYPE_CHECKING

from tussock.lazy import lazy_exports

if TYPE_CHECKING:
    from tussock.motion.bezier import BezierPath
    from tussock.motion.easings import EASINGS, easing
    from tussock.motion.lsystem.system import LSystem
    from tussock.motion.lsystem.turtle import Turtle
    from tussock.motion.rig import Node, Rig, Step
    from tussock.motion.rig_batch import RigBatch
    from tussock.motion.timeline import Timeline, TweenManager
    from tussock.motion.tween import Accessor, Tween

__all__ = [
    "EASINGS",
    "Accessor",
    "BezierPath",
    "LSystem",
    "Node",
    "Rig",
    "RigBatch",
    "Step",
    "Timeline",
    "Turtle",
    "Tween",
    "TweenManager",
    "easing",
]

__getattr__ = lazy_exports(
    __name__,
    {
        "Accessor": "tussock.motion.tween",
        "BezierPath": "tussock.motion.bezier",
        "EASINGS": "tussock.motion.easings",
        "LSystem": "tussock.motion.lsystem.system",
        "Node": "tussock.motion.rig",
        "Rig": "tussock.motion.rig",
        "RigBatch": "tussock.motion.rig_batch",
        "Step": "tussock.motion.rig",
        "Timeline": "tussock.motion.timeline",
        "Turtle": "tussock.motion.lsystem.turtle",
        "Tween": "tussock.motion.tween",
        "TweenManager": "tussock.motion.timeline",
        "easing": "tussock.motion.easings",
    },
)
