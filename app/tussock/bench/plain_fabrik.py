"""FABRIK in plain Python: the baselines that Python's time and the rig solver are held against."""

import math

Chain = list[tuple[float, float]]


def straight_chain(nodes: int) -> Chain:
    """Bones of length 1 along +x."""
    return [(float(index), 0.0) for index in range(nodes)]


def one_pass(chain: Chain, target: tuple[float, float]) -> None:
    """In and out once, with no angle limits."""
    root = chain[0]
    for end, order in ((target, range(len(chain) - 1, -1, -1)), (root, range(len(chain)))):
        x, y = chain[order[0]] = end
        for node in order[1:]:
            dx, dy = chain[node][0] - x, chain[node][1] - y
            distance = math.sqrt(dx * dx + dy * dy) or 1.0
            x, y = chain[node] = x + dx / distance, y + dy / distance


def solve(chain: Chain, target: tuple[float, float], sway: float, iterations: int) -> None:
    """The rig solver's algorithm for one chain on a locked base. `sway` is degrees each way at a joint."""
    cos, sin = math.cos(math.radians(sway)), math.sin(math.radians(sway))
    _outwards(chain, cos, sin)
    for _ in range(iterations):
        _inwards(chain, target, cos, sin)
        _outwards(chain, cos, sin)


def _inwards(chain: Chain, target: tuple[float, float], cos: float, sin: float) -> None:
    x, y = target
    along_x, along_y, limit = 1.0, 0.0, -2.0  # nothing lies beyond the tip to limit it
    for node in range(len(chain) - 1, 0, -1):
        parent_x, parent_y = chain[node - 1]
        along_x, along_y = _within(x - parent_x, y - parent_y, along_x, along_y, limit, cos, sin)
        chain[node] = x, y
        x, y, limit = x - along_x, y - along_y, cos


def _outwards(chain: Chain, cos: float, sin: float) -> None:
    x, y = chain[0]
    along_x, along_y = 1.0, 0.0
    for node in range(1, len(chain)):
        next_x, next_y = chain[node]
        along_x, along_y = _within(next_x - x, next_y - y, along_x, along_y, cos, cos, sin)
        x, y = chain[node] = x + along_x, y + along_y


def _within(
    dx: float, dy: float, along_x: float, along_y: float, limit: float, cos: float, sin: float
) -> tuple[float, float]:
    distance = math.sqrt(dx * dx + dy * dy)
    x, y = (dx / distance, dy / distance) if distance else (along_x, along_y)
    if x * along_x + y * along_y >= limit:
        return x, y
    turn = -sin if along_x * y < along_y * x else sin
    return along_x * cos - along_y * turn, along_y * cos + along_x * turn
