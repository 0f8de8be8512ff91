"""Outline queries the slow, obvious way: every point against every edge."""

import numpy as np


def loop_edges(points):
    points = np.asarray(points, float)
    return np.stack([points, np.roll(points, -1, axis=0)], axis=1)


def _cross(a, b):
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def inside(edges, points):
    (ax, ay), (bx, by) = edges[:, 0].T, edges[:, 1].T
    x, y = points[:, :1], points[:, 1:]
    with np.errstate(all="ignore"):
        return (((ay > y) != (by > y)) & (x < ax + (y - ay) / (by - ay) * (bx - ax))).sum(axis=1) % 2 == 1


def distances(edges, points):
    (ex, ey), (ax, ay) = (edges[:, 1] - edges[:, 0]).T, edges[:, 0].T
    x, y = points[:, :1] - ax, points[:, 1:] - ay
    along = ((x * ex + y * ey) / (ex * ex + ey * ey)).clip(0, 1)
    return np.sqrt(((x - along * ex) ** 2 + (y - along * ey) ** 2).min(axis=1))


def crossings(edges, starts, ends):
    """How far along each segment its first crossing is, or 1."""
    ray, edge, gap = (ends - starts)[:, None], edges[:, 1] - edges[:, 0], edges[:, 0] - starts[:, None]
    with np.errstate(all="ignore"):
        along, across = _cross(gap, edge) / _cross(ray, edge), _cross(gap, ray) / _cross(ray, edge)
    return np.where((along >= 0) & (along <= 1) & (across >= 0) & (across <= 1), along, 1.0).min(axis=1)
