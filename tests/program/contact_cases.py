"""Small cases with contact, from dictionaries. The last axis is up, in 2D as in 3D."""

import json

import h5py
import numpy as np
from results import frames

G = 9.81
DISTANCE = 1e-3
CUBE = """v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1
f 1 4 3 2\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8
"""
SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nl 1 2 3 4 1\n"


def toml(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value)


def vector(dimension, x, y, z):
    """In 2D, y is left out."""
    return [x, y, z] if dimension == 3 else [x, z]


def up(dimension):
    return "xyz"[dimension - 1]


def body(name, young=1e6, poisson=0.3, **keys):
    material = {"law": "neo_hookean", "young": young, "poisson": poisson, "density": 1000}
    return {"name": name, "material": [material], **keys}


def box(dimension, low, high):
    return {"min": vector(dimension, *low), "max": vector(dimension, *high)}


def block(name, low, high, cells=(2, 2, 2), dimension=3, **keys):
    shape = box(dimension, low, high) | {"cells": vector(dimension, *cells)}
    return body(name, box=shape, **keys)


def probe(dimension, *at):
    return [{"name": "spot", "at": vector(dimension, *at)}]


def floor(dimension=3, **keys):
    plane = {"point": [0] * dimension, "normal": vector(dimension, 0, 0, 1)}
    return {"name": "floor", "plane": plane, **keys}


def scene(bodies, obstacles=(), step=0.02, steps=12, dimension=3, contact=None, **keys):
    """A dynamic case under gravity, unless `keys` say otherwise."""
    case = {
        "analysis": "dynamic",
        "gravity": vector(dimension, 0, 0, -G),
        "time": {"step": step, "end": round(step * steps, 12)},
        "contact": {"distance": DISTANCE, **(contact or {})},
        "body": bodies,
        **({"obstacle": obstacles} if obstacles else {}),
        **keys,
    }
    return "".join(f"{key} = {toml(value)}\n" for key, value in case.items())


def static_scene(bodies, obstacles=(), steps=2, dimension=3, **keys):
    keys |= {"analysis": "static", "gravity": [0] * dimension}
    return scene(bodies, obstacles, 1 / steps, steps, dimension, **keys)


def track(folder, name, field="points"):
    """A point field of one body or obstacle, frame by frame."""
    first = 0
    with h5py.File(folder / "result.vtkhdf", "r", locking=False) as file:
        for p in range(int(file["Pliant"].attrs["parts"])):
            part = file[f"Pliant/part_{p}"].attrs
            last = first + int(part["points"])
            if np.bytes_(part["name"]).decode() == name:
                return np.array([frame[field][first:last] for frame in frames(folder)])
            first = last
    raise KeyError(name)
