"""Flat shapes: a plump stroke font and a gingerbread man, as loops of segments."""

import itertools

import numpy as np
from contourpy import contour_generator

from .fields import Field, Point, Reals, ball, capsule, lengths, mirrored, union

STROKE = 0.13  # half its width, for letters that are 1 high along its middle


def _arc(x: float, y: float, radii: Point, start: float, end: float) -> list[Point]:
    angles = np.radians(np.linspace(start, end, 20))
    return [(x + radii[0] * np.cos(a), y + radii[1] * np.sin(a)) for a in angles]


STEM: list[Point] = [(0, 0), (0, 1)]
STROKES: dict[str, list[list[Point]]] = {
    "A": [[(0, 0), (0.45, 1), (0.9, 0)], [(0.12, 0.24), (0.78, 0.24)]],
    "B": [
        STEM,
        [(0, 1), *_arc(0.36, 0.76, (0.26, 0.24), 90, -90), (0, 0.52)],
        [*_arc(0.4, 0.26, (0.28, 0.26), 90, -90), (0, 0)],
    ],
    "C": [_arc(0.45, 0.5, (0.45, 0.5), 50, 310)],
    "D": [STEM, [(0, 1), *_arc(0.25, 0.5, (0.48, 0.5), 90, -90), (0, 0)]],
    "E": [[(0.62, 1), (0, 1), (0, 0), (0.62, 0)], [(0, 0.5), (0.5, 0.5)]],
    "F": [[(0.62, 1), (0, 1), (0, 0)], [(0, 0.5), (0.48, 0.5)]],
    "G": [[*_arc(0.45, 0.5, (0.45, 0.5), 55, 350), (0.55, 0.42)]],
    "H": [STEM, [(0.68, 0), (0.68, 1)], [(0, 0.5), (0.68, 0.5)]],
    "I": [[(0.25, 0), (0.25, 1)], [(0, 0), (0.5, 0)], [(0, 1), (0.5, 1)]],
    "J": [[(0.3, 1), (0.6, 1), *_arc(0.3, 0.3, (0.3, 0.3), 0, -175)]],
    "K": [STEM, [(0.62, 1), (0.1, 0.5), (0.66, 0)]],
    "L": [[(0, 1), (0, 0), (0.6, 0)]],
    "M": [[(0, 0), (0, 1), (0.48, 0.35), (0.96, 1), (0.96, 0)]],
    "N": [[(0, 0), (0, 1), (0.74, 0), (0.74, 1)]],
    "O": [_arc(0.42, 0.5, (0.42, 0.5), 0, 180) + _arc(0.42, 0.5, (0.42, 0.5), 180, 360)[1:]],
    "P": [STEM, [(0, 1), *_arc(0.34, 0.71, (0.3, 0.29), 90, -90), (0, 0.42)]],
}


def letter(name: str) -> Field:
    pieces = (pair for stroke in STROKES[name] for pair in itertools.pairwise(stroke))
    return union([capsule(start, end, STROKE) for start, end in pieces])


GINGERBREAD = union(
    [
        ball((0, 0.98), 0.2),
        capsule((0, 0.62), (0, 0.4), 0.19),
        mirrored(capsule((0.1, 0.66), (0.42, 0.7), 0.095, 0.105), axis=0),
        mirrored(capsule((0.09, 0.33), (0.25, 0), 0.11, 0.12), axis=0),
    ],
    fillet=0.02,
)


def _evened(loop: Reals, spacing: float) -> Reals:
    """Corners about `spacing` apart, and closer where the loop turns. Its notches are rounded."""
    along = np.concatenate([[0], np.cumsum(lengths(np.diff(loop, axis=0)))])
    places = np.linspace(0, along[-1], round(10 * along[-1] / spacing), endpoint=False)
    fine = np.column_stack([np.interp(places, along, values) for values in loop.T])
    for _ in range(8):
        fine = (np.roll(fine, 1, axis=0) + fine + np.roll(fine, -1, axis=0)) / 3
    sides = np.roll(fine, -1, axis=0) - fine
    directions = sides / lengths(sides)[:, None]
    turns = lengths(directions - np.roll(directions, 1, axis=0))
    cost = np.cumsum(lengths(sides) / spacing + 0.55 * turns)
    return fine[np.searchsorted(cost, np.linspace(0, cost[-1], round(cost[-1]), endpoint=False))]


def outline_text(shape: Field, spacing: float) -> str:
    """An OBJ file with a closed line for each loop."""
    grid = np.stack(np.meshgrid(np.arange(-0.7, 1.3, 0.011), np.arange(-0.3, 1.3, 0.011)), axis=-1)
    contours = contour_generator(grid[..., 0], grid[..., 1], shape(grid), line_type="Separate")
    vertices: list[str] = []
    lines = []
    for contour in contours.lines(0):
        first = len(vertices) + 1
        vertices += [f"v {x:.3f} {y:.3f} 0" for x, y in _evened(np.array(contour), spacing)]
        lines.append("l " + " ".join(map(str, [*range(first, len(vertices) + 1), first])))
    return "\n".join([*vertices, *lines, ""])
