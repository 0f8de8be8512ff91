"""Reading animations. Every timeline becomes curves of final values, so no version shows past here."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace

import numpy as np

from tussock.spine import channels as ch
from tussock.spine.limits import MAX_ANIMATIONS
from tussock.spine.model import Animation, Curve, Event, Timeline
from tussock.spine.read import words
from tussock.spine.read.constraints import ik_values, mixes
from tussock.spine.read.keys import Keys
from tussock.spine.read.node import Node
from tussock.spine.read.reading import Reading
from tussock.spine.read.skins import find_attachment

# Timeline name -> its fields and the channels that they drive.
_BONE_TIMELINES = {
    "rotate": {"value": ch.ROTATION},
    "translate": {"x": ch.X, "y": ch.Y},
    "scale": {"x": ch.SCALE_X, "y": ch.SCALE_Y},
    "shear": {"x": ch.SHEAR_X, "y": ch.SHEAR_Y},
    "translatex": {"value": ch.X},
    "translatey": {"value": ch.Y},
    "scalex": {"value": ch.SCALE_X},
    "scaley": {"value": ch.SCALE_Y},
    "shearx": {"value": ch.SHEAR_X},
    "sheary": {"value": ch.SHEAR_Y},
    "inherit": {"inherit": ch.INHERIT},
}
_OLD_BONE_TIMELINES = {
    **{name: _BONE_TIMELINES[name] for name in ("rotate", "translate", "scale")},
    "flipX": {"x": ch.FLIP_X},
    "flipY": {"y": ch.FLIP_Y},
}
# Timeline name -> the components of the slot's colours that it drives: r, g, b, a, then the dark r, g, b.
_SLOT_TIMELINES = {
    "attachment": (),
    "color": (0, 1, 2, 3),
    "rgba": (0, 1, 2, 3),
    "rgb": (0, 1, 2),
    "alpha": (3,),
    "twoColor": (0, 1, 2, 3, 4, 5, 6),
    "rgba2": (0, 1, 2, 3, 4, 5, 6),
    "rgb2": (0, 1, 2, 4, 5, 6),
}
_COLOR_PROPERTIES = ("rgb", "rgb", "rgb", "alpha", "dark", "dark", "dark")
_PATH_TIMELINES = {"position": ch.POSITION, "spacing": ch.SPACING, "mix": ch.PATH_MIX_ROTATE}
_PHYSICS_TIMELINES = {name: index for index, name in enumerate((*words.PHYSICS_SETTINGS, "reset"))}
_SLIDER_TIMELINES = {"time": ch.SLIDER_TIME, "mix": ch.SLIDER_MIX}
_INT32 = (-(2**31), 2**31 - 1)


def read_animations(root: Node, reading: Reading) -> None:
    data = reading.data
    animations = root.table("animations")
    reading.spend(animations, len(animations.value), MAX_ANIMATIONS, "animations")
    reader = _AnimationReader(root, reading)
    for name, node in animations.tables():
        data.animations[name] = reader.read(name, node.checked())
    data.deform_starts = np.concatenate([[0], np.cumsum(reader.deform_sizes)]).astype(np.int32)


class _AnimationReader:
    def __init__(self, root: Node, reading: Reading) -> None:
        self.reading = reading
        self.data = data = reading.data
        self.duration = 0.0
        self.deform_sizes = [0] * len(data.slots)
        self.events = {
            name: _event(node.checked(), Event(name)) for name, node in root.table("events").tables()
        }
        self.linked_slots: dict[int, set[int]] = defaultdict(set)
        for attachment in data.attachments:
            self.linked_slots[attachment.follows].add(attachment.slot)

    def read(self, name: str, node: Node) -> Animation:
        self.duration = 0.0
        # Slots come first, so that a deform finds the mesh that the same animation has just shown.
        constraints = (self._ik, self._transforms, self._paths, self._physics, self._sliders)
        groups = (self._slots, self._bones, *constraints, self._attachments, self._draw_order)
        timelines = [timeline for group in groups for timeline in group(node) if timeline.curves]
        events = []
        if keys := self._keys(node, "events"):
            for key, time in zip(keys.nodes, keys.times, strict=True):
                events.append(_event(key, replace(key.reference("name", "event", self.events), time=time)))
        return Animation(name, self.duration, timelines, events)

    def _keys(self, holder: Node, name: str) -> Keys | None:
        if not (nodes := holder.objects(name)):
            return None
        keys = Keys(nodes, self.reading)
        self.duration = max(self.duration, keys.times[-1])
        return keys

    def _timelines(self, holder: Node) -> Iterator[tuple[str, Keys]]:
        return ((name, keys) for name in holder.value if (keys := self._keys(holder, name)))

    def _bones(self, animation: Node) -> Iterator[Timeline]:
        known = _OLD_BONE_TIMELINES if self.data.rules == ch.V2_1 else _BONE_TIMELINES
        for name, holder in animation.table("bones").tables():
            bone = holder.look_up(name, "bone", self.reading.bones)
            for timeline, keys in self._timelines(holder):
                fields = holder.look_up(timeline, "bone timeline", known, timeline).items()
                curves = [self._bone_curve(keys, bone, index, *pair) for index, pair in enumerate(fields)]
                yield Timeline(tuple(curve.target for curve in curves), curves)

    def _bone_curve(self, keys: Keys, bone: int, index: int, field: str, channel: int) -> Curve:
        target, setup = bone * ch.ROW + channel, self.data.bones[bone].setup[channel]
        if channel == ch.INHERIT:
            modes = [key.choice(field, words.INHERIT_MODES, "normal") for key in keys.nodes]
            return keys.steps(ch.STEPWISE, target, setup, modes)
        if channel in (ch.FLIP_X, ch.FLIP_Y) and self.data.rules == ch.V2_1:
            return keys.steps(ch.STEPWISE, target, setup, [key.flag(field) for key in keys.nodes])
        if channel in (ch.SCALE_X, ch.SCALE_Y):
            return keys.curve(ch.SCALE, target, setup, keys.numbers(field, 1.0), index, factor=setup)
        if channel != ch.ROTATION:
            return keys.curve(ch.PLAIN, target, setup, keys.numbers(field), index, offset=setup)
        angles = keys.numbers("value") if self.data.rules > ch.V3_8 else _short_way(keys.numbers("angle"))
        return keys.curve(ch.ANGLE, target, setup, angles, offset=setup)

    def _slots(self, animation: Node) -> Iterator[Timeline]:
        entries = self.data.entries
        for name, holder in animation.table("slots").tables():
            index = holder.look_up(name, "slot", self.reading.slots)
            slot = self.data.slots[index]
            for timeline, keys in self._timelines(holder):
                components = holder.look_up(timeline, "slot timeline", _SLOT_TIMELINES, timeline)
                if timeline == "attachment":
                    shown = [entries.get((index, key.text("name", "")), -1) for key in keys.nodes]
                    setup = entries.get((index, slot.attachment or ""), -1)
                    yield Timeline((("attachment", index),), [keys.steps(ch.ATTACHMENT, index, setup, shown)])
                    continue
                colors = [_key_colors(key, components) for key in keys.nodes]
                curves = [
                    keys.curve(
                        ch.COLOR, index * ch.ROW + part, slot.color[part], [c[part] for c in colors], i
                    )
                    for i, part in enumerate(components)
                    if part < 4 or slot.has_dark
                ]
                touched = dict.fromkeys((_COLOR_PROPERTIES[part], index) for part in components)
                yield Timeline(tuple(touched), curves)

    def _constraint(self, holder: Node, kind: str, name: str) -> int:
        return holder.look_up(name, f"{kind} constraint", self.reading.constraints[kind], name)

    def _setting(self, keys: Keys, constraint: int, place: int, values: list[float], index: int = 0) -> Curve:
        target = (len(self.data.bones) + constraint) * ch.ROW + place
        setup = self.data.constraints[constraint].setup[place]
        if self.data.constraints[constraint].kind == ch.IK and place >= ch.BEND:
            return keys.steps(ch.STEPWISE, target, setup, values)
        return keys.curve(ch.PLAIN, target, setup, values, index)

    def _settings(self, keys: Keys, constraint: int, first: int, rows: list[list[float]]) -> Timeline:
        """A timeline of neighbouring settings, given a row of them for each key."""
        columns = enumerate(zip(*rows, strict=True))
        curves = [self._setting(keys, constraint, first + i, list(column), i) for i, column in columns]
        return Timeline((curves[0].target,), curves)

    def _ik(self, animation: Node) -> Iterator[Timeline]:
        holder = animation.table("ik")
        for name, keys in self._timelines(holder):
            yield self._settings(
                keys, self._constraint(holder, "ik", name), 0, list(map(ik_values, keys.nodes))
            )

    def _transforms(self, animation: Node) -> Iterator[Timeline]:
        holder = animation.table("transform")
        for name, keys in self._timelines(holder):
            rows = [mixes(key, self.data.rules, is_key=True) for key in keys.nodes]
            yield self._settings(keys, self._constraint(holder, "transform", name), 0, rows)

    def _paths(self, animation: Node) -> Iterator[Timeline]:
        group = animation.table(animation.first_of("path", "paths"))
        for name, holder in group.tables():
            constraint = self._constraint(group, "path", name)
            for timeline, keys in self._timelines(holder):
                first = holder.look_up(timeline, "path timeline", _PATH_TIMELINES, timeline)
                if timeline == "mix":
                    rows = [mixes(key, self.data.rules, is_key=True)[:3] for key in keys.nodes]
                else:
                    rows = [
                        [value] for value in keys.numbers("value" if self.data.rules > ch.V3_8 else timeline)
                    ]
                yield self._settings(keys, constraint, first, rows)

    def _physics(self, animation: Node) -> Iterator[Timeline]:
        group = animation.table("physics")
        for name, holder in group.tables():
            named = [self._constraint(group, "physics", name)] if name else []
            everyone = self.reading.constraints["physics"].values()
            for timeline, keys in self._timelines(holder):
                place = holder.look_up(timeline, "physics timeline", _PHYSICS_TIMELINES, timeline)
                touched: tuple[Hashable, ...] = (("physics", name, timeline),)
                if timeline == "reset":
                    yield Timeline(touched, [keys.steps(ch.RESET, index) for index in named or everyone])
                    continue
                values = keys.numbers("value", float(timeline == "mix" and self.data.rules >= ch.V4_3))
                driven = named or [
                    index for index in everyone if place in self.data.constraints[index].shared
                ]
                yield Timeline(touched, [self._setting(keys, index, place, values) for index in driven])

    def _sliders(self, animation: Node) -> Iterator[Timeline]:
        group = animation.table("slider")
        for name, holder in group.tables():
            constraint = self._constraint(group, "slider", name)
            for timeline, keys in self._timelines(holder):
                place = holder.look_up(timeline, "slider timeline", _SLIDER_TIMELINES, timeline)
                yield self._settings(
                    keys, constraint, place, [[value] for value in keys.numbers("value", 1.0)]
                )

    def _attachments(self, animation: Node) -> Iterator[Timeline]:
        group = animation.first_of("attachments", "deform", "ffd")
        makers = {"deform": self._deform, "sequence": self._sequence}
        for skin_name, slots in animation.table(group).tables():
            skin = slots.look_up(skin_name, "skin", self.data.skins)
            for slot_name, holder in slots.tables():
                slot = holder.look_up(slot_name, "slot", self.reading.slots)
                for entry in holder.value:
                    attachment = find_attachment(holder, skin, slot, entry, entry)
                    if group == "attachments":
                        found = list(self._timelines(holder.table(entry)))
                    else:
                        found = [("deform", keys)] if (keys := self._keys(holder, entry)) else []
                    for timeline, keys in found:
                        make = holder.look_up(timeline, "attachment timeline", makers, entry)
                        curves = []
                        for shown_in in sorted({slot} | self.linked_slots[attachment]):
                            curves.append(replace(make(keys, shown_in, attachment), attachment=attachment))
                        yield Timeline(((timeline, attachment),), curves)

    def _deform(self, keys: Keys, slot: int, attachment: int) -> Curve:
        size = self.data.attachments[attachment].points.size
        self.deform_sizes[slot] = max(self.deform_sizes[slot], size)
        rows = keys.rows(size)
        for row, key in zip(rows[1:], keys.nodes, strict=True):
            moves, start = key.number_list("vertices"), key.integer("offset", 0, 0, size)
            if start + len(moves) > size:
                cause = f"the key moves {len(moves)} numbers from {start} on, but the attachment has {size}"
                raise key.fail(cause, "vertices")
            row[start : start + len(moves)] = moves
        return replace(keys.curve(ch.DEFORM, slot, 0.0, [0.0] * len(keys.nodes)), rows=rows)

    def _sequence(self, keys: Keys, slot: int, attachment: int) -> Curve:
        rows, delay = keys.rows(3), 0.0
        for row, key in zip(rows[1:], keys.nodes, strict=True):
            delay = key.number("delay", delay)
            row[:] = (
                key.choice("mode", words.SEQUENCE_MODES, "hold"),
                key.integer("index", 0, 0, 2**24),
                delay,
            )
        return replace(keys.steps(ch.SEQUENCE, slot), rows=rows)

    def _draw_order(self, animation: Node) -> Iterator[Timeline]:
        if keys := self._keys(animation, animation.first_of("drawOrder", "draworder")):
            yield Timeline(("draw order",), [self._order(keys, list(range(len(self.data.slots))))])
        for folder in animation.objects("drawOrderFolder"):
            slots = folder.references("slots", "slot", self.reading.slots)
            if len(set(slots)) < len(slots):
                raise folder.fail("a slot is listed twice", "slots")
            if keys := self._keys(folder, "keys"):
                yield Timeline((("draw order", *slots),), [self._order(keys, slots)])

    def _order(self, keys: Keys, slots: list[int]) -> Curve:
        """Keys that shuffle `slots` among the places that those take up."""
        places = {self.data.slots[slot].name: place for place, slot in enumerate(slots)}
        rows = keys.rows(len(slots))
        rows[0] = slots
        for row, key in zip(rows[1:], keys.nodes, strict=True):
            row[:] = -1
            unmoved = np.ones(len(slots), bool)
            for move in key.objects("offsets"):
                place = move.reference("slot", "slot", places)
                goal = place + move.integer("offset", 0, -place, len(slots) - 1 - place)
                if row[goal] >= 0 or not unmoved[place]:
                    raise move.fail("this key has already moved that slot, or another to the same place")
                row[goal], unmoved[place] = slots[place], False
            row[row < 0] = rows[0, unmoved]
        return replace(keys.steps(ch.DRAW_ORDER, 0), rows=rows)


def _short_way(angles: list[float]) -> list[float]:
    """Up to 3.8, a bone takes the short way round from each key to the next."""
    unwound = angles[:1]
    for angle in angles[1:]:
        unwound.append(angle - 360 * math.ceil((angle - unwound[-1]) / 360 - 0.5))
    return unwound


def _key_colors(key: Node, components: tuple[int, ...]) -> tuple[float, ...]:
    if components == (3,):
        return (0.0, 0.0, 0.0, key.number("value"))
    if components[-1] > 3:
        return key.color("light") + key.color("dark", "000000")[:3]
    return key.color("color")


def _event(node: Node, base: Event) -> Event:
    return replace(
        base,
        int=node.integer("int", base.int, *_INT32),
        float=node.number("float", base.float),
        string=node.text("string", base.string),
        audio=node.text("audio", base.audio or "") or None,
        volume=node.number("volume", base.volume),
        balance=node.number("balance", base.balance),
    )
