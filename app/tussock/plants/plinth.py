"""Stands to show plants on."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tussock.formats.mesh_data import Floats, check_counts
from tussock.plants.plant import Plant
from tussock.plants.shapes import joined, lathe, plain

_SOIL = (0.3, 0.22, 0.16)
_SIDES = 32


def plinths(feet: Floats, radius: float, color: Sequence[float]) -> Plant:
    """A round planter from y = 0 up to each of `feet`, as one mesh that does not bend."""
    check_counts(0, len(feet) * _SIDES * 32, None)
    stone, soil = plain(color), plain(_SOIL)
    walls, beds = [], []
    for x, top, z in feet.tolist():
        lip = top + 0.06 * radius
        rim = [
            (1.0, -0.1),
            (1.0, -0.04),
            (0.985, -0.01),
            (0.96, 0.0),
            (0.86, 0.0),
            (0.84, -0.02),
            (0.84, -0.1),
        ]
        wall = lathe(
            [(radius, 0.0), *((radius * r, max(lip + radius * y, 0.0)) for r, y in rim)], stone, _SIDES
        )
        bed = lathe(
            [
                (0.85 * radius, top - 0.01 * radius),
                (0.4 * radius, top + 0.03 * radius),
                (0.0, top + 0.05 * radius),
            ],
            soil,
            _SIDES,
        )
        for parts, part in ((walls, wall), (beds, bed)):
            shade = np.ones((len(part.positions), 4), np.float32)
            shade[part.positions[:, 1] == 0, 3] = 0.7  # darker towards the floor
            parts.append(
                replace(part, positions=part.positions + np.array([x, 0, z], np.float32), colors=shade)
            )
    mesh = joined(walls + beds)
    mesh = replace(mesh, materials=(stone, soil), material_ids=mesh.triangle_materials() // len(feet))
    return Plant(mesh, np.zeros((len(mesh.positions), 4), np.float32))
