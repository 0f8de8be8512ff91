"""Creatures as numbers, with no OpenGL."""

__all__: list[str] = []
