"""Times contact beside ipc-toolkit on the same states, and the toys on 1 and 2 ranks."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from .peer import REPEATS, Peer
from .states import DISTANCE, wavy_stack

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ROOT / "build/release/bin"
STAGES = ["broad_phase", "safe_step", "hessian"]


def report_of(*command: object) -> dict[str, Any]:
    words = list(map(str, command))
    done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{' '.join(words)} failed:\n{done.stderr}")
    report: dict[str, Any] = json.loads(done.stdout)
    return report


def race(peer: Peer, size: int, folder: Path) -> tuple[int, float, float]:
    """Returns the number of triangles, and our seconds and bytes for each."""
    state = wavy_stack(size)
    count, files = len(state.triangles), state.write(folder)
    runs = [report_of(PROGRAMS / "contact_benchmark", *files, DISTANCE) for _ in range(REPEATS)]
    ours = runs[0] | {stage: min(run[stage] for run in runs) for stage in STAGES}
    theirs = peer.measure(state)
    step = theirs["safe_step"].answer
    print(
        f"{count} triangles: Pliant has {ours['pairs']} pairs and a step of {ours['step']:.3f}, "
        f"ipctk {theirs['hessian'].answer:.0f} and {step:.3f}"
    )
    if not step / 2 < ours["step"] < 2 * step:
        sys.exit("the safe steps disagree")
    rows = [(stage, ours[stage], theirs[stage].seconds, theirs[stage].setting) for stage in STAGES]
    total = sum(row[1] for row in rows)
    rows.append(("together", total, sum(row[2] for row in rows), "its best"))
    for stage, mine, other, setting in rows:
        print(
            f"  {stage:12} Pliant {mine:.4f} s, ipctk {other:.4f} s ({setting}): "
            f"{other / mine:.1f} times as fast",
            flush=True,
        )
    return count, total / count, ours["peak_bytes"] / count


def show_growth(costs: list[tuple[int, float, float]]) -> None:
    _, first_seconds, first_bytes = costs[0]
    print("For each triangle:")
    for count, seconds, size in costs:
        print(
            f"  of {count:6}: {1e6 * seconds:.2f} µs ({seconds / first_seconds:.2f} times the "
            f"first), {size:.0f} bytes ({size / first_bytes:.2f} times)",
            flush=True,
        )


def show_ranks(folder: Path) -> None:
    run = [PROGRAMS / "pliant", "run", ROOT / "inputs/contact/toys.toml", "--out", folder / "toys"]
    walls = []
    for launcher in ([], ["mpirun", "-n", "2"]):
        start = time.perf_counter()
        summary = report_of(*launcher, *run, "--overwrite", "--json")
        walls.append(time.perf_counter() - start)
        iterations = summary["newton_iterations"]
        print(f"Toys on {summary['ranks']}: {walls[-1]:.1f} s, {iterations} Newton iterations")
    print(f"  2 ranks are {walls[0] / walls[1]:.2f} times as fast")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--triangles", nargs="*", type=int, default=[10_000, 30_000, 100_000])
    parser.add_argument("--no-ranks", action="store_true", help="leave the toys out")
    arguments = parser.parse_args()
    if min(arguments.triangles, default=1000) < 1000:
        parser.error("a state has at least 1000 triangles")
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    peer = Peer()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.triangles:
            show_growth([race(peer, size, Path(folder)) for size in sorted(arguments.triangles)])
        if not arguments.no_ranks:
            show_ranks(Path(folder))


if __name__ == "__main__":
    main()
