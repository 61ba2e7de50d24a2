"""The exact intersection test finds what is there, and nothing else."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
from box_tree import BoxTree, leaf_order
from exact import meet
from intersections import Findings, Part, boundary, examine
from shapes import lattice_mesh

FLAT = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]
GHOSTS = """
format = 1
analysis = "dynamic"
time = { step = 0.25, end = 1 }
[[body]]
name = "large"
box = { min = [0, 0, 0], max = [1, 1, 1], cells = [2, 2, 2] }
material = [{ young = 1e5, poisson = 0.3, density = 1000 }]
[[body]]
name = "small"
box = { min = [-0.6, 0.3, 0.3], max = [-0.4, 0.5, 0.5], cells = [2, 2, 2] }
velocity = [1, 0, 0]
material = [{ young = 1e5, poisson = 0.3, density = 1000 }]
"""
PLANAR = [
    "body.0.box={ min = [0, 0], max = [1, 1], cells = [2, 2] }",
    "body.1.box={ min = [-0.6, 0.3], max = [-0.4, 0.5], cells = [2, 2] }",
    "body.1.velocity=[1, 0]",
]


def meets(a, b):
    return meet(np.array([a], float), np.array([b], float))[0]


def cube(name, size=1.0, shift=0.0, is_obstacle=False):
    points, cells = lattice_mesh([2, 2, 2])
    return Part(name, is_obstacle, size * points + shift, boundary(cells, 10, 3))


def findings_of(*parts):
    findings = Findings()
    findings.add_frame(parts)
    return findings


def hulls_meet(a, b):
    """By another road: some independent corners of a - b have the origin in their hull."""
    corners = [[*map(Fraction, (p - q).tolist()), Fraction(1)] for p in a for q in b]
    size = len(corners[0])
    for count in range(1, size + 1):
        for chosen in itertools.combinations(corners, count):
            rows = np.array([*chosen, [0] * (size - 1) + [1]], object).T
            for k in range(count):
                pivots = k + np.flatnonzero(rows[k:, k])
                if len(pivots) == 0:
                    break
                rows[[k, pivots[0]]] = rows[[pivots[0], k]]
                unit = rows[k] / rows[k, k]
                rows -= np.outer(rows[:, k], unit)
                rows[k] = unit
            else:
                if (rows[:count, -1] >= 0).all() and not rows[count:, -1].any():
                    return True
    return False


@pytest.mark.parametrize("corners, dimension", [(2, 2), (2, 3), (3, 3)])
def test_simplices_on_a_small_lattice_meet_when_their_hulls_do(corners, dimension):
    random = np.random.default_rng(1)
    a, b = (random.integers(3, size=(80, count, dimension)) for count in (corners, dimension))
    a[:30, :, -1] = b[:30, :, -1] = 0  # in one plane, or on one line
    proper = np.all([np.linalg.matrix_rank(s - s[:, :1]) == s.shape[1] - 1 for s in (a, b)], axis=0)
    expected = [hulls_meet(*pair) for pair in zip(a[proper], b[proper], strict=True)]
    assert 5 < sum(expected) < len(expected) - 5
    assert list(meet(a[proper] * 1.0, b[proper] * 1.0)) == expected


def test_the_last_digit_decides():
    slope = np.array([(1, 0, 0), (0, 1, 0), (0, 0, 1)]) + 1024.0
    tip = np.array([0.25, 0.25, 0.5]) + 1024
    for height, expected in ((np.inf, False), (tip[2], True), (0, True)):
        moved = [*tip[:2], np.nextafter(tip[2], height)]
        assert meets([moved, tip + (1, 1, 2), tip + (2, 1, 1)], slope) == expected
    assert not meets([(0.25, 0.25, 5e-324), (0, 0, 1), (1, 0, 1)], FLAT)
    assert not meets([(0.5, 0.5 + 2**-53, 0), (1, 1, 0), (2, 1, 0)], FLAT)
    assert meets([(0.5, 0.5, 0), (1, 1, 0), (2, 1, 0)], FLAT)


def test_the_tree_finds_the_same_boxes_as_trying_all():
    lows = np.random.default_rng(2).integers(12, size=(137, 3)) * 1.0
    near = (np.abs(lows[:, None] - lows) <= 2).all(axis=2)
    whole, few = (BoxTree(x, x + 2, leaf_order(x)) for x in (lows, lows[:9]))
    assert sorted(np.transpose(whole.overlaps(few)).tolist()) == np.argwhere(near[:, :9]).tolist()
    pairs = np.sort(np.transpose(whole.overlaps(whole)))
    assert sorted(pairs.tolist()) == np.argwhere(np.triu(near, 1)).tolist()


def test_cubes_cross_when_they_touch_but_obstacles_may():
    assert findings_of(cube("a"), cube("b", shift=(1 + 2**-52, 0, 0))) == Findings(frames=1)
    assert set(findings_of(cube("a"), cube("b", shift=1)).crossing_facets) == {("a", "b")}
    walls = cube("a", is_obstacle=True), cube("b", shift=0.3, is_obstacle=True)
    assert findings_of(*walls) == Findings(frames=1)


def test_a_piece_within_another_part_is_found():
    outside, inside = cube("", shift=2), cube("", size=0.25, shift=0.5)
    points = np.vstack([outside.points, inside.points])
    both = Part("two", False, points, np.vstack([outside.facets, inside.facets + 27]))
    findings = findings_of(cube("box", is_obstacle=True), both)
    assert findings == Findings(1, enclosed_pieces={("two", "box"): 1}, first_bad_frame=0)


def test_points_are_counted_though_their_rays_hit_edges_and_corners():
    points = np.array(list(itertools.product([-0.25, 0.25, 0.5, 0.75, 1.25], repeat=3)))
    findings = findings_of(Part("cloud", False, points, np.zeros((0, 3), int)), cube("box"))
    assert findings == Findings(1, enclosed_points={("cloud", "box"): 27})


def test_a_surface_crosses_itself_also_beside_a_common_corner():
    for lowest, expected in ((0.1, 0), (-0.1, 1)):
        points = np.array([*FLAT, (0.3, 0.3, lowest), (0.3, 0.3, 1)])
        assert (
            Part("fan", False, points, np.array([(0, 1, 2), (3, 0, 4)])).self_crossings()
            == expected
        )
    dented = cube("a")
    dented.move_to(np.where((dented.points == (0.5, 0.5, 1)).all(1)[:, None], -0.1, dented.points))
    assert dented.self_crossings() > 0


@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize("dimension", [2, 3])
def test_a_body_is_seen_to_enter_another(pliant, dimension, order):
    pliant.run(GHOSTS, *PLANAR * (dimension == 2), f"body.0.order={order}", f"body.1.order={order}")
    findings = examine(pliant.folder / "out")
    assert (findings.frames, findings.first_bad_frame) == (5, 2)
    assert set(findings.crossing_facets) == {("large", "small")}
    assert findings.enclosed_pieces == {("small", "large"): 1}


def test_the_points_of_a_cloud_are_seen_to_enter_a_body(pliant):
    pliant.run(GHOSTS, "body.1.method=rkpm", "body.1.kernels=64", "body.1.skinning_modes=1")
    assert examine(pliant.folder / "out") == Findings(5, enclosed_points={("small", "large"): 27})
