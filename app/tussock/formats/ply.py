"""Stanford PLY meshes, text and binary."""

import re
import struct
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tussock.errors import TussockError, unknown_name
from tussock.formats.files import decode_text
from tussock.formats.mesh_data import (
    MAX_TRIANGLES,
    Floats,
    Material,
    Mesh,
    Texture,
    cutoff_for,
    narrowed,
    unit,
    with_alpha,
)
from tussock.formats.mtl import find_beside, load_texture
from tussock.formats.polygons import strip_triangles, triangulate
from tussock.formats.words import parse_numbers

# Each property's values end to end; for a list, also "name#": the length of each row's.
Columns = dict[str, NDArray[Any]]

_TYPES = {"char": "b", "uchar": "B", "short": "h", "ushort": "H", "int": "i", "uint": "I", "float": "f"}
_TYPES |= {"int8": "b", "uint8": "B", "int16": "h", "uint16": "H", "int32": "i", "uint32": "I"}
_TYPES |= {"double": "d", "float32": "f", "float64": "d"}
_ORDERS = {"ascii": "", "binary_little_endian": "<", "binary_big_endian": ">"}
_HEADER_END = re.compile(rb"(?<=[\r\n])[ \t]*end_header[ \t]*(\r\n|\n|\r)")
_UV_NAMES = (("s", "t"), ("u", "v"), ("texture_u", "texture_v"), ("texture_s", "texture_t"))
_COLOR_NAMES = (("red", "green", "blue"), ("r", "g", "b"), ("diffuse_red", "diffuse_green", "diffuse_blue"))


@dataclass
class _Element:
    name: str
    count: int
    # For each, the type of a list's length (empty if it is no list) and of a value.
    properties: dict[str, tuple[str, str]] = field(default_factory=dict)


def read_ply(data: bytes, path: Path) -> Mesh:
    if not data.startswith(b"ply"):  # text that an editor saved with a mark, or as UTF-16
        data = decode_text(data, path).lstrip().encode()
    if not data.startswith(b"ply"):
        raise TussockError("this is not a PLY file: it does not begin with 'ply'", path)
    if not (end := _HEADER_END.search(data)):
        raise TussockError("the file is cut short: its header has no 'end_header'", path)
    header = decode_text(data[: end.start()], path).split("\n")
    order, elements, texture = _parse_header(header, path)
    if order:
        tables = _read_binary(memoryview(data)[end.end() :], elements, order, path)
    else:
        tables = _read_text(decode_text(data[end.end() :], path), elements, len(header) + 1, path)
    return _mesh(tables, elements, texture, path)


def _parse_header(lines: list[str], path: Path) -> tuple[str, list[_Element], Texture | None]:
    order, texture = None, None
    elements: list[_Element] = []
    for number, line in enumerate(lines[1:], 2):
        match line.split():
            case ["format", name, _] if name in _ORDERS:
                order = _ORDERS[name]
            case ["element", name, count] if count.isascii() and count.isdigit() and len(count) < 20:
                if int(count) > MAX_TRIANGLES:
                    raise TussockError(
                        f"{int(count):,} rows are past the limit of {MAX_TRIANGLES:,}", path, number
                    )
                elements.append(_Element(name, int(count)))
            case ["property", kind, name] if elements and name not in elements[-1].properties:
                elements[-1].properties[name] = "", _type(kind, path, number)
            case ["property", "list", length, kind, name] if elements and name not in elements[-1].properties:
                elements[-1].properties[name] = _type(length, path, number), _type(kind, path, number)
            case ["comment", "TextureFile", _, *_]:
                if texture:
                    raise TussockError(
                        "Tussock reads one texture from a PLY; export it as glTF", path, number
                    )
                name = line.split(None, 2)[2].strip()
                texture = Texture(load_texture(find_beside(name, path, number), name, path, number))
            case [] | ["comment" | "obj_info", *_]:
                pass
            case _:
                raise TussockError(f"{line.strip()[:60]!r} makes no sense in a PLY header", path, number)
    if order is None:
        raise TussockError("the header has no 'format' line", path)
    return order, [element for element in elements if element.properties], texture


def _type(name: str, path: Path, line: int) -> str:
    if name not in _TYPES:
        raise TussockError(unknown_name("PLY type", name, _TYPES), path, line)
    return _TYPES[name]


def _cut_short(element: _Element, path: Path) -> TussockError:
    return TussockError(
        f"the file is cut short: it promises {element.count:,} rows of {element.name!r}", path
    )


def _read_text(text: str, elements: list[_Element], first_line: int, path: Path) -> dict[str, Columns]:
    rows = ((number, line) for number, line in enumerate(text.split("\n"), first_line) if line.strip())
    tables = {}
    for element in elements:
        columns: dict[str, list[float]] = {
            key: [] for name in element.properties for key in (name, f"{name}#")
        }
        for _ in range(element.count):
            number, line = next(rows, (0, ""))
            if not number:
                raise _cut_short(element, path)
            values, at = parse_numbers(line.split(), path, number), 0
            for name, (is_list, _kind) in element.properties.items():
                length = 1
                if is_list:
                    length = int(values[at]) if at < len(values) and values[at] >= 0 else len(values)
                    columns[f"{name}#"].append(length)
                    at += 1
                columns[name] += values[at : at + length]
                at += length
            if at != len(values):
                raise TussockError(
                    f"this {element.name} does not have the numbers that the header lists", path, number
                )
        tables[element.name] = {name: np.array(values) for name, values in columns.items()}
    if extra := next(rows, None):
        raise TussockError("the file has more rows than its header counts", path, extra[0])
    return tables


def _read_binary(data: memoryview, elements: list[_Element], order: str, path: Path) -> dict[str, Columns]:
    tables = {}
    for element in elements:
        try:
            tables[element.name], size = _even_rows(data, element, order) or _rows(
                data, element, order, element.count
            )
        except (struct.error, ValueError, OverflowError):
            raise _cut_short(element, path) from None
        data = data[size:]
    return tables


def _even_rows(data: memoryview, element: _Element, order: str) -> tuple[Columns, int] | None:
    """The usual case, read at once: every row's lists are as long as the first's."""
    first, size = _rows(data, element, order, min(element.count, 1))
    if not 0 < size * element.count <= len(data):
        return None
    fields: list[tuple[Any, ...]] = []
    for name, (length, kind) in element.properties.items():
        fields += [(f"{name}#", order + length)] if length else []
        fields.append((name, order + kind, (len(first[name]),)))
    table = np.frombuffer(data, np.dtype(fields), element.count)
    columns = {name: table[name].ravel() for name, *_ in fields}
    even = all((values == values[0]).all() for name, values in columns.items() if name.endswith("#"))
    return (columns, table.nbytes) if even else None


def _rows(data: memoryview, element: _Element, order: str, count: int) -> tuple[Columns, int]:
    columns: dict[str, list[float]] = {key: [] for name in element.properties for key in (name, f"{name}#")}
    at = 0
    for _ in range(count):
        for name, (length_kind, kind) in element.properties.items():
            length = 1
            if length_kind:
                length = int(struct.unpack_from(order + length_kind, data, at)[0])
                columns[f"{name}#"].append(length)
                at += struct.calcsize(order + length_kind)
            columns[name] += struct.unpack_from(f"{order}{length}{kind}", data, at)
            at += length * struct.calcsize(order + kind)
    return {name: np.array(values) for name, values in columns.items()}, at


def _mesh(tables: dict[str, Columns], elements: list[_Element], texture: Texture | None, path: Path) -> Mesh:
    types = {element.name: element.properties for element in elements}
    vertex, face = (_Table(tables.get(name, {}), types.get(name, {})) for name in ("vertex", "face"))
    positions = vertex.stack(("x", "y", "z"))
    if positions is None:
        raise TussockError("the vertices have no x, y and z", path)
    corners, sizes = _polygons(tables, path)
    if not (sound := (corners >= 0) & (corners < len(positions)) & (corners == np.floor(corners))).all():
        bad = corners[np.argmin(sound)]
        raise TussockError(f"a face uses vertex {bad:.10g}, but there are {len(positions)} vertices", path)
    corners = corners.astype(np.int64)
    triangles, _ = triangulate(positions[corners], sizes, path)

    # MeshLab keeps UVs and colours on the faces, and then no two faces can share a vertex.
    corner_uvs = face.columns.get("texcoord", np.empty(0))
    has_corner_uvs = len(corner_uvs) == 2 * len(corners)
    colors, face_colors = vertex.colors(), face.colors()
    if face_colors is not None and (len(face_colors) != len(sizes) or colors is not None):
        face_colors = None
    if has_corner_uvs or face_colors is not None:
        kept = corners
    else:  # a stray point would be taken for part of the plant
        used = np.bincount(corners, minlength=len(positions)) > 0
        kept, triangles = np.flatnonzero(used), (np.cumsum(used) - 1)[corners[triangles]]
    normals, uvs, colors = (
        None if rows is None else rows[kept]
        for rows in (vertex.stack(("nx", "ny", "nz")), vertex.stack(*_UV_NAMES), colors)
    )
    cutoff = cutoff_for(texture.pixels) if texture else 0.0
    return Mesh(
        positions=positions[kept],
        triangles=triangles.astype(np.int32),
        normals=None if normals is None else unit(normals),
        uvs=narrowed(corner_uvs).reshape(-1, 2) if has_corner_uvs else uvs,
        colors=colors if face_colors is None else np.repeat(face_colors, sizes, axis=0),
        materials=(Material(texture=texture, cutoff=cutoff, placeholder=texture is None),),
        v_up=True,
        srgb_colors=True,
        source=path,
    )


@dataclass
class _Table:
    columns: Columns
    types: dict[str, tuple[str, str]]

    def stack(self, *choices: tuple[str, ...]) -> Floats | None:
        """The first of `choices` whose properties are all there, side by side."""
        for names in choices:
            if all(name in self.types and not self.types[name][0] for name in names):
                return np.column_stack([narrowed(self.columns[name]) for name in names])
        return None

    def colors(self) -> Floats | None:
        for names in (*[(*rgb, alpha) for rgb in _COLOR_NAMES for alpha in ("alpha", "a")], *_COLOR_NAMES):
            if (values := self.stack(names)) is not None:
                whole = 255 if (values[:, :3] > 2).any() else 1  # some write bytes as floats
                tops = [{"H": 65535, "f": whole, "d": whole}.get(self.types[name][1], 255) for name in names]
                return with_alpha((values / tops).clip(0.0, 1.0))
        return None


def _polygons(tables: dict[str, Columns], path: Path) -> tuple[NDArray[Any], NDArray[np.int64]]:
    """The corners of one face after another, and how many each face has."""
    face = tables.get("face", {})
    for name in ("vertex_indices", "vertex_index"):
        if len(sizes := np.asarray(face.get(f"{name}#", ()), np.int64)):
            if sizes.min() < 3:
                raise TussockError(
                    f"face {np.argmin(sizes)} has {sizes.min()} corners, and needs three", path
                )
            return face[name], sizes
    strips = tables.get("tristrips", {})
    if len(lengths := np.asarray(strips.get("vertex_indices#", ()), np.int64)):
        order = np.insert(
            strips["vertex_indices"].astype(np.float64), np.cumsum(lengths), -1
        )  # -1 ends a strip
        runs = [strip_triangles(run[:-1]) for run in np.split(order, np.flatnonzero(order == -1) + 1)]
        if len(triangles := np.concatenate(runs)):
            return triangles.ravel(), np.full(len(triangles), 3)
    raise TussockError("the file has no faces; a cloud of points cannot be drawn", path)
