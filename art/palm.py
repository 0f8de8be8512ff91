"""Models assets/meshes/palm.glb, the plant of the `bending` and `batching` scenes. Run: python art/palm.py

It has what every method needs: a texture that runs from root to tip, and painted wind weights.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tussock.arrays import F64
from tussock.formats.gltf.writer import new_glb
from tussock.formats.mesh_data import Material, Mesh, Texture, unit
from tussock.formats.writing import write_file
from tussock.paths import ASSETS
from tussock.plants.channels import PRESETS
from tussock.plants.shapes import grid_triangles, joined
from tussock.plants.topology import face_areas

TRUNK_HEIGHT = 2.2  # metres
CROWN_V = 0.62  # how much of the texture's length the trunk takes
RINGS = 16
FRONDS = 19
LEAFLETS = 19  # on each side of a frond
UP = np.array([0.0, 1.0, 0.0])


def ramp(colors: str, at: F64) -> F64:
    stops = np.array([list(bytes.fromhex(word)) for word in colors.split()], float)
    return np.stack([np.interp(at, np.linspace(0, 1, len(stops)), channel) for channel in stops.T], axis=-1)


def texture() -> Texture:
    """Bark in the left quarter; to its right, fronds from old to young. The root is at the bottom."""
    u, v = np.meshgrid(np.linspace(0, 1, 32), np.linspace(1, 0, 512))
    ring = (v / CROWN_V * RINGS) % 1
    bark = ramp("7c6450 9c8468 b09a7c a89a70 84904e", v / CROWN_V) * (0.62 + 0.46 * ring**0.6)[..., None]
    along, youth = (v - CROWN_V) / (1 - CROWN_V), ((u - 0.25) / 0.75).clip(0, 1)[..., None]
    old, young = ramp("5c7038 39683f 4f7c40 a09a4c", along), ramp("8aa04c 558a48 6c9c4c a8bc62", along)
    rgb = np.where(u[..., None] < 0.25, bark, old + (young - old) * youth)
    return Texture(np.dstack([rgb, 255 + 0 * u]).round().astype(np.uint8), ("clamp", "clamp"))


def part(points: F64, triangles: ArrayLike, u: float, v: ArrayLike, weights: tuple[ArrayLike, ...]) -> Mesh:
    """`v` and each of the four `weights` broadcast over all but the last axis of `points`."""
    shape = points.shape[:-1]
    u_column, v_column, *columns = (np.broadcast_to(value, shape).ravel() for value in (u, v, *weights))
    return Mesh(
        points.reshape(-1, 3).astype(np.float32),
        np.asarray(triangles, np.int32),
        uvs=np.column_stack([u_column, 1 - v_column]).astype(np.float32),
        colors=PRESETS["default"].write(np.column_stack(columns).clip(0, 1).astype(np.float32)),
    )


def tube(line: F64, radii: F64, side: F64, sides: int) -> tuple[F64, NDArray[np.int32]]:
    along = unit(np.gradient(line, axis=0))
    angles = np.arange(sides)[:, None] * (2 * np.pi / sides)
    round_ = side * np.cos(angles) + np.cross(along, side)[:, None] * np.sin(angles)
    row, column = np.divmod(grid_triangles(len(line), sides + 1), sides + 1)
    return line[:, None] + radii[:, None, None] * round_, (row * sides + column % sides).astype(np.int32)


def trunk_line(s: F64) -> F64:
    return np.column_stack([0.035 * np.sin(2 * np.pi * s) * s, TRUNK_HEIGHT * s, 0.04 * np.sin(np.pi * s)])


def trunk() -> Mesh:
    s = np.append((np.arange(RINGS)[:, None] + [0.0, 0.85]).ravel() / RINGS, [1.0, 1.03])
    radii = 0.062 - 0.024 * s + 0.055 * np.exp(-9 * s) + 0.022 * np.exp(-(((s - 0.97) / 0.09) ** 2))
    radii *= 1 + 0.13 * (np.arange(len(s)) % 2)
    radii[-1] = 0.005
    points, triangles = tube(trunk_line(s), radii, np.array([1.0, 0.0, 0.0]), 10)
    s = s[:, None].clip(0, 1)
    return part(points, triangles, 0.1, CROWN_V * s, (0.85 * s**2, 0, 0, 0))


def frond(index: int, random: np.random.Generator) -> tuple[Mesh, Mesh]:
    """Its stalk and its leaflets. The first fronds are the oldest, and hang lowest."""
    youth = index / (FRONDS - 1)
    heading = index * 2.39996 + random.uniform(-0.12, 0.12)
    out = np.array([np.cos(heading), 0.0, np.sin(heading)])
    side = np.cross(UP, out)
    length = (0.92 + 0.14 * np.sin(np.pi * youth) - 0.2 * youth**3) * random.uniform(0.94, 1.06)
    t = np.linspace(0, 1, 10)
    pitch = np.radians(4 + 80 * youth - (84 - 14 * youth) * t**1.4)
    steps = (np.outer(np.cos(pitch), out) + np.outer(np.sin(pitch), UP)) * length / (len(t) - 1)
    line = trunk_line(np.array([0.965 + 0.05 * youth])) + np.cumsum(steps, axis=0) - steps
    u, phase = 0.32 + 0.66 * youth, (index * 0.618) % 1

    def paint(at: F64, leaf: ArrayLike) -> tuple[F64, tuple[ArrayLike, ...]]:
        return CROWN_V + (1 - CROWN_V) * 0.8 * at, (0.85 + 0.15 * at, at**1.7, leaf, phase)

    stalk = part(*tube(line, 0.013 * (1.1 - t), side, 3), u, *paint(t[:, None], 0))
    at = np.repeat(np.linspace(0.14, 1, LEAFLETS), 2)
    hand = np.tile([1.0, -1.0], LEAFLETS)[:, None]
    base, ahead = (
        np.column_stack([np.interp(at, t, axis) for axis in rows.T]) for rows in (line, unit(steps))
    )
    sweep = np.radians(74 - 56 * at**2 + random.uniform(-4, 4, len(at)))[:, None]
    way = unit(ahead * np.cos(sweep) + (hand * side + 0.3 * np.cross(ahead, side)) * np.sin(sweep))
    size = (length * (0.1 + 0.19 * np.sin(np.pi * (0.08 + 0.86 * at) ** 0.8)))[:, None]
    sag = UP * size * (0.55 - 0.3 * youth + random.uniform(-0.08, 0.08, size.shape))
    wide = unit(ahead - way * np.sum(ahead * way, axis=1, keepdims=True)) * 0.02
    reach, width = np.array([0.0, 0.0, 0.45, 0.45, 1.0]), np.array([-0.5, 0.5, -1.0, 1.0, 0.0])
    points = base[:, None] + (way * size)[:, None] * reach[:, None] - sag[:, None] * reach[:, None] ** 2
    points += wide[:, None] * width[:, None]
    triangles = (5 * np.arange(len(at))[:, None, None] + [(0, 1, 3), (0, 3, 2), (2, 3, 4)]).reshape(-1, 3)
    v, weights = paint(at[:, None], reach)
    return stalk, part(points, triangles, u, v + (1 - CROWN_V) * 0.2 * reach, weights)


def main() -> None:
    random = np.random.default_rng(4)
    stalks, leaves = zip(*(frond(index, random) for index in range(FRONDS)), strict=True)
    mesh = joined([trunk(), *stalks, *leaves])
    normals = np.zeros_like(mesh.positions)
    np.add.at(normals, mesh.triangles, face_areas(mesh.positions, mesh.triangles)[:, None])
    material = Material("palm", texture=texture(), roughness=0.55)
    materials = replace(material, double_sided=False), material  # the inside of a tube need not be drawn
    is_leaf = (mesh.triangle_materials() > FRONDS).astype(np.int32)
    glb = new_glb(replace(mesh, normals=unit(normals), materials=materials, material_ids=is_leaf), "palm")
    glb.record({"attribute": "COLOR_0", **PRESETS["default"].record(), "pivot": [0.0, 0.0, 0.0]})
    write_file(ASSETS / "meshes" / "palm.glb", glb.to_bytes())


if __name__ == "__main__":
    main()
