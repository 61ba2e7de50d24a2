"""A file gives the same shape, whichever program wrote it and however it was saved."""

import os
import re
import shutil
import struct
import subprocess

import meshio
import numpy as np
import peers
import pytest
from conftest import BEAM, Pliant

VOLUMES = ["msh", "inp", "mesh", "node", "vtk", "vtu"]
SURFACES = ["obj", "off", "ply", "stl"]
REAL = r"-?\d+\.\d+(?:e[-+]?\d+)?"


@pytest.fixture(scope="session")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("peers")
    peers.write_all(folder)
    return folder


def assert_is_brick(pliant, path):
    facts = pliant.report("info", path)
    measured = [facts["volume"], facts["area"], *facts["min"], *facts["max"]]
    assert measured == pytest.approx([peers.VOLUME, peers.AREA, *peers.LOW, *peers.HIGH]), path.name
    return facts


@pytest.mark.parametrize("extension", VOLUMES + SURFACES)
def test_each_peers_file_is_the_brick(pliant, written, extension):
    files = sorted(written.glob(f"*.{extension}"))
    assert files
    for path in files:
        facts = assert_is_brick(pliant, path)
        if re.match(r"gmsh.*\.(msh|inp)", path.name):
            assert {"wall", "solid"} <= set(facts["groups"]), path.name


def test_each_peers_midside_nodes_lie_on_their_edges(pliant, written):
    files = sorted(written.glob("*_2_*"))
    assert len(files) > 30
    for path in files:
        pliant.report("mesh", path, "-o", "converted.msh")
        mesh = meshio.read(pliant.folder / "converted.msh", "gmsh")
        nodes = mesh.points[mesh.get_cells_type("tetra10")]
        middles = (nodes[:, [0, 1, 2, 0, 1, 2]] + nodes[:, [1, 2, 0, 3, 3, 3]]) / 2
        assert len(nodes) > 0
        np.testing.assert_allclose(nodes[:, 4:], middles, atol=1e-9, err_msg=path.name)


def reals(spell):
    return lambda text: re.sub(rf"(?<=\s){REAL}(?=[\s,])", lambda found: spell(found[0]), text)


HABITS = {
    "Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old Mac": lambda text: text.replace("\n", "\r").rstrip(),
    "tabs and empty rows": lambda text: re.sub(r"(?<=\d) ", " \t", text).replace("\n", " \n\n"),
    "upper case": str.upper,
    "Fortran": reals(lambda number: f"{float(number):+.12E}".replace("E", "D")),
    "decimal commas": reals(lambda number: number.replace(".", ",")),
}
TEXTS = [
    "gmsh_1_2.2_0.msh",
    "gmsh_1_4.1_0.msh",
    "gmsh_1_text.inp",
    "gmsh_1_text.mesh",
    "gmsh_1_text.vtk",
    "gmsh_1_text.stl",
    "meshio_text.obj",
    "meshio_text.off",
    "plyfile_text.ply",
]


@pytest.mark.parametrize("habit", HABITS)
def test_text_may_be_saved_in_any_way(pliant, written, habit):
    (pliant.folder / "mes pièces").mkdir()
    for name in TEXTS:
        path = pliant.folder / "mes pièces" / f"é {name.upper()}"
        text = (written / name).read_text()
        path.write_text(HABITS[habit](text), newline="")
        assert HABITS[habit](text) != text
        if habit == "decimal commas" and name.endswith(".inp"):
            assert "decimals with a point" in pliant.refusal("info", path)
        else:
            assert_is_brick(pliant, path)


def test_a_binary_stl_may_begin_with_solid_and_have_either_byte_order(pliant, written):
    data = (written / "vtk_Binary.stl").read_bytes()
    facets = list(struct.iter_unpack("<12fH", data[84:]))
    for order in "<>":
        body = b"".join(struct.pack(f"{order}12fH", *facet) for facet in facets)
        path = pliant.folder / "brick.stl"
        path.write_bytes(b"solid brick\n".ljust(80) + struct.pack(f"{order}I", len(facets)) + body)
        assert_is_brick(pliant, path)


def test_what_meshio_saves_as_msh_by_default_is_named(pliant):
    meshio.ansys.write(pliant.folder / "a.msh", peers.brick(), binary=False)
    assert 'file_format="gmsh"' in pliant.refusal("info", "a.msh")


def test_a_locale_with_decimal_commas_changes_nothing(tmp_path, monkeypatch):
    if not shutil.which("localedef") or not os.path.exists("/usr/share/i18n/locales/de_DE"):
        pytest.skip("the package `locales` is absent")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de"], check=True)
    pliant = Pliant(tmp_path)
    settings = ["body.0.material.0.poisson=0.25", "body.0.scale=1.5 * 1.5"]
    pliant.run(BEAM, *settings, out="plain")
    monkeypatch.setenv("LOCPATH", str(tmp_path))
    monkeypatch.setenv("LC_ALL", "de")
    assert subprocess.check_output(["locale", "decimal_point"]) == b",\n"
    pliant.run(BEAM, *settings, out="german")
    for name in ["history.csv", "case.toml", "result.xdmf"]:
        assert (tmp_path / "german" / name).read_text() == (tmp_path / "plain" / name).read_text()
