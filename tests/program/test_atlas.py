"""Atlases, judged from the files that are written."""

import numpy as np
import pytest
from box_tree import BoxTree, leaf_order
from conftest import shared
from sheets import FlatMap, halved, lathe, patch, quads, write_obj, write_stl


def ball(rings=16, around=24):
    angles = np.linspace(0, np.pi, rings + 1)
    return lathe(np.sin(angles).round(12), -np.cos(angles), around)


def torus(rings=16, around=32):
    """Of quads."""
    u, v = 2 * np.pi * np.indices((rings, around)).reshape(2, -1) / [[rings], [around]]
    radii = 2 + np.cos(u)
    points = np.column_stack([radii * np.cos(v), radii * np.sin(v), np.sin(u)])
    return points, quads(rings, around, wraps=True) % len(points)


def cube(size=3):
    """Six sides of quads, each with its own vertices."""
    u, v = 2 * np.indices((size + 1, size + 1)).reshape(2, -1) / size - 1
    top = np.column_stack([u, v, np.ones_like(u)])
    sides = [np.roll(side, k, axis=1) for side in (top, -top[:, [1, 0, 2]]) for k in range(3)]
    return together(*((side, quads(size, size)) for side in sides))


def moebius():
    u, v = np.indices((24, 4)).reshape(2, -1) * [[2 * np.pi / 24], [0.2]] - [[0], [0.3]]
    radii = 1 + v * np.cos(u / 2)
    points = np.column_stack([radii * np.cos(u), radii * np.sin(u), v * np.sin(u / 2)])
    return points, np.append(np.arange(96), [3, 2, 1, 0])[quads(24, 3)]


def bumpy(shape, seed):
    """With waves, and with noise of the size of a face."""
    random = np.random.default_rng(seed)
    points, faces = shape
    points, welded = np.unique(points.round(12) + 0, axis=0, return_inverse=True)
    waves = 0.1 * np.sin(points @ random.normal(0, 2, (3, 4))) @ random.normal(size=(4, 3))
    return points + waves + random.normal(0, 0.02, points.shape), welded.ravel()[faces]


def together(*shapes):
    firsts = np.cumsum([0] + [len(points) for points, _ in shapes])
    faces = [np.add(face, firsts[k]) for k, (_, own) in enumerate(shapes) for face in own]
    return np.vstack([points for points, _ in shapes]), faces


def labels(count, links):
    """For each of so many items, the smallest one that the rows of `links` connect it with."""
    smallest, before = np.arange(count), None
    while not np.array_equal(smallest, before):
        before = smallest.copy()
        np.minimum.at(smallest, links, before[links].min(axis=1, keepdims=True))
        smallest = smallest[smallest]
    return smallest


class Atlas(FlatMap):
    def __init__(self, path):
        super().__init__(path)
        self.corners = self.flat[self.flat_triangles]
        self.charts = labels(len(self.flat), self.flat_triangles)[self.flat_triangles[:, 0]]

    def near_pairs(self, reach):
        lows, highs = self.corners.min(axis=1), self.corners.max(axis=1) + reach
        tree = BoxTree(lows, highs, leaf_order(self.corners.mean(axis=1)))
        return tree.overlaps(tree)

    def overlaps(self):
        """How many pairs of triangles have no side that keeps them apart."""
        z, (one, other) = self.corners @ [1, 1j], self.near_pairs(0)
        for k in range(6):
            along = z[one, (k + 1) % 3] - z[one, k % 3]
            depths = ((z[other] - z[one, k % 3, None]) * np.conj(along)[:, None]).imag
            reaches_in = depths.max(axis=1) > 1e-13 * abs(along)
            one, other = other[reaches_in], one[reaches_in]
        return len(one)

    def gap(self, reach):
        """The least distance between two charts, if it is below `reach`."""
        pairs = np.array(self.near_pairs(reach))
        pairs = pairs[:, self.charts[pairs[0]] != self.charts[pairs[1]]]
        one, other = (self.corners @ [1, 1j])[np.hstack([pairs, pairs[::-1]])]
        along = (np.roll(one, -1, axis=1) - one)[:, :, None]
        offsets = other[:, None] - one[:, :, None]
        return abs(offsets - along * (offsets / along).real.clip(0, 1)).min(initial=reach)

    def seam_length(self):
        """Of a closed surface."""
        sides = [[0, 1], [1, 2], [2, 0]]
        keys = np.sort(self.flat_triangles[:, sides]).reshape(-1, 2)
        _, firsts, uses = np.unique(keys, axis=0, return_index=True, return_counts=True)
        ends = self.points[halved(self.faces)[:, sides].reshape(-1, 2)[firsts[uses == 1]]]
        return np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1).sum() / 2


def atlas_of(pliant, surface, *options, ranks=1):
    if isinstance(surface, tuple):
        surface = write_obj(pliant.folder / "surface.obj", *surface)
    report = pliant.report("flatten", surface, "--atlas", "-o", "atlas.obj", *options, ranks=ranks)
    return report, Atlas(pliant.folder / "atlas.obj")


def assert_sound(report, atlas, bound=0.03):
    assert report["flipped"] == 0 and atlas.flat_areas.min() > 0
    assert atlas.overlaps() == 0
    assert atlas.flat.min() >= 0 and atlas.flat.max() <= 1
    assert report["charts"] == len(set(atlas.charts))
    assert report["texture_used"] == pytest.approx(atlas.flat_areas.sum())
    stretches = atlas.stretches / report["scale"]
    squares = ((stretches - 1 / stretches) ** 2).mean(axis=1) / 4
    sums, areas = (np.bincount(atlas.charts, w) for w in (squares * atlas.areas, atlas.areas))
    worst = np.sqrt(max(sums[areas > 0] / areas[areas > 0]))
    assert worst <= bound and report["distortion"] == pytest.approx(worst, abs=1e-7)
    if report["energy"] == "symmetric_dirichlet":
        assert report["energy_per_area"] == pytest.approx(4 + 8 * sums.sum() / areas.sum())


@pytest.mark.parametrize(
    "shape",
    [ball(), torus(), *(bumpy(make(), seed) for seed in range(2) for make in (ball, torus, cube))],
)
def test_a_closed_surface_gets_a_sound_atlas(pliant, shape):
    report, atlas = atlas_of(pliant, shape)
    assert_sound(report, atlas)
    assert report["seam_length"] == pytest.approx(atlas.seam_length())
    assert report["texture_used"] > 0.45
    assert atlas.gap(0.01) >= 2 / 1024
    assert np.array_equal(atlas.points, shape[0]) and np.array_equal(atlas.faces, shape[1])


def test_a_cube_is_cut_along_its_edges_and_is_not_distorted(pliant):
    report, atlas = atlas_of(pliant, cube())
    assert_sound(report, atlas, bound=1e-9)
    # A net has 7 of the 12 edges cut, and each further chart takes one more.
    assert report["charts"] <= 6
    assert report["seam_length"] == pytest.approx(2 * (6 + report["charts"]))
    assert atlas_of(pliant, cube(), "--keep-seams")[0]["charts"] == 6


def test_a_flat_plate_with_holes_gets_no_seam_and_fills_the_texture(pliant):
    points, _ = patch(lambda u, v: (u + v, u - v, 0 * u), 7, 7)
    faces = np.delete(quads(7, 7), [8, 12, 24, 36], axis=0)
    report, atlas = atlas_of(pliant, (points, faces), "--margin", 0)
    assert_sound(report, atlas, bound=1e-9)
    assert (report["charts"], report["seam_length"]) == (1, 0)
    assert report["texture_used"] == pytest.approx(45 / 49, rel=1e-6)


@pytest.mark.parametrize("length, rings", [(6, 9), (50, 2)])
def test_a_tube_is_slit_once_and_unrolls(pliant, length, rings):
    report, atlas = atlas_of(pliant, lathe([1.0] * rings, np.linspace(0, length, rings)))
    assert_sound(report, atlas, bound=1e-9)
    assert (report["charts"], report["seam_length"]) == (1, pytest.approx(length))


def test_a_tighter_bound_holds_and_takes_longer_seams(pliant):
    lengths = []
    for bound in (0.2, 0.005):
        report, atlas = atlas_of(pliant, ball(), "--distortion", bound)
        assert_sound(report, atlas, bound)
        lengths.append(report["seam_length"])
    assert lengths[1] > 2 * lengths[0]


def test_the_margin_is_kept_between_charts_and_half_of_it_at_the_border(pliant):
    report, atlas = atlas_of(pliant, torus(), "--resolution", 200, "--margin", 6)
    assert_sound(report, atlas)
    assert 0.03 <= atlas.gap(0.05) < 0.04
    assert atlas.flat.min() >= 0.015 and atlas.flat.max() <= 0.985


def test_a_soup_of_triangles_is_sewn_first(pliant):
    points, faces = torus()
    report, atlas = atlas_of(pliant, write_stl(pliant.folder / "soup.stl", points, halved(faces)))
    assert_sound(report, atlas)
    assert report["charts"] < 12


def test_pieces_of_all_kinds_share_one_atlas_and_one_scale(pliant):
    corners = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1.0]])
    tetrahedron = corners, [[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]]
    inward = 0.01 * ball(6, 8)[0] + 5, ball(6, 8)[1][:, ::-1]
    unused, lone = (np.array([[9, 9, 9]]), []), (corners[:3] - 7, [[0, 1, 2]])
    report, atlas = atlas_of(pliant, together(unused, tetrahedron, inward, lone, torus(6, 9)))
    assert_sound(report, atlas)


def test_a_moebius_strip_is_cut_between_its_quads(pliant):
    points, faces = moebius()
    order = np.random.default_rng(0).permutation(len(points))
    report, atlas = atlas_of(pliant, (points[np.argsort(order)], order[faces]))
    # It has no front, so some faces are mirrored.
    assert abs(atlas.stretches / report["scale"]) == pytest.approx(1, abs=0.2)
    assert report["texture_used"] == pytest.approx(abs(atlas.flat_areas).sum(), rel=0.01)


def test_a_polygon_with_a_hole_stays_whole(pliant):
    square = np.array([[1, 1, 0], [-1, 1, 0], [-1, -1, 0], [1, -1, 0]])
    points = np.vstack([2 * square, square, [[0, 0, 2], [0, 0, -2]]])
    faces = [[0, 1, 2, 3, 0, 4, 7, 6, 5, 4]]
    faces += [[4 + k, 4 + (k + 1) % 4, 8] for k in range(4)]
    faces += [[(k + 1) % 4, k, 9] for k in range(4)]
    report, atlas = atlas_of(pliant, (points, faces))
    assert report["energy_per_area"] == pytest.approx(4)
    # The signed areas of a fan add up to the polygon's.
    assert atlas.flat_areas[:8].sum() == pytest.approx(12 * report["scale"] ** 2)
    assert atlas.flat_areas.sum() == pytest.approx(report["texture_used"])


def test_a_polygon_that_winds_over_itself_is_pushed_open(pliant):
    points, _ = patch(lambda u, v: ((2 + u) * np.cos(6.6 * v), (2 + u) * np.sin(6.6 * v), v), 1, 12)
    report, atlas = atlas_of(pliant, (points, [[*range(13, 26), *range(12, -1, -1)]]))
    assert atlas.crossings() == 0 and report["distortion"] > 1e-4


def test_a_slit_whose_banks_lie_on_each_other_counts_as_an_overlap(pliant):
    assert_sound(*atlas_of(pliant, lathe([0, 0.01, 1, 1, 0], [9, 1, 1, 0, 0], 12)))


def test_faces_of_no_area_and_repeated_ones_lie_on_their_neighbours(pliant):
    points, faces = bumpy(ball(8, 12), 5)
    a, b, c = faces[40]
    middle, points = len(points), np.vstack([points, (points[a] + points[b]) / 2])
    whole = [*np.delete(faces, 40, axis=0), [a, middle, c], [middle, b, c]]
    report, atlas = atlas_of(pliant, (points, [*whole, [a, b, middle], [a, a, c], faces[7]]))
    assert report["flipped"] == 0 and report["distortion"] <= 0.03
    assert atlas.flat_areas[:-2].min() > 0 and atlas.flat_areas[-2] == 0
    assert np.array_equal(atlas.flat_triangles[-1], atlas.flat_triangles[7])
    assert atlas.overlaps() == 1


@pytest.mark.parametrize("energy", ["arap", "conformal", "area"])
def test_the_bound_holds_with_other_laws(pliant, energy):
    report, atlas = atlas_of(pliant, ball(), "--energy", energy)
    assert_sound(report, atlas)
    if energy == "arap":
        arap = atlas.mean(lambda s: ((s / report["scale"] - 1) ** 2).sum(axis=1))
        assert report["energy_per_area"] == pytest.approx(arap)


def test_the_atlas_is_the_same_on_three_ranks(pliant):
    texts = []
    for ranks in (1, 3):
        atlas_of(pliant, bumpy(torus(), 7), "--texture", "checker", ranks=ranks)
        texts.append((pliant.folder / "atlas.obj").read_text())
    assert texts[0] == texts[1] and "mtllib atlas.mtl" in texts[0]
    assert (pliant.folder / "atlas.checker.png").exists()


def test_spot_has_less_distortion_and_fewer_charts_than_with_xatlas(pliant):
    report, atlas = atlas_of(pliant, shared("data/surfaces/spot.obj"))
    assert_sound(report, atlas)
    assert report["charts"] <= 27 and report["energy_per_area"] < 4.0374


@pytest.mark.parametrize(
    "options, words, ranks",
    [
        (["--margin", 3], "--margin requires --atlas", 1),
        (["--atlas", "--plot", "race.svg"], "excludes", 1),
        (["--atlas", "--distortion", "nan"], "--distortion", 1),
        (["--atlas", "--margin", 300], "quarter of the texture", 1),
        (["--atlas", "--keep-seams", "--resolution", 16], "raise --resolution", 2),
    ],
)
def test_options_that_make_no_sense_are_refused(pliant, options, words, ranks):
    points, triangles = ball(6, 8)
    soup = points[triangles].reshape(-1, 3), np.arange(triangles.size).reshape(-1, 3)
    path = write_obj(pliant.folder / "soup.obj", *soup)
    assert words in pliant.refusal("flatten", path, "-o", "atlas.obj", *options, ranks=ranks)
    assert not (pliant.folder / "atlas.obj").exists()
