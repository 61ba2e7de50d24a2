"""Fits a spline to five noisy pokes of a known law, and checks it on a sixth and in tension.

    python3 benchmarks/poke_fit.py build/release/bin/pliant [--laws NAME...] [--seeds N...]

The pokes are simulated on a mesh twice as fine as the fit's, and get 1% of noise.
"""

import argparse
import csv
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

RANKS = 2
LAWS = {
    "ogden": 'law = "ogden"\nmu1 = 2.4e4\nalpha1 = 4.5\nmu2 = 9e3\nalpha2 = -2\npoisson = 0.47',
    "yeoh": 'law = "yeoh"\nC10 = 1.5e4\nC20 = 3e3\nC30 = 0\npoisson = 0.49',
    "mooney_rivlin": 'law = "mooney_rivlin"\nC10 = 1e5\nC01 = 6e4\npoisson = 0.45',
    "neo_hookean": 'law = "neo_hookean"\nyoung = 5e3\npoisson = 0.3',
    "stable_neo_hookean": 'law = "stable_neo_hookean"\nyoung = 2e6\npoisson = 0.499',
}
SAMPLE = 'sample = { radius = 0.03, thickness = 0.012, base = "bonded" }\n'
# An indenter, and how deep it goes.
FIVE = [
    ('tip = "sphere", radius = 0.002', 0.002),
    ('tip = "sphere", radius = 0.005', 0.004),
    ('tip = "sphere", radius = 0.012', 0.004),
    ('tip = "flat", radius = 0.004, edge_radius = 0.001', 0.002),
    ('tip = "flat", radius = 0.015, edge_radius = 0.002', 0.002),
]
SIXTH = ('tip = "sphere", radius = 0.008', 0.004)
Rows = list[tuple[float, float]]


def pokes(entries: list[str]) -> str:
    return SAMPLE + "poke = [" + ", ".join(f"{{ {entry} }}" for entry in entries) + "]\n"


def rows_of(table: Path) -> list[tuple[float, float]]:
    lines = table.read_text().splitlines()[1:]
    return [(float(at), float(load)) for at, load in csv.reader(lines)]


def largest_error(fitted: Rows, true: Rows) -> float:
    return max(abs(ours[1] / theirs[1] - 1) for ours, theirs in zip(fitted, true, strict=True))


class Trial:
    def __init__(self, program: Path, folder: Path, law: str) -> None:
        self.program, self.folder = program, folder
        (folder / "true.toml").write_text(law)
        plan = pokes([f"{tip}, depth = {depth}" for tip, depth in (*FIVE, SIXTH)])
        *self.five, self.sixth = self.predict("true.toml", "refinement = 2\n" + plan)

    def call(self, *words: str) -> Any:
        launcher = ["mpirun", "-n", str(RANKS), str(self.program), "material"]
        command = [*launcher, *words, "--overwrite", "--json"]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(done.stderr)
        return json.loads(done.stdout)

    def predict(self, material: str, plan: str) -> list[Rows]:
        (self.folder / "plan.toml").write_text(plan)
        experiments = self.call("predict", material, "plan.toml")["experiments"]
        return [rows_of(self.folder / experiment["table"]) for experiment in experiments.values()]

    def run(self, seed: int) -> tuple[str, bool]:
        noise = random.Random(seed)
        for k, rows in enumerate(self.five, 1):
            lines = [f"{depth},{force * noise.gauss(1, 0.01)}" for depth, force in rows]
            (self.folder / f"poke_{k}.csv").write_text("\n".join(["depth,force", *lines]))
        named = [f'{tip}, table = "poke_{k}.csv"' for k, (tip, _) in enumerate(FIVE, 1)]
        (self.folder / "fit.toml").write_text(pokes(named))
        start = time.monotonic()
        fit = self.call("fit", "fit.toml", "-o", "fit")
        seconds = time.monotonic() - start
        # The largest of all processes so far bounds each rank of the fit.
        megabytes = RANKS * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024

        low, high = fit["constrained_stretch"]
        (poked,) = self.predict(fit["material"], pokes([f"{SIXTH[0]}, depth = {SIXTH[1]}"]))
        sixth = largest_error(poked, self.sixth)
        pull = f'test = [{{ kind = "uniaxial", stretch = [{low}, {high}] }}]'
        stress = largest_error(
            *self.predict(fit["material"], pull), *self.predict("true.toml", pull)
        )
        figures = f"{sixth:.1%} | {low:.2f} to {high:.2f} | {stress:.1%} | {fit['poisson']:.3f}"
        passes = sixth < 0.03 and stress < 0.05 and seconds < 300 and megabytes < 1000
        return f"{figures} | {seconds:.0f} | {megabytes:.0f}", passes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--laws", nargs="+", choices=LAWS, default=list(LAWS))
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2])
    arguments = parser.parse_args()
    print("| true law | seed | sixth poke | constrained | uniaxial stress | poisson | s | MB |")
    print("|---" * 8 + "|")
    all_pass = True
    for law in arguments.laws:
        with tempfile.TemporaryDirectory() as folder:
            trial = Trial(arguments.program.resolve(), Path(folder), LAWS[law])
            for seed in arguments.seeds:
                row, passes = trial.run(seed)
                print(f"| {law} | {seed} | {row} |{'' if passes else ' missed'}", flush=True)
                all_pass &= passes
    sys.exit(0 if all_pass else 1)


if __name__ == "__main__":
    main()
