"""Friction follows Coulomb's law."""

import numpy as np
import pytest
from contact_cases import (
    DISTANCE,
    G,
    block,
    box,
    floor,
    probe,
    scene,
    static_scene,
    track,
    up,
    vector,
)
from intersections import assert_apart
from results import history

MU, CREEP = 0.5, 1e-3
FRICTION = {"friction": MU, "creep": CREEP}
in_2d_and_3d = pytest.mark.parametrize("dimension", [2, 3])


def sled(dimension, **keys):
    keys |= {"young": 1e7, "probe": probe(dimension, 0.1, 0.1, 0.02)}
    return block("sled", (0, 0, DISTANCE), (0.2, 0.2, 0.04), (2, 2, 1), dimension, **keys)


def tilted(dimension, slope):
    """Gravity as seen from an incline."""
    return vector(dimension, f"{G} * sin(atan({slope}))", 0, f"-{G} * cos(atan({slope}))")


def speed_at(folder, time):
    rows = history(folder)
    speeds = np.diff(rows["probe.spot.x"]) / np.diff(rows["time"])
    return np.interp(time, rows["time"][1:], speeds)


@in_2d_and_3d
@pytest.mark.parametrize("support", ["plane", "box", "body"])
def test_a_block_on_an_incline_sticks_and_then_slides(pliant, dimension, support):
    bodies, obstacles = [sled(dimension)], []
    corners = (-0.07, -0.06, -0.05), (0.5, 0.27, 0)
    if support == "body":
        fixes = [{"on": f"{up(dimension)} < -0.049"}]
        bodies.append(block("ramp", *corners, (6, 3, 1), dimension, young=1e7, fix=fixes))
    else:
        obstacles = [floor(dimension) if support == "plane" else {"box": box(dimension, *corners)}]
    slope = f"{MU} * (t > 0.61 ? 1.6 : t > 0.31 ? 1.01 : 0.99 * ramp(t, 0.1, 0.2))"
    gravity = tilted(dimension, slope)
    pliant.run(scene(bodies, obstacles, 0.025, 36, dimension, FRICTION, gravity=gravity))
    out = pliant.folder / "out"
    assert_apart(out)
    assert abs(speed_at(out, 0.3)) < CREEP
    assert speed_at(out, 0.6) > 5 * CREEP
    angle = np.arctan(1.6 * MU)
    acceleration = (speed_at(out, 0.9) - speed_at(out, 0.7)) / 0.2
    assert acceleration == pytest.approx(G * (np.sin(angle) - MU * np.cos(angle)), rel=0.01)


def test_a_stuck_block_creeps_as_the_smoothed_law_says(pliant):
    gravity = tilted(3, f"0.75 * {MU} * ramp(t, 0.1, 0.2)")
    pliant.run(scene([sled(3)], [floor()], 0.025, 14, contact=FRICTION, gravity=gravity))
    # At s times the creep speed, friction is 2s - s² of its limit.
    assert speed_at(pliant.folder / "out", 0.35) == pytest.approx(0.5 * CREEP, rel=0.02)


@pytest.mark.parametrize("own", [0, 0.2])
def test_an_obstacles_own_friction_brakes_a_block_along_its_path(pliant, own):
    pliant.run(scene([sled(3, velocity=[0.6, 0.8, 0])], [floor(friction=own)], contact=FRICTION))
    velocities = track(pliant.folder / "out", "sled", "velocity").mean(axis=1)
    braking = (velocities[6, :2] - velocities[11, :2]) / 0.1
    assert braking == pytest.approx(own * G * np.array([0.6, 0.8]), rel=0.01, abs=1e-4)


def test_a_faceted_floor_without_friction_is_not_bumpy(pliant):
    held = [{"on": "z < 1"}]
    ground = block("ground", (-0.07, -0.06, -0.05), (0.6, 0.4, 0), (9, 6, 1), young=1e7, fix=held)
    pliant.run(scene([sled(3, velocity=[1, 0.3, 0]), ground], steps=15))
    velocities = track(pliant.folder / "out", "sled", "velocity").mean(axis=1)
    assert np.abs(velocities[5:] - (1, 0.3, 0)).max() < 0.01


@in_2d_and_3d
def test_a_plate_dragged_over_a_pad_in_a_static_run_pulls_by_its_friction(pliant, dimension):
    fixes = [{"on": f"{up(dimension)} < 1e-9"}]
    pad = block("pad", (0, 0, 0), (0.4, 0.4, 0.1), (4, 2, 2), dimension, fix=fixes)
    plate = {"name": "plate", "box": box(dimension, (-1, -1, 0.1 + DISTANCE), (1, 1, 0.2))}
    path = vector(dimension, "0.05 * ramp(t, 0.25, 1)", 0, "-0.003 * ramp(t, 0, 0.25)")
    plate["motion"] = {"displacement": path}
    contact = {"friction": 0.3, "creep": CREEP}
    summary = pliant.run(static_scene([pad], [plate], 4, dimension, contact=contact))
    force = summary["obstacles"]["plate"]["force"]
    assert force[dimension - 1] < -1000
    assert force[0] == pytest.approx(-0.3 * force[dimension - 1], rel=0.01)


@pytest.mark.parametrize("ranks", [1, 2])
def test_nodal_forces_balance_inertia_and_add_up_to_the_floors(pliant, ranks):
    bodies = [
        block("lower", (0, 0, DISTANCE), (0.3, 0.2, 0.05), (3, 2, 1), velocity=[1, 0, 0]),
        block("upper", (0.05, 0.04, 0.052), (0.2, 0.15, 0.1), (2, 2, 1), velocity=[1, 0.5, 0]),
    ]
    names = [f"{name}_force" for name in ("contact", "friction", "elastic", "external", "reaction")]
    keys = {"time": {"step": 0.01, "end": 0.06, "mass": "lumped"}}
    keys["output"] = {"fields": ["velocity", "mass", *names]}
    summary = pliant.run(scene(bodies, [floor()], contact=FRICTION, **keys), ranks=ranks)

    def both(field):
        return np.hstack([track(pliant.folder / "out", name, field) for name in ("lower", "upper")])

    forces = np.array([both(name)[-1] for name in names])
    inertia = both("mass")[-1, :, None] * np.diff(both("velocity")[-2:], axis=0)[0] / 0.01
    weight = summary["mass"] * G
    assert np.abs(forces.sum(axis=0) - inertia).max() < 1e-5 * weight

    exerted = summary["obstacles"]["floor"]
    normal, friction = forces[:2].sum(axis=1)
    assert normal + friction == pytest.approx(exerted["force"], abs=1e-6 * weight)
    assert normal[:2] == pytest.approx([0, 0], abs=1e-6 * weight)
    assert np.linalg.norm(friction) == pytest.approx(MU * normal[2], rel=0.01)
    # Friction acts across the gaps.
    moment = np.cross(both("points")[-1], forces[0] + forces[1]).sum(axis=0)
    assert moment == pytest.approx(exerted["moment"], abs=2 * DISTANCE * normal[2])


@pytest.mark.parametrize("gap", [0.01, 1, 12])
def test_a_finger_that_is_pushed_from_afar_arrives_and_grips(pliant, gap):
    pad = block("pad", (0, 0, 0), (1, 1, 1), (4, 4, 4), 2, fix=[{"on": "y < 1e-9"}])
    finger = {"name": "finger", "box": {"min": [-9, 1 + gap], "max": [9, 2 + gap]}}
    finger["force"] = {"axis": [0.3, -1], "value": 1e4}
    case = static_scene([pad], [finger], 1, 2, contact={"friction": 0.9})
    along, down = pliant.run(case)["obstacles"]["finger"]["force"]
    assert (0.3 * along - down) / np.hypot(0.3, 1) == pytest.approx(1e4, rel=1e-4)
    assert 0.1 * -down < along < 0.9001 * -down


@pytest.mark.parametrize("young, gap, ranks", [(1e6, 0, 1), (2e11, 1e-3, 2), (4e11, 2e-3, 1)])
def test_contact_alone_holds_a_block_in_a_static_run(pliant, young, gap, ranks):
    cube = block("cube", (0, 0, gap), (0.01, 0.01, 0.01 + gap), dimension=2, young=young)
    contact = {"friction": 0.8, "distance": 1e-5}
    case = scene([cube], [floor(2)], 1, 1, 2, contact, analysis="static", gravity=[2, -G])
    summary = pliant.run(case, ranks=ranks)
    weight = summary["mass"] * np.array([-2, G])
    assert summary["obstacles"]["floor"]["force"] == pytest.approx(weight, rel=1e-3)

    done = pliant.call("run", *pliant.case(case, "contact.friction=0.1"), "--out", "slid")
    assert done.returncode == 3
    assert "may not hold body 'cube'" in done.stderr


@pytest.mark.parametrize("dimension", [2, 3])
@pytest.mark.parametrize("sense", [1, -1])
def test_a_spinning_ball_drags_a_pad_and_feels_the_moment(pliant, dimension, sense):
    down = vector(dimension, 0, 0, "-0.01 * min(4 * t, 1)")
    top = [{"name": "top", "on": f"{up(dimension)} > 0.29", "displacement": down}]
    pad = block("pad", (0, 0, 0), (1, 1, 0.3), (5, 3, 1), dimension, fix=top)
    centre = vector(dimension, 0.5, 0.5, -0.5)
    spin = {"axis": [0, -1, 0] if dimension == 3 else [0, 0, 1], "center": centre}
    ball = {"name": "ball", "sphere": {"center": centre, "radius": 0.5}}
    ball["motion"] = {"rotate": spin | {"degrees": 30 * sense}}
    summary = pliant.run(static_scene([pad], [ball], 4, dimension, contact={"friction": 0.5}))
    ball, top = summary["obstacles"]["ball"], summary["reactions"]["top"]
    assert ball["force"][0] == pytest.approx(-0.5 * sense * ball["force"][-1], rel=0.1)
    # Friction's two forces are a gap apart.
    scale = 2 * DISTANCE * abs(ball["force"][0])
    assert ball["moment"] == pytest.approx(-np.array(top["moment"]), abs=scale)
