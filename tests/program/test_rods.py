"""Rods, against published values and closed forms."""

import numpy as np
import pytest
import thin_cases as cases
from results import frames, history
from thin_cases import body, fix, load, moved, probe, rod, table

STRAIGHT = ["t", 0, 0]
CIRCLE = ["cos(2 * pi * t)", "sin(2 * pi * t)", 0]
MODES = 'analysis = "modes"\nmodes = {{ count = {} }}'
each_mesh = pytest.mark.parametrize(("unstructured", "ranks"), [(False, 1), (True, 2)])


@each_mesh
@pytest.mark.parametrize("make", [cases.bend, cases.elastica, cases.far_elastica])
def test_a_published_value_is_met(pliant, make, unstructured, ranks):
    case, ratios = make(pliant.folder, unstructured)
    summary = pliant.run(case, ranks=ranks)
    assert ratios(summary) == pytest.approx(1, abs=1e-3)
    assert summary["newton_iterations"] < 25


@each_mesh
def test_a_twisted_ring_buckles_where_michell_says(pliant, unstructured, ranks):
    assert not pliant.run(cases.ring(0.99 * 14.148, unstructured), ranks=ranks)["buckled"]
    assert pliant.run(cases.ring(1.01 * 14.148, unstructured), ranks=ranks)["buckled"]


def test_an_ellipse_has_saint_venants_stiffnesses_and_stresses(pliant):
    a, b, young, shear = 0.02, 0.01, 1e9, 1e9 / 2.6
    case = body(rod(STRAIGHT, 3, [a, b]), young, 0.3, "linear") + fix("x < 1e-9")
    pulled = pliant.run(case + load("x > 0.99", force=[1e4, 2, 3]) + probe("tip", 1, 0, 0))
    stiffnesses = young * np.pi * a * b * np.array([1, 3 * a * a / 4, 3 * b * b / 4])
    assert moved(pulled, "tip") == pytest.approx([1e4, 2, 3] / stiffnesses, rel=1e-9)

    turn = "rotate = { axis = [1, 0, 0], degrees = 1e-4 }\n"
    twisted = pliant.run(case + fix("x > 0.99") + turn)
    torque = shear * np.pi * (a * b) ** 3 / (a * a + b * b) * np.radians(1e-4)
    assert twisted["reactions"]["fix_1"]["moment"][0] == pytest.approx(torque, rel=1e-6)
    largest = frames(pliant.folder / "out")[-1]["cell von_mises"]
    assert largest == pytest.approx(np.sqrt(3) * 2 * torque / (np.pi * a * b * b), rel=1e-6)


def test_an_oblique_moment_bends_a_rod_into_a_helix(pliant):
    moment = 1e9 * np.pi * 1e-8 / 4 * np.array([0.6, 0, 0.8])
    case = body(rod(STRAIGHT, 10, 0.01), 1e9, 0.3) + fix("x < 1e-9") + probe("tip", 1, 0, 0)
    summary = pliant.run(case + load("x > 0.99", moment=moment.tolist()), ranks=3)
    axis = np.array([0.6, 0, 0.8])
    tip = (
        0.6 * axis + np.sin(1) * ([1, 0, 0] - 0.6 * axis) + (1 - np.cos(1)) * np.array([0, 0.8, 0])
    )
    assert moved(summary, "tip") == pytest.approx(tip - [1, 0, 0], abs=1e-4)
    assert summary["reactions"]["fix_0"]["moment"] == pytest.approx(-moment, abs=1e-6)


def test_a_beam_between_pins_sags_under_its_weight(pliant):
    head = 'analysis = "static"\ngravity = [0, 0, -1e-3]'
    case = body(rod(["0.6 * t", "0.8 * t", 0], 40, 0.01), 1e9, 0.3, density=1000, head=head)
    case += fix("x < 1e-9 || x > 0.6 - 1e-9", clamp=False) + probe("mid", 0.3, 0.4, 0)
    sag = 5 / 384 * 4 / (1e9 * 0.01**2)
    assert moved(pliant.run(case, ranks=2), "mid")[2] == pytest.approx(-sag, rel=1e-3)


def test_a_slender_cable_hangs_as_a_catenary(pliant):
    head = 'analysis = "static"\ngravity = [0, 0, -10]'
    case = body(rod(STRAIGHT, 40, 1e-4), 1e9, 0.3, density=1000, head=head)
    case += fix("x < 1e-9", clamp=False) + probe("mid", 0.5, 0, 0)
    case += fix("x > 1 - 1e-9", clamp=False, displacement=[float(np.arcsinh(1) - 1), 0, 0])
    assert moved(pliant.run(case), "mid")[2] == pytest.approx((1 - np.sqrt(2)) / 2, rel=5e-3)


def test_a_stretched_rod_thins_as_its_law_says_and_exports_a_tube(pliant):
    case = body(rod(STRAIGHT, 4, [0.1, 0.05]), 1e6, 0.3, "hencky") + fix("x < 1e-9")
    summary = pliant.run(case + fix("x > 0.99", displacement=[1, 0, 0]), ranks=2)
    force = 1e6 * np.log(2) / 2 * np.pi * 0.005
    assert summary["reactions"]["fix_1"]["force"][0] == pytest.approx(force, rel=1e-7)
    for path in ("out", "out/result.xdmf"):
        last = frames(pliant.folder / path)[-1]
        assert last["cells"].tolist() == [0, 1, 1, 2, 2, 3, 3, 4]
        assert last["cell radii"].reshape(-1, 2)[2] == pytest.approx(
            2**-0.3 * np.array([0.1, 0.05])
        )
    pliant.report("export", "out", "-o", "tube.obj", "--frame", "-1")
    tube = pliant.report("info", "tube.obj")
    assert tube["max"] == pytest.approx([2, 0.1 * 2**-0.3, 0.05 * 2**-0.3])
    assert tube["volume"] == pytest.approx(np.pi * 0.005 * 2**0.4, rel=0.012)


def test_a_cantilever_and_a_ring_have_their_frequencies(pliant):
    case = body(rod(STRAIGHT, 60, 0.01), 1e9, 0.3, density=1000, head=MODES.format(16))
    found = 2 * np.pi * np.array(pliant.run(case + fix("x < 1e-9"))["frequencies"])
    assert found[:4] == pytest.approx(5 * np.repeat([3.516, 22.03], 2), rel=3e-3)
    for speed in (1000, 1000 / np.sqrt(2.6)):  # of stretch, and of twist
        assert np.abs(found / (np.pi / 2 * speed) - 1).min() < 1e-3

    case = body(rod(CIRCLE, 120, 0.01), 1e9, 0.3, density=1000, head=MODES.format(10))
    found = 2 * np.pi * np.array(pliant.run(case, ranks=2)["frequencies"])
    across, in_plane = 5 * 6 / np.sqrt(5.3), 5 * 6 / np.sqrt(5)
    assert found == pytest.approx([0] * 6 + [across] * 2 + [in_plane] * 2, rel=3e-3)


@pytest.mark.parametrize("integrator", ["newmark", "modal"])
def test_a_twisted_rod_swings_at_the_speed_of_shear(pliant, integrator):
    period = 4 / (1000 / np.sqrt(2.6))
    time = f'step = {period / 40}, end = {period / 4}, integrator = "{integrator}"'
    head = f'analysis = "dynamic"\ntime = {{ {time} }}\nmodes = {{ count = 12 }}'
    spin = '["0", "-z * sin(pi * x / 2)", "y * sin(pi * x / 2)"]'
    shape = rod(STRAIGHT, 20, 0.02) + f"\nvelocity = {spin}"
    summary = pliant.run(body(shape, 1e9, 0.3, density=1000, head=head) + fix("x < 1e-9"))
    energy = 1000 * np.pi * 0.02**4 / 2 / 4
    assert history(pliant.folder / "out")["kinetic_energy"][0] == pytest.approx(energy, rel=1e-6)
    assert summary["strain_energy"] == pytest.approx(energy, rel=1e-3)


FILES = {
    "plain.csv": "0,0,0\n1,0,0\n1,1,0\n1,1,1\n",
    "titled.csv": "\ufeffs;z;y;x\r\n0;0;0;0\r\n1;0;0;1,0\r\n\r\n2;0;1;1\r\n3;1;1;1\r\n",
    "one_line.obj": "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 1 1 1\nl 1 2 3 4\n",
    "pieces.obj": "v 9 9 9\nv 1 1 1\nv 1 1 0\nv 1 0 0\nv 0 0 0\nv 1 0 0\n"
    "l 3 2\nl 5 6\nl 3 4\nl 2 3\n",
}


@pytest.mark.parametrize("name", FILES)
def test_a_bent_wire_from_any_file_gives_way_as_castigliano_says(pliant, name):
    (pliant.folder / name).write_text(FILES[name])
    case = body(f'file = "{name}"\nradius = 0.01', 1e9, 0.3, "linear") + fix("x < 1e-9")
    case += load("z > 0.99", force=[0, 0, 1]) + probe("tip", 1, 1, 1)
    bending = 1e9 * np.pi * 1e-8 / 4
    expected = (2 / 3 + 1.3) / bending + 1 / (1e9 * np.pi * 1e-4)
    assert moved(pliant.run(case), "tip")[2] == pytest.approx(expected, rel=1e-9)


def test_a_flat_wire_keeps_its_width_around_a_corner(pliant):
    (pliant.folder / "a.csv").write_text("0,0\n1,0\n1,1\n")
    head = 'analysis = "static"\ncontact = { self = true }'
    case = body('file = "a.csv"\nradius = [0.04, 0.02]', 1e9, 0.3, head=head) + fix("x < 1e-9")
    assert pliant.run(case)["warnings"] == []
    pliant.report("export", "out", "-o", "tube.obj", "--frame", 0)
    polygon = 12 * np.sin(np.pi / 12) * 0.04 * 0.02
    assert pliant.report("info", "tube.obj")["volume"] == pytest.approx(2 * polygon, rel=1e-5)


@pytest.mark.parametrize(
    ("text", "corner"),
    [
        ("t,x,y\n0,0,0\n50,2,1\n", [2, 1, 0]),
        ("Y (m);X (m)\r\n0;0\r\n1;2\r\n", [2, 1, 0]),
        ("# x z\n0 0\n2 1\n", [2, 0, 1]),
        ("0,0\n2,1\n", [2, 1, 0]),
    ],
)
def test_a_flat_line_is_read_from_the_columns_that_its_header_names(pliant, text, corner):
    (pliant.folder / "a.csv").write_text(text)
    case = body('file = "a.csv"\nradius = 0.01', 1e9, 0.3) + fix("x < 1e-9")
    assert pliant.report("check", *pliant.case(case))["bodies"]["body_0"]["max"] == corner


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.csv", "0,0,0\n1,0,0\n1,0,0\n2,0,0\n", ["a.csv:3", "zero length"]),
        ("a.csv", "about 0,0,0\n1,0,0\n2,0,0\n", ["a.csv:1", "neither a point nor a header"]),
        ("a.csv", "0,0,0\n1,0\n", ["a.csv:2", "has 2 values"]),
        ("a.obj", "v 0 0 0\nv 1 0 0\nv 1 0 0\nl 1 2 3\n", ["point 2 to point 3", "zero length"]),
        ("a.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 1 1 0\nl 1 2 3\nl 2 4\n", ["branches at point 2"]),
        ("a.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 1 1 0\nv 1 0 0\nl 1 2 3\nl 5 4\n", ["branches"]),
        ("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", ["a.obj", "no lines"]),
    ],
)
def test_a_bad_line_is_refused_with_its_place(pliant, name, text, words):
    (pliant.folder / name).write_text(text)
    case = body(f'file = "{name}"\nradius = 0.01', 1e9, 0.3) + fix("x < 1e-9")
    message = pliant.refusal("run", *pliant.case(case), ranks=2 if "l 2 4" in text else 1)
    assert [word for word in words if word not in message] == [], message


@pytest.mark.parametrize(
    ("shape", "more", "words"),
    [
        (rod(CIRCLE, 30, 1.1), "", "above its radius of curvature"),
        (rod(CIRCLE, 30, 0.1).replace("radius = 0.1", ""), "", "has no radius"),
        (rod(CIRCLE, 30, [0.1, 0]), "", "not one positive number"),
        (rod(["x", 0, 0], 30, 0.1), "", "write its point in t alone"),
        (rod(STRAIGHT, 3, 0.1), table("load", pressure=1), "no side to push on"),
    ],
)
def test_a_bad_rod_is_refused(pliant, shape, more, words):
    case = body(shape, 1e9, 0.3) + fix("x < 1e-9") + more
    assert words in pliant.refusal("check", *pliant.case(case))
