"""Laws in bodies, and the commands that inspect and invent them."""

import csv
import math
import xml.dom.minidom

import numpy as np
import pytest
from conftest import BEAM, DYNAMIC, ROOT

INPUTS = ROOT / "inputs/materials"
APART = "contact = { bodies = false, self = false }\n"
NEO_HOOKE = "mu/2*(I1 - 3) - mu*log(J) + lambda/2*log(J)^2"
TYPED_BEAM = (
    BEAM.replace('law = "neo_hookean"\nyoung = 5e6\npoisson = 0.3', f'formula = "{NEO_HOOKE}"')
    + '[parameters]\nmu = "5e6/2.6"\nlambda = "1.5*mu"\n'
)


def pulled_cubes(materials, stress):
    """A unit cube of each material, on three planes of symmetry."""
    fixes = ", ".join(f'{{ on = "{a} < {a}min + 1e-9", axes = "{a}" }}' for a in "xyz")
    return f'analysis = "static"\n{APART}' + "".join(
        f"""[[body]]
box = {{ min = [0, {2 * k}, 0], max = [1, {2 * k + 1}, 1], cells = [1, 1, 1] }}
material = [{{ {material} }}]
fix = [{fixes}]
load = [{{ on = "x > 1 - 1e-9", traction = [{stress}, 0, 0] }}]
probe = [{{ at = [1, {2 * k + 1}, 1] }}]
"""
        for k, material in enumerate(materials)
    )


def motions(summary):
    return np.array([probe["displacement"] for probe in summary["probes"].values()])


def table(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(("poisson", "ranks"), [(0.3, 1), (0.499, 2)])
def test_small_tension_gives_back_the_moduli_of_every_law(pliant, poisson, ranks):
    names = [law["name"] for law in pliant.report("material", "list")["laws"] if law["is_material"]]
    moduli = f"young = 2e5, poisson = {poisson}"
    laws = [f'law = "{name}", {moduli}' for name in names if name != "formula"]
    laws.append(f'formula = "sum((s - 1)^2 + (s - 1)^4)", {moduli}')
    words = ["--young", 2e5, "--poisson", poisson, "--count", 4, "-o", "laws"]
    files = pliant.report("material", "generate", *words)["files"]
    laws += [f'include = "laws/{name}"' for name in files]
    knobs = ["alpha = 1", "alpha = 0", "alpha = 0.5", "alpha = 2, barrier = true"]
    case = pulled_cubes([f"{law}, {knob}" for law in laws for knob in knobs], 0.2)
    strains = motions(pliant.run(case, ranks=ranks))
    assert len(strains) == 4 * 19
    assert 0.2 / strains[:, 0] == pytest.approx(2e5, rel=1e-4)
    assert -strains[:, 1:] / strains[:, :1] == pytest.approx(poisson, rel=1e-4)


def test_large_tension_lies_on_the_curves_that_are_shown(pliant):
    names = ["hencky", "ogden", "spline", "symmetric_arap", "yeoh"]
    laws = [f'law = "{name}", young = 1e6, poisson = 0.4, alpha = 1.5' for name in names]
    stretches = 1 + motions(pliant.run(pulled_cubes(laws, 3e5)))
    pliant.report("material", "distance", *names, "--poisson", 0.4, "--alpha", 1.5, "-o", "lab")
    rows = table(pliant.folder / "lab/curves.csv")
    for name, (along, across, _) in zip(names, stretches, strict=True):
        curve = [row for row in rows if row["law"].startswith(name) and row["test"] == "uniaxial"]
        t, width, stress = (
            [float(row[key]) for row in curve] for key in ("stretch", "s2", "nominal_stress")
        )
        assert np.interp(along, t, stress) == pytest.approx(3e5, rel=2e-4)
        assert np.interp(along, t, width) == pytest.approx(across, rel=2e-4)


FLAT = [
    "body.0.box={ min = [0, 0], max = [4, 1], cells = [8, 2] }",
    "body.0.probe.0.at=[4, 0.5]",
    "gravity=[0, -9.81]",
]
FLOOR = "obstacle=[{ plane = { point = [0, 0, -0.1], normal = [0, 0, 1] } }]"
BODIES = {
    "quadratic": ["body.0.order=2"],
    "flat": [*FLAT, "body.0.order=2"],
    "reduced": ["body.0.skinning_modes=4"],
    "meshfree": ["body.0.method=rkpm", "body.0.skinning_modes=0", "body.0.kernels=40"],
    "damped on a floor": [*DYNAMIC, "time.damping.stiffness=0.01", FLOOR],
    "modal": [*DYNAMIC, "time.integrator=modal", "modes.count=3"],
    "sagged": [*DYNAMIC, "body.0.rest=under_gravity", 'body.0.velocity=[0, "x/4", 0]'],
}


@pytest.mark.parametrize("settings", BODIES.values(), ids=BODIES)
def test_typed_neo_hooke_is_the_built_in_one_in_every_kind_of_body(pliant, settings):
    typed, built_in = (
        pliant.run(case, *settings, "solver.tolerance=1e-12") for case in (TYPED_BEAM, BEAM)
    )
    tip = motions(built_in)
    assert np.linalg.norm(tip) > 0.01
    assert np.linalg.norm(motions(typed) - tip) < 1e-10 * np.linalg.norm(tip)
    assert typed["strain_energy"] == pytest.approx(built_in["strain_energy"], rel=1e-10)


def test_a_stored_case_reruns_without_the_file_that_it_included(pliant):
    pliant.report("material", "generate", "--young", 5e6, "-o", ".")
    case = BEAM.replace('law = "neo_hookean"\nyoung = 5e6\npoisson = 0.3', 'include = "law_1.toml"')
    first = pliant.run(case, ranks=3)
    (pliant.folder / "law_1.toml").unlink()
    again = pliant.run(pliant.folder / "out/case.toml", out="again")
    assert motions(again) == pytest.approx(motions(first), abs=1e-7)
    assert "case.toml:8: there is no file" in pliant.refusal(
        "run", *pliant.case(case), "--overwrite"
    )


def test_a_formula_that_is_no_material_is_refused_once_on_all_ranks(pliant):
    words = pliant.case(TYPED_BEAM.replace("I1", "s1^2 + 2*s2^2"))
    assert "case.toml:8: the formula is not symmetric" in pliant.refusal("run", *words, ranks=2)
    assert "stressed at rest" in pliant.refusal("material", "show", "--formula", "I1", ranks=2)


def test_show_gives_the_limits_the_volume_term_and_files_that_it_does_not_replace(pliant):
    name = "R&D, <1>.toml"
    (pliant.folder / name).write_text('law = "hencky"\nyoung = 2.6\npoisson = 0.3')
    report = pliant.report("material", "show", name, "-o", "lab")
    assert report["stable"]["uniaxial"][1] == pytest.approx(math.e)
    assert (report["mu"], report["volume_term"]["lambda"]) == pytest.approx((1, 1.5))
    for row in table(pliant.folder / "lab/curves.csv"):
        t = float(row["stretch"])
        assert row["law"] == name
        if row["test"] == "uniaxial":
            assert float(row["nominal_stress"]) == pytest.approx(2.6 * math.log(t) / t)
            assert row["stable"] == ("1" if t < math.e else "0")
    for picture in ("landscape.svg", "uniaxial.svg", "volume.svg"):
        texts = xml.dom.minidom.parse(str(pliant.folder / "lab" / picture))
        assert any(name in text.firstChild.data for text in texts.getElementsByTagName("text"))
    assert "--overwrite" in pliant.refusal("material", "show", "stvk", "-o", "lab")
    assert "volume_term" not in pliant.report(
        "material", "show", "stvk", "-o", "lab", "--overwrite"
    )


def test_distance_equalizes_first(pliant):
    (pliant.folder / "typed.toml").write_text(
        f'formula = "{NEO_HOOKE}"\nparameters = {{ mu = 2, lambda = 8 }}'
    )
    report = pliant.report("material", "distance", "neo_hookean", "typed.toml", "stvk")
    assert report["poisson"] == pytest.approx(0.4)
    _, same, other = report["distances"][0]
    assert same < 1e-12 and other > 1


def test_the_generated_inputs_are_what_generate_writes(pliant):
    words = ["--young", 2e4, "--poisson", 0.4, "--density", 1000, "--count", 6, "-o", "."]
    for name in pliant.report("material", "generate", *words)["files"]:
        assert (pliant.folder / name).read_text() == (INPUTS / "generated" / name).read_text()


@pytest.mark.parametrize("name", ["hung_row", "knob"])
def test_laws_with_the_same_moduli_hang_differently(pliant, name):
    drops = np.sort(-motions(pliant.run(INPUTS / f"{name}.toml"))[:, 2])
    assert drops[-1] > 1.3 * drops[0] > 0


def test_a_law_that_locks_stays_within_its_limit(pliant):
    summary = pliant.run(INPUTS / "typed.toml")
    assert 1.5 < 1 + motions(summary)[0, 0] / 0.1 < math.sqrt(3 + 4)
