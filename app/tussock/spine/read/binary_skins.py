"""The skins and attachments of a binary export."""

import struct

from tussock.spine.channels import V4_1, V4_2, V4_3
from tussock.spine.read import words
from tussock.spine.read.binary_constraints import Constraints
from tussock.spine.read.stream import Object, Stream

_REGION_FIELDS = ("x", "y", "scaleX", "scaleY", "width", "height")


def decode_skins(stream: Stream, constraints: Constraints) -> list[Object]:
    skins: list[Object] = []
    if default := _body(stream):
        skins.append({"name": "default", "attachments": default})
    for _ in range(stream.count()):
        skin: Object = {"name": stream.name() if stream.rules >= V4_2 else stream.shared_string()}
        stream.skip_extras(4 if stream.rules >= V4_2 else 0)
        skins.append(
            skin | {"bones": stream.each(stream.bone), **constraints.lists(), "attachments": _body(stream)}
        )
    # From 4.2 a linked mesh numbers its skin, which may come later.
    for skin in skins:
        for entries in skin["attachments"].values():
            for attachment in entries.values():
                if isinstance(attachment.get("skin"), int):
                    attachment["skin"] = stream.pick(skins, "skin", attachment["skin"])["name"]
    return skins


def _body(stream: Stream) -> dict[str, Object]:
    decode = _attachment if stream.rules >= V4_2 else _old_attachment
    body: dict[str, Object] = {}
    for _ in range(stream.count()):
        entries = body.setdefault(stream.slot(), {})
        entries.update(stream.each(lambda: (stream.shared_string() or "", decode(stream))))
    return body


def _old_attachment(stream: Stream) -> Object:
    """Up to 4.1."""
    made: Object = {"name": stream.shared_string()}
    made["type"] = kind = stream.pick(words.ATTACHMENT_TYPES, "attachment type")
    if kind in ("region", "mesh", "linkedmesh"):
        made["path"] = stream.shared_string()
        if kind == "region":
            made |= stream.fields("rotation", *_REGION_FIELDS)
        made["color"] = stream.color()
        if kind == "mesh":
            count = stream.count()
            made |= {"uvs": stream.numbers(2 * count), "triangles": _shorts(stream)}
            made["vertices"] = _points(stream, count, weighted=stream.flag())
            stream.varint()  # hull
        elif kind == "linkedmesh":
            made |= {
                "skin": stream.shared_string(),
                "parent": stream.shared_string(),
                "timelines": stream.flag(),
            }
        if stream.rules == V4_1 and stream.flag():
            made["sequence"] = _sequence(stream)
        if kind == "mesh" and stream.extras:
            _shorts(stream)  # edges
        stream.skip_extras(0 if kind == "region" else 8)
        return made

    if kind == "point":
        made |= stream.fields("rotation", "x", "y")
    else:
        if kind == "path":
            made |= {"closed": stream.flag(), "constantSpeed": stream.flag()}
        elif kind == "clipping":
            made["end"] = stream.slot()
        made["vertexCount"] = count = stream.count()
        made["vertices"] = _points(stream, count, weighted=stream.flag())
        if kind == "path":
            made["lengths"] = stream.numbers(count // 3)
    stream.skip_extras(4)
    return made


def _attachment(stream: Stream) -> Object:
    """From 4.2, where a byte of flags says what is present."""
    flags = stream.byte()
    kind = stream.pick(words.ATTACHMENT_TYPES, "attachment type", flags & 7)
    made: Object = {"type": kind, "name": stream.shared_string() if flags & 8 else None}
    if kind in ("region", "mesh", "linkedmesh"):
        made["path"] = stream.shared_string() if flags & 16 else None
        made["color"] = stream.color() if flags & 32 else None
        made["sequence"] = _sequence(stream) if flags & 64 else None
        if kind == "region":
            return made | {
                "rotation": stream.number() if flags & 128 else 0.0,
                **stream.fields(*_REGION_FIELDS),
            }
        if kind == "mesh":
            made |= _mesh(stream, weighted=bool(flags & 128))
        else:
            made["slot"] = stream.slot() if stream.rules >= V4_3 else None
            made |= {
                "skin": stream.varint(),
                "parent": stream.shared_string(),
                "timelines": bool(flags & 128),
            }
        stream.skip_extras(8)
        return made

    if kind == "point":
        made |= stream.fields("rotation", "x", "y")
    else:
        if kind == "clipping":
            made["end"] = stream.slot()
            if stream.rules >= V4_3:
                made |= {"convex": bool(flags & 32), "inverse": bool(flags & 64)}
        made["vertexCount"] = count = stream.count()
        made["vertices"] = _points(stream, count, weighted=bool(flags & (64 if kind == "path" else 16)))
        if kind == "path":
            made["lengths"] = stream.numbers(count // 3)
            made |= {"closed": bool(flags & 16), "constantSpeed": bool(flags & 32)}
    stream.skip_extras(4)
    return made


def _mesh(stream: Stream, *, weighted: bool) -> Object:
    hull, count = stream.varint(), stream.count()
    mesh: Object = {"vertices": _points(stream, count, weighted=weighted), "uvs": stream.numbers(2 * count)}
    mesh["triangles"] = [stream.varint() for _ in range(3 * (2 * count - hull - 2))]
    if stream.rules >= V4_3:
        stream.each(stream.slot)  # slots of its linked meshes, which those also tell us
    if stream.extras:
        stream.each(stream.varint)  # edges
    return mesh


def _points(stream: Stream, count: int, *, weighted: bool) -> list[float]:
    if not weighted:
        return stream.numbers(2 * count)
    if stream.rules >= V4_3:
        stream.varint()  # vertices plus influences
    numbers: list[float] = []
    for _ in range(count):
        numbers.append(influences := stream.count())
        for _ in range(influences):
            numbers += [stream.varint(), *stream.numbers(3)]
    return numbers


def _shorts(stream: Stream) -> list[int]:
    count = stream.count()
    return list(struct.unpack(f">{count}H", stream.take(2 * count)))


def _sequence(stream: Stream) -> Object:
    return {name: stream.varint() for name in ("count", "start", "digits", "setup")}
