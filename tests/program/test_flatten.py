"""Flat maps, judged from the files that are written."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import shared
from sheets import FlatMap, dome, halved, lathe, patch, quads, write_obj, write_stl

FORMULAS = {
    "symmetric_dirichlet": lambda s: (s**2 + s**-2).sum(axis=1),
    "arap": lambda s: ((s - 1) ** 2).sum(axis=1),
    "conformal": lambda s: (s**2).sum(axis=1) / s.prod(axis=1),
    "area": lambda s: (s.prod(axis=1) - 1) ** 2,
    "symmetric_arap": lambda s: ((s - 1) ** 2 + (1 / s - 1) ** 2).sum(axis=1),
    "hencky": lambda s: (np.log(s) ** 2).sum(axis=1),
    "neo_hookean": lambda s: (
        (s**2).sum(axis=1) / 2 - 1 - np.log(s.prod(axis=1)) + np.log(s.prod(axis=1)) ** 2 / 2
    ),
}


def flatten(pliant, surface, *options, ranks=1):
    if isinstance(surface, tuple):
        surface = write_obj(pliant.folder / "surface.obj", *surface)
    report = pliant.report("flatten", surface, "-o", "flat.obj", *options, ranks=ranks)
    return report, FlatMap(pliant.folder / "flat.obj")


def refusal(pliant, surface, *options, ranks=1):
    path = write_obj(pliant.folder / "surface.obj", *surface)
    message = pliant.refusal("flatten", path, "-o", "flat.obj", *options, ranks=ranks)
    assert not (pliant.folder / "flat.obj").exists()
    return message


def sock(length, rings=60):
    """A tube of radius 1, closed at one end."""
    return lathe([1.0] * rings + [0], [*np.linspace(0, length, rings), length + 1])


def winding_ramp():
    """One and a half turns of a flat ring, which rises a little."""
    return patch(
        lambda u, v: ((2 + u) * np.cos(3 * np.pi * v), (2 + u) * np.sin(3 * np.pi * v), v), 3, 60
    )


@pytest.mark.parametrize("ranks", [1, 2])
@pytest.mark.parametrize(("name", "slims"), [("camelhead", 7.44641), ("lion", 6.54042)])
def test_discs_reach_the_energy_of_slim(pliant, name, slims, ranks):
    report, flat = flatten(pliant, shared(f"data/discs/{name}.off"), ranks=ranks)
    assert flat.mean(FORMULAS["symmetric_dirichlet"]) == pytest.approx(report["energy_per_area"])
    assert report["energy_per_area"] <= slims
    assert report["flipped"] == 0 and flat.flat_areas.min() > 0


def test_each_law_reports_its_formula_and_beats_the_others_at_it(pliant):
    runs = {law: flatten(pliant, dome(), "--energy", law) for law in FORMULAS}
    for law, (report, flat) in runs.items():
        assert report["flipped"] == (flat.flat_areas <= 0).sum()
        assert report["energy_per_area"] == pytest.approx(flat.mean(FORMULAS[law]), abs=1e-10)
        others = [other for name, (_, other) in runs.items() if name != law]
        assert all(report["energy_per_area"] < other.mean(FORMULAS[law]) for other in others)


def test_a_formula_and_a_material_file_judge_a_map_as_the_named_law_does(pliant):
    def energy(law, *options, ranks=1):
        report, _ = flatten(pliant, dome(6), "--energy", law, *options, ranks=ranks)
        return pytest.approx(report["energy_per_area"], rel=1e-6)

    (pliant.folder / "gel (1).toml").write_text("law = 'ogden'\nyoung = 3e4\npoisson = 0.25\n")
    assert energy("gel (1).toml", ranks=2) == energy("ogden").expected
    assert energy("sum((s - 1)^2)", "--bijective") == energy("arap").expected
    assert energy("linear") == energy("corotated").expected
    assert "symmetric" in pliant.refusal("flatten", "x", "-o", "y", "--energy=s1^2", ranks=2)


@pytest.mark.parametrize(("scale", "ranks"), [(1e-9, 1), (1, 3), (1e9, 1)])
def test_a_cone_with_holes_unrolls_without_distortion(pliant, scale, ranks):
    points, _ = patch(lambda u, v: (1 + u) * np.array([np.cos(4 * v), np.sin(4 * v), 1 + 0 * v]))
    faces = np.delete(quads(12, 12), [28, 29, 40, 100], axis=0).tolist()
    report, flat = flatten(pliant, (scale * (points + 100), faces), ranks=ranks)
    assert np.array_equal(flat.points, scale * (points + 100)) and flat.faces == faces
    assert np.abs(flat.stretches - 1).max() < 1e-6
    assert report["energy_per_area"] == pytest.approx(4, abs=1e-10)


def test_a_conformal_tube_is_the_ring_of_the_exponential(pliant):
    _, flat = flatten(pliant, lathe([1.0] * 17, np.linspace(0, 1, 17), 96), "--energy=conformal")
    rims = [flat.flat[:96], flat.flat[-96:]]
    inner, outer = sorted(np.linalg.norm(rim - rim.mean(axis=0), axis=1).mean() for rim in rims)
    assert outer / inner == pytest.approx(np.e, rel=2e-3)
    assert flat.flat_areas.sum() == pytest.approx(flat.areas.sum())


def test_the_barrier_keeps_arap_from_flipping(pliant):
    report, flat = flatten(pliant, sock(10, 20), "--energy=arap")
    assert report["flipped"] == (flat.flat_areas <= 0).sum() > 0
    report, flat = flatten(pliant, sock(10, 20), "--energy=arap", "--barrier")
    assert report["flipped"] == 0 and flat.flat_areas.min() > 0


def test_no_iterate_flips_and_an_unfinished_map_fails(pliant):
    path = write_obj(pliant.folder / "sock.obj", *sock(10, 20))
    for count in (1, 2, 4):
        done = pliant.call("flatten", path, "-o", "flat.obj", f"--iterations={count}", "--json")
        assert done.returncode == 3 and "--iterations" in done.stderr
        assert json.loads(done.stdout)["iterations"] == count
        assert FlatMap(pliant.folder / "flat.obj").flat_areas.min() > 0


def test_a_limb_on_which_tutte_underflows_lies_flat(pliant):
    report, flat = flatten(pliant, sock(100, 200))  # e⁻¹⁰⁰ at its tip
    assert report["flipped"] == 0 and flat.flat_areas[flat.areas > 0].min() > 0


@pytest.mark.parametrize(("law", "ranks"), [("symmetric_dirichlet", 1), ("arap", 2)])
def test_a_bijective_map_does_not_overlap(pliant, law, ranks):
    free, flat = flatten(pliant, winding_ramp(), "--energy", law)
    assert free["overlaps"] and flat.crossings() > 0
    kept, flat = flatten(pliant, winding_ramp(), "--energy", law, "--bijective", ranks=ranks)
    assert not kept["overlaps"] and flat.crossings() == 0 and flat.flat_areas.min() > 0
    assert free["energy_per_area"] < kept["energy_per_area"] < free["energy_per_area"] + 0.1


def test_bijective_does_not_widen_a_narrow_strip(pliant):
    strip = patch(lambda u, v: (100 * u, v, 0 * u), 4, 2)
    _, flat = flatten(pliant, strip, "--bijective", ranks=2)
    assert np.abs(flat.stretches - 1).max() < 1e-5


@pytest.mark.parametrize("offset", [0, 50])
def test_duplicates_that_differ_in_a_floats_last_digits_are_sewn(pliant, offset):
    points, faces = dome(6)
    clean = flatten(pliant, (points, faces))[0]["energy_per_area"]
    soup = points[faces].reshape(-1, 3) + offset
    soup *= np.random.default_rng(0).normal(1, 1e-7, soup.shape)
    stl = write_stl(pliant.folder / "soup.stl", soup, np.arange(len(soup)).reshape(-1, 3))
    report, _ = flatten(pliant, stl)
    assert report["pieces"] == 1 and report["energy_per_area"] == pytest.approx(clean, rel=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_an_untidy_file_gives_the_map_of_the_clean_one(pliant, seed):
    random = np.random.default_rng(seed)
    points, faces = dome()
    points = (points + random.normal(0, 0.01, points.shape)).astype("f4").astype(float)
    clean = flatten(pliant, (points, faces))[0]["energy_per_area"]
    is_inward = random.random(len(faces)) < 0.3
    faces[is_inward] = faces[is_inward, ::-1]
    if seed == 0:
        untidy = write_stl(pliant.folder / "soup.stl", points, faces)
    else:
        doubled = np.where(random.random(faces.shape) < 0.3, faces + len(points), faces)
        a, b, _ = doubled[5]
        untidy = np.vstack([points, points, [[9, 9, 9]]]), [*doubled, [a, a, b], doubled[7]]
    report, flat = flatten(pliant, untidy, ranks=1 + seed)
    assert report["energy_per_area"] == pytest.approx(clean, rel=1e-8)
    assert (report["pieces"], report["flipped"]) == (1, 0)
    assert np.array_equal(flat.flat_areas[: len(faces)] < 0, is_inward)


@pytest.mark.parametrize("options", [[], ["--atlas"]])
def test_the_back_of_a_double_sided_quad_lies_on_its_front(pliant, options):
    points, fronts = dome(3)[0], quads(3, 3)
    clean = flatten(pliant, (points, fronts), *options)[0]["energy_per_area"]
    report, flat = flatten(pliant, (points, [*fronts, *fronts[:, ::-1]]), *options)
    assert report["energy_per_area"] == pytest.approx(clean)
    front, back = np.split(flat.flat_areas.reshape(-1, 2).sum(axis=1), 2)
    assert front.min() > 0 and back == pytest.approx(-front)


def test_a_triangle_of_no_area_keeps_its_neighbours_together(pliant):
    points, faces = dome()
    clean = flatten(pliant, (points, faces))[0]["energy_per_area"]
    a, b, c = faces[130]
    middle = len(points)
    faces = [*np.delete(faces, 130, axis=0), [a, middle, c], [middle, b, c], [a, b, middle]]
    report, flat = flatten(pliant, (np.vstack([points, (points[a] + points[b]) / 2]), faces))
    assert report["energy_per_area"] == pytest.approx(clean, rel=1e-4)
    assert flat.flat_areas.min() > 0


def test_stray_triangles_of_no_area_are_left_out(pliant):
    points, faces = dome(6)
    clean = flatten(pliant, (points, faces))[0]["energy_per_area"]
    n = len(points)
    strays = [[5, 5, 5], [6, 5, 5], [7, 5, 5], points[0] + [0, 0, 1], points[0] + [0, 0, 2]]
    untidy = np.vstack([points, strays]), [*faces, [n, n + 1, n + 2], [0, n + 3, n + 4]]
    report, flat = flatten(pliant, untidy, ranks=2)
    assert report["energy_per_area"] == pytest.approx(clean, rel=1e-8)
    assert flat.flat_areas[:-2].min() > 0 and not flat.flat[n : n + 5].any()


def test_several_pieces_are_plotted_as_the_largest_is(pliant):
    def numbers_on_the_energy_axis(surface):
        flatten(pliant, surface, "--plot", "race.svg")
        words = ElementTree.parse(pliant.folder / "race.svg").getroot().itertext()
        return {word for word in words if word.replace(".", "").isdigit() and float(word) >= 4}

    points, faces = dome(6)
    twins = np.vstack([points, points + 5]), np.vstack([faces, faces + len(points)])
    assert numbers_on_the_energy_axis(twins) & numbers_on_the_energy_axis((points, faces))


@pytest.mark.parametrize("ranks", [1, 3])
def test_pieces_lie_side_by_side(pliant, ranks):
    points, faces = dome(6)
    one = flatten(pliant, (points, faces))[0]["energy_per_area"]
    scaled = np.vstack([k * points + [0, 0, k] for k in (1, 2, 3, 4)])
    report, flat = flatten(
        pliant, (scaled, np.vstack([faces + k * len(points) for k in range(4)])), ranks=ranks
    )
    assert report["pieces"] == 4 and report["energy_per_area"] == pytest.approx(one, rel=1e-8)
    low, high = (f(flat.flat.reshape(4, -1, 2), axis=1) for f in (np.min, np.max))
    assert np.array_equal(((low[:, None] < high) & (low < high[:, None])).all(axis=2), np.eye(4))


def test_a_seam_is_sewn_unless_it_is_kept_or_needed(pliant):
    tube = patch(lambda u, v: (np.cos(2 * np.pi * v), np.sin(2 * np.pi * v), u))
    assert flatten(pliant, tube)[0]["energy_per_area"] > 4.1
    assert flatten(pliant, tube, "--keep-seams")[0]["energy_per_area"] == pytest.approx(4)
    points, faces = patch(lambda u, v: (2 * np.pi * u, 2 * np.pi * v, 0 * u))
    u, v, _ = points.T
    torus = np.column_stack([(3 + np.cos(u)) * np.cos(v), (3 + np.cos(u)) * np.sin(v), np.sin(u)])
    assert flatten(pliant, (torus, faces))[0]["flipped"] == 0


def test_the_rivals_go_downhill_and_are_plotted(pliant):
    best, _ = flatten(pliant, dome(6), "--plot", "race.svg", ranks=2)
    words = " ".join(ElementTree.parse(pliant.folder / "race.svg").getroot().itertext())
    assert all(name in words for name in ("projected Newton", "unprojected", "gradient descent"))
    slow, _ = flatten(pliant, dome(6), "--solver=gradient_descent", "--iterations=20000")
    assert slow["energy_per_area"] == pytest.approx(best["energy_per_area"], rel=1e-5)
    assert slow["iterations"] > 3 * best["iterations"]


def test_gradient_descent_is_done_only_near_the_minimum(pliant):
    best, _ = flatten(pliant, sock(3, 8))
    options = "--solver=gradient_descent", "--tolerance=1e-3", "--iterations=100000"
    assert (
        flatten(pliant, sock(3, 8), *options)[0]["energy_per_area"] < 1.01 * best["energy_per_area"]
    )


def test_conformal_does_not_outgrow_a_barrier(pliant):
    plain, _ = flatten(pliant, sock(10, 20), "--energy=conformal")
    walled, _ = flatten(pliant, sock(10, 20), "--energy=conformal", "--barrier")
    assert walled["energy_per_area"] == pytest.approx(plain["energy_per_area"])


def test_a_law_that_locks_at_the_start_finds_its_map(pliant):
    strip = patch(lambda u, v: (10 * u, np.cos(v), np.sin(v)), 20, 3)
    _, flat = flatten(pliant, strip, "--energy=-log(1 - 10*sum((s - 1)^2))")
    assert np.abs(flat.stretches - 1).max() < 1e-5


def test_what_cannot_lie_flat_is_refused(pliant):
    message = refusal(pliant, lathe([0, 1, 0], [-1, 0, 1]), ranks=2)
    assert "closed" in message and "--atlas" in message and "sphere" in message
    points, faces = lathe([2, 3, 2.5, 2], [0, 0, 1, 0])
    assert "genus 1" in refusal(pliant, (points, (faces % 48)[1:]))
    fin = (
        [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1]],
        halved([[0, 1, k] for k in (2, 3, 4)]),
    )
    message = refusal(pliant, fin, ranks=3)
    assert "non-manifold" in message and "(1, 0, 0)" in message
    assert "no area" in refusal(pliant, ([[0, 0, 0], [1, 0, 0], [2, 1e-9, 0]], [[0, 1, 2]]))
    assert "symmetric_dirichlet" in refusal(pliant, dome(2), "--energy=symetric_dirichlet")
