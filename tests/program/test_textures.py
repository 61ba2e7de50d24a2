"""A simulated body keeps its texture, in pictures and in an exported .obj."""

import re

import numpy as np
import pytest
from conftest import BEAM, ROOT
from PIL import Image
from results import frames

RED, GREEN, BLUE = 0, 1, 2
# The body makes half a turn about z.
TURNED = """
analysis = "static"
[[body]]
name = "thing"
file = "art/thing.obj"
method = "fem"
cells = 300
material = [{ law = "neo_hookean", young = 1, poisson = 0.3 }]
fix = [{ on = "z < 0.01", rotate = { axis = [0, 0, 1], center = [0, 0, 0], degrees = 180 } }]
"""
# The faces that look along y show the whole picture, and the others are plain.
BOX = """mtllib thing.mtl
v -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nv -1 -1 1\nv 1 -1 1\nv 1 1 1\nv -1 1 1
vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1
usemtl painted
f 1/1 2/2 6/3 5/4\nf 3/2 4/1 8/4 7/3
usemtl plain
f 1 4 3 2\nf 5 6 7 8\nf 2 3 7 6\nf 4 1 5 8
"""
MATERIALS = "newmtl painted\nNs 5\nmap_Kd -bm 1 two halves.png\nnewmtl plain\nKd 0 1 0\n"


def write_halves(path):
    """Red on the left, and blue on the right."""
    pixels = np.zeros((32, 64, 3), np.uint8)
    pixels[:, :32, RED] = pixels[:, 32:, BLUE] = 255
    Image.fromarray(pixels).save(path)


def picture(pliant, *words):
    pliant.report("export", "out", "-o", "view.png", *words)
    return np.array(Image.open(pliant.folder / "view.png"), int)


def front_view(pliant, *words):
    """The strongest channel a little to the left and to the right of the middle."""
    pixels = picture(pliant, "--azimuth", "0", "--elevation", "0", "--width", "128", *words)
    return pixels[39, [49, 79]].argmax(axis=1).tolist()


def statements(path, keyword):
    lines = path.read_text().splitlines()
    return [line.split(maxsplit=1)[1] for line in lines if line.startswith(keyword + " ")]


def numbers(path, keyword):
    return np.array([line.split() for line in statements(path, keyword)], float)


@pytest.fixture
def art(pliant):
    folder = pliant.folder / "art"
    folder.mkdir()
    (folder / "thing.obj").write_text(BOX)
    (folder / "thing.mtl").write_text(MATERIALS)
    write_halves(folder / "two halves.png")
    return folder


@pytest.mark.parametrize("method", [[], ["body.0.method=rkpm", "body.0.skinning_modes=2"]])
def test_an_atlas_turns_with_its_body(pliant, art, method):
    pliant.run(TURNED, *method, *(["body.0.kernels=40"] if method else []))
    assert front_view(pliant, "--frame", "0") == [RED, BLUE]
    assert front_view(pliant) == [BLUE, RED]


def test_an_exported_obj_finds_its_picture_and_replaces_no_input(pliant, art):
    pliant.run(TURNED)
    pliant.report("export", "out", "-o", "out/moved.obj", "--frame", "-1")
    obj = pliant.folder / "out/moved.obj"
    for keyword in ("vt", "f", "usemtl"):
        assert statements(obj, keyword) == statements(art / "thing.obj", keyword)
    materials = obj.parent / statements(obj, "mtllib")[0]
    assert statements(materials, "map_Kd") == ["-bm 1 ../art/two halves.png"]
    assert statements(materials, "Ns") == ["5"]

    pliant.report("export", "out", "-o", "art/thing.obj")  # as thing_0000.obj...
    assert (art / "thing.mtl").read_text() == MATERIALS
    for output in ("art/thing.obj", "art/two halves.png"):
        assert "own input" in pliant.refusal("export", "out", "-o", output, "--frame", "0")

    (art / "two halves.png").unlink()
    done = pliant.call("export", "out", "-o", "film.gif", "--width", "64")
    assert done.returncode == 0
    assert "two halves.png: cannot be read" in done.stderr


def test_files_that_nobody_named_replace_none_of_the_users(pliant, art):
    pliant.run(TURNED)
    own = [pliant.folder / name for name in ("posed.mtl", "posed_2.checker.png", "a.mtl")]
    for path in own:
        path.write_text(MATERIALS)
    for _ in range(2):
        pliant.report("export", "out", "-o", "posed.obj", "--frame", "-1", "--texture", "checker")
        assert statements(pliant.folder / "posed.obj", "mtllib") == ["posed_2.mtl"]
        assert statements(pliant.folder / "posed_2.mtl", "map_Kd") == ["posed_2.checker_2.png"]
    pliant.report("export", "out", "-o", "posed.obj")  # as posed_0000.obj...
    assert statements(pliant.folder / "posed_2.mtl", "map_Kd") == ["posed_2.checker_2.png"]

    (pliant.folder / "b.obj").write_text("mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    pliant.report("flatten", "b.obj", "-o", "a.obj", "--texture", "checker")
    assert [path.read_text() for path in own] == 3 * [MATERIALS]


@pytest.mark.parametrize("is_flat", [False, True])
def test_texture_points_without_a_picture_change_no_export(pliant, art, is_flat):
    square = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
    mapped = square + "f 1/1 2/2 3/3 4/4\n" if is_flat else BOX.replace("mtllib thing.mtl", "")
    flat = ["body.0.fix.0.rotate.center=[0, 0]", "body.0.fix.0.on='y < 0'"]
    exports = []
    for text in (mapped, re.sub(r"/\d|vt .*", "", mapped)):
        (art / "thing.obj").write_text(text)
        pliant.run(TURNED, *(flat if is_flat else []))
        pliant.report("export", "out", "-o", "a.obj", "--frame", "-1")
        exports.append((statements(pliant.folder / "a.obj", "v"), picture(pliant, "--width", "64")))
    assert exports[0][0] == exports[1][0]
    assert np.array_equal(exports[0][1], exports[1][1])


def test_a_sphere_map_carries_a_picture(pliant, art):
    whale = ROOT / "inputs/shapes/whale.obj"
    faces = "".join(f"f {face}\n" for face in statements(whale, "f"))
    points = numbers(whale, "v")
    directions = points / np.linalg.norm(points, axis=1, keepdims=True)
    # The map is a quarter turn from the body, whose +x goes to the sphere's +y: east, and blue.
    on_sphere = directions[:, [1, 0, 2]] * [-1, 1, 1]
    (art / "map.obj").write_text("".join(f"v {x} {y} {z}\n" for x, y, z in on_sphere) + faces)
    write_halves(art / "globe.jpg")
    pliant.run(TURNED, f"body.0.file={whale}", ranks=2)
    mapped = ["--sphere", "art/map.obj", "--texture", "art/globe.jpg"]
    assert front_view(pliant, "--frame", "0", *mapped) == [RED, BLUE]
    assert front_view(pliant, *mapped) == [BLUE, RED]

    pliant.report("export", "out", "-o", "moved.obj", "--frame", "-1", *mapped[:2])
    obj = pliant.folder / "moved.obj"
    corners = np.array([[c.split("/") for c in f.split()] for f in statements(obj, "f")], int) - 1
    v = numbers(obj, "vt")[corners[..., 1], 1]
    assert -np.cos(np.pi * v) == pytest.approx(on_sphere[corners[..., 0], 2], abs=1e-9)
    assert (pliant.folder / statements(pliant.folder / "moved.mtl", "map_Kd")[0]).exists()

    assert "unit sphere" in pliant.refusal("export", "out", "-o", "a.png", "--sphere", whale)
    (art / "map.obj").write_text("v 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\n")
    assert "3 vertices" in pliant.refusal("export", "out", "-o", "a.png", *mapped)


def test_a_flat_body_keeps_its_atlas(pliant, art):
    square = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 1 0\nvt 0 0\nvt 0 1\nvt 1 1\n"
    (art / "thing.obj").write_text(square + "f 1/1 2/2 3/3 4/4\n")
    pliant.run(TURNED, "body.0.fix.0.rotate.center=[0, 0]", "body.0.fix.0.on='y < 0'")
    assert front_view(pliant, "--texture", "art/two halves.png") == [RED, BLUE]


def test_a_body_without_a_map_takes_a_picture_from_all_around(pliant, art):
    pliant.run(BEAM, "gravity=[0, 0, 0]")
    words = ["--texture", "art/two halves.png"]
    assert front_view(pliant, "--up=z", *words) == [RED, RED]  # the side at −y is west
    assert "neither" in pliant.refusal("export", "out", "-o", "a.png", "--texture", "case.toml")
    assert "no picture" in pliant.refusal("export", "out", "-o", "a.vtu", *words)


def test_an_outline_takes_a_picture_from_the_front_and_its_head_lies_on_its_chest(pliant):
    pliant.run(ROOT / "inputs/editing/turn_2d.toml", "contact.self=false", "time.step=1")
    bands = np.zeros((100, 1, 3), np.uint8)
    bands[:25, :, RED] = bands[25:, :, BLUE] = 255  # red above his chin
    Image.fromarray(bands).save(pliant.folder / "bands.png")
    pixels = picture(pliant, "--texture", "bands.png")
    rows, columns = np.nonzero(np.ptp(pixels, axis=2) > 128)
    rest, last = (frame["points"][:, :2] for frame in frames(pliant.folder / "out"))
    brow = last[np.linalg.norm(rest - [0, 1.05], axis=1) < 0.11]
    x, y = ((brow - last.min(axis=0)) * np.ptp(rows) / np.ptp(last[:, 1])).astype(int).T
    assert len(brow) > 20
    assert (pixels[rows.max() - y, columns.min() + x] == [255, 0, 0]).all()
