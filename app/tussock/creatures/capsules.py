"""Segments for bodies that are not rigs: straight tapered bones with round ends."""

import math

from tussock.creatures.tracing import FRINGE, LOOK_WORDS, SECTION
from tussock.motion.kernel import bare_kernel
from tussock.motion.limbs import Doubles
from tussock.motion.rig_layout import Floats

SEGMENTS_A_CAPSULE = 3


@bare_kernel
def trace_capsules(capsules: Doubles, looks: Floats, pixel: float, out: Floats, row: int) -> int:
    """Write capsules from `row` on, for as long as they fit, and return the next free row.

    A capsule is x, y and radius at each end. `looks` holds one `Look.words()` for each.
    """
    for index in range(min(len(capsules), len(looks), (len(out) - row) // SEGMENTS_A_CAPSULE)):
        ends = capsules[index]
        heading = math.atan2(ends[4] - ends[1], ends[3] - ends[0])
        ux, uy = math.cos(heading), math.sin(heading)
        for segment in range(SEGMENTS_A_CAPSULE):
            for half in range(2):
                section, word = segment + half, half * SECTION
                end = 3 * (section // 2)
                radius = max(ends[end + 2], 0.5 * pixel) + FRINGE * pixel
                cap = radius * (-1.0 if section == 0 else 1.0 if section == 3 else 0.0)
                x, y = ends[end] + ux * cap, ends[end + 1] + uy * cap
                out[row, word], out[row, word + 1] = x - uy * radius, y + ux * radius
                out[row, word + 2], out[row, word + 3] = x + uy * radius, y - ux * radius
                out[row, word + 4], out[row, word + 5], out[row, word + 6] = section // 2, cap, 1.0
            for word in range(LOOK_WORDS):
                out[row, 2 * SECTION + word] = looks[index, word]
            row += 1
    return row
