"""Looks for intersections in every frame of a result, exactly, with none of the solver's code.

Touching counts as intersecting. Obstacles may meet each other.
"""

import argparse
import itertools
import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import h5py
import numpy as np
from box_tree import BoxTree, leaf_order
from exact import is_overhead, meet

# By VTK's cell type: the nodes of each side of a cell, corners first.
SIDES = {
    5: [(0, 1), (1, 2), (2, 0)],
    22: [(0, 1, 3), (1, 2, 4), (2, 0, 5)],
    10: [(0, 2, 1), (0, 1, 3), (1, 2, 3), (2, 0, 3)],
    24: [(0, 2, 1, 6, 5, 4), (0, 1, 3, 4, 8, 7), (1, 2, 3, 5, 9, 8), (2, 0, 3, 6, 7, 9)],
}
# By dimension: the flat pieces of a side with mid-edge nodes.
PIECES = {2: [(0, 2), (2, 1)], 3: [(0, 3, 5), (3, 1, 4), (5, 4, 2), (3, 4, 5)]}
VERTEX, TRIANGLE = 1, 5


def uses_of(rows):
    _, kinds, uses = np.unique(np.sort(rows), axis=0, return_inverse=True, return_counts=True)
    return uses[kinds.ravel()]


def boundary(cells, cell_type, dimension):
    if cell_type == VERTEX:
        return np.zeros((0, dimension), int)
    if cell_type == TRIANGLE and dimension == 3:
        return cells
    sides = np.vstack([cells[:, side] for side in SIDES[cell_type]])
    sides = sides[uses_of(sides[:, :dimension]) == 1]
    return (
        sides if sides.shape[1] == dimension else sides[:, PIECES[dimension]].reshape(-1, dimension)
    )


def one_node_of_each_piece(facets):
    labels = np.arange(facets.max() + 1)
    while np.ptp(labels[facets], axis=1).any():
        np.minimum.at(labels, labels[facets], labels[facets].min(axis=1, keepdims=True))
        labels = labels[labels]
    return np.unique(labels[facets])


class Part:
    """A body or an obstacle: its facets, or only points if it has none."""

    def __init__(self, name, is_obstacle, rest, facets):
        self.name, self.is_obstacle, self.facets = name, is_obstacle, facets
        self.is_cloud = len(facets) == 0
        self.is_closed = False
        self.samples = np.arange(len(rest)) if self.is_cloud else one_node_of_each_piece(facets)
        self.sample_order = leaf_order(rest[self.samples])
        if not self.is_cloud:
            rims = np.vstack([np.delete(facets, k, axis=1) for k in range(facets.shape[1])])
            self.is_closed = not (uses_of(rims) % 2).any()
            self.facet_order = leaf_order(rest[facets].mean(axis=1))
        self.move_to(rest)

    def move_to(self, points):
        assert np.isfinite(points).all(), f"{self.name} has points that are not finite"
        self.points = points
        lows, highs = points[self.samples], points[self.samples]
        highs[:, -1] = np.inf
        self.rays = BoxTree(lows, highs, self.sample_order)
        if not self.is_cloud:
            self.corners = points[self.facets]
            self.tree = BoxTree(
                self.corners.min(axis=1), self.corners.max(axis=1), self.facet_order
            )

    def crossings(self, other):
        i, j = self.tree.overlaps(other.tree)
        return int(meet(self.corners[i], other.corners[j]).sum())

    def self_crossings(self):
        """Facets with a common corner cross where the far side of one meets the other."""
        i, j = self.tree.overlaps(self.tree)
        same = self.facets[i][:, :, None] == self.facets[j][:, None, :]
        common = same.sum(axis=(1, 2))
        count = meet(self.corners[i[common == 0]], self.corners[j[common == 0]]).sum()
        if self.points.shape[1] == 3:
            i, j, same = i[common == 1], j[common == 1], same[common == 1]
            far_i = self.corners[i][~same.any(axis=2)].reshape(-1, 2, 3)
            far_j = self.corners[j][~same.any(axis=1)].reshape(-1, 2, 3)
            count += (meet(far_i, self.corners[j]) | meet(far_j, self.corners[i])).sum()
        return int(count)

    def samples_inside(self, other):
        """How many of a cloud's points, or of a surface's pieces, the other part encloses."""
        i, j = self.rays.overlaps(other.tree)
        exits = i[is_overhead(other.corners[j], self.points[self.samples[i]])]
        return int((np.bincount(exits) % 2).sum())


@dataclass
class Findings:
    """By pair of names, the largest count of any frame."""

    frames: int = 0
    crossing_facets: Counter = field(default_factory=Counter)
    enclosed_pieces: Counter = field(default_factory=Counter)  # of the first, in the second
    enclosed_points: Counter = field(default_factory=Counter)  # likewise, of a body of points
    first_bad_frame: int | None = None  # with crossing facets or enclosed pieces

    def add_frame(self, parts, with_self=True):
        crossing, pieces, points = Counter(), Counter(), Counter()
        for a in parts:
            if with_self and not (a.is_cloud or a.is_obstacle):
                crossing[a.name, a.name] = a.self_crossings()
        for a, b in itertools.combinations(parts, 2):
            if a.is_obstacle and b.is_obstacle:
                continue
            if not (a.is_cloud or b.is_cloud):
                crossing[a.name, b.name] = a.crossings(b)
            for inner, outer in ((a, b), (b, a)):
                if outer.is_closed and not crossing[a.name, b.name]:
                    counts = points if inner.is_cloud else pieces
                    counts[inner.name, outer.name] = inner.samples_inside(outer)
        self.crossing_facets |= crossing
        self.enclosed_pieces |= pieces
        self.enclosed_points |= points
        if self.first_bad_frame is None and (+crossing or +pieces):
            self.first_bad_frame = self.frames
        self.frames += 1


def read_parts(file):
    """Each part, with the rows that its points have in a frame."""
    groups = [file[f"Pliant/part_{p}"] for p in range(int(file["Pliant"].attrs["parts"]))]
    dimension = int(groups[0].attrs["dimension"])
    offsets, nodes = file["VTKHDF/Offsets"][:], file["VTKHDF/Connectivity"][:]
    first_point = first_cell = 0
    for group in groups:
        name, kind = (np.bytes_(group.attrs[key]).decode() for key in ("name", "kind"))
        rest, count = group["rest"][:, :dimension], int(group.attrs["cells"])
        cells = nodes[offsets[first_cell] : offsets[first_cell + count]].reshape(count, -1)
        cells = cells - first_point
        if kind != "fem":  # the file of a surface may repeat its vertices
            _, firsts, places = np.unique(rest, axis=0, return_index=True, return_inverse=True)
            cells = firsts[places.ravel()][cells]
        facets = boundary(cells, int(group.attrs["cell_type"]), dimension)
        yield Part(name, kind == "obstacle", rest, facets), first_point + np.arange(len(rest))
        first_point, first_cell = first_point + len(rest), first_cell + count


def examine(folder, with_self=True):
    findings = Findings()
    with h5py.File(Path(folder) / "result.vtkhdf", "r", locking=False) as file:
        parts, rows = zip(*read_parts(file), strict=True)
        steps = file["VTKHDF/Steps"]
        for start in steps["PointOffsets"][: int(steps.attrs["NSteps"])]:
            points = file["VTKHDF/Points"][start : start + rows[-1][-1] + 1].astype(float)
            for part, own in zip(parts, rows, strict=True):
                part.move_to(points[own, : part.points.shape[1]])
            findings.add_frame(parts, with_self)
    return findings


def assert_apart(folder, with_self=True):
    findings = examine(folder, with_self)
    assert findings.frames > 0 and findings.first_bad_frame is None, findings
    return findings


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="+", type=Path, help="folders")
    parser.add_argument("--no-self", action="store_true", help="let a body meet itself")
    arguments = parser.parse_args()
    is_bad = False
    for folder in arguments.results:
        findings = examine(folder, not arguments.no_self)
        bad = findings.first_bad_frame
        verdict = "no intersection" if bad is None else f"intersections from frame {bad}"
        print(f"{folder}: {findings.frames} frames, {verdict}")
        for title in ("crossing_facets", "enclosed_pieces", "enclosed_points"):
            for (first, second), count in getattr(findings, title).items():
                print(f"  {first}, {second}: up to {count} {title.replace('_', ' ')}")
        is_bad |= bad is not None
    return int(is_bad)


if __name__ == "__main__":
    sys.exit(main())
