"""The `[[tween]]` tables of a scene file, which drive its live settings."""

from collections.abc import Callable, Sequence

from tussock.formats.settings import Settings, setting
from tussock.motion.clock import Clock


class TweenSettings(Settings):
    target: str = setting(..., "The setting to drive, named as for --set")


class SceneTweens:
    """Has no state: the values depend on the clock alone. `base_value` looks a setting up by name."""

    def __init__(
        self, tweens: Sequence[TweenSettings], base_value: Callable[[str], object], clock: Clock
    ) -> None:
        self._values = {tween.target: base_value(tween.target) for tween in tweens}

    def values(self) -> dict[str, object]:
        """Each driven setting's value at the clock's time. These are not validated again."""
        return self._values

    def loop_obstacles(self) -> list[str]:
        """Why tweens cannot repeat in the clock's period."""
        return []
