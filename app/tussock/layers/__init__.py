"""Layers join a model to its shaders."""

__all__: list[str] = []
