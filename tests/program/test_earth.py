"""`pliant earth`, on land that is boxes and caps, and on the real coasts where they are at hand."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import ROOT, shared
from pytest import approx

CASES = ROOT / "inputs/earth"
RADIUS = 6371.007
AFRICA, GREENLAND = (-10, 40, -30, 30), (170, 190, 60, 80)


def box(name, west, east, south, north, **properties):
    corners = [(west, south), (east, south), (east, north), (west, north), (west, south)]
    ring = [[(x + 180) % 360 - 180, y] for x, y in corners]
    geometry = {"type": "Polygon", "coordinates": [ring]}
    return {"type": "Feature", "properties": {"name": name, **properties}, "geometry": geometry}


def box_area(edges, height=np.sin):
    west, east, south, north = np.radians(edges)
    return (east - west) * (height(north) - height(south))


@pytest.fixture
def land(tmp_path):
    features = [
        box("West", -10, 10, -30, 30, continent="Africa"),
        box("<East> & co", 10, 40, -30, 30, continent="Africa"),
        box("Greenland", *GREENLAND),
    ]
    (tmp_path / "land.json").write_text(
        json.dumps({"type": "FeatureCollection", "features": features})
    )
    return ["--coasts", "land.json"]


def drawn_area(svg, name):
    steps = ElementTree.parse(svg).find(f".//*[@id='{name}']").get("d")
    paths = [
        np.array(path.strip("Z").replace("L", " ").split(), float) for path in steps.split("M")[1:]
    ]
    return sum(p[::2] @ np.roll(p[1::2], 1) - p[1::2] @ np.roll(p[::2], 1) for p in paths) / 2


def test_mercator_has_the_areas_of_its_formula(pliant, land):
    report = pliant.report("earth", CASES / "mercator.toml", *land, "--set", "grid=10")
    on_map = [box_area(b, lambda y: np.log(np.tan(np.pi / 4 + y / 2))) for b in (AFRICA, GREENLAND)]
    assert report["regions"]["Africa"] == approx(
        {"features": 2, "globe_km2": box_area(AFRICA) * RADIUS**2, "map_km2": on_map[0] * RADIUS**2}
    )
    assert report["ratios"]["Africa : Greenland"] == approx(
        {"globe": box_area(AFRICA) / box_area(GREENLAND), "map": on_map[0] / on_map[1]}
    )


def test_a_region_is_cut_off_with_the_map_and_a_warning(pliant, land):
    words = ["--set", "max_latitude=50", "--set", "grid=10", "-o", "map.svg"]
    report = pliant.report("earth", CASES / "mercator.toml", *land, *words)
    assert report["regions"]["Greenland"]["map_km2"] == 0
    assert "Greenland reaches beyond max_latitude" in report["warnings"][0]


def test_gall_peters_draws_areas_as_they_are(pliant, land):
    regions = ["--region", "NAME=<east> & co|west", "--region", "name=Greenland"]
    words = ["--set", "center=20", "--set", "grid=10", "-o", "map.svg"]
    report = pliant.report("earth", CASES / "gall_peters.toml", *land, *regions, *words)
    ratio = box_area(AFRICA) / box_area(GREENLAND)
    assert report["ratios"] == {
        "<east> & co|west : Greenland": approx({"globe": ratio, "map": ratio})
    }
    svg = pliant.folder / "map.svg"
    share = (box_area(AFRICA) + box_area(GREENLAND)) / (4 * np.pi)
    assert drawn_area(svg, "land") / drawn_area(svg, "sea") == approx(share, rel=2e-3)
    assert "<east> & co|west" in ElementTree.parse(svg).getroot().itertext()


def test_the_icosahedron_is_cut_around_the_land(pliant, land):
    outputs = ["-o", "map.obj", "-o", "map.svg"]
    report = pliant.report("earth", CASES / "icosahedral.toml", *land, "--set", "grid=8", *outputs)
    assert report["cuts_on_land"] == 0
    area = sum(region["map_km2"] for region in report["regions"].values()) / RADIUS**2
    svg = pliant.folder / "map.svg"
    assert drawn_area(svg, "land") / drawn_area(svg, "sea") == approx(area / (4 * np.pi), rel=5e-3)
    read = pliant.report("distortion", "map.obj", "--scale", 1, "--energy", "arap")
    assert (read["charts"], read["flipped"], read["mirrored_charts"]) == (1, 0, 0)
    assert read["energy_per_area"] == approx(report["energy_per_area"])


def test_the_relaxed_globe_is_the_same_on_three_ranks(pliant, land):
    words = ["earth", CASES / "relaxed.toml", *land, "--set", "grid=10"]
    one, three = pliant.report(*words), pliant.report(*words, ranks=3)
    assert three["energy_per_area"] == approx(one["energy_per_area"], rel=1e-7)
    assert three["regions"]["Greenland"] == approx(one["regions"]["Greenland"], rel=1e-3)


@pytest.mark.parametrize("name, ratio", [("mercator", 0.95), ("relaxed", 6.7)])
def test_africa_against_greenland(pliant, name, ratio):
    coasts = shared("data/earth/countries.geojson")
    report = pliant.report("earth", CASES / f"{name}.toml", "--coasts", coasts)
    assert report["ratios"]["Africa : Greenland"] == approx({"globe": 13.9, "map": ratio}, rel=0.03)
    if name == "relaxed":
        assert report["energy_per_area"] == approx(0.179352, abs=1e-6)


@pytest.mark.parametrize(
    "words, message, ranks",
    [
        (["--region", "name=Greenlnd"], "its values are 'Greenland'", 2),
        (["--region", "ADMIN=Chad"], "the properties are 'continent', 'name'", 1),
        (["--set", "max_latitude=90"], "max_latitude = 90 is out of range", 1),
        (["--set", "map=mercater"], "did you mean 'mercator'", 1),
        (["-o", "map.png"], ".svg or .obj", 1),
    ],
)
def test_bad_input_is_refused(pliant, land, words, message, ranks):
    assert message in pliant.refusal("earth", CASES / "mercator.toml", *land, *words, ranks=ranks)


def test_a_long_name_leaves_room_for_its_ratio(pliant, land):
    regions = ["--region", "name=West", "--region", "name=" + "|".join(["Greenland"] * 30)]
    pliant.report(
        "earth", CASES / "mercator.toml", *land, *regions, "--set", "grid=30", "-o", "m.svg"
    )
    label = ElementTree.parse(pliant.folder / "m.svg").findall(".//{*}text")[-1].text
    assert label.endswith("on this map")
    assert len(label) < 110
