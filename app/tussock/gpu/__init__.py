"""OpenGL: contexts, shader programs that reload, and the objects that they draw."""

__all__: list[str] = []
