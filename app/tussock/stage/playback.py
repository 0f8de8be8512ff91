"""Time: fixed ticks, the log of input and edits, and seeking by restoring a snapshot and replaying."""

import math
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from tussock.errors import TussockError
from tussock.scene.camera import Point
from tussock.scene.input import Input
from tussock.scene.layer import Tick
from tussock.scene.scene import Scene
from tussock.stage.cast import Cast
from tussock.stage.snapshots import Snapshot, Snapshots

_SNAPSHOT_SECONDS = 1.0
_ON_A_TICK = 1e-6  # of a tick: rounding must not make 0.1 s at 60 Hz cost a seventh
_WARM_UP_SECONDS = 12.0
# Up to here a reload replays from the start, so that it shows just what a new Stage would.
_REPLAY_ON_RELOAD_SECONDS = 10.0


class Edit(NamedTuple):
    tick: int  # made after this one
    time: float
    name: str
    value: object


class Playback:
    def __init__(self, cast: Cast, base: Scene, edits: Sequence[Edit] = ()) -> None:
        self.cast = cast
        self.base = base  # as opened
        self.scene = base  # with the edits so far
        self.edits = list(edits)
        self.inputs = cast.around.inputs
        self.rate = cast.around.tick_rate
        self.time = 0.0
        self._clock = cast.around.clock
        self.tick = 0  # the latest one simulated
        self.snapshots: Snapshots
        self._applied = 0  # how many of the edits have been made
        self._followed: tuple[Point, Point] | None = None  # at the tick before, and at this one
        self._start(base, ())
        self._apply_due_edits()

    @property
    def alpha(self) -> float:
        """How far `time` is from the tick before (0) to the latest (1)."""
        behind = self.tick - self.time * self.rate
        return 1.0 if behind < _ON_A_TICK else 1.0 - behind

    @property
    def followed(self) -> Point | None:
        """Where a following camera looks."""
        if self._followed is None:
            return None
        (old_x, old_y), (x, y), alpha = *self._followed, self.alpha
        return old_x + (x - old_x) * alpha, old_y + (y - old_y) * alpha

    def seek(self, time: float) -> None:
        tick = self._tick_for(time)
        snapshot = self.snapshots.latest(tick)
        edited_since = self._applied and self.edits[self._applied - 1].tick > tick
        if snapshot.tick > self.tick or edited_since or (tick < self.tick and self._must_tick()):
            self._restore(snapshot)
        self.tick = min(self.tick, tick)
        self._run_to(tick)
        # A time on a tick is always the same number, however it was reached.
        self.time = tick / self.rate if tick - time * self.rate < _ON_A_TICK else time

    def step(self, given: Input) -> None:
        """One tick with new input. Whatever was logged after this point is dropped."""
        self._drop_future()
        self.inputs.record(self.tick + 1, given)
        self._run_to(self.tick + 1)
        self.time = self.tick / self.rate

    def play(self, seconds: float, player: Callable[[], Input]) -> None:
        """Let time pass, asking `player` for the input of each tick that falls due."""
        time = self.time + seconds
        for _ in range(self._tick_for(time) - self.tick):
            self.step(player())
        self.seek(time)

    def edit(self, name: str, value: object) -> None:
        """Change a setting from now on. A value that is refused changes nothing."""
        edit = Edit(self.tick, self.time, name, value)
        self._apply(edit)
        self._drop_future()
        self.edits.append(edit)
        self._applied += 1

    def edited_values(self, count: int | None = None) -> dict[str, object]:
        """The latest value of each setting edited so far, or in the first `count` edits, oldest first."""
        values: dict[str, object] = {}
        for edit in self.edits[: self._applied if count is None else count]:
            values.pop(edit.name, None)
            values[edit.name] = edit.value
        return values

    def rebase(self, base: Scene, stale: Collection[str]) -> None:
        """Carry on from changed files. If they are refused, nothing changes."""
        kept = [base.agrees_with(self.base, edit.name) for edit in self.edits]  # a changed file wins
        edits = [edit for edit, keep in zip(self.edits, kept, strict=True) if keep]
        applied = sum(kept[: self._applied])
        scene = base.with_values({edit.name: edit.value for edit in edits[:applied]})
        self._clock.time = self.tick / self.rate
        before = self.cast.layers
        rebuilt = self.cast.take(scene, stale)
        for name in rebuilt & before.keys():
            if type(before[name]) is type(self.cast.layers[name]):
                self.cast.layers[name].take_over(before[name])
        self.base, self.scene, self.edits, self._applied = base, scene, edits, applied
        self.snapshots.drop_after(self.tick)
        self.snapshots.forget(rebuilt)
        for snapshot in self.snapshots.kept:
            snapshot.edits_applied = sum(kept[: snapshot.edits_applied])
        self.cast.publish()
        if self._must_tick() and self.is_near(self.time):
            time = self.time
            self._start(base, [layer.name for layer in self.cast.simulated])
            self.seek(time)

    def settle(self) -> None:
        """Make the edits so far part of the scene as opened, so that rewinding no longer undoes them."""
        if not self.edits:
            return
        if self._applied < len(self.edits):
            self._drop_future()
        owners = {edit.name.partition(".")[0] for edit in self.edits if not self._is_live(edit.name)}
        self.snapshots.forget(owners if owners <= self.scene.layers.keys() else self.scene.layers)
        for snapshot in self.snapshots.kept:
            snapshot.edits_applied, snapshot.drift = 0, {}
        self.base, self.edits, self._applied, self._clock.drift = self.scene, [], 0, {}

    def restart(self) -> None:
        """Go back to the start with no input logged, as a new Stage would."""
        self.inputs.drop_after(0)
        self.time = 0.0
        self._start(self.base, [layer.name for layer in self.cast.simulated])
        self._apply_due_edits()

    def _is_live(self, name: str) -> bool:
        try:
            return self.scene.setting(name).live
        except TussockError:  # a later edit took its table away
            return False

    def is_near(self, time: float) -> bool:
        """Whether `time` can be reached from the start without a noticeable wait."""
        return time <= _REPLAY_ON_RELOAD_SECONDS or not self._must_tick()

    def _start(self, scene: Scene, stale: Collection[str]) -> None:
        period = self._clock.period
        # Driven motion settles into a loop during whole periods run before time 0.
        self.tick = -round(max(2, math.ceil(_WARM_UP_SECONDS / period)) * period * self.rate) if period else 0
        self._clock.time, self._clock.drift = self.tick / self.rate, {}
        self.cast.take(scene, stale)
        self.scene, self._applied = scene, 0
        self._followed = None
        self.cast.publish()
        self._follow()
        while self.tick < 0 and self._must_tick():
            self._tick()
        self.tick = 0
        self.snapshots = Snapshots(self._snapshot())

    def _tick_for(self, time: float) -> int:
        return math.ceil(time * self.rate - _ON_A_TICK)

    def _must_tick(self) -> bool:
        return bool(self.cast.simulated or self.scene.settings.camera.follow)

    def _run_to(self, tick: int) -> None:
        self._apply_due_edits()
        while self.tick < tick:
            if self._must_tick():
                self._tick()
            else:
                self.tick = min(
                    [tick, *(edit.tick for edit in self.edits[self._applied : self._applied + 1])]
                )
            latest = self.snapshots.latest(self.tick)
            has_news = self._must_tick() or latest.edits_applied != self._applied
            if has_news and self.tick - latest.tick >= _SNAPSHOT_SECONDS * self.rate:
                self.snapshots.add(self._snapshot())
            self._apply_due_edits()

    def _tick(self) -> None:
        cast = self.cast
        self.tick += 1
        cast.set_time(self.tick / self.rate)
        tick = Tick(1 / self.rate, self.inputs.at(self.tick), cast.around.world)
        for layer in cast.simulated:
            layer.tick(tick)
        cast.publish()
        self._follow()

    def _follow(self) -> None:
        camera = self.cast.around.scene.camera
        goal = self.cast.around.world.points.get(camera.follow)
        if goal is None:
            self._followed = None
            return
        x, y = self._followed[1] if self._followed else goal
        share = -math.expm1(-1 / (self.rate * camera.lag)) if camera.lag else 1.0
        self._followed = (x, y), (x + (goal[0] - x) * share, y + (goal[1] - y) * share)

    def _apply_due_edits(self) -> None:
        while self._applied < len(self.edits) and self.edits[self._applied].tick <= self.tick:
            self._apply(self.edits[self._applied])
            self._applied += 1

    def _apply(self, edit: Edit) -> None:
        scene = self.scene.with_values({edit.name: edit.value})
        old, new = (
            self.scene.setting(edit.name).value,
            None if edit.value is None else scene.setting(edit.name).value,
        )
        self._clock.time = edit.tick / self.rate
        self.cast.take(scene)
        self.scene = scene
        self.cast.set_time(edit.tick / self.rate)
        self.cast.publish()
        if isinstance(old, float) and isinstance(new, float):
            self._clock.time = edit.time
            self._clock.change_rate(edit.name, old, new)

    def _drop_future(self) -> None:
        del self.edits[self._applied :]
        self.inputs.drop_after(self.tick)
        self.snapshots.drop_after(self.tick)

    def _snapshot(self) -> Snapshot:
        states = {
            layer.name: {key: array.copy() for key, array in layer.snapshot().items()}
            for layer in self.cast.simulated
        }
        return Snapshot(self.tick, self._applied, self._clock.drift, self._followed, states)

    def _restore(self, snapshot: Snapshot) -> None:
        self._clock.time, self._clock.drift = snapshot.tick / self.rate, snapshot.drift
        if snapshot.edits_applied != self._applied:
            self.scene = self.base.with_values(self.edited_values(snapshot.edits_applied))
            self.cast.take(self.scene)
        if unsaved := [layer.name for layer in self.cast.simulated if layer.name not in snapshot.states]:
            self.cast.take(self.scene, unsaved)
        self.tick, self._applied, self._followed = snapshot.tick, snapshot.edits_applied, snapshot.followed
        self.cast.set_time(snapshot.tick / self.rate)
        for layer in self.cast.simulated:
            if layer.name not in unsaved:
                layer.restore({key: array.copy() for key, array in snapshot.states[layer.name].items()})
        self.cast.publish()
