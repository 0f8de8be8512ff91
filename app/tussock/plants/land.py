"""The shape of the ground: one height for every point, shared by all that stands on it."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tussock.formats.settings import Settings, Vec2, setting

_LATTICE = 64  # cells before the noise repeats
_RIDGES_FROM, _RIDGES_FULL = 110.0, 1100.0  # metres from the origin


class Hill(Settings):
    """A round hill, or a hollow, put exactly where a picture needs one."""

    at: Vec2 = setting(..., "Its centre, as x and z.", unit="m")
    radius: float = setting(
        10.0, "Where it has fallen to a third of its height.", low=0.5, high=1e4, unit="m"
    )
    height: float = setting(1.0, "Below zero makes a hollow.", low=-1000, high=1000, unit="m")


class Land(Settings):
    """Rolling ground. Left alone, it is the plane y = 0."""

    roll: float = setting(0.0, "How far the ground rises and falls.", low=0, high=50, unit="m")
    wavelength: float = setting(40.0, "From one rise to the next.", low=4, high=1000, unit="m")
    ridges: float = setting(0.0, "The height of the hills on the horizon.", low=0, high=1000, unit="m")
    hills: tuple[Hill, ...] = setting((), "Hills and hollows added to the rest.")
    seed: int = setting(0, "Chooses the rises and the ridges.", low=0, high=2**31)

    def height(self, x: ArrayLike, z: ArrayLike) -> NDArray[np.float64]:
        """The ground's y at each x and z."""
        x, z = np.broadcast_arrays(np.asarray(x, np.float64), np.asarray(z, np.float64))
        y = np.zeros(x.shape)
        if self.roll:
            y += self.roll * fractal_noise(2 * x / self.wavelength, 2 * z / self.wavelength, self.seed, 2)
        if self.ridges:
            far = np.clip((np.hypot(x, z) - _RIDGES_FROM) / (_RIDGES_FULL - _RIDGES_FROM), 0, 1)
            y += self.ridges * far * (0.5 + 0.5 * fractal_noise(x / 230, z / 170, self.seed + 1, 4))
        for hill in self.hills:
            y += hill.height * np.exp(-((x - hill.at[0]) ** 2 + (z - hill.at[1]) ** 2) / hill.radius**2)
        return y

    def slope(self, x: ArrayLike, z: ArrayLike, step: ArrayLike = 0.25) -> NDArray[np.float64]:
        """The rise per metre along x and along z, in the last axis."""
        x, z, step = np.asarray(x), np.asarray(z), np.asarray(step)
        here = self.height(x, z)
        return np.stack(
            [(self.height(x + step, z) - here) / step, (self.height(x, z + step) - here) / step], -1
        )


def fractal_noise(
    x: NDArray[np.float64], y: NDArray[np.float64], seed: int, octaves: int, period: int = _LATTICE
) -> NDArray[np.float64]:
    """Smooth noise of about -1..1, with features one unit across, that repeats every `period` units."""
    rng = np.random.default_rng(seed)
    total = np.zeros(np.broadcast_shapes(x.shape, y.shape))
    for octave in range(octaves):
        cells = min(period << octave, 256)
        turns = rng.uniform(0, 2 * np.pi, (cells, cells))
        shift = rng.uniform(0, 1, 2)
        total += 0.5**octave * _gradient_noise(x * 2**octave + shift[0], y * 2**octave + shift[1], turns)
    return total * 1.5


def _gradient_noise(
    x: NDArray[np.float64], y: NDArray[np.float64], turns: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Perlin's noise, from the direction of the slope at each point of a repeating lattice."""
    cells = len(turns)
    slope_x, slope_y = np.cos(turns), np.sin(turns)
    column, row = np.floor(x).astype(np.int64), np.floor(y).astype(np.int64)
    u, v = x - column, y - row
    ease_u, ease_v = (t**3 * (t * (6 * t - 15) + 10) for t in (u, v))

    def corner(right: int, up: int) -> NDArray[np.float64]:
        at = (row + up) % cells, (column + right) % cells
        ramp: NDArray[np.float64] = slope_x[at] * (u - right) + slope_y[at] * (v - up)
        return ramp

    low = corner(0, 0) * (1 - ease_u) + corner(1, 0) * ease_u
    high = corner(0, 1) * (1 - ease_u) + corner(1, 1) * ease_u
    blended: NDArray[np.float64] = low * (1 - ease_v) + high * ease_v
    return blended
