"""Maps hard surfaces to the sphere, checks each map anew, and times it by one core's clock.

python -m benchmarks.maps.sphere [--seeds N] [--energy LAW] [--only seeded|shared|large]
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .limbs import limbed_surface, read_obj, spherical_areas, write_obj

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("PLIANT", ROOT / "build/release/bin/pliant")).absolute()
SURFACES = ROOT.parent / "shared/data/surfaces"
LARGE_TRIANGLES, LARGE_SECONDS = 100_000, 60


@dataclass(frozen=True)
class Outcome:
    is_valid: bool
    seconds: float


def report_of(*words: str | Path) -> dict[str, Any]:
    done = subprocess.run([PROGRAM, *words, "--json"], capture_output=True, text=True)
    report: dict[str, Any] = json.loads(done.stdout or "{}")
    return report | ({"error": done.stderr[-200:]} if done.returncode != 0 else {})


def measure(surface: Path, energy: str, folder: Path) -> Outcome:
    before = os.times()
    report = report_of("sphere", surface, "-o", folder / "map.obj", "--energy", energy)
    after = os.times()
    seconds = (
        after.children_user + after.children_system - before.children_user - before.children_system
    )
    if "error" in report:
        print(f"{surface.stem} failed: {report['error']}")
        return Outcome(False, seconds)
    points, triangles = read_obj(folder / "map.obj")
    areas = spherical_areas(points, triangles)
    flips, excess = np.count_nonzero(areas <= 0), areas.sum() - 4 * np.pi
    is_round = np.allclose(np.linalg.norm(points, axis=1), 1, rtol=0, atol=1e-12)
    print(
        f"| {surface.stem} | {len(triangles):,} | {flips} | {excess:.0e} "
        f"| {report['energy_per_area']:.6g} | {report['iterations']} | {seconds:.1f} |",
        flush=True,
    )
    return Outcome(bool(is_round and flips == 0 and abs(excess) < 1e-9), seconds)


def seeded(count: int, folder: Path) -> Iterator[Path]:
    for seed in range(count):
        path = folder / f"seed_{seed}.obj"
        write_obj(path, *limbed_surface(seed, levels=2 + seed % 3))
        yield path


def shared() -> Iterator[Path]:
    for path in sorted(SURFACES.glob("*")):
        facts = report_of("info", path)
        if facts.get("genus") == 0 and facts["boundary_loops"] == 0:
            yield path


def large(folder: Path) -> Iterator[Path]:
    points, triangles = limbed_surface(58, levels=3, refinements=3)  # a seed of the right size
    assert len(triangles) >= LARGE_TRIANGLES
    write_obj(folder / "large.obj", points, triangles)
    yield folder / "large.obj"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=100)
    parser.add_argument("--energy", default="symmetric_dirichlet")
    parser.add_argument("--only", choices=["seeded", "shared", "large"])
    options = parser.parse_args()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

    print("| surface | triangles | flips | area − 4π | energy per area | iterations | seconds |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        groups = {
            "seeded": seeded(options.seeds, folder),
            "shared": shared(),
            "large": large(folder),
        }
        results = {
            group: [measure(path, options.energy, folder) for path in paths]
            for group, paths in groups.items()
            if options.only in (None, group)
        }
    for group, outcomes in results.items():
        seconds = [outcome.seconds for outcome in outcomes] or [0]
        valid = sum(outcome.is_valid for outcome in outcomes)
        target = f", against a target of {LARGE_SECONDS} s" if group == "large" else ""
        print(f"\n{group}: {valid} of {len(outcomes)} with no flip and area 4π")
        print(f"median {statistics.median(seconds):.1f} s, most {max(seconds):.1f} s{target}")
    sys.exit(not all(outcome.is_valid for outcomes in results.values() for outcome in outcomes))


if __name__ == "__main__":
    main()
