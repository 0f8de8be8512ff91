"""How much of the sky the ground hides.

llvmpipe shades hidden pixels when it multisamples, so the sky is told to leave those out.
"""

import math
from typing import Any

from tussock.scene.camera import View
from tussock.scene.layer import Layer


def is_seen_from_above(layer: Layer[Any], view: View, altitude: float) -> bool:
    """Whether a ground is sure to show its top and no hole. A user's shader might move it, or cut one."""
    settings = layer.settings
    if (
        any(program.build.is_own for program in layer.programs)
        or settings.depth
        or settings.parallax != 1
        or view.depth_range is None
    ):
        return False
    return altitude > 2 * view.depth_range[0] * math.hypot(
        1, *view.slope
    )  # clear of the near plane's corners


def hide_sky(layer: Layer[Any], view: View, lowest: float, radius: float) -> None:
    """After drawing a ground that `is_seen_from_above`. It reaches `radius` from the origin."""
    assert view.depth_range
    reach = min(radius - math.hypot(view.eye.x, view.eye.z), view.depth_range[1])
    if reach > 0:
        layer.gpu.device.hidden_below = (lowest - view.eye.y) / reach
