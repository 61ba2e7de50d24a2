"""Errors fall at the orders that theory gives, and `converge` estimates them."""

import os
import subprocess

import numpy as np
import pytest
from conftest import ROOT
from results import frames

MU, LAMBDA = 1.0, 1.5  # young 2.6, poisson 0.3


def manufactured(dimension, order, cells):
    """u = (0.2 sin 2x, 0.1 exp y, 0.1 sin 3z) in stvk, with the body force that holds it."""
    axes = "xyz"[:dimension]
    u = ["0.2*sin(2*x)", "0.1*exp(y)", "0.1*sin(3*z)"][:dimension]
    stretch = ["(1 + 0.4*cos(2*x))", "(1 + 0.1*exp(y))", "(1 + 0.3*cos(3*z))"][:dimension]
    bend = ["(-0.8*sin(2*x))", "0.1*exp(y)", "(-0.9*sin(3*z))"]
    trace = " + ".join(f"({s}^2 - 1)/2" for s in stretch)
    force = [
        f"-{b} * ({MU} * (3*{s}^2 - 1) + {LAMBDA} * ({s}^2 + {trace}))"
        for s, b in zip(stretch, bend, strict=False)
    ]
    skin = " || ".join(f"abs({a} - 0.5) > 0.499999" for a in axes)
    return f"""
    analysis = "static"
    [[body]]
    box = {{ min = {[0] * dimension}, max = {[1] * dimension}, cells = {[cells] * dimension} }}
    order = {order}
    material = [{{ law = "stvk", young = 2.6, poisson = 0.3, density = 1 }}]
    fix = [{{ on = "{skin}", displacement = {u} }}]
    load = [{{ acceleration = {force} }}]
    """


def l2_error(rest, last, dimension, order):
    """By the same seeded points in every cell; the cells are of one size."""
    weights = np.random.default_rng(0).dirichlet(np.ones(dimension + 1), 200)
    if order == 2:
        a, b = np.array([(0, 1), (1, 2), (2, 0), (0, 3), (1, 3), (2, 3)][: 3 * dimension - 3]).T
        weights = np.hstack([weights * (2 * weights - 1), 4 * weights[:, a] * weights[:, b]])
    cells = rest["cells"].reshape(-1, weights.shape[1])
    x, y, z = np.moveaxis(weights @ rest["points"][cells], 2, 0)
    exact = np.stack([0.2 * np.sin(2 * x), 0.1 * np.exp(y), 0.1 * np.sin(3 * z)], axis=2)
    return np.sqrt(np.mean((weights @ last["displacement"][cells] - exact) ** 2))


@pytest.mark.parametrize(("dimension", "order"), [(2, 1), (2, 2), (3, 1), (3, 2)])
def test_a_manufactured_nonlinear_solution_converges_in_l2(pliant, dimension, order):
    errors = []
    for cells in (4, 8):
        pliant.run(manufactured(dimension, order, cells))
        errors.append(l2_error(*frames(pliant.folder / "out"), dimension, order))
    assert np.log2(errors[0] / errors[1]) == pytest.approx(order + 1, abs=0.15)


SPRING = """
analysis = "dynamic"
gravity = [0, 0, 1]
time = { step = 0.1, end = 1 }
[[body]]
file = "tet.node"
velocity = [0, 0, "z"]
material = [{ law = "linear", young = 0.4, poisson = 0, density = 1 }]
fix = [{ on = "z < 0.5" }]
probe = [{ name = "top", at = [0, 0, 1] }]
"""


@pytest.mark.parametrize(
    ("integrator", "order"), [("backward_euler", 1), ("bdf2", 2), ("newmark", 2)]
)
def test_integrators_converge_to_a_spring_at_their_order(pliant, integrator, order):
    """One free corner has the stiffness 0.4 V, the mass V / 10 and the load V / 4."""
    (pliant.folder / "tet.node").write_text("4 3 0 0\n0 0 0 0\n1 1 0 0\n2 0 1 0\n3 0 0 1\n")
    (pliant.folder / "tet.ele").write_text("1 4 0\n0 0 1 2 3\n")
    exact = 0.625 * (1 - np.cos(2)) + 0.5 * np.sin(2)
    errors = []
    for step in (0.01, 0.005):
        summary = pliant.run(
            SPRING, f"time.integrator={integrator}", f"time.step={step}", "output.every=1"
        )
        errors.append(abs(summary["probes"]["top"]["displacement"][2] - exact))
    assert np.log2(errors[0] / errors[1]) == pytest.approx(order, abs=0.1)


@pytest.mark.parametrize(("order", "cells"), [(1, [20, 4, 4]), (2, [5, 1, 1])])
def test_converge_estimates_the_cantilevers_error_within_a_factor_two(pliant, order, cells):
    """The truth is from DOLFINx 0.5.2, with cubic cells graded towards the wall and the edges."""
    truth = np.array([-0.34466, 0, -1.69818])
    settings = [f"body.0.order={order}", f"body.0.box.cells={cells}"]
    tip = pliant.report(
        "converge", *pliant.case(ROOT / "inputs/cantilever.toml", *settings), ranks=2
    )
    tip = tip["probes"]["tip"]
    assert 1 < tip["space"]["order"] < 4
    for value, error in zip(tip["space"]["values"], tip["space"]["errors"], strict=True):
        assert 0.5 < error / np.linalg.norm(value - truth) < 2


def test_converge_warns_before_it_runs_a_level_that_would_not_fit(pliant):
    if os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE") > 1e11:
        pytest.skip("this machine has room for it")
    settings = ["body.0.box.cells=[100, 25, 25]", "body.0.load=[]"]
    words = pliant.command("converge", *pliant.case(ROOT / "inputs/cantilever.toml", *settings))
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as study:
        warning = study.stderr.readline()
        study.kill()
    assert "level 3 would take" in warning and "two levels are run" in warning


def test_converge_tells_the_error_in_time_from_that_in_space(pliant):
    settings = ["time.end=0.3", "time.step=0.004", "time.integrator=backward_euler"]
    settings.append("body.0.box.cells=[5, 1]")
    report = pliant.report("converge", *pliant.case(ROOT / "inputs/pluck.toml", *settings))
    assert report["steps"] == [75, 150, 300]
    assert report["probes"]["tip"]["time"]["order"] == pytest.approx(1, abs=0.2)


@pytest.mark.parametrize("step, every, first", [(0.003, 0.01, 20), (1, 1, 1)])
def test_converge_halves_the_step_that_is_taken(pliant, step, every, first):
    settings = ["time.end=0.05", f"time.step={step}", f"output.every={every}"]
    settings += ["time.integrator=backward_euler", "body.0.box.cells=[5, 1]"]
    report = pliant.report("converge", *pliant.case(ROOT / "inputs/pluck.toml", *settings))
    assert report["steps"] == [first, 2 * first, 4 * first]


def test_converge_says_that_it_does_not_count_the_modes_left_out(pliant):
    words = pliant.case(ROOT / "inputs/wobble.toml", "time.end=0.08", "modes.count=1")
    assert "leaving out modes" in pliant.report("converge", *words, "--levels", 2)["warnings"][0]
