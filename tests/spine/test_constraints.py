"""Constraints of each kind. Expected values come from geometry and from the springs' equations."""

import math

import pytest

from support.spine_rigs import angle, keyed, origin, play, scales, tip


def approx(expected, tolerance=1e-3):
    return pytest.approx(expected, abs=tolerance)


def limb(tmp_path, goal, version="4.2.1", upper=(), **settings):
    bones = [
        {"name": "a", "length": 30, **dict(upper)},
        {"name": "b", "parent": "a", "x": 30, "length": 40},
        {"name": "goal", "x": goal[0], "y": goal[1]},
    ]
    return play(
        tmp_path, bones, version, ik=[{"name": "ik", "bones": ["a", "b"], "target": "goal", **settings}]
    )


@pytest.mark.parametrize("version", ["2.1.25", "4.2.1"])
def test_one_bone_aims_in_every_direction(tmp_path, version):
    ik = [{"name": "ik", "bones": ["b"], "target": "goal"}]
    player = play(tmp_path, [{"name": "b", "rotation": 20}, {"name": "goal"}], version, ik=ik)
    player.scale = (-0.001, 0.001)  # a skeleton scaled to metres
    for degrees in range(-179, 180, 7):
        player.drive("goal", (math.cos(math.radians(degrees)), math.sin(math.radians(degrees))))
        player.advance(0)
        assert angle(player) == approx(degrees, 1e-5)


@pytest.mark.parametrize(
    ("settings", "distance", "expected"),
    [
        ({"mix": 0.5}, 20, (45, 1, 1)),
        ({"stretch": True, "scaleY": "uniform"}, 20, (90, 2, 2)),
        ({"stretch": True, "scaleY": "volume"}, 20, (90, 2, 0.5)),
        ({"stretch": True}, 5, (90, 1, 1)),
        ({"compress": True}, 5, (90, 0.5, 1)),
    ],
)
def test_one_bone_mixes_and_stretches(tmp_path, settings, distance, expected):
    constraints = [{"type": "ik", "name": "ik", "bones": ["b"], "target": "goal", **settings}]
    bones = [{"name": "b", "length": 10}, {"name": "goal", "y": distance}]
    player = play(tmp_path, bones, "4.3.1", constraints=constraints)
    assert (angle(player), *scales(player)) == approx(expected)


@pytest.mark.parametrize("version", ["2.1.25", "3.8.99", "4.2.1"])
@pytest.mark.parametrize(("positive", "knee"), [(True, (18, -24)), (False, (18, 24))])
def test_two_bones_make_a_right_triangle(tmp_path, version, positive, knee):
    player = limb(tmp_path, (50, 0), version, bendPositive=positive)
    assert (*origin(player), *tip(player, "b", 40)) == approx((*knee, 50, 0))


@pytest.mark.parametrize(
    "upper", [{"scaleY": 0.6}, {"scaleX": 1.4}, {"scaleX": -1}, {"scaleX": -1, "scaleY": -1}]
)
def test_two_bones_reach_whatever_their_scale(tmp_path, upper):
    assert tip(limb(tmp_path, (20, 45), upper=upper), "b", 40) == approx((20, 45))


@pytest.mark.parametrize(
    ("settings", "reached"), [({}, 70), ({"stretch": True}, 80), ({"softness": 20}, 70 - 20 * 0.25**2)]
)
def test_a_goal_out_of_reach(tmp_path, settings, reached):
    assert tip(limb(tmp_path, (0, 80), **settings), "b", 40) == approx((0, reached))


SOURCE = {"name": "source", "x": 40, "y": 20, "rotation": 60, "scaleX": 3}
FOLLOWER = {"name": "b", "x": 10, "rotation": 20, "scaleX": 2}


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, (45, 25, 10, 2.5)),
        ({"relative": True}, (55, 30, 10, 4)),
        ({"local": True}, (45, 25, 10, 1.25)),
        ({"local": True, "relative": True}, (55, 30, 10, 4)),
    ],
)
def test_transform_modes(tmp_path, settings, expected):
    mixes = {"mixRotate": 0.5, "mixX": 0.5, "mixScaleX": 0.5, "mixShearY": 0.5, "rotation": 10}
    transform = [{"name": "t", "bones": ["b"], "target": "source", **mixes, **settings}]
    player = play(tmp_path, [SOURCE, FOLLOWER, {"name": "child", "parent": "b"}], transform=transform)
    assert (angle(player, "child"), *origin(player, "child"), scales(player, "child")[0]) == approx(expected)


@pytest.mark.parametrize(("clamp", "y"), [(False, 105), (True, 50)])
def test_one_property_can_drive_another(tmp_path, clamp, y):
    properties = {
        "rotate": {"offset": 10, "to": {"x": {"scale": 0}, "y": {"offset": 5, "scale": 2, "max": 50}}}
    }
    mapped = {"type": "transform", "name": "t", "bones": ["b"], "source": "source", "properties": properties}
    player = play(tmp_path, [SOURCE, FOLLOWER], "4.3.1", constraints=[mapped | {"clamp": clamp}])
    assert (angle(player), *origin(player)) == approx((20, 0, y))


@pytest.mark.parametrize(("version", "expected"), [("3.8.99", 0), ("4.0.1", 90)])
def test_a_later_constraint_on_a_parent_undid_earlier_ones_in_3_8(tmp_path, version, expected):
    bones = [{"name": "p"}, {"name": "b", "parent": "p"}, {"name": "up", "y": 9}, {"name": "ahead", "x": 9}]
    ik = [
        {"name": "late", "order": 1, "bones": ["p"], "target": "ahead"},
        {"name": "early", "bones": ["b"], "target": "up"},
    ]
    assert angle(play(tmp_path, bones, version, ik=ik)) == approx(expected)


@pytest.mark.parametrize(
    "mode", ["normal", "onlyTranslation", "noRotationOrReflection", "noScale", "noScaleOrReflection"]
)
def test_a_constrained_bone_posed_again_stays_put_in_4_3(tmp_path, mode):
    bones = [
        {"name": "p", "rotation": 25, "scaleX": 2, "scaleY": -0.7},
        {"name": "b", "parent": "p", "inherit": mode},
        SOURCE,
    ]
    copy = {"type": "transform", "name": "copy", "bones": ["b"], "source": "source", "shearY": 15}
    copy["properties"] = {name: {"to": {name: {}}} for name in ("rotate", "x", "y", "scaleX", "shearY")}
    idle = {"type": "ik", "name": "idle", "bones": ["p"], "target": "source", "mix": 0}
    once, twice = (play(tmp_path, bones, "4.3.1", constraints=listed) for listed in ([copy], [copy, idle]))
    assert angle(once) == approx(60)
    assert twice.bones()["b"] == approx(once.bones()["b"])


def on_path(tmp_path, path=(), **settings):
    """Two bones of length 20 on a path that runs straight up from (5, 0) to (5, 90)."""
    line = [number for y in (-30, 0, 30, 60, 90, 120) for number in (5, y)]
    attachments = {
        "s": {"e": {"type": "path", "vertexCount": 6, "vertices": line, "lengths": [90], **dict(path)}}
    }
    bones = [{"name": "a", "length": 20}, {"name": "b", "length": 20}]
    constraint = {"name": "p", "bones": ["a", "b"], "target": "s", **settings}
    return play(tmp_path, bones, attachments=attachments, path=[constraint])


@pytest.mark.parametrize(
    ("settings", "heights"),
    [
        ({"position": 0.5, "spacing": 4}, (45, 69)),
        ({"position": -10, "positionMode": "fixed", "spacingMode": "fixed", "spacing": 120}, (-10, 110)),
        ({"spacingMode": "percent", "spacing": 0.1}, (0, 9)),
        ({"spacingMode": "proportional", "spacing": 1, "rotateMode": "chainScale"}, (0, 45)),
        ({"spacing": 10, "rotateMode": "chain"}, (0, 20)),
    ],
)
@pytest.mark.parametrize("constant", [True, False])
def test_bones_along_a_path(tmp_path, settings, heights, constant):
    player = on_path(tmp_path, {"constantSpeed": constant}, **settings)
    assert (*origin(player, "a"), *origin(player), angle(player)) == approx(
        (5, heights[0], 5, heights[1], 90)
    )
    assert scales(player)[0] == approx(45 / 20 if settings.get("rotateMode") == "chainScale" else 1)


def test_a_closed_path_goes_round(tmp_path):
    first, later = (on_path(tmp_path, {"closed": True}, position=position) for position in (0.1, -2.9))
    assert later.bones()["b"] == approx(first.bones()["b"])


def springy(tmp_path, version="4.2.1", animations=(), **settings):
    physics = {"type": "physics", "name": "p", "bone": "b", "strength": 50, "damping": 0.8, **settings}
    sections = {"constraints" if version >= "4.3" else "physics": [physics], "animations": dict(animations)}
    player = play(tmp_path, [{"name": "b", "length": 100}], version, **sections)
    player.advance(0)
    return player


def test_a_spring_lags_then_steps_back(tmp_path):
    player = springy(tmp_path, x=1, inertia=0.5, mass=2, fps=10)
    player.position = (8, 0)
    player.advance(0.05)
    assert origin(player) == approx((4, 0))
    player.advance(0.06)  # one step: speed = 50 × 4 × 0.1 / 2
    assert origin(player) == approx((5, 0))
    player.position = (1000, 0)
    player.reset_physics()
    player.advance(0.05)
    assert origin(player) == approx((1000, 0))


@pytest.mark.parametrize("version", ["4.2.1", "4.3.1"])
@pytest.mark.parametrize(("facing", "rest"), [(1, 10), (-1, -2)])
def test_the_scene_wind_adds_to_the_constraints_own_but_does_not_mirror(tmp_path, version, facing, rest):
    player = springy(tmp_path, version, x=1, y=1, wind=3, gravity=1)
    player.wind, player.scale, player.time_scale = (2, 0), (facing, 1), 0
    player.advance(20)
    assert origin(player) == approx((rest, -2))  # force × referenceScale / strength


def test_wind_bends_a_bone_until_the_spring_balances_it(tmp_path):
    player = springy(tmp_path, rotate=1)
    player.wind = (0, 30)
    for _ in range(400):
        player.advance(0.02)
    bend = math.radians(angle(player))
    assert bend > 0.4
    assert 50 * bend == approx(30 * math.cos(bend), 0.01)


def test_a_keyed_reset_fires_once_a_lap(tmp_path):
    animation = {"physics": {"": {"reset": [{"time": 0.5}]}}} | keyed("root", rotate=[{"time": 1}])
    player = springy(tmp_path, animations={"a": animation}, y=1, gravity=5)
    player.set_animation(0, "a")
    still = []
    for frame in range(1, 21):
        player.advance(0.11)
        still += [frame] if origin(player)[1] == 0 else []
    assert still == [5, 14]


def test_a_spring_that_runs_away_recovers(tmp_path):
    player = springy(tmp_path, x=1, strength=1e9, wind=1)
    player.advance(5)
    player.advance(0)
    assert origin(player) == (0, 0)


@pytest.mark.parametrize(("additive", "x"), [(False, 10 + (4 - 10) * 0.5), (True, 10 + 4 * 0.5)])
def test_a_bone_slides_an_animation_over_the_pose(tmp_path, additive, x):
    slider = {
        "type": "slider",
        "name": "s",
        "animation": "slid",
        "bone": "dial",
        "property": "rotate",
        "local": True,
    }
    slider |= {"from": 10, "scale": 0.01, "mix": 0.5, "additive": additive}
    animations = {
        "a": keyed(translatex=[{"value": 10}]),
        "slid": keyed(translatex=[{}, {"time": 1, "value": 8}]),
    }
    bones = [{"name": "b"}, {"name": "dial", "rotation": 60}]
    player = play(tmp_path, bones, "4.3.1", at=0, constraints=[slider], animations=animations)
    player.advance(1)  # nothing builds up from frame to frame
    assert origin(player) == approx((x, 0))
