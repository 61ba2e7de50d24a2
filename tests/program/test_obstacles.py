"""Obstacles of every shape hold bodies, and move as they are told."""

import numpy as np
import pytest
from contact_cases import (
    CUBE,
    DISTANCE,
    SQUARE,
    G,
    block,
    box,
    floor,
    probe,
    scene,
    track,
    up,
    vector,
)
from intersections import assert_apart
from results import history

in_2d_and_3d = pytest.mark.parametrize("dimension", [2, 3])


def slab(dimension, x=0.0):
    keys = {"young": 1e7, "probe": probe(dimension, x, 0, DISTANCE)}
    low, high = (x - 0.05, -0.05, DISTANCE), (x + 0.05, 0.05, 0.03)
    return block("slab", low, high, (2, 2, 1), dimension, **keys)


def shapes(dimension):
    """Each has its top at the origin."""
    left, middle, right = (vector(dimension, x, 0, -0.3) for x in (-0.2, 0, 0.2))
    turned = {"rotate": {"axis": [0, 0, 1], "degrees": 90}, "center": middle}
    return {
        "plane": {"plane": floor(dimension)["plane"]},
        "sphere": {"sphere": {"center": middle, "radius": 0.3}},
        "capsule": {"capsule": {"from": left, "to": right, "radius": 0.3}},
        "box": {"box": box(dimension, (-0.2, -0.2, -0.1), (0.2, 0.2, 0))},
        "narrow box": {"box": box(dimension, (-0.02, -0.2, -0.1), (0.02, 0.2, 0))},
        "placed box": {"box": box(dimension, (1, 1, 1), (3, 3, 3)), "scale": 0.3, **turned},
        "file": {"file": "shape.obj", "scale": 0.6, **turned},
    }


@in_2d_and_3d
@pytest.mark.parametrize("shape", shapes(3))
def test_a_slab_rests_on_every_shape(pliant, dimension, shape):
    (pliant.folder / "shape.obj").write_text(CUBE if dimension == 3 else SQUARE)
    stand = {"name": "stand", **shapes(dimension)[shape]}
    summary = pliant.run(scene([slab(dimension)], [stand], 0.05, 10, dimension, {"friction": 0.5}))
    out = pliant.folder / "out"
    assert_apart(out)
    force = summary["obstacles"]["stand"]["force"][dimension - 1]
    assert force == pytest.approx(summary["mass"] * G, rel=1e-3)
    assert -DISTANCE < summary["probes"]["spot"]["displacement"][dimension - 1] < 0.1 * DISTANCE
    assert -0.01 < track(out, "stand")[-1, :, dimension - 1].max() < 1e-12


@in_2d_and_3d
@pytest.mark.parametrize("shape", ["plane", "sphere", "box"])
def test_a_rising_obstacle_pushes_with_the_weight_and_the_inertia(pliant, dimension, shape):
    motion = {"displacement": vector(dimension, 0, 0, "0.5 * 4 * t^2")}
    lift = {"name": "lift", "motion": motion, **shapes(dimension)[shape]}
    summary = pliant.run(scene([slab(dimension)], [lift], 0.05, 10, dimension, {"friction": 0.5}))
    assert_apart(pliant.folder / "out")
    found = summary["obstacles"]["lift"]
    assert found["force"][dimension - 1] == pytest.approx(summary["mass"] * (G + 4), rel=1e-3)
    assert found["displacement"][dimension - 1] == pytest.approx(0.5)


@pytest.mark.parametrize("moved_by", ["motion", "poses"])
def test_a_turntable_carries_a_slab_along(pliant, moved_by):
    rows = [
        (
            t,
            0.1 * t * t,
            0,
            0.05 * t * t,
            np.cos(np.pi / 8 * t * t),
            0,
            0,
            np.sin(np.pi / 8 * t * t),
        )
        for t in np.linspace(0, 1, 21)
    ]
    header = "t,x,y,z,qw,qx,qy,qz"
    np.savetxt(pliant.folder / "poses.csv", rows, delimiter=",", header=header, comments="")
    turn = {"axis": [0, 0, 1], "center": [0, 0, 0], "degrees": "45 * t^2"}
    ways = {
        "motion": {"rotate": turn, "displacement": ["0.1 * t^2", 0, "0.05 * t^2"]},
        "poses": "poses.csv",
    }
    table = {"name": "table", **shapes(3)["box"], moved_by: ways[moved_by]}
    pliant.run(
        scene([slab(3, x=0.12)], [table], 0.05, 20, contact={"friction": 0.5, "creep": 1e-4})
    )
    assert_apart(pliant.folder / "out")
    rotation = np.array([[1, -1, 0], [1, 1, 0], [0, 0, 2**0.5]]) / 2**0.5
    for name, tolerance in (("table", 1e-9), ("slab", DISTANCE)):
        first, *_, last = track(pliant.folder / "out", name)
        assert np.abs(last - (first @ rotation.T + (0.1, 0, 0.05))).max() < tolerance


def test_a_fast_obstacle_does_not_jump_over_a_body(pliant):
    bat = {"name": "bat", "box": box(3, (-0.2, -0.2, -0.302), (0.2, 0.2, -0.3))}
    bat["motion"] = {"displacement": [0, 0, "50 * t"]}
    pliant.run(scene([slab(3)], [bat], 0.01, 3))
    assert_apart(pliant.folder / "out")
    struck, bat = (track(pliant.folder / "out", name)[..., 2] for name in ("slab", "bat"))
    assert bat[-1].max() == pytest.approx(1.2)
    assert all(struck.min(axis=1) > bat.max(axis=1))


def press(dimension, value, travel):
    force = {"axis": vector(dimension, 0, 0, -1), "value": value, "travel": travel}
    return {"name": "press", "box": box(dimension, (-1, -1, 0.12), (1, 1, 0.2)), "force": force}


def pad(dimension):
    fixes = [{"on": f"{up(dimension)} < 1e-9"}]
    return block("pad", (0, 0, 0), (0.5, 0.5, 0.1), (2, 2, 2), dimension, poisson=0, fix=fixes)


@pytest.mark.parametrize(
    "dimension, analysis, ranks", [(2, "dynamic", 1), (3, "dynamic", 2), (3, "static", 1)]
)
def test_a_pushed_obstacle_presses_with_its_force(pliant, dimension, analysis, ranks):
    keys = {"analysis": analysis, "gravity": [0] * dimension}
    case = scene(
        [pad(dimension)], [press(dimension, "2e4 * t", [0, 1])], 0.25, 4, dimension, **keys
    )
    summary = pliant.run(case, ranks=ranks)
    assert_apart(pliant.folder / "out")
    rows = history(pliant.folder / "out")
    forces = rows[f"obstacle.press.force.{up(dimension)}"]
    assert forces[1:] == pytest.approx(-2e4 * rows["time"][1:], rel=1e-3)
    stretch = np.roots([1, 2e4 / 0.5 ** (dimension - 1) / 0.5e6, -1]).max()  # P = μ (λ - 1/λ)
    gap = 0.12 + summary["obstacles"]["press"]["displacement"][dimension - 1] - 0.1 * stretch
    assert 0 < gap < DISTANCE


def test_a_pushed_obstacle_stops_at_the_ends_of_its_travel(pliant):
    obstacle = press(3, "t < 0.25 ? 1e5 : -1e5", [-0.03, 0.025])
    pliant.run(scene([pad(3)], [obstacle], 0.1, 4, gravity=[0, 0, 0]))
    underside = track(pliant.folder / "out", "press")[..., 2].min(axis=1)
    assert underside[1:] == pytest.approx([0.095, 0.095, 0.15, 0.15], abs=0.1 * DISTANCE)
    rows = history(pliant.folder / "out")
    forces = np.interp([0.2, 0.4], rows["time"], rows["obstacle.press.force.z"])
    # The stop takes the rest. The pad is strained by 5%, and by at most 1% more for the gap.
    assert 0.05 < -forces[0] / (1e6 * 0.25) < 0.065
    assert forces[1] == 0


@in_2d_and_3d
@pytest.mark.parametrize("grip", [0.8, 1.3])
def test_fingers_lift_a_block_if_their_friction_exceeds_its_weight(pliant, dimension, grip):
    weight = 1000 * 0.05**dimension * G
    low, high = (0, 0, DISTANCE), (0.05, 0.05, 0.05 + DISTANCE)
    cube = block(
        "cube", low, high, (2, 2, 2), dimension, probe=probe(dimension, 0.025, 0.025, 0.025)
    )
    hand = {"friction": 0.5}
    hand["motion"] = {"displacement": vector(dimension, 0, 0, "0.25 * max(t - 0.2, 0)^2")}
    squeeze = f"t < 0.61 ? {grip * weight} * ramp(t, 0, 0.1) : -1"
    force = {"axis": vector(dimension, -1, 0, 0), "value": squeeze, "travel": [0, 0.03]}
    thumb = {"box": box(dimension, (-0.012, -0.1, -0.2), (-0.002, 0.1, 0.2)), **hand}
    finger = {"box": box(dimension, (0.06, -0.1, -0.2), (0.07, 0.1, 0.2)), "force": force, **hand}
    obstacles = [floor(dimension), thumb, finger]
    pliant.run(scene([cube], obstacles, 0.025, 32, dimension, {"creep": 1e-4}))
    assert_apart(pliant.folder / "out")
    rows = history(pliant.folder / "out")
    held, dropped = np.interp([0.6, 0.8], rows["time"], rows[f"probe.spot.{up(dimension)}"])
    assert held == pytest.approx(0.04 if grip > 1 else 0, abs=2 * DISTANCE)
    assert abs(dropped) < 2 * DISTANCE
