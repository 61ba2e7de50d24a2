"""What helps a newcomer: a first case, the warning about units, and completion."""

import os
import subprocess
import tomllib

import jsonschema
import numpy as np
import pytest
from conftest import BEAM, PROGRAM, ROOT
from contact_cases import CUBE, SQUARE
from results import history
from shapes import brick_mesh, write_msh, write_splat_crust


def new_and_run(pliant, file, *options, ranks=1):
    case = pliant.report("new", file, *options, ranks=ranks)["case"]
    summary = pliant.report("run", case, "--out", "out", ranks=ranks)
    return tomllib.loads((pliant.folder / case).read_text()), summary


@pytest.mark.parametrize("unit", [1, 1000])
def test_a_new_mesh_sags_a_little_in_any_unit(pliant, unit):
    points, cells = brick_mesh(range(3), range(9), range(3))
    write_msh(pliant.folder / "bar.msh", unit * points, cells)
    case, summary = new_and_run(pliant, "bar.msh", ranks=2)
    assert case["body"][0]["fix"][0]["on"].startswith("y < ")
    assert 0.002 < summary["max_displacement"] / (8 * unit) < 0.05
    study = pliant.report("converge", "bar.toml", "--set", "body.0.scale=2")
    tip = study["probes"]["tip"]
    assert 0 < tip["error"] < -0.1 * tip["extrapolated"][2]
    assert study["warnings"] == []


def test_a_new_mesh_with_no_flat_end_is_held_all_the_same(pliant):
    points, cells = brick_mesh(range(4), range(4), range(4))
    tilt, _ = np.linalg.qr(np.random.default_rng(1).normal(size=(3, 3)))
    write_msh(pliant.folder / "tilted.msh", points @ tilt, cells)
    assert 0 < new_and_run(pliant, "tilted.msh")[1]["max_displacement"] < 0.3
    (warning,) = pliant.report("converge", "tilted.toml", "--levels", 2, ranks=2)["warnings"]
    assert "fix 'fix_0' ends between nodes" in warning


def test_a_surface_gets_a_static_case_on_request(pliant):
    case, summary = new_and_run(pliant, ROOT / "inputs/shapes/bracket.obj", "--static", "--up=z")
    assert case["body"][0]["order"] == 2
    assert summary["reactions"]["fix_0"]["force"][2] == pytest.approx(9.81 * 1000 * 27180)


def write_two_bricks(path):
    write_msh(path, *brick_mesh(range(4), range(2), range(2), lambda x, y, z: not 1 < x < 2))


@pytest.mark.parametrize(
    "file, write, options, gravity",
    [
        ("cube.obj", lambda path: path.write_text(CUBE), [], [0, -9.81, 0]),
        ("outline.obj", lambda path: path.write_text(SQUARE), [], [0, -9.81]),
        ("scan.ply", write_splat_crust, [], [0, 9.81, 0]),
        ("scan.ply", write_splat_crust, ["--up=z"], [0, 0, -9.81]),
        ("two.msh", write_two_bricks, [], [0, 0, -9.81]),
    ],
)
def test_other_shapes_land_on_a_floor(pliant, file, write, options, gravity):
    write(pliant.folder / file)
    case, summary = new_and_run(pliant, file, *options)
    assert case["gravity"] == gravity
    assert 0 < summary["min_gap"] < 0.005
    assert 0.04 < history(pliant.folder / "out")["max_displacement"].max() < 0.3


def test_an_awkward_name_stays_text_and_leads_from_the_case_to_the_file(pliant):
    name = 'é <b>&"$(x) \\ #.msh'
    write_msh(pliant.folder / name, *brick_mesh(range(5), range(2), range(2)))
    (pliant.folder / "cases").mkdir()
    case, _ = new_and_run(pliant, name, "-o", "cases/first.toml")
    assert case["body"][0]["file"] == f"../{name}"


def test_new_keeps_an_edited_case_and_writes_none_for_a_bad_file(pliant):
    (pliant.folder / "outline.obj").write_text(SQUARE)
    (pliant.folder / "outline.toml").write_text("mine")
    assert "--overwrite" in pliant.refusal("new", "outline.obj", ranks=2)
    assert "2D" in pliant.refusal("new", "outline.obj", "--overwrite", "--up=z")
    assert (pliant.folder / "outline.toml").read_text() == "mine"
    assert "no such file" in pliant.refusal("new", "absent.obj", ranks=2)
    assert not (pliant.folder / "absent.toml").exists()


def test_check_warns_of_a_body_in_millimetres(pliant):
    assert pliant.report("check", *pliant.case(BEAM))["warnings"] == []
    words = pliant.case(BEAM, "body.0.scale=2000", "body.0.probe=[]")
    (warning,) = pliant.report("check", *words)["warnings"]
    assert "scale = 0.001" in warning


def test_the_schema_takes_every_input_and_refuses_what_the_parser_does(pliant):
    schema = pliant.report("schema")
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema)
    documents = [tomllib.loads(path.read_text()) for path in (ROOT / "inputs").rglob("*.toml")]
    cases = [document for document in documents if "analysis" in document]
    assert len(cases) > 20
    for case in cases:
        validator.validate(case)
    for good, bad in [
        ("young", "yung"),
        ('"static"', '"still"'),
        ("[8, 2, 2]", "[8, 2.5, 2]"),
        ("at = [4, 0.5, 0.5]", ""),
    ]:
        assert not validator.is_valid(tomllib.loads(BEAM.replace(good, bad)))
        pliant.refusal("check", *pliant.case(BEAM.replace(good, bad)))


@pytest.mark.parametrize(
    "typed, offered",
    [
        ("co", ["converge", "compare", "completion"]),
        ("material s", ["show"]),
        ("run beam.toml --ov", ["--overwrite"]),
        ("run beam.toml --set body.0.material.0.yo", ["body.0.material.0.young="]),
        ("run be", []),  # which leaves it to the names of files
    ],
)
def test_bash_completes(typed, offered):
    script = f"""source cmake/completion.bash "$PROGRAM"
COMP_WORDS=(pliant {typed}) COMP_CWORD={len(typed.split())}
_pliant; echo "${{COMPREPLY[@]}}"
"""
    environment = {**os.environ, "PROGRAM": str(PROGRAM)}
    output = subprocess.check_output(["bash", "-c", script], cwd=ROOT, env=environment, text=True)
    assert output.split() == offered
