"""The scenes of inputs/contact. Only their first steps run, unless PLIANT_WHOLE_SCENES is set."""

import os
import tomllib

import pytest
from conftest import ROOT, shared
from intersections import assert_apart

SHAPES = ROOT / "inputs/shapes"
each_scene = pytest.mark.parametrize(
    "case", sorted((ROOT / "inputs/contact").glob("*.toml")), ids=lambda path: path.stem
)


@each_scene
def test_nothing_intersects(pliant, case):
    keys = tomllib.loads(case.read_text())
    end = keys["time"]["end"] if os.getenv("PLIANT_WHOLE_SCENES") else 12 * keys["time"]["step"]
    summary = pliant.run(case, f"time.end={end:g}", ranks=2)
    assert assert_apart(pliant.folder / "out").frames == summary["frames"]
    if all(body["material"][0].get("law") == "neo_hookean" for body in keys["body"]):
        assert summary["min_det_f"] > 0


@each_scene
def test_another_file_can_stand_in_for_the_first_body(pliant, case):
    is_flat = len(tomllib.loads(case.read_text())["gravity"]) == 2
    other = SHAPES / ("letters/M.obj" if is_flat else "whale.obj")
    assert pliant.report("check", *pliant.case(case, f"body.0.file={other}"))["unknowns"] > 0


def test_the_armadillo_lands_on_the_cantilever(pliant):
    armadillo = shared("data/surfaces/armadillo.obj")
    case = ROOT / "inputs/contact/figure_on_cantilever.toml"
    summary = pliant.run(case, f"body.0.file={armadillo}", "time.end=0.2", ranks=2)
    assert_apart(pliant.folder / "out")
    assert summary["min_det_f"] > 0
    assert summary["min_gap"] < 1e-3
