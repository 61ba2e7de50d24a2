"""A painted shape as a crust of flat Gaussian splats, as a scan would give."""

import numpy as np

from .fields import Painted, Reals, gradients, lengths
from .surfaces import quadrilaterals

ROW = np.dtype([("centre", "<f4", 3), ("scales", "<f4", 3), ("rgba", "u1", 4), ("turn", "u1", 4)])
LIGHT = np.array([0.2, -0.4, 0.9])


def _spread(points: Reals, count: int) -> tuple[Reals, float]:
    """Points that are each the farthest from those before, and how far that is at the end."""
    chosen = []
    gaps = np.full(len(points), np.inf)
    for _ in range(count):
        chosen.append(gaps.argmax())
        gaps = np.minimum(gaps, lengths(points - points[chosen[-1]]))
    return points[chosen], float(gaps.max())


def splat_bytes(toy: Painted, count: int) -> bytes:
    random = np.random.default_rng(1)
    centres, spacing = _spread(random.permutation(quadrilaterals(toy.shape, 0.025)[0]), count)
    normals = gradients(toy.shape, centres)
    normals /= lengths(normals)[:, None]
    shade = 0.85 + 0.15 * normals @ LIGHT + random.normal(0, 0.01, count)
    # The shortest turn of the z axis onto the normal, or onto its opposite.
    x, y, z = normals.T * np.where(normals[:, 2] < 0, -1, 1)
    turns = np.column_stack([1 + z, -y, x, 0 * z])

    rows = np.zeros(count, ROW)
    rows["centre"] = centres.round(4)
    rows["scales"] = np.round(spacing * np.array([0.8, 0.8, 0.1]), 4)
    rows["rgba"][:, :3] = np.clip(toy.colours(centres) * shade[:, None], 0, 255)
    rows["rgba"][:, 3] = 250
    rows["turn"] = np.clip(np.rint(128 + 128 * turns / lengths(turns)[:, None]), 0, 255)
    return rows.tobytes()
