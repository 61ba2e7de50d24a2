"""Seeded closed surfaces of genus 0 that are hard to map: long limbs, and bad triangles."""

import itertools
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Reals = NDArray[np.float64]
Indices = NDArray[np.int64]


def unit(vectors: Reals) -> Reals:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def subdivided(points: Reals, triangles: Indices) -> tuple[Reals, Indices]:
    sides = np.sort(np.stack([triangles, np.roll(triangles, -1, axis=1)], axis=-1), axis=-1)
    edges, numbers = np.unique(sides.reshape(-1, 2), axis=0, return_inverse=True)
    six = np.hstack([triangles, len(points) + numbers.reshape(-1, 3)])
    quarters = six[:, [[0, 3, 5], [1, 4, 3], [2, 5, 4], [3, 4, 5]]]
    return np.vstack([points, points[edges].mean(axis=1)]), quarters.reshape(-1, 3)


def ball(levels: int) -> tuple[Reals, Indices]:
    """The unit sphere, as 8 * 4 ** levels triangles."""
    points = np.vstack([np.eye(3), -np.eye(3)])
    triangles = np.array(list(itertools.product((0, 3), (1, 4), (2, 5))))
    is_inward = np.linalg.det(points[triangles]) < 0
    triangles[is_inward] = triangles[is_inward, ::-1]
    for _ in range(levels):
        points, triangles = subdivided(points, triangles)
        points = unit(points)
    return points, triangles


class Creature:
    """A lumpy ball, and edits that keep it closed and of genus 0. Limbs may cross each other."""

    def __init__(self, seed: int, levels: int) -> None:
        self.random = np.random.default_rng(seed)
        points, self.triangles = ball(levels)
        lumps = 1 + 0.25 * np.sin(points @ self.random.normal(0, 2, 3))
        self.points = points * lumps[:, None] * self.random.uniform(0.5, 1.5, 3)

    def add_points(self, points: Reals) -> Indices:
        self.points = np.vstack([self.points, points])
        return np.arange(len(self.points) - len(points), len(self.points))

    def add_triangles(self, triangles: Indices) -> None:
        self.triangles = np.vstack([self.triangles, triangles])

    def take_fan(self, hub: int) -> Indices:
        """Removes the triangles around a vertex, and returns its neighbours, anticlockwise."""
        rows, places = np.nonzero(self.triangles == hub)
        after = dict(zip(*(self.triangles[rows, (places + k) % 3] for k in (1, 2)), strict=True))
        self.triangles = np.delete(self.triangles, rows, axis=0)
        ring = [min(after)]
        while len(ring) < len(after):
            ring.append(after[ring[-1]])
        return np.array(ring)

    def grow_limb(self, radii: float) -> None:
        """A bent tube, so many of its radii long, that ends thinner or in a club."""
        tip = int(self.random.integers(len(self.points)))
        ring = self.take_fan(tip)
        centre = self.points[ring].mean(axis=0)
        spokes = self.points[ring] - centre
        radius = np.linalg.norm(spokes, axis=1).mean()
        heading = unit(np.cross(spokes, np.roll(spokes, -1, axis=0)).sum(axis=0))
        rings = max(2, round(radii / self.random.uniform(0.7, 3)))
        growth = self.random.uniform(0.3, 2) ** (1 / rings)
        bend = self.random.normal(0, 1 / rings, 3)
        for _ in range(rings):
            heading = unit(heading + np.cross(bend, heading))
            spokes = growth * (spokes - np.outer(spokes @ heading, heading))
            centre = centre + heading * radii * radius / rings
            last, ring = ring, self.add_points(centre + spokes)
            self.add_triangles(np.column_stack([last, np.roll(last, -1), ring]))
            self.add_triangles(np.column_stack([ring, np.roll(last, -1), np.roll(ring, -1)]))
        self.points[tip] = centre + radius * heading
        self.add_triangles(np.column_stack([ring, np.roll(ring, -1), np.full_like(ring, tip)]))

    def spoil(self, count: int) -> None:
        """Splits triangles very near a side or a corner, or on a side, which leaves no area."""
        rows = self.random.choice(len(self.triangles), count, replace=False)
        split = self.triangles[rows]
        weights = self.random.uniform(0.1, 1, (count, 3))
        smallness = 10 ** self.random.uniform(-5, -1, count)
        kinds = self.random.choice(["cap", "needle", "flat"], count, p=[0.45, 0.45, 0.1])
        weights[:, 0] *= np.where(kinds == "flat", 0, smallness)
        weights[:, 1] *= np.where(kinds == "needle", smallness, 1)
        weights = self.random.permuted(weights / weights.sum(axis=1, keepdims=True), axis=1)
        hubs = self.add_points(np.einsum("tc,tcx->tx", weights, self.points[split]))
        self.triangles = np.delete(self.triangles, rows, axis=0)
        for k in range(3):
            self.add_triangles(np.column_stack([split[:, k - 1], split[:, k], hubs]))


def limbed_surface(seed: int, levels: int = 3, refinements: int = 0) -> tuple[Reals, Indices]:
    """Has 3 to 8 limbs of 10 to 100 radii, some on others, and splits 2% of its triangles badly."""
    creature = Creature(seed, levels)
    for _ in range(creature.random.integers(3, 9)):
        creature.grow_limb(10 ** creature.random.uniform(1, 2))
    for _ in range(refinements):
        creature.points, creature.triangles = subdivided(creature.points, creature.triangles)
    creature.spoil(len(creature.triangles) // 50)
    return creature.points, creature.triangles


def write_obj(path: Path, points: Reals, faces: Indices) -> None:
    lines = ["v " + " ".join(map(repr, point)) for point in points.tolist()]
    lines += ["f " + " ".join(map(str, face)) for face in (faces + 1).tolist()]
    path.write_text("\n".join([*lines, ""]))


def read_obj(path: Path) -> tuple[Reals, Indices]:
    """Polygons become fans."""
    rows = [line.split() for line in path.read_text().splitlines() if line]
    points = np.array([row[1:4] for row in rows if row[0] == "v"], dtype=float)
    faces = [[int(word.split("/")[0]) - 1 for word in row[1:]] for row in rows if row[0] == "f"]
    return points, np.array([(f[0], *pair) for f in faces for pair in itertools.pairwise(f[1:])])


def spherical_areas(points: Reals, triangles: Indices) -> Reals:
    """Negative where a triangle is flipped (Van Oosterom and Strackee)."""
    a, b, c = points[triangles.T]
    volumes = (a * np.cross(b - a, c - a)).sum(axis=1)
    return np.asarray(2 * np.arctan2(volumes, 1 + (a * b + b * c + c * a).sum(axis=1)))
