"""Users' names come out as the same text, whatever format they are written in."""

import csv
import json
import os
import subprocess
from xml.etree import ElementTree

import pytest
from conftest import BEAM, PROGRAM, ROOT
from results import history
from sweeps import column, table, write_sweep

FORMULAS = ["=1+1", "@a", "-2+3", "+1"]
PLAIN = ['<b>&"$(x)', "it's", "a\nb", "100%j"]
NOT_UTF8 = os.fsdecode(b"caf\xe9")
FOLDER = f"<b>&\"$(x) it's 100%j {NOT_UTF8}\r\n#SBATCH --hold"
SUBMITTED = 7


def as_utf8(name):
    return name.replace(NOT_UTF8, "caf\ufffd")


def as_cell(name):
    return "'" + name if name.startswith(tuple(FORMULAS)) else as_utf8(name)


def call(pliant, *words, status=0):
    """Messages may quote a path, so they need not be UTF-8. What goes to stdout must be."""
    done = subprocess.run(
        words, cwd=pliant.folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=100
    )
    messages = done.stderr.decode(errors="replace")
    assert done.returncode == status, messages
    return messages if status else done.stdout.decode()


def report(pliant, *words):
    return json.loads(call(pliant, PROGRAM, *words, "--json"))


def rows_of(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


@pytest.fixture
def mock(pliant, monkeypatch):
    """Puts a program first on the PATH. Returns a function that gives the words of its calls."""
    folder = pliant.folder / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    (folder / "slurm.conf").touch()  # so that no real Slurm could be reached
    monkeypatch.setenv("SLURM_CONF", str(folder / "slurm.conf"))

    def make(name):
        script = f'#!/bin/sh\nprintf \'%s\\0\' "$@" >> "$0.words"\necho {SUBMITTED}\n'
        (folder / name).write_text(script)
        (folder / name).chmod(0o755)
        return lambda: os.fsdecode((folder / f"{name}.words").read_bytes()).split("\0")[:-1]

    return make


def test_a_run_keeps_the_names_of_its_parts_its_case_and_its_folder(pliant):
    names = FORMULAS + PLAIN
    body = "".join(names)
    text = BEAM.replace('"beam"', json.dumps(body))
    for name in names:
        text += f"[[body.probe]]\nname = {json.dumps(name)}\nat = [4, 0.5, 0.5]\n"
    (pliant.folder / f"{FOLDER}.toml").write_text(text.replace('"wall"', json.dumps(body)))
    summary = report(pliant, "run", f"{FOLDER}.toml")
    out = pliant.folder / "out" / FOLDER

    assert json.loads((out / "summary.json").read_bytes())["probes"] == summary["probes"]
    assert set(summary["probes"]) == {"tip", *names}
    assert list(summary["reactions"]) == [body]
    assert summary["provenance"]["inputs"][0]["path"].endswith(as_utf8(f"/{FOLDER}.toml"))
    assert report(pliant, "info", out)["bodies"] == [body]

    columns = history(out)
    assert all(name[0].isalpha() for name in columns)
    assert columns[f"reaction.{body}.force.z"][-1] != 0
    for name in names:
        assert columns[f"probe.{name}.z"][-1] == summary["probes"][name]["displacement"][2] < 0

    items = ElementTree.parse(out / "result.xdmf").iterfind(".//DataItem[@Format='HDF']")
    assert {item.text.split(":")[0] for item in items} == {"result.vtkhdf"}


def test_material_files_keep_their_names_in_tables_and_plots(pliant):
    names = [f"{name}.toml" for name in (*FORMULAS, *PLAIN, NOT_UTF8)]
    for name in names:
        (pliant.folder / name).write_text('law = "hencky"\nyoung = 2.6\npoisson = 0.3')
    # A word that starts with a minus is a file only if a digit follows.
    laws = report(pliant, "material", "distance", *names, "-o", "lab")["laws"]
    assert laws == [as_utf8(name) for name in names]

    cells = [as_cell(name) for name in names]
    header, *distances = rows_of(pliant.folder / "lab/distance.csv")
    assert header[1:] == [row[0] for row in distances] == cells
    _, *curves = rows_of(pliant.folder / "lab/curves.csv")
    assert {row[0] for row in curves} == set(cells)
    assert min(float(row[7]) for row in curves if row[1] == "uniaxial") < 0

    plot = ElementTree.parse(pliant.folder / "lab/uniaxial.svg")
    assert set(laws) <= {text.text for text in plot.iterfind(".//{*}text")}


def test_new_refuses_a_file_that_no_case_can_name(pliant):
    (pliant.folder / f"{NOT_UTF8}.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    assert "not UTF-8" in call(pliant, PROGRAM, "new", f"{NOT_UTF8}.obj", status=2)


def test_the_scripts_of_a_sweep_lead_to_its_folder(pliant, mock, monkeypatch):
    sbatch_words = mock("sbatch")
    comment = "".join(PLAIN)
    text = f'[slurm]\ncomment = {json.dumps(comment)}\n[[variant]]\nname = "@a"\ngravity.2 = -1\n'
    jobs = report(pliant, "sweep", write_sweep(pliant, text), "--slurm", "--out", FOLDER)
    assert jobs["array_job"] == SUBMITTED

    scripts = pliant.folder.resolve() / FOLDER / "slurm"
    assert f"--comment={comment}" in sbatch_words()
    assert f"--output={str(scripts).replace('%', '%%')}/%j.log" in sbatch_words()
    monkeypatch.setenv("SLURM_ARRAY_TASK_ID", "0")
    for script in (scripts / "array.sbatch", scripts / "gather.sbatch"):
        assert b"\r" not in script.read_bytes()
        assert b"\n#SBATCH --hold" not in script.read_bytes()
        subprocess.run(["bash", script], cwd=pliant.folder, check=True, timeout=100)
    rows = table(pliant, FOLDER)
    assert (column(rows, "variant"), column(rows, "status")) == (["'@a"], ["done"])
    assert column(rows, "probes.tip.displacement.2", float)[0] < 0


@pytest.mark.parametrize(("restarts", "first"), [(0, ["run"]), (1, ["run", "--resume"])])
def test_the_job_script_passes_its_words_on(pliant, mock, monkeypatch, restarts, first):
    launcher_words = mock("launcher")
    monkeypatch.setenv("PLIANT_MPIRUN", "launcher")
    monkeypatch.setenv("PLIANT", FOLDER)
    monkeypatch.setenv("SLURM_NTASKS", "2")
    monkeypatch.setenv("SLURM_RESTART_COUNT", str(restarts))
    words = [*FORMULAS, *PLAIN, "*", "--out", FOLDER]
    call(pliant, "bash", ROOT / "cluster/run.sbatch", *words)
    assert launcher_words() == ["-n", "2", FOLDER, *first, *words]
