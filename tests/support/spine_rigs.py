"""Small Spine skeletons, written out for a test."""

import json
import math

from tussock import spine

ATLAS = """rig.png
size: 100, 50
square
bounds: 10, 10, 20, 20
other
bounds: 40, 10, 20, 20
trimmed
bounds: 70, 10, 10, 4
offsets: 2, 6, 20, 20
rotate: 90
f08
bounds: 0, 40, 10, 10
f09
bounds: 10, 40, 10, 10
f10
bounds: 20, 40, 10, 10
"""


def document(bones=(), version="4.2.43", attachments=None, **sections):
    """A skeleton with a root, which is the parent of bones that name none."""
    made = {"skeleton": {"spine": version}} if version else {}
    made["bones"] = [{"name": "root"}, *({"parent": "root"} | bone for bone in bones)]
    if attachments is not None:
        made["slots"] = [
            {"name": s, "bone": "root", "attachment": next(iter(e))} for s, e in attachments.items()
        ]
        made["skins"] = [{"name": "default", "attachments": attachments}]
    return made | sections


def write_rig(folder, made, name="rig.json"):
    (folder / "rig.atlas").write_text(ATLAS)
    (folder / name).write_bytes(made if isinstance(made, bytes) else json.dumps(made, indent=1).encode())
    return folder / name


def load_rig(folder, *args, **kwargs):
    return spine.load(write_rig(folder, document(*args, **kwargs)))


def play(folder, *args, at=None, **kwargs):
    """A player of a new skeleton; with `at`, that many seconds into its animation "a"."""
    player = spine.Player(load_rig(folder, *args, **kwargs))
    if at is not None:
        player.set_animation(0, "a", loop=False)
        player.advance(at)
    return player


def keyed(bone="b", **timelines):
    return {"bones": {bone: timelines}}


def region(path="square", **fields):
    return {"path": path, "width": 20, "height": 20, **fields}


def triangle(vertices=(0, 0, 10, 0, 0, 10), **fields):
    mesh = {"type": "mesh", "path": "square", "uvs": [0, 1, 1, 1, 0, 0], "triangles": [0, 1, 2]}
    return mesh | {"vertices": list(vertices), **fields}


def origin(player, bone="b"):
    return player.bones()[bone][4:]


def angle(player, bone="b"):
    a, _, c, *_ = player.bones()[bone]
    return math.degrees(math.atan2(c, a))


def scales(player, bone="b"):
    a, b, c, d, *_ = player.bones()[bone]
    return math.hypot(a, c), math.hypot(b, d)


def tip(player, bone, length):
    a, _, c, _, x, y = player.bones()[bone]
    return a * length + x, c * length + y


def everything():
    """A 4.3 skeleton with a little of each feature."""
    bones = [
        {"name": "thigh", "length": 30, "y": 60, "rotation": -80},
        {"name": "shin", "parent": "thigh", "x": 30, "length": 30},
        {"name": "foot", "x": 10, "y": 15},
        {"name": "tail", "parent": "thigh", "length": 20, "inherit": "noScale"},
        {"name": "copy", "shearY": 10},
        {"name": "bead", "length": 10},
        {"name": "hat", "skin": True, "y": 80},
    ]
    path = {
        "type": "path",
        "vertexCount": 6,
        "lengths": [90],
        "vertices": [0, 0, 0, 0, 30, 9, 60, 9, 90, 0, 99, 0],
    }
    weighted = [1, 1, 0, 0, 1, 2, 1, 30, 0, 0.5, 2, 0, 0, 0.5, 1, 2, 30, 5, 1]
    attachments = {
        "mask": {
            "mask": {"type": "clipping", "end": "leg", "vertexCount": 3, "vertices": [0, 0, 50, 0, 0, 50]}
        },
        "leg": {"leg": triangle(weighted), "twin": {"type": "linkedmesh", "source": "leg", "path": "other"}},
        "spark": {"spark": region("f", sequence={"count": 3, "start": 8, "digits": 2})},
        "rail": {"rail": path},
    }
    constraints = [
        {
            "type": "slider",
            "name": "dial",
            "animation": "blush",
            "bone": "foot",
            "property": "x",
            "scale": 0.02,
        },
        {"type": "ik", "name": "leg", "bones": ["thigh", "shin"], "target": "foot", "softness": 3},
        {"type": "transform", "name": "copy", "bones": ["copy"], "source": "shin"}
        | {"properties": {"rotate": {"to": {"rotate": {}, "x": {"scale": 0.1}}}}},
        {"type": "path", "name": "ride", "bones": ["bead"], "slot": "rail", "rotateMode": "chain"},
        {"type": "physics", "name": "wag", "bone": "tail", "rotate": 1, "x": 0.5, "scaleX": 0.3},
    ]
    walk = {
        "bones": {
            "foot": {
                "translate": [{"curve": [0.3, 0, 0.6, 20, 0.3, 0, 0.6, 5]}, {"time": 1, "x": 20, "y": 5}]
            }
        },
        "slots": {"leg": {"attachment": [{"time": 0.5, "name": "twin"}]}},
        "attachments": {
            "default": {
                "leg": {"leg": {"deform": [{}, {"time": 1, "offset": 2, "vertices": [4, 5]}]}},
                "spark": {"spark": {"sequence": [{"mode": "pingpong", "delay": 0.1}]}},
            }
        },
        "path": {"ride": {"position": [{}, {"time": 1, "value": 1}]}},
        "physics": {"wag": {"reset": [{"time": 0.7}]}},
        "drawOrder": [{"time": 0.25, "offsets": [{"slot": "spark", "offset": -1}]}],
        "events": [{"time": 0.5, "name": "step"}],
    }
    kick = {
        "bones": {"foot": {"rotate": [{"value": 170}], "scale": [{"x": -1}]}},
        "ik": {"leg": [{"time": 0.4, "mix": 0.5}]},
    }
    blush = {"slots": {"spark": {"rgba": [{"color": "ffffffff"}, {"time": 1, "color": "ff000080"}]}}}
    made = document(bones, "4.3.10", attachments, constraints=constraints, events={"step": {"int": 2}})
    made["skins"].append(
        {"name": "hatted", "bones": ["hat"], "attachments": {"spark": {"spark": region("other")}}}
    )
    return made | {"animations": {"walk": walk, "kick": kick, "blush": blush}}
