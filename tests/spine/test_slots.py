"""Attachments, skins and slot timelines. Expected values are worked out by hand."""

import numpy as np
import pytest
from PIL import Image

from support.spine_rigs import play, region, triangle


def flat(array):
    return pytest.approx(np.ravel(array).tolist(), abs=1e-4)


def names(player):
    return [slot.name for slot in player.slots()]


def test_a_region_is_a_quad_from_its_bottom_left(tmp_path):
    (slot,) = play(
        tmp_path, attachments={"s": {"e": region(x=100, rotation=90, scaleX=2, name="own")}}
    ).slots()
    assert (slot.name, slot.attachment, slot.kind, slot.blend, slot.dark) == (
        "s",
        "own",
        "region",
        "normal",
        None,
    )
    assert flat(slot.vertices) == [110, -20, 90, -20, 90, 20, 110, 20]
    assert flat(slot.uvs) == [0.1, 0.6, 0.1, 0.2, 0.3, 0.2, 0.3, 0.6]


def test_a_trimmed_and_turned_region_on_a_page_of_another_size_than_declared(tmp_path):
    Image.new("RGBA", (200, 100)).save(tmp_path / "rig.png")
    (slot,) = play(tmp_path, attachments={"s": {"e": region("trimmed")}}).slots()
    assert flat(slot.vertices) == [-8, -4, -8, 0, 2, 0, 2, -4]
    assert flat(slot.uvs * (200, 100)) == [74, 20, 70, 20, 70, 10, 74, 10]


def test_a_vertex_may_have_any_number_of_influences(tmp_path):
    bones = [{"name": str(i), "x": 10 * i} for i in range(1, 7)]
    six = [6, *(number for bone in range(1, 7) for number in (bone, 0, bone, 1 / 6))]
    (slot,) = play(tmp_path, bones, attachments={"s": {"e": triangle([*six, 0, 1, 2, 1, 1, 1])}}).slots()
    assert flat(slot.vertices) == [35, 3.5, 0, 0, 21, 1]


@pytest.mark.parametrize("version", ["2.1.25", "3.8.99", "4.2.1"])
def test_deform_in_each_notation(tmp_path, version):
    keys = [{}, {"time": 1, "offset": 3, "vertices": [8, 4]}]
    group, entry = {"2": ("ffd", keys), "3": ("deform", keys), "4": ("attachments", {"deform": keys})}[
        version[0]
    ]
    attachments = {"s": {"e": triangle()}}
    skins = {"skins": {"default": attachments}} if version[0] == "2" else {}
    animations = {"a": {group: {"default": {"s": {"e": entry}}}}}
    player = play(tmp_path, (), version, attachments, at=0.25, animations=animations, **skins)
    assert flat(player.slots()[0].vertices) == [0, 0, 10, 2, 1, 10]


@pytest.mark.parametrize(("shares", "moved"), [(True, 5), (False, 0)])
def test_a_linked_mesh_borrows_vertices_and_perhaps_timelines(tmp_path, shares, moved):
    linked = {"type": "linkedmesh", "parent": "e", "path": "other", "timelines": shares, "color": "ff0000ff"}
    animation = {
        "slots": {"s": {"attachment": [{"time": 1, "name": "twin"}]}},
        "attachments": {"default": {"s": {"e": {"deform": [{"vertices": [5]}]}}}},
    }
    player = play(
        tmp_path, attachments={"s": {"e": triangle(), "twin": linked}}, at=0, animations={"a": animation}
    )
    player.advance(1)
    (slot,) = player.slots()
    assert (slot.attachment, slot.color) == ("twin", (1, 0, 0, 1))
    assert flat(slot.vertices) == [moved, 0, 10, 0, 0, 10]
    assert flat(slot.uvs[0]) == [0.4, 0.6]


def test_a_linked_mesh_in_another_slot_uses_its_own_bone_and_shares_deforms(tmp_path):
    attachments = {
        "s": {"e": triangle()},
        "t": {"e": {"type": "linkedmesh", "source": "e", "slot": "s", "path": "other"}},
    }
    slots = [{"name": "s", "bone": "root"}, {"name": "t", "bone": "b", "attachment": "e"}]
    animations = {"a": {"attachments": {"default": {"s": {"e": {"deform": [{"vertices": [5]}]}}}}}}
    player = play(
        tmp_path, [{"name": "b", "y": 100}], "4.3.1", attachments, at=0, slots=slots, animations=animations
    )
    assert flat(player.slots()[0].vertices) == [5, 100, 10, 100, 0, 110]


@pytest.mark.parametrize(
    ("mode", "frames"),
    [
        ("hold", "000000"),
        ("once", "012222"),
        ("loop", "012012"),
        ("pingpong", "012101"),
        ("onceReverse", "210000"),
        ("loopReverse", "210210"),
        ("pingpongReverse", "210121"),
    ],
)
def test_sequences(tmp_path, mode, frames):
    attachments = {"s": {"e": region("f", sequence={"count": 3, "start": 8, "digits": 2, "setup": 1})}}
    keys = [{"time": 1, "mode": mode, "delay": 1}, {"time": 99}]
    animations = {"a": {"attachments": {"default": {"s": {"e": {"sequence": keys}}}}}}
    player = play(tmp_path, attachments=attachments, at=0.5, animations=animations)
    shown = ""
    for _ in range(7):
        shown += str(round(player.slots()[0].uvs[0, 0] * 10))
        player.advance(1)
    assert shown == f"1{frames}"


def test_colours_multiply_and_stay_in_range(tmp_path):
    slots = [{"name": "s", "bone": "root", "attachment": "e", "dark": "000000", "blend": "screen"}]
    timelines = {
        "rgb2": [{"light": "ffffff", "dark": "000000"}, {"time": 1, "light": "00ffff", "dark": "0000ff"}],
        "alpha": [{"value": 1, "curve": [0.3, 5, 0.6, 5]}, {"time": 1, "value": 0}],
    }
    attachments, animations = {"s": {"e": region(color="ff33ffff")}}, {"a": {"slots": {"s": timelines}}}
    (slot,) = play(tmp_path, attachments=attachments, slots=slots, at=0.5, animations=animations).slots()
    assert flat(slot.color) == [0.5, 0.2, 1, 1]
    assert (slot.dark, slot.blend) == ((0, 0, 0.5), "screen")


def test_draw_order_and_folders(tmp_path):
    animation = {
        "drawOrder": [
            {"time": 1, "offsets": [{"slot": "a", "offset": 2}, {"slot": "d", "offset": -3}]},
            {"time": 3},
        ],
        "drawOrderFolder": [
            {"slots": ["b", "d"], "keys": [{"time": 2, "offsets": [{"slot": "b", "offset": 1}]}]}
        ],
    }
    player = play(
        tmp_path, (), "4.3.1", {name: {"e": region()} for name in "abcd"}, at=0, animations={"a": animation}
    )
    assert names(player) == list("abcd")
    for expected in ("bdac", "dbac", "adcb"):
        player.advance(1)
        assert names(player) == list(expected)


def test_a_clip_lasts_until_after_its_end_slot_and_ignores_a_second(tmp_path):
    clip = {"type": "clipping", "vertexCount": 3, "vertices": [0, 0, 9, 0, 0, 9], "end": "b"}
    pieces = {"clip": clip, "a": region(), "second": clip | {"end": "c"}, "b": region(), "c": region()}
    player = play(tmp_path, attachments={name: {"e": piece} for name, piece in pieces.items()})
    assert [slot.clip for slot in player.slots()] == ["clip", "clip", None]
    first = player.shapes()[0]
    assert (first.kind, first.end, first.vertices.ravel().tolist()) == ("clipping", "b", [0, 0, 9, 0, 0, 9])


def test_points_and_boxes_are_shapes(tmp_path):
    box = {"type": "boundingbox", "vertexCount": 3, "vertices": [0, 0, 9, 0, 0, 9]}
    player = play(tmp_path, attachments={"muzzle": {"e": {"type": "point", "x": 3}}, "body": {"e": box}})
    player.position = (100, 0)
    player.advance(0)
    assert not player.slots()
    assert [(shape.kind, shape.vertices[0, 0]) for shape in player.shapes()] == [
        ("point", 103),
        ("boundingbox", 100),
    ]


def test_skins_combine_over_the_default_and_bring_their_bones_and_constraints(tmp_path):
    bones = [
        {"name": "head", "skin": True},
        {"name": "hat", "parent": "head", "skin": True, "y": 5},
        {"name": "eye"},
    ]
    slots = [
        {"name": name, "bone": bone, "attachment": "e"} for name, bone in [("body", "root"), ("hat", "hat")]
    ]
    skins = [
        {
            "name": "default",
            "attachments": {"body": {"e": region(name="plain")}, "hat": {"e": region(name="cap")}},
        },
        {"name": "red", "attachments": {"body": {"e": region(name="red")}}},
        {
            "name": "posh",
            "attachments": {"body": {"e": region(name="posh")}},
            "bones": ["hat"],
            "ik": ["look"],
        },
    ]
    ik = [{"name": "look", "bones": ["eye"], "target": "hat", "skin": True}]
    player = play(tmp_path, bones, slots=slots, skins=skins, ik=ik)
    for worn, shown in [("red", "red"), ("posh red", "red cap"), ("red posh", "posh cap"), ("", "plain")]:
        player.set_skin(*worn.split())
        assert [slot.attachment for slot in player.slots()] == shown.split()
        assert ("head" in player.bones()) == ("posh" in worn)
        assert player.bones()["eye"][2] == ("posh" in worn)
