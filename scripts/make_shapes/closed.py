"""Closed surfaces: a hand, a cube with its central projection, and an angle bracket."""

import itertools

import numpy as np

from .fields import Indices, Reals, capsule, ellipsoid, lengths, union

# It stands on its wrist, with the palm toward -y.
HAND = union(
    [
        ellipsoid((0, 0, -0.22), (0.42, 0.15, 0.42)),
        capsule((0, 0, -0.5), (0, 0, -0.78), 0.19, 0.17),
        capsule((0.25, -0.03, -0.42), (0.8, -0.12, -0.02), 0.12, 0.085),
        capsule((0.27, 0, 0), (0.46, -0.04, 0.76), 0.09, 0.075),
        capsule((0.07, 0, 0.08), (0.12, -0.04, 0.92), 0.09, 0.075),
        capsule((-0.13, 0, 0.06), (-0.24, -0.04, 0.84), 0.088, 0.072),
        capsule((-0.3, 0, -0.06), (-0.58, -0.04, 0.54), 0.082, 0.07),
    ],
    fillet=0.02,
)


def cube(cells: int) -> tuple[Reals, Indices]:
    """From -1 to 1, with so many squares along an edge."""
    grid = np.indices((cells, cells)).reshape(2, -1).T
    faces = []
    for axis, sign in itertools.product(range(3), (-1, 1)):
        normal, u, v = np.roll(np.eye(3, dtype=int), -axis, axis=0)
        ring = np.array([0 * u, u, u + v, v])[::sign]
        faces.append((grid @ [u, v] + normal * cells * (sign > 0))[:, None] + ring)
    corners, quads = np.unique(np.vstack(faces).reshape(-1, 3), axis=0, return_inverse=True)
    return 2 * corners / cells - 1, quads.reshape(-1, 4)


def cube_text(is_projected: bool) -> str:
    points, quads = cube(16)
    if is_projected:
        points = points / lengths(points)[:, None]
    lines = [f"v {x:g} {y:g} {z:g}" for x, y, z in points]
    return "\n".join([*lines, *(f"f {a} {b} {c} {d}" for a, b, c, d in quads + 1), ""])


def bracket_text() -> str:
    """In millimetres. Its back lies in x = 0, and its shelf reaches out along x at the top."""
    section = [(0, 0), (6, 0), (6, 36), (24, 54), (70, 54), (70, 60), (0, 60)]
    count = len(section)
    lines = [f"v {x} {y} {z}" for y in (0, 30) for x, z in section]
    ring = np.arange(count) + 1
    ahead = np.roll(ring, -1)
    faces = [ring, ring[::-1] + count, *np.column_stack([ahead, ring, ring + count, ahead + count])]
    return "\n".join([*lines, *("f " + " ".join(map(str, face)) for face in faces), ""])
