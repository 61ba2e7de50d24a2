"""In millimetres, or a kilometre from the origin, a model gives what it does in metres."""

import numpy as np
import pytest
from conftest import ROOT
from results import frames
from shapes import brick_mesh, write_msh, write_splat_crust

FAR = np.array([1000.0, -1000.0, 1000.0])


class Units:
    """With lengths times `length`, and forces in newtons: millimetres go with tonnes and MPa."""

    def __init__(self, length=1.0, origin=np.zeros(3)):  # noqa: B008
        self.length, self.origin = length, origin

    def points(self, points):
        return self.length * np.array(points) + self.origin[: np.shape(points)[-1]]

    def point(self, *coordinates):
        return self.points(coordinates).tolist()

    def vector(self, *components):
        return [self.length * value for value in components]

    def material(self, young=2e5):
        young, density = young / self.length**2, 1000 / self.length**4
        return f'[{{ law = "neo_hookean", young = {young}, poisson = 0.4, density = {density} }}]'


WALL = 'fix = [{ on = "x < xmin + 0.01 * (xmax - xmin)" }]'
STATIC = 'analysis = "static"'
DYNAMIC = 'analysis = "dynamic"\ntime = { step = 0.01, end = 0.06 }'
MODES = 'analysis = "modes"\nmodes.count = 4'


def case(units, analysis, *body, young=2e5, gravity=(0, -2, -9.81)):
    head = [analysis, f"gravity = {units.vector(*gravity)}", "[[body]]"]
    return "\n".join([*head, f"material = {units.material(young)}", *body])


def bar(units, folder, cuts=(8, 2, 3)):
    sides = [np.linspace(0, side, n + 1) for side, n in zip([0.2, 0.04, 0.05], cuts, strict=True)]
    points, cells = brick_mesh(*sides)
    write_msh(folder / "bar.msh", units.points(points), cells)
    return 'file = "bar.msh"'


def placed(units, file):
    place = f"size = {0.3 * units.length}\ncenter = {units.point(0, 0, 0)}"
    return f'file = "{file}"\n{place}\nfix = [{{ on = "z < zmin + 0.2 * (zmax - zmin)" }}]'


def toy(units, _):
    return placed(units, ROOT / "inputs/shapes/duck.obj")


def scan(units, folder):
    write_splat_crust(folder / "scan.ply", count=6000)
    return placed(units, "scan.ply")


def thrown_on_floor(units):
    plane = f"{{ point = {units.point(0, 0, -0.003)}, normal = [0, 0, 1] }}"
    velocity = f"velocity = {units.vector(0.3, 0, -0.1)}"
    return f"{velocity}\n[[obstacle]]\nfriction = 0.3\nplane = {plane}"


def onto_ball(units):
    ball = f"{{ center = {units.point(0.17, 0.02, -0.033)}, radius = {0.03 * units.length} }}"
    return f"[[obstacle]]\nsphere = {ball}"


def pressed(units):
    return (
        f'load = [{{ on = "z > zmax - 0.01 * (zmax - zmin)", pressure = {200 / units.length**2} }}]'
    )


def twisted(units):
    turn = f"{{ axis = [1, 0, 0], center = {units.point(0, 0.02, 0.025)}, degrees = 60 }}"
    end = f'{{ on = "x > xmax - 0.01 * (xmax - xmin)", rotate = {turn} }}'
    return WALL.replace("}]", f"}}, {end}]")


def flat_bar(units):
    return f"box = {{ min = {units.point(0, 0)}, max = {units.point(0.2, 0.04)}, cells = [20, 4] }}"


def sheet(units):
    box = f"{{ min = [0, 0], max = {units.vector(0.1, 0.05)}, cells = [8, 4] }}"
    return f'method = "shell"\nbox = {box}\ntranslate = {units.point(0, 0, 0)}\n' + (
        f"thickness = {0.004 * units.length}"
    )


def cord(units):
    x, y, z = units.point(0, 0, 0)
    point = f'["{x} + {0.1 * units.length} * t", "{y} + {0.02 * units.length} * t * t", {z}]'
    curve = f"{{ point = {point}, t = [0, 1], segments = 16 }}"
    return f'method = "rod"\ncurve = {curve}\nradius = {0.003 * units.length}'


KERNELS = 'method = "rkpm"\nkernels = 200'
MODELS = {
    "linear cells": lambda u, f: case(u, STATIC, bar(u, f), WALL, pressed(u)),
    "quadratic cells": lambda u, f: case(u, STATIC, bar(u, f), "order = 2", twisted(u)),
    "multigrid": lambda u, f: case(u, STATIC, bar(u, f, (50, 10, 12)), WALL),
    "plane strain": lambda u, f: case(u, STATIC, flat_bar(u), WALL, gravity=(0, -9.81)),
    "dynamics": lambda u, f: case(u, DYNAMIC, bar(u, f), WALL),
    "modes": lambda u, f: case(u, MODES, bar(u, f), WALL),
    "friction": lambda u, f: case(u, DYNAMIC, bar(u, f), thrown_on_floor(u)),
    "resting contact": lambda u, f: case(u, STATIC, bar(u, f), WALL, onto_ball(u)),
    "reduced cells": lambda u, f: case(u, STATIC, bar(u, f), "skinning_modes = 6", WALL),
    "kernels": lambda u, f: case(u, STATIC, bar(u, f), KERNELS, "skinning_modes = 0", WALL),
    "reduced kernels": lambda u, f: case(u, DYNAMIC, bar(u, f), KERNELS, WALL),
    "meshed surface": lambda u, f: case(u, STATIC, toy(u, f), 'method = "fem"\ncells = 1500'),
    "surface": lambda u, f: case(u, STATIC, toy(u, f), "cells = 1500\nkernels = 200"),
    "scan": lambda u, f: case(u, DYNAMIC, scan(u, f), KERNELS),
    "shell": lambda u, f: case(u, STATIC, sheet(u), WALL, young=5e6),
    "rod": lambda u, f: case(u, STATIC, cord(u), WALL, young=5e6),
}


def solve(pliant, model, units):
    summary = pliant.run(MODELS[model](units, pliant.folder))
    counts = [summary[key] for key in ["unknowns", "steps", "newton_iterations"]]
    answer = summary.get("frequencies") or frames(pliant.folder / "out")[-1]["displacement"]
    scale = 1 if model == "modes" else units.length
    return np.array(answer) / scale, counts, summary["linear_iterations"]


@pytest.mark.parametrize("model", MODELS)
def test_neither_unit_nor_origin_matters(pliant, model):
    answer, counts, linear = solve(pliant, model, Units())
    assert np.abs(answer).max() > 1e-4
    for units in [Units(length=1000.0), Units(origin=FAR)]:
        other, other_counts, other_linear = solve(pliant, model, units)
        np.testing.assert_allclose(other, answer, atol=1e-6 * np.abs(answer).max())
        assert other_counts == counts
        assert other_linear == pytest.approx(linear, rel=0.05)  # round-off moves these a little
