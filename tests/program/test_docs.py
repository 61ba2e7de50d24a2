"""The manual's commands run, its cases are valid, and its links lead somewhere.

With PLIANT_RENEW_GALLERY=1, the pictures that the commands make replace those in docs/gallery."""

import json
import os
import re
import shutil
import subprocess
import tomllib

import peers
import pytest
from conftest import BEAM, PROGRAM, ROOT
from shapes import write_splat_crust
from sheets import dome, write_obj

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.S | re.M)
REGIONS = ["Africa", "Brazil", "Greenland", "Norway", "Sweden"]


def country(name, west, south):
    ring = [[west + 10 * x, south + 10 * y] for x, y in [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]]
    shape = {"type": "Polygon", "coordinates": [ring]}
    names = {"NAME": name, "CONTINENT": name}
    return {"type": "Feature", "properties": names, "geometry": shape}


@pytest.fixture(scope="session")
def readers_files(tmp_path_factory):
    """What the manual takes its reader to have."""
    folder = tmp_path_factory.mktemp("reader")
    shutil.copytree(ROOT / "inputs", folder / "inputs")
    write_splat_crust(folder / "scan.ply", count=6000)
    write_obj(folder / "face.obj", *dome())
    peers.gmsh_files(folder, 2)
    (folder / "gmsh_2_4.1_0.msh").rename(folder / "bracket.msh")
    countries = [country(name, 20 * k, 10 * k) for k, name in enumerate(REGIONS)]
    world = {"type": "FeatureCollection", "features": countries}
    (folder / "countries.geojson").write_text(json.dumps(world))
    return folder


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {as_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_toml, value)) + "]"
    return json.dumps(value)


def completed(fragment):
    """The beam, with these keys in place of its own."""
    case, keys = tomllib.loads(BEAM), tomllib.loads(fragment)
    for material in keys.get("body", {}).get("material", []):
        case["body"][0]["material"] = [{"density": 1000, **material}]
    case |= {key: value for key, value in keys.items() if key != "body"}
    return "\n".join(f"{key} = {as_toml(value)}" for key, value in case.items())


def try_toml(pliant, text):
    named = re.match(r"# (\S+\.toml)\n", text)
    if not named:
        pliant.report("check", *pliant.case(completed(text)))
        return
    path = pliant.folder / named[1]
    if path.exists():
        assert tomllib.loads(path.read_text()) == tomllib.loads(text)
    path.write_text(text)
    if "analysis" in tomllib.loads(text):
        pliant.report("check", path)


def try_commands(pliant, text):
    environment = {**os.environ, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
    for line in text.splitlines():
        done = subprocess.run(
            ["bash", "-c", line],
            cwd=pliant.folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, (line, done.stderr)


def try_python(pliant, text):
    brick = peers.brick()
    cells = brick.cells[0].data
    names = {"points": brick.points, "tetrahedra": cells, "triangles": cells[:1, :3]}
    exec("import h5py\n" + text, names)
    for name in re.findall(r'h5py.File\("(\S+)", "w"\)', text):
        assert pliant.report("info", name)["volume"] == pytest.approx(peers.VOLUME)


TRIALS = {"toml": try_toml, "sh": try_commands, "python": try_python}
UNTRIED = {"console", "cmake", "cpp"}  # test_package.py and test_slurm.py try their like


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_what_a_page_shows_works(pliant, readers_files, page, monkeypatch):
    shutil.copytree(readers_files, pliant.folder, dirs_exist_ok=True)
    monkeypatch.chdir(pliant.folder)
    for language, text in BLOCK.findall(page.read_text()):
        if language not in UNTRIED:
            TRIALS[language](pliant, text)
    for name in re.findall(r"\]\(gallery/(\S+)\)", page.read_text()):
        assert (pliant.folder / name).exists()
        if "PLIANT_RENEW_GALLERY" in os.environ:
            shutil.copy(pliant.folder / name, ROOT / "docs/gallery")


def anchors(page):
    titles = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def test_every_link_leads_somewhere_and_every_page_is_in_the_readme():
    for page in PAGES:
        text = re.sub(r"`[^`]*`", "", BLOCK.sub("", page.read_text()))
        for file, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", text):
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            assert not anchor or anchor in anchors(target), (page.name, file, anchor)
    assert all(f"(docs/{page.name})" in PAGES[0].read_text() for page in PAGES[1:])
