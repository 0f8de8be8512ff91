"""The table from a kind of layer to its module, whose `LAYER` is its class."""

import importlib
from collections.abc import Mapping
from typing import Any

from tussock.errors import TussockError, unknown_name
from tussock.lazy import collection_paused
from tussock.scene.layer import Layer

Kinds = Mapping[str, type[Layer[Any]]]

BUILT_IN = {
    "blades": "landscape.blades",
    "burrowers": "cave.burrowers",
    "cavern": "cave.cavern",
    "clouds": "painted.clouds",
    "crowd": "spine.crowd",
    "fireflies": "cave.fireflies",
    "flag": "plants.flag",
    "floor": "basic.floor",
    "flowers": "landscape.flowers",
    "fullscreen": "basic.fullscreen",
    "grass": "painted.grass",
    "ground": "landscape.ground",
    "hills": "painted.hills",
    "label": "basic.label",
    "mesh": "plants.mesh",
    "motes": "painted.motes",
    "painted_sky": "painted.painted_sky",
    "pool": "pool.pool",
    "pool_cover": "pool.pool_cover",
    "rain": "landscape.rain",
    "rig": "rigs.rig",
    "roamer": "cave.roamer",
    "shore": "landscape.shore",
    "sky": "landscape.sky",
    "spider": "cave.spider",
    "spine": "spine.skeleton",
    "sprite": "plants.sprite",
    "sunbeams": "landscape.sunbeams",
    "swarm": "rigs.swarm",
    "terrain": "levels.terrain",
    "trees": "plants.trees",
    "undergrowth": "cave.undergrowth",
    "walker": "rigs.walker",
}


def layer_class(kind: str, own: Kinds | None = None) -> type[Layer[Any]]:
    """A Stage's `own` kinds come first. Only the kind asked for is imported, so a scene pays for no other."""
    if own and kind in own:
        return own[kind]
    if kind not in BUILT_IN:
        cause = unknown_name("kind of layer", kind, [*BUILT_IN, *(own or ())])
        raise TussockError(cause if own else f"{cause} (add a kind of your own with --layers FILE.py)")
    with collection_paused():
        found: type[Layer[Any]] = importlib.import_module(f"tussock.layers.{BUILT_IN[kind]}").LAYER
    return found
