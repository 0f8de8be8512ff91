"""Sedge's bones, constraints and slots, laid out in the setup pose's own coordinates."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from art.sedge import body, head
from art.sedge.brush import Painting, Point
from art.sedge.coats import Coat

HEAD_CENTRE = (8.0, 232.0)
ANKLE_HEIGHT = 17.0
_GROUND = -14.0  # in the paintings; the root bone stands here
_ANKLE = _GROUND + ANKLE_HEIGHT
_END = math.inf


@dataclass(frozen=True)
class Bone:
    parent: str | None
    start: Point
    end: Point

    @property
    def angle(self) -> float:
        return math.atan2(self.end[1] - self.start[1], self.end[0] - self.start[0])

    def local(self, point: Point) -> Point:
        x, y = point[0] - self.start[0], point[1] - self.start[1]
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        return round(x * cos + y * sin, 2), round(y * cos - x * sin, 2)


def _chain(names: str, parent: str, *joints: Point) -> dict[str, Bone]:
    own = names.split()
    return {name: Bone([parent, *own][at], joints[at], joints[at + 1]) for at, name in enumerate(own)}


def _level(parent: str | None, x: float, y: float, length: float = 0) -> Bone:
    """A bone that points right, so that its keys move it along the screen's own axes."""
    return Bone(parent, (x, y), (x + length, y))


BONES = {
    "root": _level(None, 0, _GROUND),
    "shadow": _level("root", -14, _GROUND + 2),
    "near-foot": _level("root", -15, _ANKLE, 30),
    "far-foot": _level("root", 19, _ANKLE + 3, 30),
    "hip": _level("root", 0, 86),
    **_chain("near-thigh near-shin", "hip", (-15, 84), (-10, 44), (-15, _ANKLE)),
    **_chain("far-thigh far-shin", "hip", (19, 87), (24, 47), (19, _ANKLE + 3)),
    **_chain("tail1 tail2 tail3 tail4", "hip", (-30, 86), (-82, 92), (-134, 118), (-172, 166), (-206, 230)),
    **_chain("belly chest", "hip", (0, 86), (0, 126), (0, 164)),
    **_chain("near-arm near-paw", "chest", (-21, 148), (-21, 118), (-19, 86)),
    **_chain("far-arm far-paw", "chest", (31, 150), (31, 120), (33, 88)),
    "neck": _level("chest", 4, 166),
    **_chain("scarf1 scarf2 scarf3 scarf4", "neck", *((-46 - 40 * at, 166) for at in range(5))),
    **_chain("tassel1 tassel2 tassel3", "neck", *((-44 - 38 * at, 162) for at in range(4))),
    "head": _level("neck", 6, 176, 60),
    "gaze": _level("head", 6, 176),  # move it, and the face turns that way
    "face": _level("head", 34, 216),
    "eyes": _level("face", 34, 228),
    **_chain("near-ear near-ear-tip", "head", (-38, 284), (-58, 336), (-76, 392)),
    **_chain("far-ear far-ear-tip", "head", (60, 284), (76, 338), (88, 390)),
    **_chain("sprout sprout-tip", "head", (20, 299), (21, 328), (26, 362)),
}  # fmt: skip

# bone: inertia, strength, damping, mass, gravity. A weak spring on a light bone is what the wind moves most.
_SPRINGS = {
    # The wind aims each end of the scarf from its knot. Stiffer links after that keep the keyed ripple.
    "scarf1": (0.3, 1.1, 0.8, 0.022, 4.2),
    **{f"scarf{at}": (0.12, 30, 0.7, 0.03, 7) for at in (2, 3, 4)},
    "tassel1": (0.3, 1.5, 0.8, 0.022, 8.5),
    **{f"tassel{at}": (0.12, 30, 0.7, 0.03, 11) for at in (2, 3)},
    **{f"tail{at}": (0.2, 160 - 15 * at, 0.84, 0.85, 0) for at in (2, 3, 4)},
    "near-ear-tip": (0.4, 90, 0.8, 0.3, 0),
    "far-ear-tip": (0.4, 100, 0.8, 0.3, 0),
    "sprout-tip": (0.2, 22, 0.84, 0.07, 0),
}


@dataclass(frozen=True)
class Strip:
    """A mesh of rungs across a straight axis, each fitted to the painting.

    `rungs` maps a distance along the axis to a place in `bones`: 1.25 is three parts of the second bone to
    one of the third. Infinity stands for the end of the painting.
    """

    axis_degrees: float
    bones: str
    rungs: dict[float, float]


@dataclass(frozen=True)
class Slot:
    bone: str
    pictures: list[str]  # the first is shown in the setup pose
    strip: Strip | None = None
    offset: Point = (0, 0)
    scale: float = 1
    extra: dict[str, Any] = field(default_factory=dict)


def _leg(side: str, **placing: Any) -> Slot:
    rungs = {-_END: 3, 11: 2.85, 17: 2.4, 26: 1.95, 36: 1.74, 45: 1.48, 55: 1.22, 72: 1, _END: 0.9}
    return Slot(
        f"{side}-thigh", ["leg"], Strip(90, f"hip {side}-thigh {side}-shin {side}-foot", rungs), **placing
    )


def _arm(side: str, **placing: Any) -> Slot:
    rungs = {-_END: 1, 104: 0.95, 114: 0.66, 124: 0.32, 137: 0.05, _END: 0}
    return Slot(f"{side}-arm", ["arm"], Strip(90, f"{side}-arm {side}-paw", rungs), **placing)


def _ear(side: str, axis: float) -> Slot:
    strip = Strip(axis, f"head {side}-ear {side}-ear-tip", {-_END: 0, 72: 0.5, 104: 1.3, 136: 1.9, _END: 2})
    return Slot(f"{side}-ear", [f"{side}-ear"], strip, HEAD_CENTRE)


_FAR = {"color": "d8c8dcff"}
_TAIL = {-_END: 0, 100: 1, 130: 1.6, 160: 2.1, 190: 2.6, 220: 3.1, 255: 3.7, _END: 4}
_SCARF = {-_END: 0, 66: 0.2, 85: 0.6, 104: 1, 123: 1.5, 142: 2, 162: 2.5, 181: 2.9, _END: 3}
_TASSEL = {-_END: 0, 72: 0.1, 98: 0.55, 124: 1, 150: 1.55, _END: 2}

SLOTS = {  # back to front
    "shadow": Slot("shadow", ["shadow"], offset=(-14, _GROUND + 2)),
    "tail": Slot("tail1", ["tail"], Strip(150, "hip tail1 tail2 tail3 tail4", _TAIL)),
    "far-arm": _arm("far", offset=(52, 2), extra=_FAR),
    "tassel": Slot(
        "tassel1", ["scarf"], Strip(180, "tassel1 tassel2 tassel3", _TASSEL), (-10, 39), 0.74, _FAR
    ),
    "scarf": Slot("scarf1", ["scarf"], Strip(180, "scarf1 scarf2 scarf3 scarf4", _SCARF), (-2, 9), 0.95),
    "far-leg": _leg("far", offset=(34, 3), extra=_FAR),
    "torso": Slot("belly", ["torso"], Strip(90, "hip belly chest", {-_END: 0, 90: 0.6, 130: 1.6, _END: 2})),
    "near-leg": _leg("near"),
    "near-arm": _arm("near"),
    "collar": Slot("neck", ["collar"]),
    "far-ear": _ear("far", 74),
    "skull": Slot("head", ["skull"], offset=HEAD_CENTRE),
    "near-ear": _ear("near", 112),
    "sprout": Slot(
        "sprout", ["sprout"], Strip(90, "sprout sprout-tip", {-_END: 0, 92: 0.45, _END: 1}), HEAD_CENTRE
    ),
    "eyes": Slot("eyes", ["eyes-open", "eyes-happy"], offset=HEAD_CENTRE),
    "lids": Slot("face", ["eyes-shut"], offset=HEAD_CENTRE, extra={"attachment": None}),
    "mouth": Slot("face", ["smile", "grin"], offset=HEAD_CENTRE),
}

SHARED_PICTURES: dict[str, Callable[[], Painting]] = {
    "shadow": body.ground_shadow,
    "eyes-open": head.open_eyes,
    "eyes-happy": head.happy_eyes,
    "eyes-shut": head.shut_eyes,
    "smile": head.smile,
    "grin": head.grin,
}
COAT_PICTURES: dict[str, Callable[[Coat], Painting]] = {
    "tail": body.tail,
    "arm": body.arm,
    "leg": body.leg,
    "torso": body.torso,
    "scarf": body.scarf_end,
    "collar": body.collar,
    "skull": head.skull,
    "near-ear": head.near_ear,
    "far-ear": head.far_ear,
    "sprout": head.sprout,
}


def bones() -> list[dict[str, Any]]:
    listed: list[dict[str, Any]] = [{"name": "root"}]
    for name, bone in BONES.items():
        if bone.parent:
            parent = BONES[bone.parent]
            x, y = parent.local(bone.start)
            turn = (math.degrees(bone.angle - parent.angle) + 180) % 360 - 180
            length = round(math.dist(bone.start, bone.end), 2)
            values = {"length": length, "rotation": round(turn, 2), "x": x, "y": y}
            listed.append({"name": name, "parent": bone.parent} | {k: v for k, v in values.items() if v})
            if name in ("neck", "near-arm", "far-arm"):  # the body squashes; what hangs on it does not
                listed[-1]["inherit"] = "noScale"
    return listed


def slots() -> list[dict[str, Any]]:
    listed = [
        {"name": name, "bone": s.bone, "attachment": s.pictures[0]} | s.extra for name, s in SLOTS.items()
    ]
    return [{key: value for key, value in slot.items() if value} for slot in listed]


def constraints() -> dict[str, list[dict[str, Any]]]:
    legs = [
        {"name": f"{side}-leg", "order": order, "bones": [f"{side}-thigh", f"{side}-shin"]}
        | {"target": f"{side}-foot", "bendPositive": False, "stretch": True}
        for order, side in enumerate(("near", "far"))
    ]
    glance = {
        "name": "gaze",
        "order": 2,
        "bones": ["face"],
        "target": "gaze",
        "local": True,
        "relative": True,
    }
    glance |= {"mixRotate": 0, "mixX": 0.026, "mixScaleX": 0, "mixShearY": 0}
    springs = [
        {"name": bone, "order": order, "bone": bone, "rotate": 1}
        | dict(zip(("inertia", "strength", "damping", "mass", "gravity"), values, strict=True))
        for order, (bone, values) in enumerate(_SPRINGS.items(), 3)
    ]
    return {"ik": legs, "transform": [glance], "physics": springs}
