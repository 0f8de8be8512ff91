"""The net of light that ripples throw on a pool's bed, as a tile."""

import functools

import numpy as np
from numpy.typing import NDArray

_SIDE = 384  # texels
_RAYS_A_TEXEL = 2  # each way
_RIPPLES = 7.0  # across the tile
_FOCUS = 0.62  # near 1, light starts to gather into lines


@functools.cache
def caustic_tile() -> NDArray[np.uint8]:
    """Follow a grid of rays through random ripples, and count how many land on each texel."""
    rays, orders = _SIDE * _RAYS_A_TEXEL, np.arange(-16, 17)
    across, up = np.meshgrid(orders, orders)
    spectrum = np.exp(-(((np.hypot(across, up) - _RIPPLES) / 2.6) ** 2))
    spectrum = spectrum * np.exp(2j * np.pi * np.random.default_rng(5).random(spectrum.shape))
    spectrum *= _FOCUS * np.sqrt(2) * _SIDE / (2 * np.pi * np.linalg.norm(spectrum * across**2))
    waves = np.exp(2j * np.pi * np.outer(orders, np.arange(rays) / rays))
    start = np.arange(rays) / _RAYS_A_TEXEL
    x = start[None, :] + (waves.T @ (spectrum * across) @ waves).imag
    y = start[:, None] + (waves.T @ (spectrum * up) @ waves).imag
    texels = np.floor(y).astype(np.int32) % _SIDE * _SIDE + np.floor(x).astype(np.int32) % _SIDE
    light = np.bincount(texels.ravel(), minlength=_SIDE**2).reshape(_SIDE, _SIDE) / _RAYS_A_TEXEL**2
    for axis in (0, 1, 0, 1):
        light = (np.roll(light, 1, axis) + 2 * light + np.roll(light, -1, axis)) / 4
    return np.asarray(np.rint(255 * (1 - np.exp(-0.24 * light**1.15))), np.uint8)
