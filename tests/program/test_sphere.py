"""Maps to the sphere, judged from the files that are written."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import ROOT, shared
from PIL import Image
from sheets import dome, halved, lathe, quads, write_obj, write_stl

from benchmarks.maps.limbs import ball, limbed_surface, read_obj, spherical_areas, unit

SHAPES = ROOT / "inputs/shapes"
FORMULAS = {
    "symmetric_dirichlet": lambda s: (s**2 + s**-2).sum(axis=1),
    "arap": lambda s: ((s - 1) ** 2).sum(axis=1),
    "area": lambda s: (s.prod(axis=1) - 1) ** 2,
    "symmetric_arap": lambda s: ((s - 1) ** 2 + (1 / s - 1) ** 2).sum(axis=1),
    "hencky": lambda s: (np.log(s) ** 2).sum(axis=1),
    "neo_hookean": lambda s: (
        (s**2 / 2 - 0.5 - np.log(s)).sum(axis=1) + np.log(s).sum(axis=1) ** 2 / 2
    ),
}


def sphere(pliant, surface, *options, ranks=1):
    """The report, and the points and triangles of the map."""
    if isinstance(surface, tuple):
        surface = write_obj(pliant.folder / "surface.obj", *surface)
    report = pliant.report("sphere", surface, "-o", "map.obj", *options, ranks=ranks)
    points, triangles = read_obj(pliant.folder / "map.obj")
    assert np.linalg.norm(points, axis=1) == pytest.approx(1, abs=1e-14)
    return report, points, triangles


def refusal(pliant, surface, *options, ranks=1):
    path = write_obj(pliant.folder / "surface.obj", *surface)
    message = pliant.refusal("sphere", path, "-o", "map.obj", *options, ranks=ranks)
    assert not (pliant.folder / "map.obj").exists()
    return message


def assert_one_to_one(points, triangles):
    areas = spherical_areas(points, triangles)
    assert areas.min() > 0
    assert areas.sum() == pytest.approx(4 * np.pi, abs=1e-10)


def pear():
    points, triangles = ball(2)
    points = unit(points + np.random.default_rng(1).normal(0, 0.03, points.shape))
    return points * [1, 0.7, 1.6] * (1 - 0.3 * points[:, 2:]), triangles


def torus():
    angles = np.linspace(0, 2 * np.pi, 9)
    points, _ = lathe(2 + np.cos(angles), np.sin(angles))
    return points[:-16], quads(8, 16, wraps=True) % (8 * 16)


def cone_energy(formula, rest, points, triangles):
    a, b, c = rest[triangles.T]
    normals = np.cross(b - a, c - a)
    areas = np.linalg.norm(normals, axis=1) / 2
    scale = np.sqrt(4 * np.pi / areas.sum())
    spokes = scale * (np.array([a, b, c]) - (a + b + c) / 3) + unit(normals)
    f = np.linalg.solve(spokes.swapaxes(0, 1), points[triangles])
    stretches = np.linalg.svd(f, compute_uv=False)
    stretches[:, 2] *= np.sign(np.linalg.det(f))
    return formula(stretches) @ areas / areas.sum()


def texture_places(path):
    """The (u, v) of each triangle's corners."""
    rows = [line.split() for line in path.read_text().splitlines()]
    places = np.array([row[1:] for row in rows if row[0] == "vt"], float)
    return places[[[int(w.split("/")[1]) - 1 for w in r[1:]] for r in rows if r[0] == "f"]]


def triangle_stretches(rest, points, triangles):
    rest, image = (p[triangles[:, 1:]] - p[triangles[:, :1]] for p in (rest, points))
    return np.linalg.svd(np.linalg.pinv(rest) @ image, compute_uv=False)[:, :2]


@pytest.mark.parametrize("law", FORMULAS)
def test_each_law_reports_the_energy_of_the_cones_at_a_minimum(pliant, law):
    rest, faces = pear()
    report, points, triangles = sphere(pliant, (rest, faces), "--energy", law)
    assert (triangles == faces).all()
    least = cone_energy(FORMULAS[law], rest, points, faces)
    assert report["energy_per_area"] == pytest.approx(least, rel=1e-9)
    assert report["flipped"] == np.count_nonzero(spherical_areas(points, faces) <= 0)
    assert report["tolerance"] == 1e-9
    for nudge in np.random.default_rng(0).normal(0, 1e-5, (5, *points.shape)):
        for moved in (points + nudge, points - nudge):
            assert cone_energy(FORMULAS[law], rest, unit(moved), faces) > least


@pytest.mark.parametrize("law", ["symmetric_dirichlet", "conformal"])
def test_a_sphere_maps_to_itself(pliant, law):
    rest, faces = ball(4)
    _, points, _ = sphere(pliant, (7 * rest + [100, 0, -3], faces), "--energy", law)
    assert points == pytest.approx(rest, abs=2e-3)  # the triangles lie that far inside it


def test_a_tetrahedron_starts_at_its_minimum(pliant):
    rest = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])
    _, points, _ = sphere(pliant, (rest, [[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]]))
    assert points == pytest.approx(unit(rest), abs=1e-7)


@pytest.mark.parametrize(
    ("seed", "law"),
    [(0, "symmetric_dirichlet"), (6, "symmetric_dirichlet"), (3, "conformal"), (3, "hencky")],
)
def test_long_limbs_and_bad_triangles_map_one_to_one(pliant, seed, law):
    surface = limbed_surface(seed, levels=2)
    report, *found = sphere(pliant, surface, "--energy", law, "--tolerance", "1e-4")
    assert_one_to_one(*found)
    assert report["flipped"] == 0
    assert report["covered_area"] == pytest.approx(4 * np.pi)


def test_a_needle_and_poles_of_many_edges_map_one_to_one(pliant):
    needle = lathe([0, *[1] * 200, 0], np.linspace(0, 2000, 202), around=3)
    assert_one_to_one(*sphere(pliant, needle)[1:])
    drum = lathe([0, 1, 1, 0], [0, 0, 1, 1], around=400)
    assert_one_to_one(*sphere(pliant, drum)[1:])


def test_triangles_with_corners_in_one_place_get_an_area(pliant):
    rest, faces = pear()
    rest[faces[5, :2]] = rest[faces[5, 0]]
    rest[faces[70]] = rest[faces[70, 0]]
    for law in ("symmetric_dirichlet", "conformal"):
        assert_one_to_one(*sphere(pliant, (rest, faces), "--energy", law)[1:])


def test_a_barrier_keeps_arap_from_flipping(pliant):
    rod = lathe([0, *[1] * 20, 0], np.linspace(0, 60, 22), around=6)
    assert_one_to_one(*sphere(pliant, rod, "--energy", "arap", "--barrier")[1:])


def test_a_map_that_winds_several_times_is_warned_of(pliant):
    rod = lathe([0, 1, 1, 0], [0, 0, 40, 40], 12)
    path = write_obj(pliant.folder / "rod.obj", *rod)
    done = pliant.call("sphere", path, "-o", "map.obj", "--energy=area")
    assert spherical_areas(*read_obj(pliant.folder / "map.obj")).sum() > 7 * np.pi
    assert "more than once" in done.stderr
    assert_one_to_one(*sphere(pliant, rod, "--energy=area", "--barrier")[1:])


def test_the_conformal_cube_is_that_of_schwarz_and_christoffel(pliant):
    rest, _ = read_obj(SHAPES / "cube.obj")
    _, points, _ = sphere(pliant, SHAPES / "cube.obj", "--energy", "conformal")
    on_line = (rest[:, 2] == 1) & (rest[:, 1] == 0)
    # Along the middle of a face, with w the stereographic coordinate.
    w = np.linspace(0, np.tan(np.pi / 8), 10001)
    x = np.cumsum((1 + 14 * w**4 + w**8) ** -0.25)
    expected = np.interp(abs(rest[on_line, 0]), x / x[-1], 2 * np.arctan(w))
    assert np.arccos(points[on_line, 2]) == pytest.approx(expected, abs=3e-3)
    assert abs(np.arctan(abs(rest[on_line, 0])) - expected).max() > 0.06  # the central projection


def test_conformal_keeps_a_hands_angles_and_symmetric_dirichlet_its_fingers(pliant):
    rest, _ = read_obj(SHAPES / "hand.obj")
    stretches = {}
    for law in ("conformal", "symmetric_dirichlet"):
        _, *found = sphere(pliant, SHAPES / "hand.obj", "--energy", law)
        assert_one_to_one(*found)
        stretches[law] = triangle_stretches(rest, *found)
    shear = {law: np.median(s[:, 0] / s[:, 1]) for law, s in stretches.items()}
    spread = {law: s.prod(axis=1).max() / s.prod(axis=1).min() for law, s in stretches.items()}
    assert shear["conformal"] < 1.2 < 2 < shear["symmetric_dirichlet"]
    assert spread["symmetric_dirichlet"] < 100 < 1e5 < spread["conformal"]


def test_a_scanned_shape_maps_one_to_one(pliant):
    assert_one_to_one(*sphere(pliant, shared("data/surfaces/goblet.stl"))[1:])


@pytest.mark.parametrize(("ranks", "law"), [(2, "symmetric_dirichlet"), (3, "conformal")])
def test_ranks_agree(pliant, ranks, law):
    alone, expected, _ = sphere(pliant, pear(), "--energy", law)
    together, points, _ = sphere(pliant, pear(), "--energy", law, ranks=ranks)
    assert together["energy_per_area"] == pytest.approx(alone["energy_per_area"], rel=1e-9)
    assert points == pytest.approx(expected, abs=1e-5)


def test_an_untidy_file_gives_the_tidy_ones_map(pliant):
    rest, faces = pear()
    _, expected, _ = sphere(pliant, (rest, faces))
    some_inward = np.where(np.arange(len(faces))[:, None] % 3 == 0, faces[:, ::-1], faces)
    for untidy in (some_inward, np.vstack([faces, [faces[0], [4, 4, 9]]])):
        _, points, triangles = sphere(pliant, (np.vstack([[9, 9, 9], rest]), untidy + 1))
        assert (triangles == untidy + 1).all()
        assert points[1:] == pytest.approx(expected, abs=1e-5)
    _, points, triangles = sphere(pliant, write_stl(pliant.folder / "pear.stl", rest, faces))
    assert points[triangles] == pytest.approx(expected[faces], abs=1e-5)


def test_a_surface_wound_inward_has_no_flip_and_no_mirrored_picture(pliant):
    rest, faces = pear()
    case = """
    analysis = "dynamic"
    time = { step = 0.1, end = 0.1 }
    [[body]]
    name = "pear"
    file = "surface.obj"
    method = "fem"
    cells = 200
    material = [{ law = "neo_hookean", young = 1e5, poisson = 0.3, density = 1000 }]
    """
    longitudes = []
    for wound in (faces, faces[:, ::-1]):
        assert_one_to_one(*sphere(pliant, (rest, wound), "--texture", "checker")[1:])
        pliant.run(case)
        pliant.report("export", "out", "-o", "moved.obj", "--frame", "0", "--sphere", "map.obj")
        for name in ("map.surface.obj", "moved.obj"):
            east = np.zeros(len(rest), complex)
            east[wound] = np.exp(2j * np.pi * texture_places(pliant.folder / name)[..., 0])
            longitudes.append(east[abs(rest[:, 2]) < 1])
    assert np.array(longitudes) == pytest.approx(np.tile(longitudes[0], (4, 1)), abs=1e-4)


def test_polygons_stay_polygons(pliant):
    sphere(pliant, SHAPES / "duck.obj")
    given, written = (
        [line for line in path.read_text().splitlines() if line.startswith("f ")]
        for path in (SHAPES / "duck.obj", pliant.folder / "map.obj")
    )
    assert written == given


def test_each_piece_gets_the_whole_sphere_even_if_they_share_a_vertex(pliant):
    rest, faces = ball(1)
    other = np.where(faces == 3, 0, faces + len(rest))  # its -x is the first one's +x
    surface = np.vstack([rest, rest + [2, 0, 0]]), np.vstack([faces, other])
    report, points, triangles = sphere(pliant, surface, ranks=2)
    assert (report["pieces"], len(points)) == (2, 2 * len(rest) + 1)
    for piece in np.split(triangles, 2):
        assert_one_to_one(points, piece)


def test_a_piece_of_no_area_goes_to_the_north_pole(pliant):
    rest, faces = ball(1)
    speck = np.array([[0, 2, 1], [0, 1, 3], [1, 2, 3], [0, 3, 2]]) + len(rest)
    surface = np.vstack([rest, [[x, 0, 0] for x in range(3, 7)]]), np.vstack([faces, speck])
    report, points, _ = sphere(pliant, surface, ranks=2)
    assert report["pieces"] == 1 and (points[len(rest) :] == [0, 0, 1]).all()
    assert_one_to_one(points, faces)


def test_bad_surfaces_are_refused_with_their_fault(pliant):
    assert "has genus 1" in refusal(pliant, torus(), ranks=2)
    assert "has genus 1" in refusal(pliant, (torus()[0], torus()[1][1:]), "--fill-holes")
    assert "1 boundary loop" in refusal(pliant, dome())
    rest, faces = pear()
    fin = np.vstack([rest, [3, 3, 3]]), np.vstack([faces, [*faces[0, :2], len(rest)]])
    assert "non-manifold" in refusal(pliant, fin)
    both = np.vstack([rest, torus()[0] + 9]), np.vstack([faces, halved(torus()[1]) + len(rest)])
    assert "of its 2 pieces, the one at (12, 9, 9) has genus 1" in refusal(pliant, both)


def test_filled_holes_keep_their_room(pliant):
    rest, faces = ball(3)
    kept = faces[abs(rest[faces, 2]).max(axis=1) < 1]
    report, points, _ = sphere(pliant, (rest, kept), "--fill-holes")
    assert points[kept] == pytest.approx(rest[kept], abs=0.01)
    assert report["covered_area"] == pytest.approx(spherical_areas(points, kept).sum())


def test_a_map_that_did_not_converge_fails(pliant):
    path = write_obj(pliant.folder / "surface.obj", *pear())
    done = pliant.call("sphere", path, "-o", "map.obj", "--iterations", "1", "--json")
    assert (done.returncode, json.loads(done.stdout)["status"]) == (3, "failed")
    assert_one_to_one(*read_obj(pliant.folder / "map.obj"))


def test_the_plot_has_three_solvers(pliant):
    sphere(pliant, pear(), "--plot", "race.svg")
    words = "".join(ElementTree.parse(pliant.folder / "race.svg").getroot().itertext())
    assert "unprojected Newton" in words and "gradient descent" in words


def test_a_picture_goes_around_the_surface_without_a_seam(pliant):
    """Red grows with the direction's y, smoothly across the date line. Blue is the north."""
    u, v = np.meshgrid((np.arange(256) + 0.5) / 256, 1 - (np.arange(128) + 0.5) / 128)
    y = np.sin(2 * np.pi * (u - 0.5)) * np.sin(np.pi * v)
    colours = np.dstack([128 + 100 * y, 0 * u, 255 * v]).astype(np.uint8)
    Image.fromarray(colours).save(pliant.folder / "map.png")
    rest, faces = ball(3)
    _, points, _ = sphere(pliant, (rest * [1, 2, 1], faces), "--texture", "map.png", "--up=y")
    assert points[1] == pytest.approx([0, 0, 1], abs=1e-4)
    assert (np.array(Image.open(pliant.folder / "map.png")) == colours).all()

    painted = pliant.folder / "map.surface.obj"
    assert (read_obj(painted)[0] == rest * [1, 2, 1]).all()
    assert "map.png" in painted.with_suffix(".mtl").read_text()
    places = texture_places(painted)
    assert np.ptp(places[..., 0], axis=1).max() < 0.26
    assert -np.cos(np.pi * places[..., 1]) == pytest.approx(points[faces, 2], abs=1e-9)

    picture = np.array(Image.open(pliant.folder / "map.surface.png").convert("RGB"), int)
    is_painted = picture[..., 1] < 3
    is_inside = is_painted[:550, 4:] & is_painted[:550, :-4]
    assert is_inside.sum() > 1e5
    assert abs(np.diff(picture[:550, 2:-1, 0], axis=1))[is_inside].max() < 16


def test_no_output_replaces_an_input(pliant):
    path = write_obj(pliant.folder / "map.surface.obj", *pear())
    assert "replace" in pliant.refusal("sphere", path, "-o", "map.obj", "--texture", "checker")
