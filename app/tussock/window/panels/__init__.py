"""The Dear ImGui panels. Nothing here is imported until one is opened."""

__all__: list[str] = []
