"""Editing by handles: the cases of inputs/editing, on coarser meshes."""

import numpy as np
import pytest
from conftest import ROOT
from intersections import Part, assert_apart, examine
from results import frames

CASES = ROOT / "inputs/editing"
COARSE = {2: "body.0.cells=500", 3: "body.0.cells=1500"}
ARAP = "body.0.material.0.law=arap"
NO_CONTACT = "contact.self=false"
IN_ONE_GO = "time.step=1"


def edit(pliant, name, dimension, *settings, ranks=1):
    case = CASES / f"{name}_{dimension}d.toml"
    return pliant.run(case, COARSE[dimension], *settings, ranks=ranks)


def rest_and_last(pliant):
    found = frames(pliant.folder / "out")
    return found[0]["points"], found[-1]["points"]


def posed(pliant):
    pliant.report("export", "out", "-o", "posed.obj", "--frame", "-1")
    return pliant.folder / "posed.obj"


def rows(obj, keyword):
    lines = [line.split() for line in obj.read_text().splitlines()]
    return np.array([words[1:] for words in lines if words[0] == keyword], float)


@pytest.mark.parametrize("dimension", [2, 3])
def test_a_half_turn_flips_arap_and_only_overlaps_symmetric_dirichlet(pliant, dimension):
    assert edit(pliant, "turn", dimension, IN_ONE_GO, NO_CONTACT, ARAP)["min_det_f"] < 0
    assert edit(pliant, "turn", dimension, IN_ONE_GO, NO_CONTACT)["min_det_f"] > 0
    assert examine(pliant.folder / "out").first_bad_frame is not None


@pytest.mark.parametrize(("dimension", "ranks"), [(2, 2), (3, 1)])
def test_with_self_contact_a_half_turn_overlaps_nothing(pliant, dimension, ranks):
    summary = edit(
        pliant, "turn", dimension, "time.step=0.25", "contact.distance=2e-3", ranks=ranks
    )
    assert summary["min_det_f"] > 0
    assert_apart(pliant.folder / "out")
    # The head presses on the body. A handle that did not wait for it would take a thousand.
    assert summary["newton_iterations"] < 300
    rest, last = rest_and_last(pliant)
    if dimension == 2:
        head = np.linalg.norm(rest - [0, 1, 0], axis=1) < 0.119
        turned = [0, 2, 0] - rest[head]
    else:
        head = rest[:, 2] > 0.6
        turned = rest[head] * [1, -1, -1] + [0, 0, 1.24]
    assert head.sum() > 10
    assert last[head] == pytest.approx(turned, abs=1e-12)


def test_a_reduced_body_follows_its_handles_and_needs_no_density(pliant):
    full = edit(pliant, "drag", 2, IN_ONE_GO)
    reduced = edit(pliant, "drag", 2, IN_ONE_GO, "body.0.skinning_modes=12")
    assert reduced["mass"] == 0
    assert 1 < reduced["strain_energy"] / full["strain_energy"] < 1.5
    rest, last = rest_and_last(pliant)
    hand, feet = np.linalg.norm(rest - [0.43, 0.7, 0], axis=1) < 0.079, rest[:, 1] < 0
    assert np.abs(last[hand] - rest[hand] - [0.05, 0.6, 0]).max() < 1e-9
    assert np.abs(last[feet] - rest[feet]).max() < 1e-9


def test_the_exported_surface_follows_the_hand(pliant):
    assert edit(pliant, "drag", 3, IN_ONE_GO)["min_det_f"] > 0
    rest, last = rows(ROOT / "inputs/shapes/figure.obj", "v"), rows(posed(pliant), "v")
    tip = rest[:, 1].argmax()
    assert last[tip] - rest[tip] == pytest.approx([0.2, -0.1, 0.7], abs=1e-9)


def test_the_exported_surface_of_a_turned_head_does_not_cross_itself(pliant):
    pliant.run(CASES / "turn_3d.toml", IN_ONE_GO)
    obj = posed(pliant)
    quads = rows(obj, "f").astype(int) - 1
    triangles = np.vstack([quads[:, :3], quads[:, [0, 2, 3]]])
    assert Part("figure", False, rows(obj, "v"), triangles).self_crossings() == 0


def test_the_giraffe_grazes(pliant):
    assert pliant.run(CASES / "graze.toml", IN_ONE_GO)["min_det_f"] > 0
    assert_apart(pliant.folder / "out")
    rest, last = rest_and_last(pliant)
    assert last[rest[:, 2] > 0.7, 2].min() < -0.6
