"""The result folder, as other programs read it."""

import json
import os
import pty
import signal
import subprocess
import time

import numpy as np
import pytest
from conftest import BEAM, DYNAMIC, ROOT
from PIL import Image
from results import arrays_of, finished_frames, frames, history
from shapes import lattice_mesh, write_msh, write_splat_crust
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader

MIXED = (
    BEAM
    + """
[[body]]
name = "crust"
file = "crust.ply"
skinning_modes = 3
kernels = 100
translate = [0, 2, 0]
material = [{ young = 1e5, poisson = 0.3, density = 1000 }]
[[obstacle]]
plane = { point = [0, 0, -0.2], normal = [0, 0, 1] }
"""
)


def test_vtk_reads_every_frame_of_a_mixed_scene_alike_in_all_formats(pliant):
    write_splat_crust(pliant.folder / "crust.ply", count=3000)
    pliant.run(MIXED, *DYNAMIC, "body.0.order=2", ranks=3)
    played = frames(pliant.folder / "out")
    assert [frame["time"] for frame in played] == pytest.approx(np.arange(6) * 0.05)
    assert list(np.bincount(played[0]["body"])) == [425, 3000, 4]
    assert list(np.bincount(played[0]["cell body"])) == [192, 3000, 2]
    pliant.report("export", "out", "-o", "frame.vtu")
    viewed = frames(pliant.folder / "out/result.xdmf")
    for k, (frame, view) in enumerate(zip(played, viewed, strict=True)):
        assert np.allclose(frame["points"], played[0]["points"] + frame["displacement"], atol=1e-14)
        reader = vtkXMLUnstructuredGridReader(file_name=str(pliant.folder / f"frame_{k:04}.vtu"))
        reader.Update()
        exported = arrays_of(reader.GetOutput())
        for name in frame.keys() - {"time"}:
            assert np.isfinite(frame[name]).all(), name
            assert np.array_equal(frame[name].ravel(), view[name].ravel()), name
            assert np.array_equal(frame[name], exported[name]), name


def test_a_csv_has_a_row_for_each_point_and_keeps_its_digits_far_away(pliant):
    settings = ["body.0.translate=[0, 1e5, 0]", "body.0.probe=[]", "output.precision=single"]
    pliant.run(BEAM, *settings, ranks=2)
    pliant.report("export", "out", "-o", "last.csv", "--frame", -1)
    table = np.genfromtxt(pliant.folder / "last.csv", delimiter=",", names=True, deletechars="")
    moved = np.column_stack([table[f"displacement.{axis}"] for axis in "xyz"])
    assert np.array_equal(moved, frames(pliant.folder / "out")[-1]["displacement"])
    assert set(np.round(table["y"] - moved[:, 1] - 1e5, 9)) == {0, 0.5, 1}
    pliant.refusal("export", "out", "-o", "out/history.csv", "--frame", 0)
    assert pliant.report("info", "last.csv")["points"] == 81


def test_the_inputs_order_is_kept_on_any_rank_count(pliant):
    points, cells = lattice_mesh((4, 2, 2))
    points = np.vstack([points * [4, 1, 1], [[9, 9, 9]]])  # and a node that no cell uses
    random = np.random.default_rng(4)
    order = random.permutation(len(points))
    points, cells = points[order], np.argsort(order)[random.permutation(cells)]
    write_msh(pliant.folder / "beam.msh", points, cells)
    case = "\n".join('file = "beam.msh"' if "box" in line else line for line in BEAM.splitlines())
    results = []
    for ranks in (1, 3):
        assert pliant.run(case, ranks=ranks)["unknowns"] == 3 * 45
        rest, last = frames(pliant.folder / "out")
        assert np.array_equal(rest["points"], points)
        assert np.array_equal(np.sort(rest["cells"].reshape(-1, 4)), np.sort(cells))
        results.append(last)
    for name in ("displacement", "cell von_mises"):
        assert (
            np.abs(results[0][name] - results[1][name]).max()
            < 1e-6 * np.abs(results[0][name]).max()
        )


def test_the_stored_case_reruns_from_anywhere(pliant):
    first = pliant.run(ROOT / "inputs/pluck.toml", "time.end=0.05", "output.precision=single")
    again = pliant.run(pliant.folder / "out/case.toml", out="again")
    assert again["probes"] == first["probes"]
    assert (pliant.folder / "again/case.toml").read_text() == (
        pliant.folder / "out/case.toml"
    ).read_text()
    assert frames(pliant.folder / "again")[-1]["displacement"].dtype == np.float32


def test_a_result_is_only_replaced_when_asked_and_not_by_a_bad_case(pliant):
    pliant.run(BEAM)
    before = {file: file.read_bytes() for file in (pliant.folder / "out").iterdir()}
    assert "--overwrite" in pliant.refusal("run", "case.toml", "--out", "out", ranks=3)
    bad = pliant.case(BEAM, "body.0.skinning_modes=150")
    assert "too many" in pliant.refusal("run", *bad, "--out", "out", "--overwrite")
    assert {file: file.read_bytes() for file in before} == before


@pytest.mark.parametrize("ranks", [1, 2])
def test_finished_frames_survive_kill_9(pliant, ranks):
    words = pliant.case(BEAM, "analysis=dynamic", "time.step=0.001", "time.end=1000")
    command = pliant.command("run", *words, "--out", "out", ranks=ranks)
    rows = pliant.folder / "out/history.csv"
    with subprocess.Popen(
        command, cwd=pliant.folder, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as run:
        try:
            deadline = time.monotonic() + 60
            while not rows.exists() or len(rows.read_text().splitlines()) < 22:
                assert time.monotonic() < deadline and run.poll() is None
                time.sleep(0.01)
        finally:
            children = subprocess.run(
                ["ps", "-o", "pid=", "--ppid", str(run.pid)], capture_output=True
            )
            for pid in [*map(int, children.stdout.split()), run.pid]:
                os.kill(pid, signal.SIGKILL)
    played = frames(pliant.folder / "out")
    assert len(played) == finished_frames(pliant.folder / "out") >= 20
    assert pliant.report("info", "out")["frames"] == len(played)
    largest = [np.linalg.norm(frame["displacement"], axis=1).max() for frame in played]
    assert largest == pytest.approx(
        history(pliant.folder / "out")["max_displacement"][: len(played)]
    )


def test_names_stay_text(pliant):
    name = '=1+1,<b>&"$(x)é'
    summary = pliant.run(BEAM, f"body.0.probe.0.name={name}", f"body.0.name={name}")
    sag = summary["probes"][name]["displacement"][2]
    assert history(pliant.folder / "out")[f"probe.{name}.z"][-1] == sag
    assert pliant.report("info", "out")["bodies"] == [name]
    assert len(frames(pliant.folder / "out/result.xdmf")) == 2


def test_pictures_need_no_display(pliant):
    pliant.run(BEAM, *DYNAMIC)
    pliant.report("export", "out", "-o", "beam.png", "--field", "von_mises", "--width", 320)
    pliant.report("export", "out", "-o", "beam.gif", "--width", 320, ranks=2)
    pixels = np.array(Image.open(pliant.folder / "beam.png").convert("RGB"), dtype=int)
    assert pixels.shape == (240, 320, 3)
    assert 0.1 < np.mean(np.ptp(pixels, axis=2) > 30) < 0.7
    assert Image.open(pliant.folder / "beam.gif").n_frames == 6


def test_stdout_holds_only_the_json_and_petsc_options_work(pliant):
    done = pliant.call("run", *pliant.case(BEAM), "--json", "--", "-log_view", ranks=2)
    assert json.loads(done.stdout) == json.loads(
        (pliant.folder / "out/case/summary.json").read_text()
    )
    assert "KSPSolve" in done.stderr
    assert "\r" not in done.stderr


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_terminal_gets_a_bar(pliant, ranks):
    screen, terminal = pty.openpty()
    command = pliant.command("run", *pliant.case(BEAM, *DYNAMIC), ranks=ranks)
    subprocess.run(
        command, cwd=pliant.folder, stdin=subprocess.DEVNULL, stderr=terminal, check=True
    )
    assert b"####] 100%" in os.read(screen, 1 << 16)


@pytest.mark.parametrize(
    "case", sorted((ROOT / "inputs").glob("*.toml")), ids=lambda path: path.stem
)
def test_every_input_is_valid(pliant, case):
    assert pliant.report("check", case)["unknowns"] > 0
