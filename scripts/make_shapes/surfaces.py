"""The surface of a shape, as even quadrilaterals."""

import itertools

import numpy as np

from .fields import Field, Indices, Reals, projected


def _voxel_faces(shape: Field, spacing: float) -> tuple[Reals, Indices]:
    """The faces between the voxels inside and outside, facing out."""
    half = round(1.1 / spacing)
    centres = np.moveaxis(np.indices([2 * half + 1] * 3), 0, -1).astype(np.float64) - half
    inside = (shape(spacing * centres) < 0).astype(int)
    faces = []
    for axis, sign in itertools.product(range(3), (-1, 1)):
        normal, u, v = np.roll(np.eye(3, dtype=int), -axis, axis=0)
        ring = np.array([0 * u, u, u + v, v])[::sign]
        faces.append(np.argwhere(np.diff(inside, axis=axis) == -sign)[:, None] + normal + ring)
    corners, quads = np.unique(np.vstack(faces).reshape(-1, 3), axis=0, return_inverse=True)
    return spacing * (corners - half - 0.5), quads.reshape(-1, 4)


def quadrilaterals(shape: Field, spacing: float) -> tuple[Reals, Indices]:
    points, quads = _voxel_faces(shape, spacing)
    uses = np.bincount(quads.ravel())[:, None]
    for _ in range(6):
        sums = np.zeros_like(points)
        np.add.at(sums, quads, points[quads].mean(axis=1, keepdims=True))
        points = projected(shape, sums / uses)
    return points, quads


def surface_text(shape: Field, spacing: float) -> str:
    points, quads = quadrilaterals(shape, spacing)
    lines = [f"v {x:g} {y:g} {z:g}" for x, y, z in points.round(3) + 0.0]
    return "\n".join([*lines, *(f"f {a} {b} {c} {d}" for a, b, c, d in quads + 1), ""])
