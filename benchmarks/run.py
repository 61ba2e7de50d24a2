"""Runs the benchmarks' jobs, and then writes the manual's table and chart of their figures."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from limits import krylov, large, large_modes, plant, ranks, tiny
from programs import ROOT
from races import assembly, dynamics, linear, modes, quadratic


def in_venv(*words: str) -> None:
    """For the jobs whose peers are from PyPI."""
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "benchmarks")}
    subprocess.run([ROOT / "build/venv/bin/python", *words], cwd=ROOT, check=True, env=environment)


def contact(_: Path) -> None:
    in_venv("-m", "benchmarks.contact")


def contact_step(_: Path) -> None:
    in_venv("-m", "benchmarks.contact.step")


def meshfree(_: Path) -> None:
    in_venv("-m", "meshfree.race")


def flatten(_: Path) -> None:
    in_venv("-m", "benchmarks.maps.flatten")


def maps(_: Path) -> None:
    in_venv("-m", "benchmarks.maps.flatten", "--large")
    for module in ("atlas", "sphere"):
        in_venv("-m", f"benchmarks.maps.{module}")


def materials(_: Path) -> None:
    for script in ("typed_law", "poke_fit"):
        in_venv(f"benchmarks/{script}.py", "build/release/bin/pliant")


def scale(_: Path) -> None:
    in_venv("benchmarks/scaling.py")


def reading(_: Path) -> None:
    in_venv("benchmarks/reading.py")


def thin(_: Path) -> None:
    in_venv("benchmarks/shells_and_rods.py")


def main() -> None:
    peers = (assembly, linear, quadratic, dynamics, modes, meshfree, contact_step, flatten)
    machine = (ranks, large, krylov, tiny)
    table = [job.__name__ for job in (*peers, *machine)]
    others = (plant, contact, materials, maps, large_modes, reading, scale, thin)
    jobs = {job.__name__: job for job in (*peers, *machine, *others)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "jobs", nargs="*", help=f"some of {', '.join(jobs)}; or table; by default all"
    )
    words = parser.parse_args().jobs or jobs
    names = [name for word in words for name in (table if word == "table" else [word])]
    if unknown := set(names) - set(jobs):
        parser.error(f"there is no job {unknown.pop()}")
    os.environ.update(OMP_NUM_THREADS="1", OMP_THREAD_LIMIT="1", OPENBLAS_NUM_THREADS="1")
    failed = []
    for name in names:
        try:
            with tempfile.TemporaryDirectory() as folder:
                jobs[name](Path(folder))
        except subprocess.CalledProcessError:
            failed.append(name)
        sys.stdout.flush()
    if not set(failed) & set(table):
        in_venv("benchmarks/table.py")
    if failed:
        sys.exit(f"These jobs failed, or missed a target: {', '.join(failed)}")


if __name__ == "__main__":
    main()
