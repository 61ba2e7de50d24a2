"""A stack of wavy slabs in near contact, about to collide. Only their width grows with the size."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Reals = NDArray[np.float64]
Indices = NDArray[np.int64]

# Lengths are in cells. The gaps vary from half the distance to a little more than it.
DISTANCE = 0.12
THICKNESS = 1.5
SLABS = 3


@dataclass(frozen=True)
class State:
    start: Reals
    end: Reals
    triangles: Indices

    def write(self, folder: Path) -> list[Path]:
        faces = [f"f {a} {b} {c}" for a, b, c in self.triangles + 1]
        paths = [folder / "start.obj", folder / "end.obj"]
        for path, points in zip(paths, (self.start, self.end), strict=True):
            vertices = [f"v {x:.17g} {y:.17g} {z:.17g}" for x, y, z in points]
            path.write_text("\n".join([*vertices, *faces, ""]))
        return paths


def _closed_slab(cells: int) -> Indices:
    """Outward triangles on two square grids of points: the lower one, and then the upper."""
    lower = np.arange((cells + 1) ** 2).reshape(cells + 1, -1)
    top = np.dstack([lower[:-1, :-1], lower[1:, :-1], lower[1:, 1:], lower[:-1, 1:]]).reshape(-1, 4)
    rim = np.concatenate([lower[:-1, 0], lower[-1, :-1], lower[:0:-1, -1], lower[0, :0:-1]])
    sides = np.column_stack(
        [rim, np.roll(rim, -1), np.roll(rim, -1) + lower.size, rim + lower.size]
    )
    quads = np.vstack([top[:, ::-1], top + lower.size, sides])
    return np.vstack([quads[:, :3], quads[:, [0, 2, 3]]])


def wavy_stack(triangle_count: int) -> State:
    random = np.random.default_rng(1)
    width = round((triangle_count / (4 * SLABS)) ** 0.5) - 2
    starts: list[Reals] = []
    ends, triangles = [], []
    for slab in range(SLABS):
        cells = width + slab
        grid = np.indices((cells + 1, cells + 1)).reshape(2, -1) * width / cells
        x, y = np.tile(grid + random.uniform(-0.15, 0.15, grid.shape), 2)
        waves = 0.4 * np.sin(0.4 * x) * np.sin(0.4 * y)
        gap = 0.1 + 0.04 * np.sin(0.5 * x + 0.3 * y)
        z = waves + slab * (THICKNESS + gap) + np.repeat([0, THICKNESS], grid.shape[1])
        motion = np.column_stack([0.1 * np.sin(0.3 * y), 0.1 * np.cos(0.2 * x), -0.2 + 0 * z])
        triangles.append(_closed_slab(cells) + sum(map(len, starts)))
        starts.append(np.column_stack([x, y, z]))
        ends.append(starts[-1] + (slab - (SLABS - 1) / 2) * motion)
    return State(np.vstack(starts), np.vstack(ends), np.vstack(triangles))
