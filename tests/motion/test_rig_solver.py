"""The solver's promises, the failures that others have reported, and seeded random trees."""

import cmath
import math
from dataclasses import replace

import numpy as np
import pytest

from tussock import TussockError
from tussock.motion import Node, Rig, RigBatch


def chain(bones, length=10.0, tip="target", **node):
    nodes = [Node(anchor="world"), *(Node(parent, length, **node) for parent in range(bones))]
    return [*nodes[:-1], replace(nodes[-1], anchor=tip)]


def points(batch, copy=0):
    return batch.joints()[copy].astype(float) @ (1, 1j)


def lengths(batch, copy=0):
    at = points(batch, copy)
    return np.abs(at - at[batch.rig.parents])[1:]


def turns(batch, copy=0, heading=1):
    """Each bone's angle from its parent's, in degrees."""
    at, parents = points(batch, copy), batch.rig.parents
    bones = at - at[parents]
    bones[0] = heading
    return np.degrees(np.angle(bones / bones[parents]))[1:]


def reach(nodes, target, iterations=100):
    batch = RigBatch(Rig(nodes), iterations=iterations)
    batch.aim(len(nodes) - 1, target)
    batch.tick(1 / 60)
    return batch


def test_a_target_on_a_joint_does_not_divide_by_zero():
    batch = reach(chain(3), (20, 0))
    assert points(batch)[-1] == pytest.approx(20, abs=0.02)
    assert lengths(batch) == pytest.approx(10, rel=2e-3)


def test_a_straight_chain_bends_to_a_target_on_its_own_line():
    batch = reach(chain(3, 40), (100, 0), iterations=20)
    assert points(batch)[-1] == pytest.approx(100, abs=0.1)
    assert lengths(batch) == pytest.approx(40, rel=2e-3)


def test_the_pose_does_not_flip_as_the_target_crosses_x_0():
    batch = reach(chain(4), (8, 28))
    for x in np.linspace(8, -8, 81):
        before = points(batch)
        batch.aim(4, (x, 28))
        batch.tick(1 / 60)
        assert np.abs(points(batch) - before).max() < 0.5
        assert points(batch)[-1] == pytest.approx(complex(x, 28), abs=0.02)


@pytest.mark.parametrize(
    ("angle", "sway", "asked", "expected"),
    [
        (180, 45, 170, 170),  # across the wrap
        (180, 45, -170, -170),
        (180, 45, 100, 135),
        (180, 45, -100, -135),
        (45, 45, -30, 0),  # zero is a real limit
        (45, 45, 120, 90),
        (45, 45, 30, 30),
        (20, 0, 90, 20),  # and so is no sway at all
    ],
)
def test_angle_limits(angle, sway, asked, expected):
    target = cmath.rect(10, math.radians(asked))
    batch = reach(chain(1, angle=angle, sway=sway), (target.real, target.imag))
    assert turns(batch)[0] == pytest.approx(expected, abs=0.01)


def test_a_teleport_leaves_no_ghost_between_ticks():
    batch = RigBatch(Rig(chain(3, tip="none", wave=(20, 0, 1))))
    batch.place((30, 0))
    batch.tick(0.05)
    batch.teleport((-30, 0))
    assert batch.joints(0.5)[0, 0].tolist() == [-30, 0]
    batch.tick(0.05)
    assert batch.joints(0.5)[0, :, 0].max() <= 0


def test_joints_blend_between_ticks():
    batch = RigBatch(Rig(chain(2, tip="none")))
    batch.aim(0, (-8, 0))
    batch.tick(0.05)
    assert batch.joints(0.25)[0, :, 0] == pytest.approx([-2, 8, 18])


def test_a_target_out_of_reach_straightens_the_chain_and_stretches_nothing():
    assert points(reach(chain(3), (0, 500))) == pytest.approx([0, 10j, 20j, 30j], abs=0.02)


def test_an_anchor_out_of_reach_stays_put():
    assert points(reach(chain(3, tip="world"), (0, 500)))[[0, -1]].tolist() == [0, 500j]


def test_limits_give_way_before_an_anchor_stretches_a_bone():
    batch = reach(chain(4, tip="world", sway=5), (0, 25))
    assert points(batch)[-1] == 25j
    assert lengths(batch) == pytest.approx(10, rel=5e-3)


@pytest.mark.parametrize(("asked", "expected"), [(2, 5), (8, 8), (40, 15)])
def test_a_length_range(asked, expected):
    assert lengths(reach(chain(1, length_range=(5, 15)), (0, asked)))[0] == pytest.approx(expected)


@pytest.mark.parametrize("bones", [2, 4])
@pytest.mark.parametrize(("bend", "sign"), [("left", 1), ("right", -1)])
def test_joints_bend_only_to_their_side(bones, bend, sign):
    batch = reach(chain(bones, bend=bend), (12, 3))
    assert points(batch)[-1] == pytest.approx(12 + 3j, abs=0.02)
    assert (sign * turns(batch)[1:] >= -0.01).all()


def test_two_bones_are_solved_in_closed_form_even_when_nearly_straight():
    batch = reach(chain(2, bend="left"), (0, 19.99), iterations=1)
    assert points(batch)[1:] == pytest.approx([complex(math.sqrt(100 - 9.995**2), 9.995), 19.99j], abs=1e-3)


def test_branches_meet_at_the_centroid_of_their_proposals():
    fork = [
        Node(anchor="world"),
        Node(0, 10, angle=30),
        *(Node(1, 10, angle=a, anchor="target") for a in (40, -40)),
    ]
    batch = RigBatch(Rig(fork), iterations=100)
    batch.aim(2, (60, 40))
    batch.aim(3, (60, -40))
    batch.tick(1 / 60)
    assert points(batch)[1] == pytest.approx(10, abs=0.05)  # neither branch wins


def test_a_riding_anchor_is_carried_and_shields_its_parent():
    nodes = [
        Node(anchor="world"),
        Node(0, 10),
        Node(1, 5, angle=90, anchor="parent"),
        Node(2, 5, anchor="target"),
    ]
    assert points(reach(nodes, (10, 300))) == pytest.approx([0, 10, 10 + 5j, 10 + 10j], abs=1e-4)


def test_an_anchor_at_the_tip_drags_a_free_root():
    batch = reach([Node(), Node(0, 10), Node(1, 10, anchor="world")], (100, 0))
    assert points(batch) == pytest.approx([80, 90, 100])


def test_a_copy_that_cannot_reach_does_not_hold_back_the_others():
    batch = RigBatch(Rig(chain(6)), 1301, iterations=200)  # two blocks, the last with spare lanes
    targets = np.random.default_rng(0).uniform(-35, 35, (1301, 2))
    targets[::10] = (1000, 0)
    batch.aim(6, targets)
    batch.tick(1 / 60)
    misses = np.hypot(*(batch.joints()[:, -1] - targets).T)
    assert np.delete(misses, np.s_[::10]).max() < 0.02


def test_a_constraint_is_one_function():
    batch = RigBatch(Rig(chain(5, tip="none", inertia=1, gravity=500)))
    batch.constraints.append(lambda x, y: np.maximum(y, -20, out=y))
    for _ in range(120):
        batch.tick(1 / 60)
    assert points(batch).imag.min() == pytest.approx(-20, abs=0.5)
    assert lengths(batch) == pytest.approx(10, rel=1e-4)


def random_tree(rng, size):
    nodes = [Node(anchor="world")]
    for index in range(1, size):
        parent = int(rng.integers(max(0, index - 3), index))
        sway = float(rng.choice([0, 15, 60, 170, 180]))
        nodes.append(Node(parent, rng.uniform(1, 20), angle=rng.uniform(-180, 180), sway=sway))
    return nodes


@pytest.mark.parametrize("seed", range(25))
def test_random_trees_keep_their_lengths_and_limits_whatever_pulls_them(seed):
    rng = np.random.default_rng(seed)
    nodes = random_tree(rng, int(rng.integers(2, 40)))
    for index, node in enumerate(nodes[1:], 1):
        forces = {name: rng.choice([0, top]) * rng.random() for name, top in FORCES.items()}
        anchor = str(rng.choice(["none", "target", "parent"], p=[0.7, 0.2, 0.1]))
        nodes[index] = replace(node, anchor=anchor, wave=(rng.choice([0, 30]), rng.random(), 1), **forces)
    batch = RigBatch(Rig(nodes), 9)
    for tick in range(20):
        root = rng.uniform(-50, 50, (9, 2)).astype(np.float32)
        batch.aim(0, root)
        batch.blow(rng.normal(size=2))
        for node in batch.rig.goal_nodes[1:]:
            batch.aim(node, root if tick % 7 == 0 else rng.uniform(-80, 80, (9, 2)), rng.random())
        batch.tick(rng.choice([0.001, 0.05, 2.0]), tick)
        assert (batch.joints()[:, 0] == root).all()
        for copy in (0, 8):
            assert lengths(batch, copy) == pytest.approx(batch.rig.lengths[1:], rel=2e-3)
            off = (turns(batch, copy) - [node.angle for node in nodes[1:]] + 180) % 360 - 180
            assert (np.abs(off) <= [0.1 + node.sway * (node.anchor != "parent") for node in nodes[1:]]).all()


FORCES = {"stiffness": 100, "inertia": 3, "gravity": 900, "wind": 100}


@pytest.mark.parametrize("limited", [False, True])
@pytest.mark.parametrize("seed", range(25))
def test_random_trees_follow_several_anchors_that_can_all_be_met(seed, limited):
    """The anchors are read off a twin that turns its joints within their limits, so an exact pose exists."""
    rng = np.random.default_rng(seed)
    nodes = random_tree(rng, int(rng.integers(6, 30)))
    nodes = nodes if limited else [replace(node, sway=180) for node in nodes]
    anchors = rng.choice(np.arange(1, len(nodes)), 3, replace=False)
    batch = RigBatch(Rig([replace(n, anchor="world") if i in anchors else n for i, n in enumerate(nodes)]))
    angles, sways = np.array([(node.angle, node.sway) for node in nodes]).T
    rates = rng.uniform(-1, 1, len(nodes)) * np.minimum(sways / 16, 1)
    for tick in range(1, 15):
        twin = Rig([replace(n, angle=a) for n, a in zip(nodes, angles + rates * tick, strict=True)])
        wanted = twin.rest_pose.astype(np.complex64)
        for node in anchors:
            batch.aim(node, (wanted[node].real, wanted[node].imag))
        batch.tick(1 / 60)
        assert points(batch)[[0, *anchors]].tolist() == wanted[[0, *anchors]].tolist()
        assert lengths(batch) == pytest.approx(batch.rig.lengths[1:], rel=0.02)
        assert (np.abs((turns(batch) - angles[1:] + 180) % 360 - 180) <= sways[1:] + 0.2).all()


def test_a_rigid_fork_swings_as_a_whole_between_two_anchors():
    prongs = [Node(1, 10, angle=angle, sway=0, anchor="world") for angle in (120, -120)]
    batch = RigBatch(Rig([Node(anchor="world"), Node(0, 20, sway=0), *prongs], swivel=True), 2)
    turned = batch.rig.rest_pose * cmath.rect(1, 0.6)
    for node in (2, 3):
        batch.aim(node, (turned[node].real, turned[node].imag))
    batch.tick(1 / 60)
    assert points(batch, 1) == pytest.approx(turned, abs=0.05)


def test_coincident_nodes_and_bones_of_no_length_stay_finite():
    batch = reach([Node(anchor="world"), Node(0, 0), Node(1, 10), Node(2, 0, anchor="target")], (0, 0))
    assert lengths(batch) == pytest.approx([0, 10, 0], abs=1e-4)


@pytest.mark.parametrize(
    ("nodes", "cause"),
    [
        ([], "from 1 to"),
        ([Node(0)], "the first has -1"),
        ([Node(), Node(1, 5)], "an earlier node"),
        ([Node(), Node(0, math.nan)], "finite"),
        ([Node(), Node(0, -1)], "negative"),
        ([Node(), Node(0, 5, length_range=(6, 9))], "outside its range"),
        ([Node(), Node(0, 5, wave_base=7)], "wave_base"),
        ([Node(anchor="wrold")], "did you mean 'world'"),
    ],
)
def test_bad_nodes_are_refused_before_any_kernel_sees_them(nodes, cause):
    with pytest.raises(TussockError, match=cause):
        Rig(nodes)


@pytest.mark.parametrize(
    "misuse",
    [
        lambda batch: batch.aim(1, (0, 0)),
        lambda batch: batch.aim(0, (math.inf, 0)),
        lambda batch: batch.aim(0, np.zeros((3, 2))),
        lambda batch: batch.place((0, 0), scale=0),
        lambda batch: batch.teleport((0, 0), copies=[5]),
        lambda batch: batch.tick(0),
        lambda batch: batch.blow((math.nan, 0.0)),
        lambda batch: RigBatch(batch.rig, 10**9),
    ],
)
def test_bad_calls_are_refused(misuse):
    with pytest.raises(TussockError):
        misuse(RigBatch(Rig(chain(2)), 2))
