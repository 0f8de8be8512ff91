"""Rocks and islands: scenery that stands still while the plants move."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from tussock.formats.mesh_data import Floats, Material, Mesh, check_counts, srgb_to_linear, unit, with_alpha
from tussock.plants.land import fractal_noise
from tussock.plants.plant import Plant
from tussock.plants.shapes import grid_triangles, joined

_SIDES = 11
_SOFT_LIGHT = 1.6  # the whole sky, and what the sand throws back
_MOST_LAYERS = 24
_PEBBLE = 0.06  # a smaller stone is a few pixels across, and gets few facets
_TURF = (0.31, 0.38, 0.21)
_FOREST, _CLIFF = (0.17, 0.31, 0.31), (0.45, 0.46, 0.44)


def still(parts: Sequence[Mesh]) -> Plant:
    """Meshes coloured by their vertices, as one that no wind moves."""
    mesh = replace(joined(parts), materials=(Material(),), material_ids=None)
    return Plant(mesh, np.zeros((len(mesh.positions), 4), np.float32))


def boulder(at: ArrayLike, size: float, color: Sequence[float], random: np.random.Generator) -> Mesh:
    """A faceted stone, half sunk in the ground."""
    profile = np.array([(1.0, -0.1), (1.05, 0.2), (0.86, 0.5), (0.5, 0.72), (0.0, 0.78)])
    points = _turned(profile, 0.13, random) * size * random.uniform(0.75, 1.25, 3)
    if size < _PEBBLE:
        points = points[[0, 2, 4]][:, [0, 2, 4, 6, 8, 11]]
    return _faceted(points, at, np.tile(color[:3], (*points.shape[:2], 1)) * random.uniform(0.85, 1.05))


def stacks(feet: Floats, radius: float, color: Sequence[float], random: np.random.Generator) -> Plant:
    """A pillar of layered rock from y = 0 up to each of `feet`, with turf on top."""
    check_counts(0, len(feet) * 2 * _SIDES * (2 * _MOST_LAYERS + 4), None)
    parts = []
    for x, top, z in feet.tolist():
        height = max(top / radius, 0.2)
        layers = min(max(round(height * 1.4), 1), _MOST_LAYERS)
        # Each layer is two rings, so that it juts out over the one below.
        ys = height * (np.arange(layers)[:, None] + [0.0, 0.8]).ravel() / layers
        widths = np.repeat(random.uniform(0.88, 1.08, layers), 2) * (1 + 0.55 * (1 - ys / height) ** 2.5)
        profile = np.vstack(
            [
                np.column_stack([widths, ys - 0.1]),
                [(1.04, height - 0.13), (0.7, height), (0.0, height + 0.05)],
            ]
        )
        points = _turned(profile, 0.09, random) * radius
        tints = np.vstack(
            [np.outer(np.repeat(random.uniform(0.84, 1.08, layers), 2), color[:3]), [_TURF] * 3]
        )
        parts.append(_faceted(points, (x, 0.0, z), np.broadcast_to(tints[:, None], points.shape)))
    return still(parts)


def island(at: ArrayLike, radius: float, height: float, seed: int) -> Mesh:
    """A wooded peak, with cliffs where it is steep."""
    x, z = np.meshgrid(np.linspace(-1, 1, 56), np.linspace(1, -1, 14))
    ridges = 1 - np.abs(fractal_noise(1.9 * x, 1.2 * z, seed, 4))
    y = height * (np.maximum(1 - x * x - z * z, 0) ** 1.5 * (0.15 + 0.85 * ridges**2) - 0.01)
    rise_z, rise_x = np.gradient(y, radius * z[:, 0], radius * x[0])
    normals = unit(np.dstack([-rise_x, np.ones_like(y), -rise_z]).reshape(-1, 3))
    bare = np.clip(3 * (0.6 - normals[:, 1:2]), 0, 0.7)
    colors = srgb_to_linear(np.multiply(_FOREST, 1 - bare) + np.multiply(_CLIFF, bare))
    points = np.dstack([radius * x, y, radius * z]).reshape(-1, 3) + np.asarray(at)
    return Mesh(points.astype(np.float32), grid_triangles(*y.shape), normals, colors=with_alpha(colors))


def _turned(profile: ArrayLike, roughness: float, random: np.random.Generator) -> Floats:
    """(rings, sides + 1, 3): a profile of (radius, y) turned about y, with every corner knocked about."""
    radii, ys = np.asarray(profile).T[..., None]
    angles = (np.arange(_SIDES) + random.uniform(-0.3, 0.3, _SIDES)) * (2 * np.pi / _SIDES)
    radii = radii * (
        1 + roughness * (random.uniform(-1, 1, _SIDES) + random.uniform(-1, 1, (len(ys), _SIDES)))
    )
    ys = ys + 0.6 * roughness * radii * random.uniform(-1, 1, radii.shape)
    points = np.dstack([radii * np.cos(angles), ys, -radii * np.sin(angles)])
    return np.concatenate([points, points[:, :1]], axis=1).astype(np.float32)


def _faceted(points: Floats, at: ArrayLike, colors: ArrayLike) -> Mesh:
    """With no normals, the shader takes each triangle's own."""
    rgba = with_alpha(srgb_to_linear(np.reshape(colors, (-1, 3))))
    rgba[:, 3] = _SOFT_LIGHT
    positions = (points.reshape(-1, 3) + np.asarray(at)).astype(np.float32)
    return Mesh(positions, grid_triangles(*points.shape[:2]), colors=rgba)
