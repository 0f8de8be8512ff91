"""The benchmark: each figure is a ratio taken in one run."""

__all__: list[str] = []
