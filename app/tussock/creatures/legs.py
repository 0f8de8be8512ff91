"""Whether a rig file walks, told from its raw data. Opening any rig asks, so this imports nothing."""

from collections.abc import Mapping
from typing import Any


def has_legs(rig: Mapping[str, Any]) -> bool:
    nodes, grow = rig.get("nodes"), rig.get("grow")
    parts = [*(nodes if isinstance(nodes, list) else ()), *(grow.values() if isinstance(grow, dict) else ())]
    return any(isinstance(part, dict) and part.get("leg") for part in parts)
