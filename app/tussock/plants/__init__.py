"""Plants as numbers: geometry and wind weights, with no OpenGL."""

__all__: list[str] = []
