"""Writes the files that the fuzzer starts from: a folder for each reader, under the one named."""

import re
import shutil
import struct
import sys
import tempfile
from pathlib import Path

import numpy as np
import peers
from plyfile import PlyData, PlyElement
from shapes import write_splat_crust

ROOT = Path(__file__).resolve().parents[2]
LARGEST = 6000  # bytes; larger seeds only slow the search
READERS = {"msh": "gmsh", "inp": "abaqus", "mesh": "medit"}

ASSEMBLY = """*Part, name=P
*Node, nset=all
1, 0., 0., 0.
2, 1.D0, , 0.
3, 0, 1, 0
4, 0, 0, 1
*Element, type=C3D4,
 elset=solid
1, 1, 2, 3, 4
*End Part
*Assembly, name=A
*Instance, name=a, part=P
*Nset, nset=own, generate
1, 400, 2
*End Instance
*Instance, name=b, part=P
2, 0, 0
1, 1, 0, 1, 1, 7, 90
*End Instance
*Nset, nset=base, instance=b
1, 2
*Nset, nset="both ends"
base, a.4, a.own
*Nset, nset=inner, elset=b.solid
*Surface, type=ELEMENT, name=side
a.solid, S1
*Surface, type=NODE, name=tips
base
*Include, input=a.inp
*End Assembly
"""
TYPED = {
    "abaqus": [ASSEMBLY, ASSEMBLY.replace("*Include, input=a.inp\n", "")],
    "csv": [
        "x;y;z\n0;0;0\n1,5;0;2\n",
        "# test 3\nStrain\tTrue stress\n%\tMPa\n1\t2\n2\t3\n4\t5\n",
    ],
    "formula": [
        "mu/2 * (I1 - 3) - mu*log(J) + k/2 * (J - 1)^2",
        "sum(pow(s, 2) + s**-2 - 2) + max(0, tanh(I2 - 3))^3 + abs(cosh(sqrt(I3) - 1) - 1)",
    ],
    "geojson": [
        '{"type":"FeatureCollection","features":[{"type":"Feature","properties":{"a":1.5,"b":"c"},'
        '"geometry":{"type":"GeometryCollection","geometries":[{"type":"MultiPolygon",'
        '"coordinates":[[[[170,0],[-170,0],[-170,-90],[170,0]]]]},'
        '{"type":"LineString","coordinates":[[0,1],[200,3]]}]}}]}'
    ],
    "mtl": ['newmtl a b\nKd 1 0.5 0\nNs 9\nmap_Kd -s 1 1 1 -clamp on "C:\\a b.png"\nbump b.png\n'],
    "obj": [
        "mtllib a.mtl\nv 0 0 0\nv 2 0 0\nv 1 0,5 0\nv 2 2 0\nv 0 2 0\nvt 0 1\nusemtl a\n"
        "f -5/1 -4/1/1 3//1 \\\n4 5\nl 1 2 3\n"
    ],
    "off": ["COFF 4 1 0\n0 0 0 1 1 1\n1 0 0\n1 1 0\n0 1 0\n4 0 1 2 3 255 0 0\n"],
    "tetgen": [
        "4 3 1 1\n1 0 0 0 7 1\n2 1 0 0 7 1\n3 0 1 0 7 0\n4 0 0 1 7 2\n\f1 4 1\n1 1 2 3 4 2\n"
        "\f1 1\n1 1 2 3 5\n",
        "6 2\n0 0 0\n1 2 0\n2 0 2\n3 1 1\n4 0 1\n5 1 0\n\f1 6 0\n0 0 1 2 3 4 5\n",
    ],
    "xyz": ["2\n//X;Y;Z;R;G;B\n1,5;2;3;255;0;0\n4;5;6;0;9;0\n", "1 2 3 0 0 1 .5 .5 1 # a\n" * 3],
}


def spz(version):
    """Two splats of degree 1. The fuzzer zips the older versions itself."""
    widths = [6 if version == 1 else 9, 1, 3, 3, 3 if version < 3 else 4, 9]
    arrays = [bytes(range(2 * width)) for width in widths]
    header = struct.pack("<4sII4B", b"NGSP", version, 2, 1, 12, 0, 6 * (version == 4))
    if version < 4:
        return header + b"".join(arrays)
    frames = [struct.pack("<IBBHB", 0xFD2FB528, 32, len(a), 8 * len(a) + 1, 0) + a for a in arrays]
    table = b"".join(struct.pack("<QQ", len(frame), len(frame) - 9) for frame in frames)
    return header + struct.pack("<I12x", 32) + table + b"".join(frames)


def write_clouds(folder):
    def element(name, columns, kind):
        return PlyElement.describe(np.ones(2, [(column, kind) for column in columns]), name)

    write_splat_crust(folder / "gaussians.ply", count=17)
    ranged = [*"xyzrgb", "scale_x", "scale_y", "scale_z"]
    packed = [
        element("chunk", [f"{end}_{name}" for end in ["min", "max"] for name in ranged], "f4"),
        element(
            "vertex", [f"packed_{n}" for n in ["position", "rotation", "scale", "color"]], "u4"
        ),
        element("sh", [f"f_rest_{k}" for k in range(9)], "u1"),
    ]
    for text in [False, True]:
        PlyData(packed, text).write(folder / f"packed_{text}.ply")
        PlyData([element("vertex", "xyzrgb", "f4")], text).write(folder / f"plain_{text}.ply")


def toml_seeds():
    """Each after a letter for its kind, and naming the files that the fuzzer provides."""
    kinds = {"earth": "e", "fit": "f", "generated": "m", "sweeps": "s"}
    for path in sorted((ROOT / "inputs").rglob("*.toml")):
        text = re.sub(r'"[^"]*\.(csv|obj|mesh|splat)"', r'"a.obj"', path.read_text())
        text = re.sub(r"#.*", "", text).replace("/", "*")
        yield kinds.get(path.parent.name, "c") + text


def all_seeds():
    with tempfile.TemporaryDirectory() as name:
        peers.write_all(Path(name))
        write_clouds(Path(name))
        for path in sorted(Path(name).iterdir()):
            if path.suffix not in [".node", ".ele"]:
                yield READERS.get(path.suffix[1:], path.suffix[1:]), path.read_bytes()
    yield from ((reader, text.encode()) for reader, texts in TYPED.items() for text in texts)
    yield from (("toml", text.encode()) for text in toml_seeds())
    yield from (("spz", spz(version)) for version in range(1, 5))
    yield "splat", (ROOT / "inputs/shapes/pear.splat").read_bytes()[:96]
    for name in ["fit/tension.csv", "fit/flat_4mm.csv", "shapes/arm/hand.csv"]:
        yield "csv", b"".join((ROOT / "inputs" / name).read_bytes().splitlines(True)[:6])


if __name__ == "__main__":
    seeds = Path(sys.argv[1])
    shutil.rmtree(seeds, ignore_errors=True)
    for number, (reader, data) in enumerate(all_seeds()):
        if len(data) <= LARGEST:
            (seeds / reader).mkdir(parents=True, exist_ok=True)
            (seeds / reader / str(number)).write_bytes(data)
