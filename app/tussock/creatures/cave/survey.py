"""Kernels that measure a level once, when it is loaded."""

import numpy as np
from numpy.typing import NDArray

from tussock.motion.collision import Outline, cast_ray, nearest_point
from tussock.motion.kernel import bare_kernel


@bare_kernel
def measure_clearance(outline: Outline, clearance: NDArray[np.float32], spacing: float) -> None:
    """Lower each value above zero to the distance from its point, on a square grid, to the outline."""
    for row in range(clearance.shape[0]):
        for column in range(clearance.shape[1]):
            reach = np.float64(clearance[row, column])
            if reach > 0.0:
                clearance[row, column] = nearest_point(outline, column * spacing, row * spacing, reach)[2]


@bare_kernel
def cast_rays(outline: Outline, rays: NDArray[np.float64], fractions: NDArray[np.float64]) -> None:
    """How far along each ray (x, y, dx, dy) the outline is."""
    for ray in range(len(rays)):
        fractions[ray] = cast_ray(outline, rays[ray, 0], rays[ray, 1], rays[ray, 2], rays[ray, 3])[0]
