"""Shells, against published values and closed forms."""

import numpy as np
import pytest
import thin_cases as cases
from conftest import ROOT
from results import frames, history
from sheets import lathe, patch, write_obj, write_stl
from thin_cases import body, fix, load, moved, probe, table

DYNAMIC = 'analysis = "dynamic"\ntime = {{ step = {}, end = {}, integrator = "{}" }}'


def sheet(cells, thickness, size=(1, 1)):
    box = f"min = [0, 0], max = {list(size)}, cells = {list(cells)}"
    return f'method = "shell"\nbox = {{ {box} }}\nthickness = {thickness}'


def ball(rings):
    angles = np.linspace(0, np.pi, rings + 1)
    return lathe(np.round(np.sin(angles), 15), -np.cos(angles), 2 * rings)


@pytest.mark.parametrize(("unstructured", "ranks"), [(False, 1), (True, 2)])
@pytest.mark.parametrize(
    ("make", "size"),
    [
        (cases.plate, 20),
        (cases.roof, 32),
        (cases.hemisphere, 20),
        (cases.crushed_hemisphere, 16),
        (cases.strip, 2),
        (cases.thin_square, 20),
    ],
    ids=lambda value: getattr(value, "__name__", value),
)
def test_a_published_value_is_met(pliant, make, size, unstructured, ranks):
    case, ratios = make(pliant.folder, unstructured, size)
    summary = pliant.run(case, ranks=ranks)
    assert np.array(ratios(summary)) == pytest.approx(1, abs=0.02)
    assert summary["newton_iterations"] < 50


def test_a_clamped_plate_sinks_and_is_stressed_as_timoshenko_has_it(pliant):
    case = body(sheet((32, 32), 0.01), 1e9, 0.3, "linear") + fix(cases.RIM)
    summary = pliant.run(case + table("load", traction=[0, 0, -1e5]) + probe("mid", 0.5, 0.5, 0))
    rigidity = 1e9 * 1e-6 / 12 / (1 - 0.3**2)
    assert -moved(summary, "mid")[2] == pytest.approx(0.001265 * 1e5 / rigidity, rel=0.025)
    assert summary["reactions"]["fix_0"]["force"] == pytest.approx([0, 0, 1e5], abs=1e-3)
    first, last = frames(pliant.folder / "out")
    centres = first["points"][first["cells"].reshape(-1, 3)].mean(axis=1)
    middle = np.linalg.norm(centres - (0.5, 0.5, 0), axis=1) < 0.03
    stress = np.abs(last["cell cauchy_stress"][middle, :2]).mean()
    assert stress == pytest.approx(6 * 0.0229 * 1e5 / 0.01**2, rel=0.02)


def test_an_edge_moment_rolls_a_strip_into_a_ring(pliant):
    moment = 2 * np.pi * 1.2e7 * 0.01**3 / 12 * 0.1
    case = body(sheet((40, 2), 0.01, (1, 0.1)), 1.2e7, 0, "corotated") + fix("x < 1e-9")
    case += load("x > 1 - 1e-9", moment=[0, -moment, 0]) + probe("mid", 0.5, 0.05, 0)
    summary = pliant.run(case + probe("tip", 1, 0.05, 0), ranks=2)
    assert moved(summary, "tip") == pytest.approx([-1, 0, 0], abs=2e-3)
    assert moved(summary, "mid") == pytest.approx([-0.5, 0, 1 / np.pi], abs=2e-3)
    assert summary["reactions"]["fix_0"]["moment"] == pytest.approx([0, moment, 0], abs=1e-7)


def test_bending_shifts_the_faces_and_a_rigid_section_is_too_stiff(pliant):
    nu, h, curvature = 0.3, 0.02, 1e-3
    case = body(sheet((10, 2), h), 1e6, nu) + fix("x < 1e-9")
    case += fix("y < 1e-9 || y > 1 - 1e-9", axes="y", clamp=True)
    moment = 1e6 * h**3 / 12 / (1 - nu**2) * curvature
    case += load("x > 1 - 1e-9", moment=[0, -moment, 0]) + probe("tip", 1, 0.5, 0)
    assert moved(pliant.run(case), "tip")[2] == pytest.approx(curvature / 2, rel=1e-3)
    offset = frames(pliant.folder / "out")[-1]["cell face_offset"]
    assert offset.mean() == pytest.approx(nu / (1 - nu) * curvature * h * h / 12, rel=1e-3)
    rigid = moved(pliant.run(case, "body.0.section=rigid"), "tip")[2]
    assert curvature / 2 / rigid == pytest.approx((1 - nu) ** 2 / (1 - 2 * nu), rel=1e-3)


def test_a_sheet_that_keeps_its_volume_does_not_lock_in_a_tight_bend(pliant):
    h, curvature = 0.05, 2
    case = body(sheet((16, 1), h, (1, 0.1)), 1e6, 0.4999, "neo_hookean") + fix("x < 1e-9")
    case += fix("y < 1e-9 || y > 0.1 - 1e-9", axes="y", clamp=True)
    moment = 1e6 * h**3 / 9 * curvature * 0.1
    case += load("x > 1 - 1e-9", moment=[0, -moment, 0]) + probe("tip", 1, 0.05, 0)
    on_arc = [np.sin(curvature) / curvature - 1, 0, (1 - np.cos(curvature)) / curvature]
    assert moved(pliant.run(case), "tip") == pytest.approx(on_arc, abs=5e-3)


def test_a_shallow_dish_with_its_points_near_a_circle_is_not_taken_for_a_sharp_one(pliant):
    angles, is_ear = np.arange(6) * np.pi / 3, np.arange(6) % 2
    radii = 1 + 0.002 * is_ear
    points = np.column_stack([radii * np.cos(angles), radii * np.sin(angles), 0.05 * is_ear])
    faces = np.array([[0, 2, 4], [0, 1, 2], [2, 3, 4], [4, 5, 0]])
    write_obj(pliant.folder / "dish.obj", points, faces)
    case = body('file = "dish.obj"\nthickness = 0.1', 1e6, 0.3) + fix("x < 0")
    mass = pliant.run(case)["mass"]
    assert mass == pytest.approx(0.1 * 1.5 * np.sqrt(3), rel=0.01)


def test_a_stretched_sheet_thins_as_its_law_says_and_exports_so(pliant):
    case = body(sheet((4, 4), 0.1), 1e6, 0.3, "hencky") + fix("x < 1e-9", axes="x")
    case += fix("x < 1e-9 && y < 1e-9", axes="y") + fix("z < 1", axes="z")
    case += load("x > 1 - 1e-9", traction=[float(1e6 * np.log(2) / 2), 0, 0])
    pliant.run(case, "body.0.load.0.traction=[2e5, 0, 0]", ranks=3)
    last = frames(pliant.folder / "out")[-1]
    stretch = last["points"][:, 0].max()
    assert np.log(stretch) / stretch == pytest.approx(0.2, rel=1e-7)
    assert last["cell thickness"] == pytest.approx(0.1 * stretch**-0.3, rel=1e-7)
    assert last["cell cauchy_stress"][:, 0] == pytest.approx(2e5 * stretch**0.6, rel=1e-6)
    pliant.report("export", "out", "-o", "slab.obj", "--frame", "-1")
    slab = pliant.report("info", "slab.obj")
    assert (slab["boundary_loops"], slab["genus"]) == (0, 0)
    assert slab["volume"] == pytest.approx(0.1 * stretch**0.4, rel=1e-6)


@pytest.mark.parametrize("saved_as", ["scrambled", "inside out", "stl"])
def test_pressure_pushes_on_the_outside_however_the_faces_are_turned(pliant, saved_as):
    points, faces = ball(12)
    flipped = {"scrambled": np.arange(len(faces)) % 3 == 0, "inside out": True, "stl": False}
    faces = np.where(np.reshape(flipped[saved_as], (-1, 1)), faces, faces[:, ::-1])
    file = (write_stl if saved_as == "stl" else write_obj)(
        pliant.folder / ("ball.stl" if saved_as == "stl" else "ball.obj"), points, faces
    )
    case = body(f'file = "{file.name}"\nthickness = 0.01', 1e6, 0.3, "hencky")
    case += "".join(fix(f"abs({axis}) < 1e-6", axes=axis) for axis in "xyz")
    pliant.run(case + table("load", pressure=-2000))
    last = frames(pliant.folder / "out")[-1]
    radius = np.linalg.norm(last["points"], axis=1).mean()
    assert 2 * 0.01 * 1e6 / 0.7 * np.log(radius) / radius**3 == pytest.approx(2000, rel=0.02)


def test_a_plate_rings_at_its_frequencies_on_any_rank_count(pliant):
    head = 'analysis = "modes"\nmodes = { count = 4 }'
    case = body(sheet((36, 36), 1e-3), 1e9, 0.3, density=1000, head=head)
    unit = np.pi / 2 * np.sqrt(1e9 * 1e-6 / 12 / (1 - 0.3**2) / 1000)
    one, three = (pliant.run(case + fix(cases.RIM, clamp=False), ranks=n) for n in (1, 3))
    assert one["frequencies"] == pytest.approx(unit * np.array([2, 5, 5, 8]), rel=0.012)
    assert three["frequencies"] == pytest.approx(one["frequencies"], rel=1e-6)
    free = pliant.run(case, "modes.count=7", "body.0.box.cells=[16, 16]")["frequencies"]
    assert free == pytest.approx([0] * 6 + [13.468 / np.pi**2 * unit], rel=0.01)


def test_a_spinning_sheet_keeps_its_energy_and_damping_spares_its_spin(pliant):
    shape = sheet((4, 4), 0.02) + '\nvelocity = ["-2 * z", 1, "2 * (x - 0.5)"]'
    case = body(shape, 1e7, 0.3, density=1000, head=DYNAMIC.format(0.02, 1, "newmark"))
    summary = pliant.run(case + probe("edge", 1, 0.5, 0), "time.damping.stiffness=1e-3", ranks=2)
    energy = history(pliant.folder / "out")["kinetic_energy"]
    assert energy[0] == pytest.approx(20 / 2 * (1 + 4 * (1 + 0.02**2) / 12), rel=1e-9)
    assert energy == pytest.approx(energy[0], rel=1e-3)
    turned = [0.5 * np.cos(2) - 0.5, 1, 0.5 * np.sin(2)]
    assert moved(summary, "edge") == pytest.approx(turned, abs=2e-3)


def test_a_moebius_strip_is_a_shell_too(pliant):
    shape = """box = { min = [0, -0.2], max = ["2 * pi", 0.2], cells = [30, 2] }
map = ["(1 + y * cos(x / 2)) * cos(x)", "(1 + y * cos(x / 2)) * sin(x)", "y * sin(x / 2)"]
thickness = 0.02"""
    head = 'analysis = "modes"\nmodes = { count = 8 }'
    summary = pliant.run(body(shape, 1e6, 0.3, head=head))
    assert summary["unknowns"] == 3 * (90 + 210)  # its seam is closed
    assert np.count_nonzero(summary["frequencies"]) == 2


def test_a_curved_mesh_file_brings_its_groups(pliant):
    points, faces = patch(lambda u, v: (u, v, 0.2 * u * u), 4, 2)
    nodes = [f"{k + 1}, {x}, {y}, {z}" for k, (x, y, z) in enumerate(points)]
    cells = [f"{k + 1}, {a + 1}, {b + 1}, {c + 1}" for k, (a, b, c) in enumerate(faces)]
    lines = ["*NODE", *nodes, "*ELEMENT, TYPE=S3", *cells, "*NSET, NSET=root", "1, 2, 3", ""]
    (pliant.folder / "roof.inp").write_text("\n".join(lines))
    write_obj(pliant.folder / "roof.obj", points, faces)

    def sag(file, where):
        head = 'analysis = "static"\ngravity = [0, 0, -10]'
        case = body(f'file = "{file}"\nthickness = 0.02', 1e7, 0.3, head=head) + fix(where)
        return pliant.run(case)["max_displacement"]

    assert sag("roof.inp", "root") == pytest.approx(sag("roof.obj", "x < 1e-9"), rel=1e-9)


def test_a_shell_converges_at_second_order(pliant):
    case = body(sheet((6, 6), 0.01), 1e9, 0.3, "linear") + fix(cases.RIM, clamp=False)
    case += table("load", traction=[0, 0, 1]) + probe("mid", 0.5, 0.5, 0)
    done = pliant.call("converge", *pliant.case(case), "--json")
    assert done.returncode == 0, done.stderr


TUBE = """box = { min = [0, 0], max = ["2 * pi", 1], cells = [24, 3] }
map = ["0.1 * cos(x)", "0.1 * sin(x)", "y"]
"""
FAN = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 -1 0\nv 0 0 1\nf 1 2 3\nf 2 1 4\nf 1 2 5\n"
SLIVER = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0.5 0 0\nf 1 2 3\nf 2 1 4\n"


def test_a_flap_that_hangs_by_one_vertex_is_refused_in_a_static_run(pliant):
    (pliant.folder / "bow.obj").write_text(
        "v 0 -1 0\nv 1 0 0\nv 0 1 0\nv 2 -1 0\nv 2 1 0\nf 1 2 3\nf 2 4 5\n"
    )
    case = body('file = "bow.obj"\nthickness = 0.01', 1e6, 0.3) + fix("x < 1e-9")
    assert "shares no edge with the rest" in pliant.refusal("run", *pliant.case(case), ranks=2)


@pytest.mark.parametrize(
    ("shape", "more", "words"),
    [
        (TUBE + 'method = "shell"', "", ["case.toml:5", "has no thickness"]),
        (TUBE + "thickness = 0.11", "", ["case.toml:5", "radius of curvature, 0.10", "face "]),
        ('file = "fan.obj"\nthickness = 0.01', "", ["fan.obj", "vertex 1 ", "non-manifold"]),
        ('file = "sliver.obj"\nthickness = 0.01', "", ["sliver.obj", "face 2 ", "mere line"]),
        (TUBE + "thickness = 0.01\norder = 2", "", ["`order` is not for a shell"]),
        (TUBE + 'thickness = 0.01\nmethod = "fem"', "", ["is for shells and rods"]),
        (sheet((2, 2), 0.01), load("x < 1e-9", pressure=1), ["selects no face"]),
        (sheet((2, 2), 0.01), load("x + y < 1e-9", moment=[0, 0, 1]), ["selects no edge"]),
    ],
)
def test_bad_input_is_refused_with_its_place(pliant, shape, more, words):
    (pliant.folder / "fan.obj").write_text(FAN)
    (pliant.folder / "sliver.obj").write_text(SLIVER)
    case = body(shape, 1e6, 0.3) + fix("x < 1e-9") + more
    message = pliant.refusal(
        "run", *pliant.case(case), ranks=2 if "thickness = 0.1" in shape else 1
    )
    assert [word for word in words if word not in message] == [], message


@pytest.mark.parametrize(
    "case", sorted((ROOT / "inputs/thin").glob("*.toml")), ids=lambda path: path.stem
)
def test_each_input_starts(pliant, case):
    is_static = 'analysis = "static"' in case.read_text()
    summary = pliant.run(case, "time.step=1" if is_static else "time.end=0.04")
    assert summary["min_det_f"] > 0
    assert summary["max_displacement"] > 0
