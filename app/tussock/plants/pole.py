"""The built-in flagpole, and a cloth to fly from it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tussock.formats.image import Pixels
from tussock.formats.mesh_data import Material, Mesh, Texture, cutoff_for
from tussock.plants.shapes import grid_triangles, joined, lathe, plain

_DESIGN_SIZE = (384, 240)


def pole(height: float) -> tuple[Mesh, float]:
    """A painted pole with a stone foot and a brass ball, and its radius where the cloth is tied."""
    foot = [
        (0.04, -0.04),
        (0.04, 0.012),
        (0.04, 0.012),
        (0.03, 0.02),
        (0.018, 0.03),
        (0.015, 0.06),
        (0.0, 0.06),
    ]
    staff = [(0.0105, 0.0), (0.0095, 0.4), (0.007, 0.968), (0.0, 0.968)]
    ball = [(0.017 * np.sin(angle), 0.983 - 0.017 * np.cos(angle)) for angle in np.linspace(0, np.pi, 8)]
    parts = ((foot, (0.5, 0.48, 0.44), 0.9), (staff, (0.9, 0.88, 0.82), 0.5), (ball, (0.9, 0.68, 0.25), 0.3))
    meshes = [lathe(np.multiply(profile, height), plain(color, rough), 12) for profile, color, rough in parts]
    return joined(meshes), 0.007 * height


def cloth(picture: Pixels, segments: int) -> Mesh:
    """A rectangle 1 long that shows `picture`, cut out where that is transparent."""
    drop = min(picture.shape[0] / picture.shape[1], 4.0)
    rows = max(2, round(segments * drop) + 1)
    u, v = (grid.ravel() for grid in np.meshgrid(np.linspace(0, 1, segments + 1), np.linspace(0, 1, rows)))
    texture = Texture(picture, ("clamp", "clamp"))
    return Mesh(
        positions=np.column_stack([u, v * drop, 0 * u]).astype(np.float32),
        triangles=grid_triangles(rows, segments + 1),
        normals=np.tile(np.array([0, 0, 1], np.float32), (len(u), 1)),
        uvs=np.column_stack([u, 1 - v]).astype(np.float32),
        materials=(Material("cloth", texture=texture, cutoff=cutoff_for(picture)),),
    )


def design(field: Sequence[float], trim: Sequence[float]) -> Pixels:
    """A swallow-tailed flag with a tuft of grass in a disc. Colours are as the screen shows them."""
    width, height = _DESIGN_SIZE
    x, y = np.meshgrid((np.arange(width) + 0.5) / height, 0.5 - (np.arange(height) + 0.5) / height)

    def inside(distance: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.clip(0.5 - distance * height, 0.0, 1.0)

    blades = np.zeros_like(x)
    for lean, tall in ((-0.2, 0.24), (-0.12, 0.35), (0.0, 0.43), (0.13, 0.37), (0.21, 0.25)):
        rise = np.clip((y + 0.2) / tall, 0.0, 1.0)
        middle = 0.58 + lean * (0.22 + 0.78 * rise**2)
        blades = np.maximum(
            blades, inside(np.maximum(np.abs(x - middle) - 0.026 * (1 - rise**2) + 0.003, -0.2 - y))
        )
    disc = inside(np.hypot(x - 0.58, y) - 0.29) * (1 - blades)
    marks = np.maximum.reduce([disc, inside(np.abs(np.abs(y) - 0.41) - 0.022), inside(x - 0.06)])[..., None]
    rgb = np.multiply(field[:3], 1 - marks) + np.multiply(trim[:3], marks)
    alpha = inside(x - (width / height - 0.36 + 0.72 * np.abs(y)))
    return np.asarray(np.rint(255 * np.dstack([rgb, alpha])), np.uint8)
