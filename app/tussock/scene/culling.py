"""Convex volumes as rows of planes, for culling. Inside is where row · (x, y, z, 1) ≥ 0."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray
from pyglm import glm

from tussock.arrays import F64


def frustum_planes(world_to_clip: glm.mat4x4) -> F64:
    """The result is shared, and must not be changed."""
    return _frustum_planes(world_to_clip.to_bytes())


@lru_cache(maxsize=16)  # every layer and every shadow map asks for the camera's
def _frustum_planes(columns: bytes) -> F64:
    rows = np.frombuffer(columns, np.float32).reshape(4, 4).T.astype(np.float64)
    return _normalised(np.vstack([rows[3] + rows[:3], rows[3] - rows[:3]]))


def touching(planes: F64, centers: F64, radii: F64) -> NDArray[np.bool_]:
    """Which spheres may reach into the volume. `centers` is (3, n)."""
    distances = planes[:, :3] @ centers
    distances += planes[:, 3:]
    return np.asarray(distances.min(axis=0, initial=np.inf) >= -radii)


def swept(planes: F64, direction: tuple[float, ...]) -> F64:
    """All that a volume meets as it slides for ever along `direction`, by Fourier-Motzkin elimination."""
    rates = planes[:, :3] @ direction
    behind, ahead = rates >= 0, rates < 0
    edges = planes[behind, None] * -rates[ahead, None] + planes[ahead] * rates[behind, None, None]
    return _normalised(np.vstack([planes[behind], edges.reshape(-1, 4)]))


def _normalised(planes: F64) -> F64:
    """Without those at infinity, such as the far plane of an endless projection."""
    lengths = np.sqrt(np.square(planes[:, :3]).sum(axis=1, keepdims=True))
    kept = lengths[:, 0] > 1e-6 * lengths.max(initial=0)
    return np.asarray(planes[kept] / lengths[kept])


@dataclass(frozen=True)
class ShadowView:
    """One map of the shadow pass."""

    texel: float  # world units
    towards_sun: tuple[float, ...]
    volumes: tuple[glm.mat4x4, ...]  # the map is only read where all these frustums overlap

    @cached_property
    def planes(self) -> F64:
        """Whatever is outside these casts no shadow into the picture."""
        receivers = np.vstack([np.zeros((0, 4)), *map(frustum_planes, self.volumes)])
        return swept(receivers, self.towards_sun)
