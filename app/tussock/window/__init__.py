"""The window and its workbench."""

__all__: list[str] = []
