"""The poses of the arm of inputs/contact/arm.toml, whose links are placed as they are at t = 0."""

import itertools

import numpy as np

from .fields import Reals, lengths

SHOULDER = np.array([-0.3, 0, 0.14])
LINK = 0.25
STEP, END = 0.02, 1.8
# The wrist rests at each of these times and places.
WAYPOINTS = [
    (0.0, (0, 0, 0.3)),
    (0.3, (0, 0, 0.17)),
    (0.45, (0, 0.04, 0.17)),
    (0.6, (0, 0.04, 0.17)),
    (0.95, (0, 0.04, 0.3)),
    (1.35, (-0.12, -0.2, 0.27)),
]


def _wrist(time: float) -> Reals:
    place = np.array(WAYPOINTS[0][1], float)
    for (start, before), (end, after) in itertools.pairwise(WAYPOINTS):
        s = np.clip((time - start) / (end - start), 0, 1)
        place += s * s * (3 - 2 * s) * np.subtract(after, before)
    return place


def _links(time: float) -> dict[str, tuple[Reals, float, float]]:
    """Each link's first joint, its heading about z, and its rise above the level."""
    wrist = _wrist(time)
    reach = wrist - SHOULDER
    heading = np.arctan2(reach[1], reach[0])
    rise = np.arcsin(reach[2] / lengths(reach))
    bend = np.arccos(lengths(reach) / (2 * LINK))
    elbow = SHOULDER + LINK * _rotation(_turn(heading, rise + bend))[:, 0]
    return {
        "upper_arm": (SHOULDER, heading, rise + bend),
        "forearm": (elbow, heading, rise - bend),
        "hand": (wrist, 0, 0),
    }


def _turn(heading: float, rise: float) -> Reals:
    """The quaternion that raises the x axis, and then turns it about z."""
    halves = [heading / 2, -rise / 2]
    (cos_z, cos_y), (sin_z, sin_y) = np.cos(halves), np.sin(halves)
    return np.array([cos_z * cos_y, -sin_z * sin_y, cos_z * sin_y, sin_z * cos_y])


def _rotation(turn: Reals) -> Reals:
    cross = np.cross(np.eye(3), turn[1:])
    return np.asarray(np.eye(3) + 2 * turn[0] * cross + 2 * cross @ cross)


def poses_text(link: str) -> str:
    first_joint, _, first_rise = _links(0)[link]
    lines = ["t,x,y,z,qw,qx,qy,qz"]
    for time in STEP * np.arange(round(END / STEP) + 1):
        joint, heading, rise = _links(time)[link]
        turn = _turn(heading, rise - first_rise)
        row = np.array([time, *(joint - _rotation(turn) @ first_joint), *turn])
        lines.append(",".join(f"{value:g}" for value in row.round(6) + 0.0))
    return "\n".join([*lines, ""])
