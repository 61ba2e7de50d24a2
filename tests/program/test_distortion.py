"""`pliant distortion`, on maps whose stretches are known."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import ROOT
from PIL import Image
from pytest import approx
from results import arrays_of
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader

VIEWS = ["--stretches", "s.vtu", "--tissot", "t.svg", "--plane", "p.svg", "--checker", "c.png"]
OCTAHEDRON = np.vstack([np.eye(3), -np.eye(3)])
OCTANTS = [[0, 1, 2], [1, 3, 2], [3, 4, 2], [4, 0, 2], [1, 0, 5], [3, 1, 5], [4, 3, 5], [0, 4, 5]]


def write_obj(path, points, faces, texture=(), bare_faces=()):
    lines = ["v " + " ".join(map(str, point)) for point in points]
    lines += [f"vt {u} {v}" for u, v in texture]
    corner = "{0}/{0}" if len(texture) else "{0}"
    lines += ["f " + " ".join(corner.format(v + 1) for v in face) for face in faces]
    lines += ["f " + " ".join(str(v + 1) for v in face) for face in bare_faces]
    path.write_text("\n".join(lines) + "\n")


def square(cells=4):
    """Its points in the plane, the same in a slanted plane in space, and its quadrilaterals."""
    flat = np.indices((cells + 1, cells + 1)).reshape(2, -1).T / cells
    first = np.indices((cells, cells)).reshape(2, -1).T @ [cells + 1, 1]
    slant = np.array([[2, 1, 2], [-2, 2, 1]]) / 3
    return flat, flat @ slant, first[:, None] + [0, cells + 1, cells + 2, 1]


def read_vtu(path):
    reader = vtkXMLUnstructuredGridReader()
    reader.SetFileName(str(path))
    reader.Update()
    return arrays_of(reader.GetOutput())


def ellipses_of(svg):
    """The semi-axes and the angle of each."""
    found = ElementTree.parse(svg).findall(".//{*}ellipse")
    angles = [re.search(r"rotate\((.*)\)", e.get("transform"))[1] for e in found]
    return np.array(
        [[e.get("rx"), e.get("ry"), a] for e, a in zip(found, angles, strict=True)], float
    )


@pytest.mark.parametrize("seed, size", [(1, 1e-6), (2, -1e4)])
def test_a_linear_map_has_its_singular_values_at_any_scale_and_winding(pliant, seed, size):
    random = np.random.default_rng(seed)
    flat, points, quads = square()
    matrix = (np.eye(2) + 0.3 * random.normal(size=(2, 2))) * [size, abs(size)]
    faces = [quad[::-1] if k % 3 == 0 else quad for k, quad in enumerate(quads)]
    write_obj(pliant.folder / "a & b.obj", points, faces, flat @ matrix.T)
    report = pliant.report("distortion", "a & b.obj", *VIEWS)

    axes, sigma, _ = np.linalg.svd(matrix)
    best = ((sigma**-2).sum() / (sigma**2).sum()) ** 0.25
    assert report["scale"] == approx(best, rel=1e-5)
    assert report["energy_per_area"] == approx(2 * (sigma[0] / sigma[1] + sigma[1] / sigma[0]))
    assert (report["charts"], report["flipped"], report["mirrored_charts"]) == (1, 0, size < 0)
    grid = read_vtu(pliant.folder / "s.vtu")
    assert grid["cell stretches"] == approx(np.tile(best * sigma, (32, 1)), rel=1e-5)
    assert list(grid["cell face"]) == list(np.arange(32) // 2)

    long, short, degrees = ellipses_of(pliant.folder / "t.svg").T
    assert len(long) > 100
    assert long / short == approx(sigma[0] / sigma[1], rel=5e-3)
    along = np.exp(-1j * np.radians(degrees)) / complex(*axes[:, 0])  # an SVG's y runs down
    assert along.imag == approx(0, abs=2e-3)
    assert "a & b.obj" in "".join(ElementTree.parse(pliant.folder / "p.svg").getroot().itertext())
    assert np.array(Image.open(pliant.folder / "c.png")).std() > 20


def test_a_fold_is_a_flip_but_a_mirrored_chart_and_broken_faces_are_not(pliant):
    flat, points, quads = square()
    folded = np.column_stack([0.75 - abs(flat[:, 0] - 0.75), flat[:, 1]])
    faces = [*quads, *(quads + 25), [0, 1, 2], [0, 0, 1]]
    texture = np.vstack([folded, flat * [-1, 1] - 1])
    write_obj(
        pliant.folder / "m.obj", np.vstack([points, points + 2]), faces, texture, [[0, 1, 30]]
    )
    report = pliant.report("distortion", "m.obj", *VIEWS, ranks=2)
    counts = {
        "triangles": 66,
        "degenerate": 2,
        "unmapped_faces": 1,
        "flipped": 8,
        "mirrored_charts": 1,
    }
    assert {key: report[key] for key in counts} == counts
    assert report["energy_per_area"] is None
    assert report["unflipped_energy_per_area"] == approx(4)
    assert all(np.isfinite(values).all() for values in read_vtu(pliant.folder / "s.vtu").values())
    # An eighth of the area has σ = (1, −1).
    assert pliant.report("distortion", "m.obj", "--energy", "arap", "--scale", "area")[
        "energy_per_area"
    ] == approx(4 / 8)


def test_a_crushed_triangle_is_not_left_to_decide_the_scale_unnoticed(pliant):
    flat, points, quads = square()
    flat[20] = flat[21] - [0, 1e-5]
    write_obj(pliant.folder / "m.obj", points, quads, flat)
    assert "--scale area" in pliant.report("distortion", "m.obj")["warnings"][0]


def test_a_second_mesh_is_a_sphere_a_plane_or_a_surface(pliant):
    write_obj(pliant.folder / "small.obj", OCTAHEDRON / 5 + 3, OCTANTS)
    write_obj(pliant.folder / "sphere.obj", OCTAHEDRON * [-1, 1, 1], OCTANTS)
    report = pliant.report("distortion", "small.obj", "sphere.obj", *VIEWS)
    assert (report["target"], report["flipped"], report["mirrored_charts"]) == ("sphere", 0, 1)
    assert [report["coverage"], report["scale"], report["energy_per_area"]] == approx([1, 0.2, 4])

    write_obj(pliant.folder / "long.obj", OCTAHEDRON * [1, 1, 2], OCTANTS)
    report = pliant.report("distortion", "sphere.obj", "long.obj", *VIEWS)
    assert report["target"] == "surface"
    assert [report["largest_stretch"], report["smallest_stretch"]] == approx([3**0.5, 1])

    flat, points, quads = square()
    write_obj(pliant.folder / "flat.obj", np.column_stack([flat / [2, 3], np.zeros(25)]), quads)
    write_obj(pliant.folder / "slanted.obj", points, quads)
    report = pliant.report("distortion", "flat.obj", "slanted.obj")
    assert report["target"] == "plane"
    assert [report["largest_stretch"], report["smallest_stretch"]] == approx([3, 2])
    assert "16 faces, but the surface has 8" in pliant.refusal("distortion", "long.obj", "flat.obj")
    assert "no texture coordinates" in pliant.refusal("distortion", "flat.obj", ranks=2)


def test_mercator_stretches_by_the_secant_and_its_pictures_stay_small(pliant):
    pliant.report("earth", ROOT / "inputs/earth/mercator.toml", "--set", "grid=1.5", "-o", "m.obj")
    pliant.report("distortion", "m.obj", "--scale", 1, *VIEWS)
    grid = read_vtu(pliant.folder / "s.vtu")
    z = grid["points"][grid["cells"], 2].reshape(-1, 3)
    south, north = (1 / np.sqrt(1 - side**2) for side in (z.min(axis=1), z.max(axis=1)))
    # Between the secants at its two parallels, but for the chords' shortness and shear.
    stretches = grid["cell stretches"]
    assert (stretches[:, 1] > 0.99 * np.minimum(south, north)).all()
    assert (stretches[:, 0] < 1.01 * np.maximum(south, north)).all()
    assert len(z) > 50_000
    for name in ("t.svg", "p.svg", "c.png"):
        assert (pliant.folder / name).stat().st_size < 600_000


def test_it_confirms_what_flatten_reports(pliant):
    flat, _, quads = square(8)
    write_obj(
        pliant.folder / "hill.obj", np.column_stack([flat, np.sin(3 * flat).prod(axis=1)]), quads
    )
    found = pliant.report("flatten", "hill.obj", "-o", "flat.obj")
    report = pliant.report("distortion", "flat.obj")
    assert report["scale"] == approx(1, abs=1e-4)
    assert report["energy_per_area"] == approx(found["energy_per_area"])


@pytest.mark.parametrize(
    "size, words, message",
    [
        (0, [], "the map has no area"),
        (1, ["--scale", "-2"], "is no scale"),
        (1, ["--tissot", "t.png"], "end its name in .svg"),
    ],
)
def test_bad_input_is_refused(pliant, size, words, message):
    flat, points, quads = square()
    write_obj(pliant.folder / "m.obj", points, quads, size * flat)
    assert message in pliant.refusal("distortion", "m.obj", *words)


def test_an_atlas_named_after_its_surface_gets_a_warning(pliant):
    write_obj(pliant.folder / "a.obj", OCTAHEDRON * [1, 2, 3], OCTANTS)
    pliant.report("flatten", "a.obj", "--atlas", "-o", "atlas.obj")
    assert "name it alone" in pliant.report("distortion", "a.obj", "atlas.obj")["warnings"][0]
