"""What a scene is: its settings, its camera, and what a layer must do."""

__all__: list[str] = []
