"""Linear modes, against closed forms and a dense solve, and their animation."""

import csv
import json
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import BEAM, ROOT
from results import frames
from shapes import (
    brick_mesh,
    covariances,
    lattice_mesh,
    read_splats,
    stacked,
    write_msh,
    write_splat_crust,
)

MODES = ["analysis=modes", "modes.count=8"]
FREE = "body.0.fix=[]"
SOURCE_BEAM = ROOT / "inputs/rotation_strain.toml"
FROM_FILE = """
analysis = "modes"
modes = { count = 8, mass = "lumped" }
output = { fields = ["displacement", "velocity", "mass", "det_f"] }
[[body]]
file = "shape.msh"
material = [{ young = 2.5, poisson = 0.25, density = 1 }]
"""


def shapes_of(folder):
    first = frames(folder)[0]
    count = sum(name.startswith("mode_") for name in first)
    return np.array([first[f"mode_{k + 1}"] for k in range(count)])


def dense_eigenvalues(points, cells, is_free):
    """Of linear cells with lumped mass, at μ = λ = ρ = 1."""
    stiffness = np.zeros((len(points), 3, len(points), 3))
    masses = np.zeros(len(points))
    for cell in cells:
        corners = np.column_stack([np.ones(4), points[cell]])
        volume = abs(np.linalg.det(corners)) / 6
        g = np.linalg.inv(corners)[1:].T
        local = np.einsum("ai,bj->aibj", g, g) + np.einsum("aj,bi->aibj", g, g)
        local += np.einsum("ak,bk,ij->aibj", g, g, np.eye(3))
        stiffness[np.ix_(cell, range(3), cell, range(3))] += volume * local
        masses[cell] += volume / 4
    scale = np.repeat(masses, 3) ** -0.5
    matrix = scale[:, None] * stiffness.reshape(len(scale), -1) * scale
    return np.linalg.eigvalsh(matrix[np.ix_(is_free.ravel(), is_free.ravel())])


@pytest.mark.parametrize(
    ("bricks", "count", "linear", "ranks"),
    [(4, 24, "auto", 1), (4, 24, "cg", 2), (4, 60, "direct", 3), (1, 24, "auto", 3)],
)
def test_a_free_cube_has_every_copy_of_its_eigenvalues(pliant, bricks, count, linear, ranks):
    points, cells = lattice_mesh([bricks] * 3)
    write_msh(pliant.folder / "shape.msh", points, cells)
    summary = pliant.run(FROM_FILE, f"modes.count={count}", f"solver.linear={linear}", ranks=ranks)
    expected = dense_eigenvalues(points, cells, np.ones_like(points, bool))[:count]
    assert np.isclose(expected[7:], expected[6:-1], rtol=1e-10).sum() >= 5
    assert summary["frequencies"][:6] == [0] * 6
    assert summary["eigenvalues"][6:] == pytest.approx(expected[6:], rel=1e-9)
    assert max(summary["residuals"]) < 1.1e-6
    shapes = shapes_of(pliant.folder / "out")
    masses = frames(pliant.folder / "out")[0]["mass"]
    assert np.abs(np.einsum("anx,n,bnx->ab", shapes, masses, shapes) - np.eye(count)).max() < 1e-8
    assert np.array(summary["effective_masses"]) == pytest.approx(np.eye(count, 3), abs=1e-9)


@pytest.mark.parametrize(
    ("pieces", "count", "linear"),
    [(12, 26, "direct"), (12, 26, "cg"), (12, 70, "direct"), (6, 30, "direct"), (5, 24, "direct")],
)
def test_like_pieces_repeat_each_eigenvalue(pliant, pieces, count, linear):
    planes = np.arange(4 * pieces - 1)
    points, cells = brick_mesh(planes, [0, 1, 2], [0, 1.5, 3], lambda x, y, z: x % 4 < 2)
    write_msh(pliant.folder / "shape.msh", points, cells)
    fix = "body.0.fix=[{ on = 'z < 1e-9' }]"
    summary = pliant.run(FROM_FILE, fix, f"modes.count={count}", f"solver.linear={linear}", ranks=2)
    points, cells = brick_mesh([0, 1, 2], [0, 1, 2], [0, 1.5, 3])
    one = dense_eigenvalues(points, cells, np.tile(points[:, 2:] > 0, 3))
    assert summary["eigenvalues"] == pytest.approx(np.repeat(one, pieces)[:count], rel=1e-9)


def test_a_sliding_fix_leaves_three_rigid_modes(pliant):
    points, cells = lattice_mesh([3, 3, 3])
    write_msh(pliant.folder / "shape.msh", points, cells)
    summary = pliant.run(FROM_FILE, "body.0.fix=[{ on = 'z < 1e-9', axes = 'z' }]", ranks=2)
    is_free = (points[:, 2:] > 0) | np.array([True, True, False])
    assert summary["eigenvalues"][:3] == [0, 0, 0]
    assert summary["eigenvalues"] == pytest.approx(
        dense_eigenvalues(points, cells, is_free)[:8], abs=1e-9
    )


def test_a_free_body_in_the_plane_has_three_rigid_modes(pliant):
    frequencies = pliant.run(SOURCE_BEAM, FREE, "modes={ count = 4 }")["frequencies"]
    assert frequencies[:3] == [0, 0, 0]
    assert frequencies[3] > 0.05


@pytest.mark.parametrize("method", ["fem", "rkpm"])
def test_shapes_do_not_depend_on_the_ranks_or_the_solver(pliant, method):
    settings = [*MODES, FREE, "modes.count=10", f"body.0.method={method}", "body.0.kernels=200"]
    pliant.run(BEAM, *settings, out="one")
    summary = pliant.run(BEAM, *settings, "solver.linear=cg", ranks=3, out="three")
    assert summary["frequencies"].count(0) == 6
    one, three = (shapes_of(pliant.folder / out) for out in ("one", "three"))
    assert np.abs(one - three).max() < 1e-4 * np.abs(one).max()


@pytest.mark.parametrize(
    "setting", ["body.0.order=2", "body.0.method=rkpm"], ids=["quadratic", "rkpm"]
)
def test_a_slender_beam_meets_euler_and_bernoulli(pliant, setting):
    box = "body.0.box={ min = [0, 0, 0], max = [50, 1.5, 1], cells = [50, 2, 2] }"
    summary = pliant.run(BEAM, *MODES, box, setting, "body.0.material.0.poisson=0", ranks=2)
    speed = np.sqrt(5e6 / 1000 / 12)
    roots = np.array([1.8751041, 4.6940911])
    expected = np.sort(np.outer(roots**2, [1, 1.5]).ravel()) * speed / 50**2 / (2 * np.pi)
    assert summary["frequencies"][:4] == pytest.approx(expected, rel=0.01)
    shares = np.array(summary["effective_masses"][:4]) / summary["mass"]
    bending = [[0, 0, 0.613], [0, 0.613, 0], [0, 0, 0.188], [0, 0.188, 0]]
    assert shares == pytest.approx(np.array(bending), abs=0.003)


@pytest.mark.parametrize("ranks", [1, 3])
def test_multigrid_finds_what_a_factor_does_on_quadratic_cells(pliant, ranks):
    settings = [*MODES, "body.0.order=2", "body.0.material.0.poisson=0.45"]
    factored = pliant.run(BEAM, *settings)
    iterated = pliant.run(BEAM, *settings, "solver.linear=cg", ranks=ranks)
    assert iterated["eigenvalues"] == pytest.approx(factored["eigenvalues"], rel=1e-9)
    assert max(iterated["residuals"]) < 1.1e-6


def test_each_body_has_its_own_modes(pliant):
    body = BEAM[BEAM.index("[[body]]") :]
    other = body.replace('"beam"', '"soft"').replace("5e6", "1.25e6").replace("wall", "post")
    other = other.replace('"tip"', '"end"').replace("[4, 0.5, 0.5]", "[4, 3.5, 0.5]")
    other = other.replace("box =", "translate = [0, 3, 0]\nbox =")
    animate = "modes.animate={ mode = 1, amplitude = 1, frames = 5, rotation_strain = false }"
    summary = pliant.run(BEAM + other, *MODES, "modes.count=3", animate, ranks=2)
    values, owners = np.array(summary["eigenvalues"]), np.array(summary["mode_bodies"])
    assert np.all(np.diff(values) >= 0)
    assert values[owners == "beam"] == pytest.approx(4 * values[owners == "soft"], rel=1e-9)
    stiff, soft = np.split(frames(pliant.folder / "out")[1]["displacement"], 2)
    assert np.abs(stiff).max() == pytest.approx(1)
    assert np.abs(stiff - soft).max() < 1e-6


def test_the_source_beam_swells_raw_and_bends_corrected(pliant):
    peaks = "modes.animate.frames=5"
    raw = pliant.run(SOURCE_BEAM, peaks, "modes.animate.rotation_strain=false", out="raw")
    corrected = pliant.run(SOURCE_BEAM, peaks, ranks=2)
    assert raw["eigenvalues"] == pytest.approx([0.0041, 0.132, 0.4134], abs=5e-5)
    assert raw["animation"]["max_det_f"] == pytest.approx(2.03, abs=5e-3)
    assert corrected["animation"]["max_det_f"] == pytest.approx(1.18, abs=5e-3)
    shown = max(frame["cell det_f"].max() for frame in frames(pliant.folder / "out"))
    assert shown == pytest.approx(corrected["animation"]["max_det_f"])

    with (pliant.folder / "out/distortion.csv").open() as file:
        last = {name: float(text) for name, text in list(csv.DictReader(file))[-1].items()}
    assert last["amplitude"] == 3
    assert last["mode_1.raw"] == pytest.approx(1.03, abs=0.01)
    assert last["mode_1.corrected"] == pytest.approx(0.18, abs=0.015)
    assert last["mode_2.corrected"] < last["mode_2.raw"] / 9
    texts = set(ElementTree.parse(pliant.folder / "out/distortion.svg").getroot().itertext())
    assert {f"mode {k}, {kind}" for k in (1, 2, 3) for kind in ("raw", "corrected")} <= texts


def test_the_source_beams_stretch_mode_is_kept(pliant):
    stretch = "modes.animate={ mode = 3, amplitude = 3, frames = 5, plot = false }"
    pliant.run(SOURCE_BEAM, stretch, "modes.rotation_strain=false", out="raw")
    pliant.run(SOURCE_BEAM, stretch, out="corrected")
    raw, corrected = (
        np.array([frame["displacement"] for frame in frames(pliant.folder / out)])
        for out in ("raw", "corrected")
    )
    assert 0 < np.abs(corrected - raw).max() < 0.01 * np.abs(raw).max()


def test_a_pure_stretch_is_left_as_it_is(pliant):
    rollers = "body.0.fix=[{ on = 'x < 1e-9' }, { on = 'x > 0', axes = 'y' }]"
    animate = ["modes.animate.amplitude=1", "modes.animate.frames=5", "modes.mass=consistent"]
    pliant.run(SOURCE_BEAM, rollers, "body.0.order=2", *animate)
    peak = frames(pliant.folder / "out")[1]
    rest = peak["points"] - peak["displacement"]
    assert np.abs(peak["displacement"][:, 0]) == pytest.approx(
        np.sin(np.pi * rest[:, 0] / 8), abs=1e-5
    )


@pytest.mark.parametrize(
    "setting", ["body.0.order=1", "body.0.order=2", "body.0.method=rkpm", "solver.linear=cg"]
)
def test_rigid_modes_turn_a_free_body_about_its_centre(pliant, setting):
    animate = "modes.animate={ mode = [4, 5, 6], amplitude = [3, 2, 0.5], frames = 5 }"
    settings = [setting, "body.0.kernels=200", animate, "modes.animate.plot=false"]
    summary = pliant.run(BEAM, *MODES, FREE, *settings, ranks=3)
    assert list(summary["animation"].values()) == pytest.approx([1, 1], abs=1e-5)
    rest, peak, *_ = frames(pliant.folder / "out")
    assert np.abs(peak["displacement"]).max() > 1.5
    arms = [np.linalg.norm(frame["points"] - [2, 0.5, 0.5], axis=1) for frame in (rest, peak)]
    assert arms[1] == pytest.approx(arms[0], abs=1e-5)


def test_a_free_body_keeps_its_centre_of_mass_and_shows_its_velocity(pliant):
    points, cells = brick_mesh([0, 1, 2, 3, 5], [0, 1, 2], [0, 0.5], lambda x, y, z: x < 1 or y < 1)
    write_msh(pliant.folder / "shape.msh", points, cells)
    animate = "modes.animate={ mode = [5, 7, 8], amplitude = 1, frames = 101, plot = false }"
    pliant.run(FROM_FILE, animate, ranks=2)
    before, now, after = frames(pliant.folder / "out")[14:17]
    assert np.abs(now["mass"] @ now["displacement"]).max() < 1e-10
    rate = (after["displacement"] - before["displacement"]) / 0.02
    assert np.abs(rate - now["velocity"]).max() < 0.005 * np.abs(rate).max()
    assert not (pliant.folder / "out/distortion.svg").exists()


@pytest.mark.parametrize("method", ["rkpm", "fem"])
def test_splats_bend_with_a_mode_and_are_exported(pliant, method):
    given = write_splat_crust(pliant.folder / "crust.ply", sizes=(1.0, 0.2, 0.15), count=6000)
    case = FROM_FILE.replace("shape.msh", "crust.ply").replace(', "mass"', "")
    settings = [f"body.0.method={method}", "body.0.kernels=300", "body.0.cells=2000"]
    settings += ["modes={ count = 2, animate = { mode = 1, amplitude = 0.6, frames = 5 } }"]
    pliant.run(case, *settings, "body.0.fix=[{ on = 'x < 0.1' }]", ranks=2)
    pliant.report("export", "out", "-o", "bent.ply", "--frame", 1)
    bent = read_splats(pliant.folder / "bent.ply")
    rest = stacked(given, "", "xyz")
    moved = stacked(bent, "", "xyz") - rest
    assert np.abs(moved[rest[:, 0] < 0.01]).max() < 1e-6
    tip = moved[rest[:, 0] > 0.99].mean(axis=0)
    assert 0.45 < abs(tip[2]) < 0.6
    assert tip[0] < -0.15  # it rides the arc
    growth = np.sqrt(np.linalg.det(covariances(bent)) / np.linalg.det(covariances(given)))
    assert np.median(growth[rest[:, 0] > 0.8]) == pytest.approx(1, abs=0.03)


MODAL = ["analysis=dynamic", "time={ step = 0.1, end = 1, integrator = 'modal' }"]
FLOOR = "obstacle=[{ plane = { point = [0, 0, -1], normal = [0, 0, 1] } }]"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["modes.count=217"], "more than the 216 free unknowns"),
        (["body.0.material.0.density=0"], "positive density"),
        (["modes.animate={ mode = 9, amplitude = 1 }"], "mode 9 is not among those computed"),
        (["modes.animate={ mode = [1, 0], amplitude = 1 }"], "mode 0 is not among"),
        (["modes.animate={ mode = [], amplitude = 1 }"], "wrong type"),
        (["modes.animate={ mode = [1, 2], amplitude = [1] }"], "1 amplitudes for 2 modes"),
        (["modes.animate={ mode = 1, amplitude = 1, frames = 1 }"], "out of range"),
        (["modes.animate={ mode = 1, amplitude = 1 }", "modes.kind=skinning"], "be animated"),
        ([*MODAL, FLOOR], "feels no obstacle"),
        ([*MODAL, "body.0.fix.0.displacement=[0, 0, 't']"], "fix 'wall' moves"),
        ([*MODAL, "body.0.fix.0.during=[0, 0.5]"], "fix 'wall' lets go"),
        ([*MODAL, "time.damping.mass=-1"], "is negative"),
    ],
)
def test_bad_modes_are_refused(pliant, settings, message):
    words = pliant.case(BEAM, *MODES, *settings)
    assert message in pliant.refusal("run", *words, ranks=2)
    assert not (pliant.folder / "out").exists()


@pytest.mark.parametrize("linear", ["direct", "cg"])
def test_an_eigensolve_that_stops_short_says_what_it_has(pliant, linear):
    settings = [FREE, "modes.count=16", "solver.max_iterations=1", f"solver.linear={linear}"]
    done = pliant.call("run", *pliant.case(BEAM, *MODES, *settings), "--out", "out", ranks=2)
    assert done.returncode == 3, done.stderr
    summary = json.loads((pliant.folder / "out/summary.json").read_text())
    assert summary["status"] == "failed"
    assert any(f"it has {found} of the 16 modes" in done.stderr for found in range(6, 16))
