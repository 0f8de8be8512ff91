"""A rig that walks: give it terrain and controls, and read its joints."""

import math
from collections.abc import Mapping
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tussock.arrays import F64
from tussock.creatures.anatomy import Anatomy
from tussock.creatures.placement import RigSource, WalkerPlacement
from tussock.creatures.rig_file import RigFile, overlaid
from tussock.creatures.walking import state
from tussock.creatures.walking.body import leap
from tussock.creatures.walking.build import Build
from tussock.creatures.walking.climbing import climb
from tussock.creatures.walking.footing import ROOF, SAMPLE, tread
from tussock.creatures.walking.navigation import Box, navigation
from tussock.creatures.walking.placing import carry_over, put_down
from tussock.creatures.walking.posing import AT_X, SPRING_COLUMNS, pose_joints
from tussock.creatures.walking.rows import move_rows
from tussock.creatures.walking.skeleton import Skeleton
from tussock.creatures.walking.state import Record
from tussock.creatures.walking.steps import STRIDE_GROWTH, take_steps
from tussock.creatures.walking.swing import swing_feet
from tussock.creatures.wearing import Pictures, take_widths
from tussock.errors import TussockError
from tussock.formats.files import PathLike
from tussock.formats.toml_file import validate
from tussock.levels.terrain import Terrain
from tussock.motion.clock import Clock
from tussock.motion.kernel import compile_ahead
from tussock.motion.limbs import FOOT_STATE, FOOT_X, FOOT_Y, FROM_X, LOOSE, PLANTED, TO_X, TO_Y, new_feet

SUBSTEP = 1 / 60  # longer ticks are cut up, so it is the same animal at any tick rate
LONGEST_TICK = 60.0  # s

_SETTLING_TICKS = 45
_ALL = slice(None)
# Where terrain has tiles and no scale is given, in tiles: the most that it may be tall and long; the least
# that it jumps, hops, steps up and leaps across.
_TALL, _LONG, _JUMP, _HOP, _LEDGE, _LEAP = 1.8, 2.2, 4.2, 1.4, 1.05, 3.0
_LEAST_ZOOM = 0.6  # pixel art that would be drawn this large or more gets whole pixels of the map
_LONGEST_FLIGHT, _TAKE_OFF = 1.05, 0.16  # s: of such a jump, and to get up to its speed


class Walker:
    """`Walker("goat.toml", terrain)`, or a rig file's tables as a dict.

    The keywords are `at`, `facing`, `scale`, `count`, `seed` and `walk`, as in a scene. It starts standing,
    at rest. Arrays have the copy as their first axis, and are in world units.
    """

    UNUSED_KEYS = ("anchor", "at", "follow", "inertia", "length_range", "reach", "step", "target", "wind")

    def __init__(
        self,
        rig: PathLike | Mapping[str, Any] | WalkerPlacement,
        terrain: Terrain,
        *,
        slick: tuple[Box, ...] = (),
        _clock: Clock | None = None,  # fits its waves to a loop
        **placement: Any,
    ) -> None:
        if not isinstance(rig, WalkerPlacement):
            given = {"rig" if isinstance(rig, Mapping) else "file": rig, **placement}
            rig = validate(WalkerPlacement, given, Path())
        self.placement, self.source, self._slick = rig, RigSource(rig), slick
        file = self.source.file
        file = file.model_copy(update={"walk": overlaid(file.walking, rig.walk)})
        with self.source.blaming():
            self.anatomy = anatomy = Anatomy(file, rig.seed, fit=(_clock or Clock()).fit)
            worn = Pictures().worn_by(anatomy).values()
            take_widths(anatomy, worn)
            self.skeleton = skeleton = Skeleton(anatomy)
            self.build = Build(skeleton, file.walking)
        art_pixel = next((abs(each.layout.step) for each in worn if each.is_pixel_art), 0.0)
        self.scale = rig.scale or self._fit_to_tiles(_checked(terrain).unit, art_pixel) or 1.0
        self.size = self.scale * self.build.unit  # of a body unit
        self.parents = anatomy.rig.parents  # of each node; -1 for the root
        self.widths = anatomy.widths * self.scale  # of each node
        self.sides = np.array(skeleton.rows)  # of each node: 1 near, -1 far and 0 neither
        self.notes = _unused_keys(file)
        self.count = count = rig.count

        build, legs, nodes = self.build, len(skeleton.legs), len(self.parents)
        me = build.body
        samples = math.ceil((max(me.span + me.ride_height, me.nose, me.footprint) + 3 * SAMPLE) / SAMPLE)
        self.bodies: Record = np.zeros(count, state.BODY)
        self.legs: Record = np.zeros((count, legs), state.LIMB)
        self.steps = new_feet(count * legs).reshape(count, legs, -1)
        self.profiles = np.zeros((count, 2 * min(samples, 200) + 1, ROOF + 1))
        self.limbs = np.zeros((count, legs * int(me.sidles), 2, 4))
        self.springs = np.zeros((count, nodes, SPRING_COLUMNS))
        self.pose, self.previous = np.ones((2, count, nodes, state.ROLL + 1))
        self._homes, self._time = np.zeros((count, 2)), np.zeros(1)
        self._bone_pairs = np.column_stack([build.legs["upper"], build.legs["lower"]])
        self._controls = np.zeros((count, state.JUMP + 1))

        self._take(terrain)
        self._compile_last_stages()
        self.place(terrain.start if rig.at is None else rig.at)

    @property
    def terrain(self) -> Terrain:
        """Give it other terrain, and each copy stays where it is, or is lifted out of rock that covers it."""
        return self._terrain

    @terrain.setter
    def terrain(self, terrain: Terrain) -> None:
        self._take(terrain)
        if self.placement.at is None:
            self._homes[:] = terrain.start
        self.settle_in()

    def settle_in(self) -> None:
        """Fit a state that was reached on other terrain to this."""
        for copy, me in enumerate(self.bodies):
            self._fence(me)
            if not carry_over(me, self.legs[copy], self.steps[copy], self.navigation):
                self._put_down(copy, float(me.x), float(me.y), float(me.facing))

    def shift(self, by: F64) -> None:
        """Move every copy as it is, with no regard for the terrain."""
        x, y = offset = by / self.size
        for records, xs, ys in (
            (self.bodies, ["x"], ["y", "floor", "level"]),
            (self.legs, ["hold_x"], ["hold_y"]),
        ):
            for name in (*xs, *ys):
                records[name] += x if name in xs else y
        self.legs["station"] += x * (self.bodies["was_railed"] == 0)[:, None]
        for array, columns in (
            (self.steps, (FOOT_X, FROM_X, TO_X)),
            (self.springs, (AT_X,)),
            (self.pose, (state.X,)),
            (self.previous, (state.X,)),
        ):
            for column in columns:
                array[..., column : column + 2] += offset
        self.limbs[..., :2] += offset
        self._homes += by

    def place(
        self, position: ArrayLike, copies: ArrayLike | None = None, facing: ArrayLike | None = None
    ) -> None:
        """Stand copies (by default all) on the floor below a point, or a climber on the nearest surface.

        `facing` is 1 for right and -1 for left. They come back there if they fall out of the level.
        """
        try:
            chosen = np.arange(self.count)[... if copies is None else np.asarray(copies)].ravel()
            places = np.broadcast_to(np.asarray(position, np.float64), (len(chosen), 2))
            usual = 1.0 if self.placement.facing == "right" else -1.0
            ways = np.broadcast_to(np.copysign(1.0, usual if facing is None else facing), len(chosen))
        except (IndexError, TypeError, ValueError):
            raise TussockError(
                f"place takes (x, y) for all copies or for each, not {position!r:.60}"
            ) from None
        if not (np.abs(places) <= 1e9).all():
            raise TussockError("a place must be finite and within ±1e9")
        self._homes[chosen], done = places, dict[tuple[float, float, float], int]()
        for copy, (x, y), way in zip(
            chosen.tolist(), (places / self.size).tolist(), ways.tolist(), strict=True
        ):
            if (first := done.setdefault((x, y, way), copy)) == copy:
                self._put_down(copy, x, y, way)
            else:
                for array in self._arrays().values():
                    array[copy] = array[first]

    def tick(
        self,
        dt: float,
        x: ArrayLike = 0.0,
        y: ArrayLike = 0.0,
        run: ArrayLike = False,
        jump: ArrayLike = False,
        time: float | None = None,
    ) -> None:
        """Advance by `dt` seconds, in steps of at most 1/60 s.

        `x` and `y` are a stick, from -1 to 1. Each control is for all copies, or for each.
        """
        if not (isinstance(dt, float | Real) and 0 < float(dt) <= LONGEST_TICK):
            raise TussockError(f"a tick needs a dt above 0 and up to {LONGEST_TICK:g} s, not {dt!r}")
        controls = self._controls
        try:
            controls[:, 0], controls[:, 1], controls[:, 2], controls[:, 3] = x, y, run, jump
        except (TypeError, ValueError):
            controls[0, 0] = math.nan
        if not math.isfinite(controls.sum()):
            raise TussockError(f"each control must be a finite number, or {self.count} of them")
        self._time[0] = self._time[0] + dt if time is None else time
        self.previous[:] = self.pose
        self._advance(_ALL, controls, float(dt))
        if self.bodies["y"].min() < self.navigation.bottom:
            for copy in np.flatnonzero(self.bodies["y"] < self.navigation.bottom):
                self.place(self._homes[copy], copy)

    def joints(self, blend: float = 1.0) -> F64:
        """(copies, nodes, 2), at `blend` of the way from the tick before to the last."""
        return self.blended(blend)[..., :2] * self.size

    def blended(self, blend: float) -> F64:
        """The pose, with the columns of `state.py`, in body units."""
        behind = 1.0 - min(max(blend, 0.0), 1.0)
        return np.asarray(self.pose + (self.previous - self.pose) * behind if behind else self.pose)

    def lengths(self) -> F64:
        """(copies, nodes): each bone as it is seen. Turning round, or aside from rock, foreshortens it."""
        return np.asarray(self.anatomy.rig.lengths * self.scale * self.pose[..., state.SHOWN])

    def body(self) -> F64:
        """(copies, 2): the middle of the torso."""
        return np.asarray(np.column_stack([self.bodies["x"], self.bodies["y"]]) * self.size)

    def feet(self) -> F64:
        """(copies, legs, 2), from the back to the front, each near leg before its far one."""
        return self.steps[..., FOOT_X : FOOT_Y + 1] * self.size

    def planted(self) -> NDArray[np.bool_]:
        """(copies, legs): which feet are down."""
        return np.asarray(self.steps[..., FOOT_STATE] == PLANTED)

    def grounded(self) -> NDArray[np.bool_]:
        """(copies): which are on a surface, and not in a jump or a fall."""
        return np.asarray(self.bodies["attached"] != 0)

    def cadence(self, run: bool = False) -> float:
        """Strides a second, at a steady walk or run."""
        me = self.build.body
        speed = me.speed_running if run else me.speed_walking
        stroke = me.stride + STRIDE_GROWTH * speed
        swing = np.clip(me.swing_share * stroke / (speed + 1.0), me.quickest_step, me.step_time)
        return float(speed / (stroke + speed * swing))

    def footholds(self) -> F64:
        """Where feet are planted or about to be."""
        return np.asarray(self.steps[self.steps[..., FOOT_STATE] != LOOSE][:, TO_X : TO_Y + 1] * self.size)

    def state(self) -> dict[str, F64]:
        """Every array that changes. Copy them to save a moment; write them back to return to it."""
        return {**self._arrays(), "homes": self._homes, "time": self._time}

    def _arrays(self) -> dict[str, F64]:
        arrays = {
            name: getattr(self, name)
            for name in ("steps", "profiles", "limbs", "springs", "pose", "previous")
        }
        return arrays | {
            name: getattr(self, name).view(np.float64).reshape(self.count, -1) for name in ("bodies", "legs")
        }

    def _fit_to_tiles(self, tile: float, art_pixel: float) -> float:
        """The scale at which it fits a map's passages. It also gets the jump that the ledges need."""
        if not tile:
            return 0.0
        build, walk = self.build, self.anatomy.file.walking
        across = max(build.size[0] / _LONG, build.size[1] / _TALL)  # a tile, in body units
        if (zoom := art_pixel * tile / (across * build.unit)) > _LEAST_ZOOM:
            across *= zoom / max(math.floor(zoom), 1)
        me, asked = build.body, self.placement.walk.model_fields_set if self.placement.walk else set()
        jump = max(me.jump_height, _JUMP * across)
        least = {"jump": jump, "hop": max(me.hop_height, _HOP * across)}
        least["gravity"] = max(me.gravity, 8 * jump / _LONGEST_FLIGHT**2)
        least["ledge"] = max(me.ledge, min(_LEDGE * across, 1.6 * me.ride_height if me.climbs else math.inf))
        changes = {key: value * build.unit for key, value in least.items() if key not in asked}
        self.build = Build(self.skeleton, walk.model_copy(update=changes))
        if not walk.sidles:
            me, leaping = self.build.body, _LEAP * across / _LONGEST_FLIGHT
            me.air_speed, me.acceleration = (
                max(me.air_speed, leaping),
                max(me.acceleration, leaping / _TAKE_OFF),
            )
        return float(tile / (across * build.unit))

    def _take(self, terrain: Terrain) -> None:
        self.navigation = navigation(_checked(terrain), self.size, bool(self.build.body.climbs), self._slick)
        self._terrain = terrain

    def _fence(self, me: Record) -> None:
        inset = me.hull + me.radius
        me.left, me.right = self.navigation.left + inset, self.navigation.right - inset
        me.climbs = self.build.body.climbs and len(self.navigation.rails)

    def _put_down(self, copy: int, x: float, y: float, facing: float) -> None:
        for array in (self.steps, self.profiles, self.limbs, self.springs):
            array[copy] = 0.0
        self.bodies[copy], self.legs[copy] = self.build.body, self.build.legs
        me, one = self.bodies[copy], slice(copy, copy + 1)
        self._fence(me)
        me.facing = me.turn = me.head_turn = me.tail_turn = facing
        put_down(me, x, y, self.navigation)
        self.steps[copy, :, :2] = self.limbs[copy, :, :, :2] = me.x, me.y
        for _ in range(_SETTLING_TICKS):
            self._advance(one, np.zeros((1, state.JUMP + 1)), SUBSTEP)
        self.previous[copy] = self.pose[copy]

    def _compile_last_stages(self) -> None:
        """They take about as long as the others, so a first run shares the work between two cores."""
        parts, outline = (self.bodies, self.legs, self.steps), self.navigation.outline
        rows = move_rows, *parts, self.limbs, self._bone_pairs, outline, SUBSTEP
        posing = pose_joints, *parts, self.build.bones, self.springs, self.pose, outline, 0.0, SUBSTEP
        compile_ahead(rows if self.limbs.size else (swing_feet, *parts, outline, SUBSTEP), posing)

    def _advance(self, copies: slice, controls: F64, tick: float) -> None:
        """Each stage is a kernel of its own, so a first run compiles only those that this walker needs."""
        bodies, legs, feet, profiles = (
            self.bodies[copies],
            self.legs[copies],
            self.steps[copies],
            self.profiles[copies],
        )
        outline, platforms, rails = self.navigation.outline, self.navigation.platforms, self.navigation.rails
        substeps = max(1, math.ceil(tick / SUBSTEP - 1e-6))
        dt = tick / substeps
        for left in reversed(range(substeps)):
            leap(bodies, controls, outline, dt)
            if len(rails):
                climb(bodies, legs, feet, rails, outline, platforms, dt)
            if len(platforms.edges) or not len(rails):
                tread(bodies, legs, profiles, outline, platforms, dt)
            # A foot that lifts is still in the air when the tick ends, so none is ever seen to slide.
            take_steps(bodies, legs, feet, profiles, rails, outline, platforms, 1.05 * tick, dt)
            if self.limbs.size:
                move_rows(bodies, legs, feet, self.limbs[copies], self._bone_pairs, outline, dt)
            else:
                swing_feet(bodies, legs, feet, outline, dt)
            time = self._time.item() - left * dt
            pose_joints(
                bodies,
                legs,
                feet,
                self.build.bones,
                self.springs[copies],
                self.pose[copies],
                outline,
                time,
                dt,
            )


def _unused_keys(file: RigFile) -> list[str]:
    stated = {
        key for entry in file.nodes[1:] for key in entry.model_fields_set if getattr(entry, key) != "parent"
    }
    unused = (
        sorted(stated & {*Walker.UNUSED_KEYS})
        + ["path"] * bool(file.path)
        + ["follow"] * bool(file.root.follow)
    )
    return [f"This rig walks, so it makes no use of {', '.join(dict.fromkeys(unused))}."] if unused else []


def _checked(terrain: object) -> Terrain:
    if not isinstance(terrain, Terrain):
        raise TussockError(f"a walker needs a tussock.levels.Terrain, not {terrain!r:.60}")
    return terrain
