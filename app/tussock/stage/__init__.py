"""Running a scene: opening it, ticking it and drawing its passes in order."""

__all__: list[str] = []
