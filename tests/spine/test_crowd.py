"""Crowds: members are independent, threads change nothing, and snapshots restore every byte."""

import subprocess
import sys

import numpy as np
import pytest

from support.spine_rigs import everything, load_rig, write_rig
from tussock import TussockError, spine


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return spine.load(write_rig(tmp_path_factory.mktemp("crowd"), everything()))


def run(crowd, frames):
    for _ in range(frames):
        crowd.advance(0.017)


def busy_crowd(data, threads=1):
    crowd = spine.Crowd(data, 9, threads=threads)
    crowd.default_mix = 0.2
    crowd.set_animation("walk", offsets=np.linspace(0, 1, 9))
    crowd.position[:, 0] = np.arange(9) * 50
    crowd.wind = (3, 0)
    run(crowd, 5)
    return crowd


def carry_on(crowd):
    crowd.set_skin("hatted", members=[1, 7])
    crowd.set_mix("kick", "walk", 0.1)
    crowd.set_animation("kick", loop=False, members=slice(5, None))
    crowd.add_animation("walk", members=np.arange(9) > 6)
    crowd.set_animation("blush", track=2, members=0)
    crowd.drive("foot", (360, 20), members=7)
    run(crowd, 30)
    return {name: array.tobytes() for name, array in (crowd.snapshot() | crowd.poses._asdict()).items()}


def test_a_member_is_posed_as_a_player_would_be(data):
    crowd = busy_crowd(data)
    carry_on(crowd)
    player = spine.Player(data)
    player.default_mix, player.position, player.wind = 0.2, (350, 0), (3, 0)
    player.set_animation(0, "walk")
    player.track(0).time = 7 / 8
    run(player, 5)
    player.set_skin("hatted")
    player.set_mix("kick", "walk", 0.1)
    player.set_animation(0, "kick", loop=False)
    player.add_animation(0, "walk")
    player.drive("foot", (360, 20))
    run(player, 30)
    assert crowd.bones(7) == player.bones()
    assert crowd.bones(7).keys() - crowd.bones(6).keys() == {"hat"}
    for ours, theirs in zip(crowd.slots(7), player.slots(), strict=True):
        assert (ours.name, ours.color, ours.vertices.tolist()) == (
            theirs.name,
            theirs.color,
            theirs.vertices.tolist(),
        )
    assert [crowd.track(member).animation for member in (4, 6, 7)] == ["walk", "kick", "walk"]


def test_threads_give_identical_bytes(data):
    assert carry_on(busy_crowd(data, threads=4)) == carry_on(busy_crowd(data, threads=1))


def test_a_snapshot_replays_to_identical_bytes(data):
    crowd = busy_crowd(data)
    poses, snapshot, before = crowd.poses, crowd.snapshot(), crowd.bones(3)
    first = carry_on(crowd)
    crowd.restore(snapshot)
    assert crowd.bones(3) == before
    assert carry_on(crowd) == first
    assert all(old is new and new.flags.c_contiguous for old, new in zip(poses, crowd.poses, strict=True))

    stranger = spine.Crowd(data, 9)
    stranger.restore(crowd.snapshot())
    assert carry_on(stranger) == carry_on(crowd)


def test_a_snapshot_of_something_else_is_refused(data, tmp_path):
    for other in (spine.Crowd(data, 2), spine.Crowd(load_rig(tmp_path), 9)):
        with pytest.raises(TussockError, match="another skeleton"):
            other.restore(busy_crowd(data).snapshot())


def test_members_can_be_posed_at_any_time_and_have_their_own_events(data):
    crowd = spine.Crowd(data, 3, physics=False)
    crowd.set_animation("walk")
    crowd.set_time([0.1, 7.45, 0.6])
    crowd.time_scale = [1, 1, 0]
    crowd.advance(0.1)
    assert [[event.name for event in crowd.events(member)] for member in range(3)] == [[], ["step"], []]
    assert [crowd.track(member).time for member in range(3)] == pytest.approx([0.2, 7.55, 0.6])


def test_a_sliders_colours_do_not_build_up(data):
    player = spine.Player(data)
    for x, green in [(25, 0.5), (0, 1), (50, 0)]:
        player.drive("foot", (x, 15))
        player.advance(0)
        assert player.slots()[1].color[1] == pytest.approx(green)


@pytest.mark.parametrize("scale", [(0, 0), (0, 1), (1e300, 1e300)])
def test_a_skeleton_recovers_from_a_degenerate_scale(data, scale):
    crowd = busy_crowd(data)
    crowd.scale = scale
    run(crowd, 3)
    crowd.scale = 1
    run(crowd, 3)
    assert np.isfinite(crowd.poses.world).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda data: spine.Crowd(data, 0), "size must be a whole number"),
        (lambda data: spine.Crowd("hero.json", 5), "what tussock.spine.load returns"),
        (lambda data: spine.Crowd(data, 3).bones(3), "member's number"),
        (lambda data: spine.Crowd(data, 3).set_skin(members=[5]), "indices below 3"),
        (lambda data: spine.Crowd(data, 3).set_animation("walk", offsets=[1, 2]), "each of the 3 members"),
    ],
)
def test_bad_calls_are_explained(data, call, message):
    with pytest.raises(TussockError, match=message):
        call(data)


def test_a_bad_time_scale_written_in_place_is_refused(data):
    crowd = spine.Crowd(data, 3)
    crowd.time_scale[1] = -1
    with pytest.raises(TussockError, match="time_scale"):
        crowd.advance(0.1)


def test_a_crowd_too_big_for_memory_is_refused(tmp_path):
    with pytest.raises(TussockError, match="would take"):
        spine.Crowd(load_rig(tmp_path, [{"name": str(i)} for i in range(100)]), 1_000_000)


def test_playing_imports_no_opengl():
    code = (
        "import sys; from tussock.spine import Player, load; print({'moderngl', 'pyglet'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_a_bare_number_is_a_member_and_never_a_track(data):
    crowd = spine.Crowd(data, 9)
    crowd.set_animation("walk", members=7)
    crowd.set_animation("kick", track=7, members=0)
    assert (crowd.track(7).animation, crowd.track(0, track=7).animation, crowd.track(0)) == (
        "walk",
        "kick",
        None,
    )
    for call in (
        lambda: crowd.set_empty_animation(7),
        lambda: crowd.set_time(0, 7),
        lambda: crowd.track(0, 7),
    ):
        with pytest.raises(TypeError):
            call()
