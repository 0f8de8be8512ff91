"""Clocks, queues, fades and events. Expected values are worked out by hand."""

import numpy as np
import pytest

from support.spine_rigs import angle, keyed, load_rig, origin, region, scales
from tussock import TussockError, spine
from tussock.spine.limits import MAX_ENTRIES


def held(**fields):
    return [fields, {"time": 1, **fields}]


ANIMATIONS = {
    "slide": keyed(translatex=[{}, {"time": 1, "value": 100}])
    | {"events": [{"name": "step"}, {"time": 0.5, "name": "step", "int": 7}]},
    "east": keyed(translatex=held(value=100)),
    "far": keyed(translatex=held(value=200)),
    "north": keyed(translatey=held(value=40)) | {"slots": {"s": {"attachment": [{"name": "wink"}]}}},
    "left": keyed(rotate=held(value=170), scalex=held(value=2)),
    "right": keyed(rotate=[{"value": -170}, {"time": 1, "value": 30}], scalex=held(value=-4)),
}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    attachments, events = {"s": {"eye": region(), "wink": region()}}, {"step": {"int": 1, "string": "toe"}}
    folder = tmp_path_factory.mktemp("tracks")
    return load_rig(folder, [{"name": "b"}], attachments=attachments, events=events, animations=ANIMATIONS)


@pytest.fixture
def player(data):
    return spine.Player(data)


def after(player, *steps):
    for dt in steps:
        player.advance(dt)
    return pytest.approx(origin(player), abs=1e-4)


def test_time_loop_and_time_scale(player):
    assert player.track(0) is None
    player.set_animation(0, "slide", loop=True)
    player.time_scale = 0.5
    assert after(player, 2.5) == (25, 0)
    track = player.track(0)
    assert (track.animation, track.time, track.loop) == ("slide", 1.25, True)
    track.loop = False
    assert after(player, 0) == (100, 0)
    track.time = 0.1
    assert after(player, 0.2) == (20, 0)


def test_a_fade_between_two_keyed_values_does_not_dip(player):
    player.set_mix("east", "far", 0.4)
    player.set_animation(0, "east")
    player.advance(0.1)
    player.set_animation(0, "far")
    assert after(player, 0.1) == (125, 0)
    assert after(player, 0.3) == (200, 0)
    player.set_animation(0, "east")  # no mix was set for this pair
    assert after(player, 0) == (100, 0)


def test_what_only_the_old_animation_keyed_goes_back_to_the_setup_pose(player):
    player.default_mix = 0.4
    player.set_animation(0, "north")
    assert after(player, 0.1) == (0, 40)
    assert player.slots()[0].attachment == "wink"
    player.set_animation(0, "east")
    assert after(player, 0.1) == (25, 30)
    assert player.slots()[0].attachment == "eye"
    assert after(player, 0.5, 0.1) == (100, 0)


def test_an_animation_that_was_never_applied_is_replaced(player):
    player.default_mix = 1
    player.set_animation(0, "north")
    player.set_animation(0, "east")
    assert after(player, 0.1) == (100, 0)


def test_an_interrupted_fade_never_jumps(player):
    player.set_animation(0, "east")
    player.advance(0.1)
    player.set_animation(0, "far", mix=0.2)
    places = []
    for frame in range(130):
        if frame == 10:
            player.set_animation(0, "east", mix=1)  # it outlasts the fade that it interrupts
        player.advance(0.01)
        places.append(origin(player)[0])
    assert np.abs(np.diff(places)).max() <= 5.001
    assert places[-1] == 100


def test_a_fade_keeps_turning_the_way_that_it_began_and_never_squeezes_through_zero(player):
    player.set_animation(0, "left")
    player.advance(0.1)
    player.set_animation(0, "right", mix=1)
    player.advance(0.1)
    assert (angle(player) % 180, scales(player)[0]) == pytest.approx((174, 2.2))
    for _ in range(8):
        player.advance(0.1)
    assert (angle(player) + 180) % 360 == pytest.approx(170 + 0.9 * 200)  # mirrored, and on past half a turn


def test_a_queued_animation_fades_in_as_the_lap_ends(player):
    player.set_mix("slide", "far", 0.25)
    player.set_animation(0, "slide", loop=True)
    player.advance(1.25)
    player.add_animation(0, "far", loop=False, delay=0.0)
    assert after(player, 0.5) == (75, 0)
    assert player.track(0).animation == "slide"
    assert after(player, 0.125) == ((87.5 + 200) / 2, 0)
    assert (player.track(0).animation, player.track(0).time) == ("far", 0.125)


def test_queueing_on_an_idle_track(player):
    player.add_animation(0, "east")
    player.add_animation(3, "north", delay=0.5)
    assert after(player, 0.25, 0.25) == (100, 0)
    assert after(player, 0.25) == (100, 40)


def test_a_higher_track_mixes_over_a_lower_one_and_fades_in_and_out(player):
    player.set_animation(0, "east")
    player.set_animation(1, "far", mix=0.4)
    assert after(player, 0.1) == (125, 0)
    player.track(1).alpha = 0.5
    assert after(player, 0.3, 0.1) == (150, 0)
    player.set_empty_animation(1, mix=0.2)
    assert after(player, 0.1) == (125, 0)
    assert after(player, 0.1, 0.1, 0.1) == (100, 0)
    assert player.track(1) is None


def test_events_fire_once_in_order_from_current_entries(player):
    def fired(dt):
        return [event.int for event in player.advance(dt)]

    player.set_animation(2, "slide")
    (first,) = player.advance(0)
    assert (first.name, first.track, first.int, first.string) == ("step", 2, 1, "toe")
    assert [fired(dt) for dt in (0, 0.4, 0.7, 0.4, 1.0)] == [[], [], [7, 1], [7], [1, 7]]
    player.track(2).time = 0.75
    assert fired(0.1) == []
    player.set_animation(2, "east", mix=5)
    assert fired(0.9) == []


def test_a_long_run_of_changes_leaves_nothing_behind(player):
    player.default_mix = 0.05
    for frame in range(600):
        player.set_animation(0, ("east", "north")[frame % 2])
        player.advance(0.02)
    assert player.snapshot()["entries"].size <= 8


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda player: player.set_animation(0, "slid"), "no animation called 'slid'; did you mean 'slide'"),
        (lambda player: player.set_mix("east", "nort", 1), "did you mean 'north'"),
        (lambda player: player.set_skin("defualt"), "no skin called 'defualt'; did you mean 'default'"),
        (lambda player: player.drive("rot", (0, 0)), "no bone called 'rot'; did you mean 'root'"),
        (lambda player: player.set_animation(-1, "east"), "track's number must be a whole number from 0"),
        (lambda player: player.set_animation("east", 0), "no animation called '0'"),
        (lambda player: player.set_mix("east", "far", -1), "at least 0"),
        (lambda player: player.advance(float("nan")), "dt must be a number, finite and at least 0"),
        (lambda player: player.advance(-1), "at least 0"),
        (lambda player: setattr(player, "position", (1, 2, 3)), "position must be a pair"),
        (lambda player: setattr(player, "scale", (1, float("inf"))), "scale must be finite"),
        (lambda player: setattr(player, "time_scale", -1), "time_scale must be finite and at least 0"),
        (lambda player: [player.add_animation(0, "east") for _ in range(MAX_ENTRIES + 1)], "track 0 is full"),
    ],
)
def test_bad_calls_are_explained(player, call, message):
    with pytest.raises(TussockError, match=message):
        call(player)
    player.advance(0.1)
