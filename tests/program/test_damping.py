"""Rayleigh damping, and dynamics in the linear modes."""

import numpy as np
import pytest
from conftest import BEAM, ROOT
from results import frames, history

# Its first mode is sin(πx/2), at ω = π/2.
BAR = """
analysis = "dynamic"
time = { step = 0.02, end = 3, damping = { mass = 0.2, stiffness = 0.1 } }
modes = { count = 3 }
output = { every = 0.5 }
[[body]]
box = { min = [0, 0], max = [1, 0.1], cells = [10, 1] }
order = 2
velocity = ["1e-6 * sin(pi * x / 2)", 0]
material = [{ law = "neo_hookean", young = 1, poisson = 0, density = 1 }]
fix = [{ name = "wall", on = "x < 1e-9" }, { on = "x > 0", axes = "y" }]
probe = [{ name = "end", at = [1, 0.05] }]
"""
OMEGA = np.pi / 2
MODAL = ["analysis=dynamic", "time.integrator=modal"]


def ringing(times, mass, stiffness, euler_step=None):
    """The place and the speed of a mode that starts at speed 1."""
    roots = np.roots([1, mass + stiffness * OMEGA**2, OMEGA**2]).astype(complex)
    rates = -np.log(1 - euler_step * roots) / euler_step if euler_step else roots
    waves = np.exp(np.outer(times, rates)) * [1, -1] / (roots[0] - roots[1])
    return waves.sum(axis=1).real, (waves @ roots).real


@pytest.mark.parametrize(
    ("settings", "stiffness", "tolerance"),
    [
        (["time.integrator=newmark"], 0.1, 3e-4),
        (["time.integrator=newmark", "body.0.material.0.law=linear"], 0.1, 3e-4),
        (["time.integrator=bdf2"], 0.1, 2e-3),
        (["time.integrator=backward_euler"], 0.1, 1e-5),
        (["time.integrator=modal", "time.step=0.5"], 0.1, 1e-5),
        (["time.integrator=modal", "time.step=0.5"], 3, 1e-5),
    ],
)
def test_a_bar_rings_down_as_rayleigh_says(pliant, settings, stiffness, tolerance):
    pliant.run(BAR, *settings, f"time.damping.stiffness={stiffness}", ranks=2)
    rows = history(pliant.folder / "out")
    euler_step = 0.02 if "backward_euler" in settings[0] else None
    place, speed = ringing(rows["time"], 0.2, stiffness, euler_step)
    assert 1e6 * rows["probe.end.x"] == pytest.approx(place, abs=tolerance)
    pull = 0.1 * OMEGA * (place + stiffness * speed)
    assert -1e6 * rows["reaction.wall.force.x"][1:] == pytest.approx(
        pull[1:], abs=0.16 * tolerance + 1e-4
    )


@pytest.mark.parametrize("method", ["fem", "rkpm"])
def test_skinned_dynamics_ring_down_as_the_modes_do(pliant, method):
    timing = "time={ step = 0.0125, end = 1, damping = { mass = 1, stiffness = 0.04 } }"
    settings = ["analysis=dynamic", timing, "gravity=[0, 0, -0.1]", "body.0.material.0.young=2e7"]
    settings += [f"body.0.method={method}", "body.0.kernels=200", "body.0.skinning_modes=16"]
    pliant.run(BEAM, *settings, *MODAL, "modes.count=8", "output.every=0.25", out="modal")
    pliant.run(BEAM, *settings, "time.integrator=newmark", "output.every=1", ranks=2, out="skinned")
    modal, skinned = (history(pliant.folder / out)["probe.tip.z"] for out in ("modal", "skinned"))
    assert np.abs(skinned[::20] - modal).max() < 0.02 * np.abs(modal).max()


@pytest.mark.parametrize(
    "setting", ["body.0.order=1", "body.0.skinning_modes=4", "time.integrator=bdf2"]
)
def test_stiffness_damping_does_not_slow_a_spinning_body(pliant, setting):
    spin = ["gravity=[0, 0, 0]", "body.0.fix=[]", 'body.0.velocity=["1 - 2*y", "2*x - 4", 0]']
    timing = "time={ step = 0.02, end = 1, integrator = 'newmark', damping.stiffness = 0.05 }"
    summary = pliant.run(BEAM, "analysis=dynamic", *spin, timing, setting, "output.every=1")
    energy = history(pliant.folder / "out")["kinetic_energy"]
    assert energy[-1] == pytest.approx(energy[0], rel=0.01)
    turned = 2 * np.array([np.cos(2) - 1, np.sin(2), 0])
    assert summary["probes"]["tip"]["displacement"] == pytest.approx(turned, abs=0.03)


def test_damping_enters_the_balance_at_every_node(pliant):
    forces = ["elastic_force", "external_force", "damping_force", "reaction_force"]
    timing = "time={ step = 0.05, end = 0.1, mass = 'lumped' }"
    settings = [timing, "time.damping={ mass = 2, stiffness = 0.1 }"]
    fields = f"output.fields={[*forces, 'velocity', 'mass']}"
    pliant.run(BEAM, "analysis=dynamic", *settings, fields, ranks=3)
    _, before, last = frames(pliant.folder / "out")
    inertia = last["mass"][:, None] * (last["velocity"] - before["velocity"]) / 0.05
    assert np.abs(sum(last[name] for name in forces) - inertia).max() < 1e-2
    drag = -2 * last["mass"] @ last["velocity"]
    assert last["damping_force"].sum(axis=0) == pytest.approx(drag, abs=1e-6)


@pytest.mark.parametrize("method", ["fem", "rkpm"])
def test_a_free_body_flies_in_its_rigid_modes(pliant, method):
    settings = ["modes.count=8", "time.step=0.25", "time.end=1", "body.0.fix=[]"]
    settings += [f"body.0.method={method}", "body.0.kernels=200", "body.0.velocity=[1, 0, 0]"]
    settings.append("body.0.load=[{ acceleration = [0, '6*t', 0], during = [0, 0.5] }]")
    summary = pliant.run(BEAM, *MODAL, *settings, "output.every=0.5", ranks=3)
    assert (summary["steps"], summary["frames"]) == (4, 3)
    tip = summary["probes"]["tip"]["displacement"]
    assert tip == pytest.approx([1, 0.125 + 0.375, -9.81 / 2], abs=1e-6)


def test_all_modes_together_move_as_the_linear_law_does(pliant):
    settings = ["body.0.box.cells=[4, 1, 1]", "time.end=0.2", "time.damping.stiffness=0.01"]
    settings += ["body.0.load=[{ on = 'x > 3.99', force = [0, '1e5 * t', 0] }]"]
    settings += ["body.0.material.0.law=linear", "output.every=0.2"]
    modal = ["modes={ count = 48, rotation_strain = false }", "time.step=0.2"]
    exact = pliant.run(BEAM, *MODAL, *settings, *modal, ranks=2)
    stepped = pliant.run(BEAM, *MODAL, *settings, "time.integrator=newmark", "time.step=5e-4")
    for key in ("strain_energy", "kinetic_energy", "max_displacement"):
        assert exact[key] == pytest.approx(stepped[key], rel=1e-4)
    force = stepped["reactions"]["wall"]["force"]
    assert exact["reactions"]["wall"]["force"] == pytest.approx(force, abs=1e-3 * force[2])


def test_the_post_wobbles_without_swelling_and_comes_to_rest(pliant):
    pliant.run(ROOT / "inputs/wobble.toml", "output.every=0.2")
    rows = history(pliant.folder / "out")
    top = np.column_stack([rows[f"probe.top.{axis}"] for axis in "xyz"])
    assert np.abs(top[:, 0]).max() > 0.4
    assert np.linalg.norm(top + np.array([0, 0, 1]), axis=1).max() < 1.005
    energy = (rows["strain_energy"] + rows["kinetic_energy"])[2:]
    assert np.all(np.diff(energy) < 0)
    assert energy[-1] < 0.1 * energy[0]
