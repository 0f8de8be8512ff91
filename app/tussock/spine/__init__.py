"""Spine skeletons, played with no OpenGL."""

__all__: list[str] = []
