"""A unit ball of tetrahedra that keep to four equally thick layers."""

import itertools

import numpy as np

from .fields import Indices, Reals, lengths

LAYERS = 4


def _geodesic_sphere() -> tuple[Reals, Indices]:
    """An icosahedron whose faces are each cut into nine."""
    golden = (1 + 5**0.5) / 2
    signs = itertools.product((-1, 1), (-1, 1), range(3))
    corners = np.array([np.roll([0, a, b * golden], shift) for a, b, shift in signs])
    faces = corners[list(itertools.combinations(range(12), 3))]
    faces = faces[lengths(faces - np.roll(faces, 1, axis=1)).max(axis=1) < 2.1]
    steps = np.eye(3, dtype=int)
    lattice = np.array(list(itertools.product(range(3), repeat=3)))
    upright = lattice[lattice.sum(axis=1) == 2, None] + steps
    upside_down = lattice[lattice.sum(axis=1) == 1, None] + 1 - steps
    pieces = (np.vstack([upright, upside_down]) @ faces[:, None]).reshape(-1, 3)
    directions = (pieces / lengths(pieces)[:, None]).round(9) + 0.0
    points, numbers = np.unique(directions, axis=0, return_inverse=True)
    return points, numbers.reshape(-1, 3)


def sphere_text() -> str:
    """A Medit file."""
    directions, faces = _geodesic_sphere()
    points = np.vstack([np.zeros(3), *((k + 1) / LAYERS * directions for k in range(LAYERS))])
    # With sorted corners, neighbouring prisms cut their shared side alike.
    shells = [2 + k * len(directions) + np.sort(faces) for k in range(LAYERS)]
    cells = np.insert(shells[0], 0, 1, axis=1)
    for inner, outer in itertools.pairwise(shells):
        prisms = np.hstack([inner, outer])
        cells = np.vstack([cells, *(prisms[:, k : k + 4] for k in range(3))])
    lines = ["MeshVersionFormatted 2", "Dimension 3", "Vertices", str(len(points))]
    lines += [f"{x:g} {y:g} {z:g} 0" for x, y, z in points.round(4)]
    lines += ["Tetrahedra", str(len(cells)), *(f"{a} {b} {c} {d} 0" for a, b, c, d in cells)]
    return "\n".join([*lines, "End", ""])
