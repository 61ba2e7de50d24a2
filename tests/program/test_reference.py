"""Answers that other solvers computed, and real shapes."""

import json
import subprocess
import sys

import numpy as np
import pytest
from conftest import PROGRAM, shared
from plyfile import PlyData
from results import frames, history
from shapes import stacked

REFERENCE_CASES = """cantilever-* backward-euler bdf2 lumped newmark skinning-modes bunny-sag twist
nearly-incompressible traction pressure two-materials sliding plane-strain
modes-* bunny-modes rotation-strain-*""".split()  # noqa: SIM905

SURFACES = """armadillo.obj bunny.obj cat.obj fandisk.obj fertility.off fish.obj goblet.stl hand.obj
homer.obj horse.ply knight.off koala.obj nefertiti.obj scorpion.obj spot.obj wingnut.obj""".split()  # noqa: SIM905


def facts(name):
    return json.loads(shared("data/facts.json").read_text())[name]


def body(name, material):
    return f"[[body]]\nfile = {json.dumps(str(shared('data/' + name)))}\nmaterial = [{material}]\n"


@pytest.mark.parametrize("ranks", [1, 2, 3])
def test_reference_cases_pass(ranks):
    words = [sys.executable, shared("reference/check"), PROGRAM, "-n", str(ranks), *REFERENCE_CASES]
    done = subprocess.run(words, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("name", ["volumes/bunny.msh", "surfaces/spot.obj", "splats/donut.ply"])
def test_info_agrees_with_the_measured_facts(pliant, name):
    report = pliant.report("info", shared("data/" + name))
    assert report["kind"] == facts(name)["kind"]
    for key in {"points", "cells", "min", "max", "volume", "area", "genus"} & set(facts(name)):
        assert report[key] == pytest.approx(facts(name)[key], rel=1e-6), key


def test_the_bunny_swings_about_its_static_sag(pliant):
    case = shared("reference/bunny-sag/case.toml")
    settings = ["analysis=dynamic", "time.step=0.1", "time.end=2.4", "time.integrator=bdf2"]
    pliant.run(case, *settings, ranks=2)
    ear = -history(pliant.folder / "out")["probe.ear.y"]
    static_sag = 0.616425612725
    assert ear.max() > 1.3 * static_sag
    assert ear[ear.argmax() :].min() < 0.8 * static_sag


PLANT = 'analysis = "dynamic"\ngravity = [0, 9.81, 0]\ntime = { step = 0.02, end = 0.3 }\n'
PLANT += 'output = { every = 0.1, fields = ["displacement"] }\n'


def test_the_plant_sways_from_its_pot_and_keeps_its_colours(pliant):
    case = PLANT + body("splats/plant.splat", "{ young = 2e6, poisson = 0.4, density = 500 }")
    case += 'fix = [{ on = "y > 0.15" }]\nvelocity = ["2 * max(0.15 - y, 0)", 0, 0]\n'
    pliant.run(case, ranks=2)
    first, moved, *_ = frames(pliant.folder / "out")
    rest = first["points"]
    assert np.abs(moved["displacement"][rest[:, 1] > 0.15]).max() < 1e-12
    assert moved["displacement"][rest[:, 1] < -0.3, 0].mean() > 0.02

    pliant.report("export", "out", "-o", "plant.ply", "--frame", 1)
    exported = PlyData.read(pliant.folder / "plant.ply")["vertex"].data
    colours = np.fromfile(shared("data/splats/plant.splat"), np.uint8).reshape(-1, 32)[:, 24:27]
    assert np.array_equal(first["color"], colours)
    base = 0.5 + 0.28209479177387814 * stacked(exported, "f_dc_", range(3))
    assert np.abs(255 * base - colours).max() < 1e-3
    assert np.abs(stacked(exported, "", "xyz") - moved["points"]).max() < 1e-6


def test_the_plant_lands_on_the_floor(pliant):
    case = PLANT + "obstacle = [{ plane = { point = [0, 0.6, 0], normal = [0, -1, 0] } }]\n"
    case += body("splats/plant.splat", "{ young = 2e6, poisson = 0.4, density = 500 }")
    assert 0 < pliant.run(case, ranks=2)["min_gap"] < 1.3e-3
    assert all(frame["points"][:-4, 1].max() < 0.6 for frame in frames(pliant.folder / "out"))


@pytest.mark.parametrize("name", SURFACES)
def test_a_real_surface_meshes_well_and_sags(pliant, name):
    mesh = pliant.report("mesh", shared("data/surfaces/" + name), "-o", "m.msh", "--cells", 50000)
    assert mesh["cells"] == pytest.approx(50000, rel=0.15)
    assert mesh["min_dihedral_degrees"] > 8
    if volume := facts("surfaces/" + name).get("volume"):
        assert mesh["volume"] == pytest.approx(abs(volume), rel=0.02)
    summary = pliant.run(
        """
        analysis = "static"
        gravity = [0, 0, -9.81]
        [[body]]
        file = "m.msh"
        size = 1
        align = "longest_x"
        material = [{ young = 1e8, poisson = 0.3, density = 1000 }]
        fix = [{ name = "end", on = "x < xmin + 0.1 * (xmax - xmin)" }]
        """
    )
    assert summary["reactions"]["end"]["force"][2] == pytest.approx(
        9.81 * summary["mass"], rel=1e-6
    )


STEEL = '{ law = "neo_hookean", young = 2.1e5, poisson = 0.3 }'  # in N and mm


def test_the_curved_bracket_balances_its_load_in_steel(pliant):
    case = 'analysis = "static"\n' + body("volumes/bracket.vtu", STEEL)
    case += 'fix = [{ name = "back", on = "x < xmin + 0.05 * (xmax - xmin)" }]\n'
    case += 'load = [{ on = "x > xmax - 0.1 * (xmax - xmin)", force = [0, -3, 1] }]\n'
    reaction = pliant.run(case, ranks=2)["reactions"]["back"]
    assert reaction["force"] == pytest.approx([0, 3, -1], abs=1e-6)


def test_the_piston_balances_loads_on_its_sets_in_steel(pliant):
    case = 'analysis = "static"\n' + body("volumes/piston.inp", STEEL)
    case += 'fix = [{ name = "pin", on = "BC2" }]\n'
    case += 'load = [{ on = "BC1", force = [0, 0, -5e3] }, { on = "BC3", force = [40, 0, 0] }]\n'
    summary = pliant.run(case, ranks=2)
    assert summary["reactions"]["pin"]["force"] == pytest.approx([-40, 0, 5e3], abs=1e-3)
    assert 1e-4 < summary["max_displacement"] < 0.1
