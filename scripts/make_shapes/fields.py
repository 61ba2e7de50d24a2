"""Shapes as signed distances, negative inside, in the plane or in space."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Reals = NDArray[np.float64]
Indices = NDArray[np.int64]
Point = Sequence[float]
Field = Callable[[Reals], Reals]
Colour = tuple[int, int, int]


def lengths(vectors: Reals) -> Reals:
    return np.asarray(np.linalg.norm(vectors, axis=-1))


def ellipsoid(centre: Point, radii: Point) -> Field:
    def distance(points: Reals) -> Reals:
        scaled = (points - centre) / radii + 1e-12
        reach = lengths(scaled)
        return reach * (reach - 1) / lengths(scaled / radii)

    return distance


def ball(centre: Point, radius: float) -> Field:
    return ellipsoid(centre, [radius] * len(centre))


def capsule(start: Point, end: Point, radius: float, end_radius: float | None = None) -> Field:
    axis = np.subtract(end, start)
    growth = 0 if end_radius is None else end_radius - radius

    def distance(points: Reals) -> Reals:
        along = np.clip((points - start) @ axis / (axis @ axis), 0, 1)
        return np.asarray(
            lengths(points - start - along[..., None] * axis) - radius - growth * along
        )

    return distance


def mirrored(field: Field, axis: int = 1) -> Field:
    """The part on the positive side of an axis, and its mirror image."""
    return lambda points: field(np.where(np.arange(points.shape[-1]) == axis, abs(points), points))


def union(fields: Sequence[Field], fillet: float = 0) -> Field:
    def distance(points: Reals) -> Reals:
        each = np.array([field(points) for field in fields])
        if fillet == 0:
            return np.asarray(each.min(axis=0))
        return np.asarray(-fillet * np.logaddexp.reduce(-each / fillet, axis=0))

    return distance


def gradients(field: Field, points: Reals) -> Reals:
    steps = 1e-5 * np.eye(points.shape[1])
    return np.column_stack([field(points + step) - field(points - step) for step in steps]) / 2e-5


def projected(field: Field, points: Reals) -> Reals:
    """Points near the surface, moved onto it."""
    for _ in range(3):
        slopes = gradients(field, points)
        points = points - slopes * (field(points) / np.maximum(lengths(slopes), 0.3) ** 2)[:, None]
    return points


@dataclass(frozen=True)
class Painted:
    """A shape whose surface takes the last colour whose region it lies in."""

    shape: Field
    colour: Colour
    patches: Sequence[tuple[Field, Colour]]

    def colours(self, points: Reals) -> Reals:
        found = np.tile(np.array(self.colour, float), (len(points), 1))
        for region, colour in self.patches:
            found[region(points) < 0] = colour
        return found
