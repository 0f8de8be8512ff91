"""How layers affect each other without calling each other."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


@dataclass
class World:
    """What layers published after the previous tick, in world units. Nobody changes it afterwards."""

    # Closed outlines as edges (m, 2, 2). The array stays the same object until the outline changes.
    colliders: NDArray[np.float64] | None = None
    # Things that part grass and hanging roots: x, y, z and radius.
    pushers: list[tuple[float, float, float, float]] = field(default_factory=list)
    # Places (x, y) that cameras and creatures can follow, named "layer" or "layer.part".
    points: dict[str, tuple[float, float]] = field(default_factory=dict)
    # Two corners that a camera with no limits of its own stays within.
    limits: tuple[tuple[float, float], tuple[float, float]] | None = None
    # Palette files to show an indexed scene in, with weights that sum to 1.
    palettes: dict[Path, float] = field(default_factory=dict)
