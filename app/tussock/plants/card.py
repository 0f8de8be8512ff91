"""A sprite as a mesh: a subdivided card that follows the outline of the drawing."""

from pathlib import Path

import numpy as np

from tussock.errors import TussockError
from tussock.formats.image import Pixels
from tussock.formats.mesh_data import Material, Mesh, Texture
from tussock.plants.shapes import grid_triangles

_CELLS = 24  # along the longer side


def card(picture: Pixels, source: Path, *, nearest: bool, unlit: bool) -> Mesh:
    """In pixels, facing +z, with the lowest drawn row on y = 0. Cells with nothing in them are left out."""
    drawn = picture[..., 3] >= 128
    if not drawn.any():
        raise TussockError("the picture is wholly transparent", source)
    height, width = drawn.shape
    rows, columns = np.flatnonzero(drawn.any(axis=1)), np.flatnonzero(drawn.any(axis=0))
    spans = [(int(used[0]), int(used[-1]) + 1) for used in (rows, columns)]
    cell = max(max(end - start for start, end in spans) / _CELLS, 1.0)
    ys, xs = (
        np.unique(np.rint(np.linspace(a, b, max(round((b - a) / cell), 1) + 1)).astype(int)) for a, b in spans
    )
    grown = drawn.copy()  # by a pixel, which filtering reaches
    grown[1:] |= drawn[:-1]
    grown[:-1] |= drawn[1:]
    grown[:, 1:] |= drawn[:, :-1]
    grown[:, :-1] |= drawn[:, 1:]
    used = np.logical_or.reduceat(np.logical_or.reduceat(grown[: ys[-1], : xs[-1]], ys[:-1], 0), xs[:-1], 1)
    triangles = grid_triangles(len(ys), len(xs))[np.repeat(used[::-1].ravel(), 2)]
    kept, triangles = np.unique(triangles, return_inverse=True)
    x, y = (grid.ravel()[kept] for grid in np.meshgrid(xs, ys[::-1]))
    texture = Texture(picture, ("clamp", "clamp"), nearest)
    return Mesh(
        positions=np.column_stack([x, ys[-1] - y, 0 * x]).astype(np.float32),
        triangles=triangles.reshape(-1, 3).astype(np.int32),
        normals=np.tile(np.array([0.0, 0.6, 0.8], np.float32), (len(x), 1)),  # tipped up, as foliage is
        uvs=np.column_stack([x / width, y / height]).astype(np.float32),
        materials=(Material("sprite", texture=texture, cutoff=0.5, unlit=unlit, translucency=0.5),),
        source=source,
    )
