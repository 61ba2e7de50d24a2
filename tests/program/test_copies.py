"""Bodies that differ only in their placement share what is built for the first."""

import json

import numpy as np
import pytest
from results import frames
from shapes import brick_mesh, covariances, read_splats, stacked, write_msh, write_splat_crust

MATERIAL = "material = [{ young = 1e5, poisson = 0.3, density = 1000 }]\n"
BOX = "box = { min = [0, 0, 0], max = [1, 0.3, 0.2], cells = [8, 3, 2] }\n"
RKPM = 'method = "rkpm"\nkernels = 100\n'
METHODS = {
    "reduced fem": "skinning_modes = 6\n",
    "reduced rkpm": RKPM + "skinning_modes = 6\n",
    "rkpm": RKPM + "skinning_modes = 0\n",
}
# 70 degrees about (1, 2, 2), and 5 along y.
TURNED = "rotate = { axis = [1, 2, 2], degrees = 70 }\ntranslate = [0, 5, 0]\n"
CROSS = np.cross(np.eye(3), np.array([1, 2, 2]) / 3)
TURN = np.eye(3) + np.sin(np.radians(70)) * CROSS + (1 - np.cos(np.radians(70))) * CROSS @ CROSS
SHIFT = np.array([0, 5, 0])
PRISM = """v 0 0 0\nv 1 0 0\nv 0 0.4 0\nv 0 0 0.3\nv 1 0 0.3\nv 0 0.4 0.3
f 1 3 2\nf 4 5 6\nf 1 2 5 4\nf 2 3 6 5\nf 3 1 4 6
"""


def case(*bodies, step=0.02):
    """Bodies "a", "b" and so on."""
    head = f'analysis = "dynamic"\ntime = {{ step = {step}, end = {3 * step} }}\n'
    head += "solver = { tolerance = 1e-11 }\n"
    return head + "".join(
        f'[[body]]\nname = "{name}"\n{MATERIAL}{keys}'
        for name, keys in zip("abcd", bodies, strict=False)
    )


def along(turn=None, shift=(0, 0, 0), scale=1):
    """The file's x, as an expression in a placed body's coordinates."""
    axis = [1, 0, 0] if turn is None else turn[:, 0] / scale
    return (
        "("
        + " + ".join(f"({a})*({x} - {s})" for a, x, s in zip(axis, "xyz", shift, strict=True))
        + ")"
    )


def flapping(turn=None, shift=(0, 0, 0), scale=1):
    up = [0, 0, 1] if turn is None else turn[:, 2]
    speeds = [f"({u}) * 8 * ({along(turn, shift, scale)} - 0.4)^2" for u in up]
    return f"velocity = {json.dumps(speeds)}\n"


def loaded(name, turn=None, shift=(0, 0, 0)):
    """Held at one end, pressed on the other, shaken in between and probed."""
    x = along(turn, shift)
    turn = np.eye(3) if turn is None else turn
    return f"""fix = [{{ name = "{name}", on = "{x} < 0.01" }}]
load = [{{ on = "{x} > 0.99", pressure = 2e3 }},
        {{ on = "{x} > 0.51", acceleration = {(20 * turn[:, 1]).tolist()} }}]
probe = [{{ name = "{name}", at = {(turn @ [0.9, 0.1, 0.1] + shift).tolist()} }}]
"""


def run(pliant, text, ranks=1, out="out"):
    """The summary, and the lines that tell of copies."""
    done = pliant.call("run", *pliant.case(text), "--out", out, "--json", ranks=ranks)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout), [line for line in done.stderr.splitlines() if "a copy" in line]


def assert_close(actual, expected, share=1e-7):
    assert np.abs(expected).max() > 0
    assert np.abs(np.subtract(actual, expected)).max() < share * np.abs(expected).max()


def last_halves(pliant, name):
    return np.split(frames(pliant.folder / "out")[-1][name], 2)


@pytest.mark.parametrize("ranks", [1, 2, 3])
@pytest.mark.parametrize("method", METHODS)
def test_a_turned_copy_moves_as_the_first_does_turned(pliant, method, ranks):
    first = BOX + METHODS[method] + flapping() + loaded("a")
    copy = BOX + METHODS[method] + TURNED + flapping(TURN, SHIFT) + loaded("b", TURN, SHIFT)
    summary, said = run(pliant, case(first, copy), ranks)
    assert said == ["body 'b' is a copy, and shares the basis of 'a'"]
    a, b = last_halves(pliant, "displacement")
    assert_close(b, a @ TURN.T)
    assert_close(*last_halves(pliant, "von_mises" if "rkpm" in method else "cell von_mises"))
    for table, key in (("probes", "displacement"), ("reactions", "force")):
        assert_close(summary[table]["b"][key], TURN @ summary[table]["a"][key])


@pytest.mark.parametrize("method", METHODS)
def test_a_copy_of_twice_the_size_takes_twice_as_long(pliant, method):
    shape = BOX + METHODS[method]
    alone, _ = run(pliant, case(shape + flapping()), out="alone")
    copy = shape + "scale = 2\n" + TURNED + flapping(TURN, SHIFT, 2)
    both, _ = run(pliant, case(shape, copy, step=0.04))
    expected = frames(pliant.folder / "alone")[-1]["displacement"]
    assert_close(last_halves(pliant, "displacement")[1], 2 * expected @ TURN.T)
    for key in ("kinetic_energy", "strain_energy"):
        assert both[key] == pytest.approx(8 * alone[key], rel=1e-6)
    assert both["mass"] == pytest.approx(9 * alone["mass"])
    score = pliant.report("compare", "out", "out")
    assert max(score["nmse"], score["fit_residual"]) < 1e-6 * score["nmse_of_not_moving"]


def test_a_flat_copy_grows_as_an_area(pliant):
    square = "box = { min = [0, 0], max = [1, 0.3], cells = [8, 3] }\nskinning_modes = 4\n"
    run(pliant, case(square + 'velocity = [0, "x^2"]\n'), out="alone")
    placed = "scale = 2\nrotate = { axis = [0, 0, 1], degrees = 90 }\ntranslate = [-3, 0]\n"
    _, said = run(
        pliant, case(square, square + placed + 'velocity = ["-y^2/4", 0]\n', step=0.04), 2
    )
    assert len(said) == 1
    x, y, z = frames(pliant.folder / "alone")[-1]["displacement"].T
    assert_close(last_halves(pliant, "displacement")[1], 2 * np.column_stack([-y, x, z]))


@pytest.mark.parametrize(
    "method", ["skinning_modes = 6", "skinning_modes = 0", 'method = "fem"\ncells = 800']
)
def test_a_copy_of_a_scan_is_exported_as_the_first_is(pliant, method):
    write_splat_crust(pliant.folder / "crust.ply", count=6000)
    scan = f'file = "crust.ply"\nselect = "x < 0.9"\nkernels = 100\n{method}\n'
    _, said = run(pliant, case(scan + flapping(), scan + TURNED + flapping(TURN, SHIFT)), 2)
    assert len(said) == 1

    def exported(body, *words):
        pliant.report("export", "out", "-o", "x.ply", "--frame", "-1", "--body", body, *words)
        return read_splats(pliant.folder / "x.ply")

    a, b = exported("a"), exported("b")
    assert_close(stacked(b, "", "xyz"), stacked(a, "", "xyz") @ TURN.T + SHIFT, 1e-6)
    assert_close(covariances(b), TURN @ covariances(a) @ TURN.T, 1e-5)
    a, b = exported("a", "--scene"), exported("b", "--scene")
    assert len(b) == 6000
    assert_close(stacked(b, "", "xyz"), stacked(a, "", "xyz"), 1e-6)
    assert_close(covariances(b), covariances(a), 1e-5)
    assert_close(stacked(b, "f_rest_", range(9)), stacked(a, "f_rest_", range(9)), 1e-4)


@pytest.mark.parametrize("method", ["kernels = 100", 'method = "fem"'])
def test_a_copy_stands_where_its_keys_would_put_it_alone(pliant, method):
    (pliant.folder / "prism.obj").write_text(PRISM)
    prism = f'file = "prism.obj"\ncells = 400\n{method}\n'
    placed = 'align = "longest_z"\nsize = 3\nrotate = { axis = [1, 0, 0], degrees = 20 }\n'
    copy = prism + placed + "center = [9, 0, 1]\n"
    alone = pliant.report("check", *pliant.case(case(copy)))["bodies"]["a"]
    done = pliant.call("check", *pliant.case(case(prism + TURNED, copy)), "--json", ranks=3)
    assert "body 'b' is a copy" in done.stderr
    for key in ("min", "max", "mass"):
        assert json.loads(done.stdout)["bodies"]["b"][key] == pytest.approx(alone[key])


@pytest.mark.parametrize("method", ["reduced fem", "reduced rkpm"])
def test_a_body_whose_fix_selects_other_points_has_its_own_basis(pliant, method):
    write_msh(pliant.folder / "bar.msh", *brick_mesh(np.linspace(0, 1, 7), [0, 0.2], [0, 0.2]))
    bar = 'file = "bar.msh"\nvelocity = [0, 0, 1]\n' + METHODS[method]
    left, right = (f'{bar}fix = [{{ on = "{on}" }}]\n' for on in ("x < 0.01", "x > 0.99"))
    bodies = [keys + f"translate = [0, {y}, 0]\n" for y, keys in enumerate([left, right, right])]
    _, said = run(pliant, case(*bodies), 2)
    assert said == ["body 'c' is a copy, and shares the basis of 'b'"]
    rest, *_, last = frames(pliant.folder / "out")
    x, y, _ = rest["points"].T
    is_held = np.where(y < 0.5, x == 0, x == 1)
    assert np.array_equal(np.abs(last["displacement"]).max(axis=1) < 1e-12, is_held)


def test_a_fault_of_a_copy_is_refused_once(pliant):
    shape = BOX + METHODS["reduced rkpm"]
    lost = shape + 'translate = [0, 5, 0]\nprobe = [{ name = "tip", at = [0, 0, 0] }]\n'
    assert "probe 'tip'" in pliant.refusal("check", *pliant.case(case(shape, lost)), ranks=2)
