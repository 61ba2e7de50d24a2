"""Plump toys within the cube from -1 to 1. They face along x, and z is up."""

import numpy as np

from .fields import Field, Painted, ball, capsule, ellipsoid, mirrored, projected, union

FILLET = 0.035
BLACK, CREAM, GREEN, RED = (25, 20, 20), (245, 232, 200), (70, 160, 60), (215, 35, 35)


def _toy(middle: list[Field], paired: list[Field]) -> Field:
    return union([*middle, *map(mirrored, paired)], FILLET)


PIG = _toy(
    [
        ellipsoid((-0.12, 0, 0), (0.58, 0.42, 0.4)),
        ball((0.38, 0, 0.1), 0.32),
        capsule((0.55, 0, 0.04), (0.74, 0, 0.03), 0.13),
    ],
    [
        capsule((0.2, 0.22, -0.2), (0.24, 0.25, -0.5), 0.13, 0.12),
        capsule((-0.38, 0.22, -0.2), (-0.42, 0.25, -0.5), 0.14, 0.12),
        capsule((0.36, 0.18, 0.3), (0.42, 0.27, 0.46), 0.1, 0.08),
    ],
)
BEAR = _toy(
    [
        ellipsoid((0, 0, -0.2), (0.34, 0.38, 0.42)),
        ball((0.03, 0, 0.42), 0.3),
        ball((0.29, 0, 0.36), 0.12),
    ],
    [
        ball((0, 0.25, 0.68), 0.12),
        capsule((0.03, 0.3, 0.02), (0.22, 0.56, -0.06), 0.13),
        capsule((0.1, 0.2, -0.47), (0.5, 0.36, -0.48), 0.15),
    ],
)
RABBIT = _toy(
    [
        ellipsoid((-0.12, 0, -0.33), (0.46, 0.36, 0.36)),
        ellipsoid((0.28, 0, 0.1), (0.3, 0.25, 0.24)),
        ball((-0.62, 0, -0.36), 0.13),
    ],
    [
        capsule((0.2, 0.12, 0.28), (0.06, 0.24, 0.72), 0.09, 0.11),
        capsule((0.05, 0.2, -0.56), (0.36, 0.2, -0.58), 0.12),
    ],
)
WHALE = _toy(
    [
        ellipsoid((0.25, 0, -0.05), (0.55, 0.4, 0.38)),
        capsule((-0.05, 0, -0.08), (-0.58, 0, 0.14), 0.27, 0.11),
    ],
    [
        capsule((-0.6, 0.04, 0.18), (-0.76, 0.28, 0.3), 0.1, 0.11),
        capsule((0.28, 0.32, -0.2), (0.14, 0.56, -0.3), 0.11, 0.1),
    ],
)
TURTLE = _toy(
    [
        ellipsoid((-0.1, 0, 0.04), (0.52, 0.44, 0.32)),
        capsule((0.3, 0, 0), (0.64, 0, 0.14), 0.12, 0.18),
    ],
    [
        capsule((0.15, 0.28, -0.1), (0.32, 0.52, -0.24), 0.12),
        capsule((-0.36, 0.26, -0.1), (-0.54, 0.46, -0.24), 0.12),
    ],
)
DUCK = _toy(
    [
        ellipsoid((-0.05, 0, -0.25), (0.55, 0.42, 0.33)),
        ball((0.25, 0, 0.3), 0.28),
        ellipsoid((0.55, 0, 0.24), (0.19, 0.15, 0.09)),
        capsule((-0.35, 0, -0.2), (-0.64, 0, 0.05), 0.2, 0.09),
    ],
    [],
)
FIGURE = _toy(
    [ellipsoid((0, 0, 0.02), (0.23, 0.27, 0.38)), ball((0.02, 0, 0.62), 0.22)],
    [
        capsule((0, 0.22, 0.24), (0.06, 0.62, 0.36), 0.1, 0.11),
        capsule((0, 0.14, -0.25), (0.03, 0.28, -0.74), 0.13, 0.12),
    ],
)
GIRAFFE = _toy(
    [
        ellipsoid((-0.2, 0, -0.12), (0.42, 0.23, 0.22)),
        capsule((0.06, 0, -0.04), (0.4, 0, 0.76), 0.14, 0.085),
        capsule((0.42, 0, 0.82), (0.66, 0, 0.74), 0.12, 0.085),
    ],
    [
        capsule((0.04, 0.13, -0.2), (0.08, 0.17, -0.86), 0.09, 0.08),
        capsule((-0.44, 0.13, -0.2), (-0.5, 0.17, -0.86), 0.1, 0.08),
    ],
)
TOYS = {
    "pig": PIG,
    "bear": BEAR,
    "rabbit": RABBIT,
    "whale": WHALE,
    "turtle": TURTLE,
    "duck": DUCK,
    "figure": FIGURE,
    "giraffe": GIRAFFE,
}


def _mushroom() -> Painted:
    cap = ellipsoid((0, 0, 0.25), (0.62, 0.62, 0.33))
    shape = union([cap, capsule((0, 0, 0.1), (0, 0, -0.4), 0.2, 0.28)], FILLET)
    turns, reach = 2.39996 * np.arange(13), np.sqrt(np.arange(13) / 12.5)
    spots = np.column_stack([reach * np.cos(turns), reach * np.sin(turns), np.sqrt(1 - reach**2)])
    spots = projected(shape, spots * (0.62, 0.62, 0.33) + (0, 0, 0.25))
    top = ellipsoid((0, 0, 0.42), (1, 1, 0.38))
    return Painted(shape, CREAM, [(top, RED), *((ball(s.tolist(), 0.09), CREAM) for s in spots)])


def _pear() -> Painted:
    stalk = capsule((0, 0, 0.5), (0.08, 0, 0.72), 0.07)
    flesh = union([ellipsoid((0, 0, -0.25), (0.45, 0.45, 0.4)), ball((0, 0, 0.25), 0.24)], 0.09)
    patches = [(ball((0.4, -0.3, -0.2), 0.33), (200, 190, 50))]
    patches.append((ball((0.06, 0, 0.72), 0.19), (105, 70, 35)))
    return Painted(union([flesh, stalk], FILLET), GREEN, patches)


PAINTED = {
    "duck": Painted(
        DUCK,
        (250, 205, 30),
        [
            (ball((0.68, 0, 0.22), 0.2), (240, 110, 20)),
            (mirrored(ellipsoid((-0.1, 0.42, -0.2), (0.3, 0.14, 0.16))), (235, 160, 25)),
            (mirrored(ball((0.42, 0.19, 0.41), 0.06)), BLACK),
        ],
    ),
    "mushroom": _mushroom(),
    "pear": _pear(),
}
