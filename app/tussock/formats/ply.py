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
    narrowed,
    unit,
    with_alpha,
)
from tussock.formats.mtl import find_beside, load_texture
from tussock.formats.polygons import triangulate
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
    properties: dict[str, tuple[str, str]] = field(
        default_factory=dict
    )  # the types of a list's length, a value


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
    types = {element.name: element.properties for element in elements}.get("vertex", {})
    return _mesh(tables.get("vertex", {}), tables.get("face", {}), types, texture, path)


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


def _mesh(
    vertex: Columns, face: Columns, types: dict[str, tuple[str, str]], texture: Texture | None, path: Path
) -> Mesh:
    def stack(*choices: tuple[str, ...]) -> Floats | None:
        for names in choices:
            if all(name in types and not types[name][0] for name in names):
                return np.column_stack([narrowed(vertex[name]) for name in names])
        return None

    positions = stack(("x", "y", "z"))
    if positions is None:
        raise TussockError("the vertices have no x, y and z", path)
    name = next((name for name in ("vertex_indices", "vertex_index") if len(face.get(f"{name}#", ()))), None)
    if name is None:
        raise TussockError("the file has no faces; a cloud of points cannot be drawn", path)
    corners, sizes = face[name], face[f"{name}#"].astype(np.int64)
    if sizes.min() < 3:
        raise TussockError(f"face {np.argmin(sizes)} has {sizes.min()} corners, and needs three", path)
    if not (sound := (corners >= 0) & (corners < len(positions)) & (corners == np.floor(corners))).all():
        bad = corners[np.argmin(sound)]
        raise TussockError(f"a face uses vertex {bad:.10g}, but there are {len(positions)} vertices", path)
    corners = corners.astype(np.int64)
    triangles, _ = triangulate(positions[corners], sizes, path)
    normals, uvs = stack(("nx", "ny", "nz")), stack(*_UV_NAMES)
    colors = stack(*[(*names, alpha) for names in _COLOR_NAMES for alpha in ("alpha", "a")], *_COLOR_NAMES)
    if colors is not None:
        kind = next(types[names[0]][1] for names in _COLOR_NAMES if names[0] in types)
        top = 65535 if kind == "H" else 1 if kind in "fd" and not (colors > 2).any() else 255
        colors = with_alpha((colors / top).clip(0.0, 1.0))
    kept: NDArray[np.int64] | slice = slice(None)
    if len(face.get("texcoord", ())) == 2 * len(
        corners
    ):  # UVs on each face's corners, as MeshLab writes them
        kept, uvs = corners, narrowed(face["texcoord"]).reshape(-1, 2)
    else:
        triangles = corners[triangles]
    cutoff = 0.5 if texture and texture.pixels[..., 3].min() < 128 else 0.0
    return Mesh(
        positions=positions[kept],
        triangles=triangles.astype(np.int32),
        normals=None if normals is None else unit(normals[kept]),
        uvs=uvs,
        colors=None if colors is None else colors[kept],
        materials=(Material(texture=texture, cutoff=cutoff, placeholder=texture is None),),
        v_up=True,
        srgb_colors=True,
        source=path,
    )
