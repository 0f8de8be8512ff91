"""Frames as files: pictures, clips, sheets and image tests."""

__all__: list[str] = []
