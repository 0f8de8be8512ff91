"""Tweens, wind, rigs and L-systems. Nothing here imports OpenGL, and only rigs import numba."""

from tussock.lazy import lazy_exports

__all__: list[str] = []

__getattr__ = lazy_exports(__name__, {})
