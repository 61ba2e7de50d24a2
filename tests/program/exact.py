"""Exact predicates on arrays of simplices: floating point where it is sure, else fractions.

A facet is a triangle in space or a segment in the plane, as an array of its corners.
"""

import itertools
from fractions import Fraction

import numpy as np

DOUBT = 1e-14  # far above the relative round-off of a difference and a 3 × 3 determinant
TINY = 1e-290  # products below it may have underflowed

as_fractions = np.frompyfunc(Fraction, 1, 1)


def cross(u, v):
    return u[:, [1, 2, 0]] * v[:, [2, 0, 1]] - u[:, [2, 0, 1]] * v[:, [1, 2, 0]]


def side(facets, k):
    return facets[:, (k + 1) % facets.shape[1]] - facets[:, k]


def normal(facets):
    if facets.shape[2] == 2:
        return side(facets, 0)[:, ::-1] * [1, -1]
    return cross(side(facets, 0), side(facets, 1))


def separating_axes(dimension, corners):
    """Functions of two simplices. If those are disjoint, one gives an axis that parts them."""
    yield lambda a, b: normal(b)
    if dimension == 2:
        yield lambda a, b: normal(a)
        yield lambda a, b: side(b, 0)
        return
    sides = range(3 if corners == 3 else 1)
    for i in sides:
        yield lambda a, b, i=i: cross(normal(b), side(a, i))
    for j in range(3):
        yield lambda a, b, j=j: cross(normal(b), side(b, j))
    if corners == 3:
        yield lambda a, b: normal(a)
    for i, j in itertools.product(sides, range(3)):
        yield lambda a, b, i=i, j=j: cross(side(a, i), side(b, j))


def unparted(a, b, doubt):
    """The numbers of the pairs that no axis is sure to part."""
    left = np.arange(len(a))
    a, b = a - b[:, :1], b - b[:, :1]
    sizes = np.abs(np.hstack([a, b])).max(axis=(1, 2)) if doubt else np.zeros(len(a))
    for axis_of in separating_axes(a.shape[2], a.shape[1]):
        if len(left) == 0:
            break
        axis = axis_of(a, b)
        first, second = (
            np.array([sum(c * x for c, x in zip(corner, axis.T, strict=True)) for corner in s])
            for s in (a.transpose(1, 2, 0), b.transpose(1, 2, 0))
        )
        gaps = np.maximum(first.min(0) - second.max(0), second.min(0) - first.max(0))
        kept = gaps <= (doubt * sizes * sum(np.abs(axis.T)) + TINY if doubt else 0)
        left, a, b, sizes = left[kept], a[kept], b[kept], sizes[kept]
    return left


def meet(a, b):
    """Whether each facet or segment of `a` shares a point with that facet of `b`."""
    doubtful = unparted(a, b, DOUBT)
    found = np.zeros(len(a), bool)
    found[doubtful[unparted(as_fractions(a[doubtful]), as_fractions(b[doubtful]), 0)]] = True
    return found


def determinant_terms(rows):
    size = rows.shape[1]
    for order in itertools.permutations(range(size)):
        swaps = sum(i > j for i, j in itertools.combinations(order, 2))
        yield (-1) ** swaps * rows[:, range(size), order].prod(axis=1)


def orientations(facets, points):
    """The sign of the determinant of each facet's corners, as seen from its point."""
    terms = np.array(list(determinant_terms(facets - points[:, None])))
    signs = np.sign(terms.sum(axis=0))
    doubtful = np.abs(terms.sum(axis=0)) <= DOUBT * np.abs(terms).sum(axis=0) + TINY
    rows = as_fractions(facets[doubtful]) - as_fractions(points[doubtful, None])
    signs[doubtful] = [(value > 0) - (value < 0) for value in sum(determinant_terms(rows))]
    return signs


def is_overhead(facets, points):
    """Whether a ray along the last axis leaves each point through its facet.

    The ray is shifted by (ε, ε²), so that it never hits the rim of a facet.
    """
    if points.shape[1] == 2:
        is_right = facets[:, :, 0] > points[:, :1]
        winding = is_right[:, 0].astype(int) - is_right[:, 1]
    else:
        turns = []
        for k in range(3):
            rim = facets[:, [k, (k + 1) % 3], :2]
            turn = orientations(rim, points[:, :2])
            for tie in (rim[:, 0, 1] - rim[:, 1, 1], rim[:, 1, 0] - rim[:, 0, 0]):
                turn = np.where(turn == 0, np.sign(tie), turn)
            turns.append(turn)
        winding = np.trunc(sum(turns) / 3)
    found = winding != 0
    found[found] = orientations(facets[found], points[found]) == winding[found]
    return found
