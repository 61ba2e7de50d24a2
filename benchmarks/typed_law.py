"""Times runs with a typed neo-Hookean law against the built-in one.

python benchmarks/typed_law.py [PROGRAM]
"""

import json
import sys
import tempfile
from pathlib import Path

import cpu_time

BEAM = """
analysis = "dynamic"
gravity = [0, 0, -9.81]
parameters = {{ mu = 2e6, lambda = 3e6 }}
time = {{ step = 0.02, end = {end} }}
output = {{ every = {end} }}
[[body]]
box = {{ min = [0, 0, 0], max = [5, 1, 1], cells = {cells} }}
{method}
material = [{{ {law}, density = 1000 }}]
fix = [{{ on = "x < 1e-9" }}]
probe = [{{ name = "tip", at = [5, 0.5, 0.5] }}]
"""
LAWS = {
    "built-in": 'law = "neo_hookean", young = 5.2e6, poisson = 0.3',
    "typed": 'formula = "mu/2*(I1 - 3) - mu*log(J) + lambda/2*log(J)^2"',
}
BODIES = {
    "linear cells": {"cells": [40, 8, 8], "method": "order = 1", "end": 0.4},
    "quadratic cells": {"cells": [20, 4, 4], "method": "order = 2", "end": 0.4},
    "reduced": {"cells": [20, 4, 4], "method": "skinning_modes = 4", "end": 20},
}
REPEATS = 3


def compare(program: Path, body: dict[str, object], folder: Path) -> str:
    seconds = dict.fromkeys(LAWS, float("inf"))
    drops = {}
    for name in [*LAWS] * REPEATS:
        (folder / "beam.toml").write_text(BEAM.format(law=LAWS[name], **body))
        output, spent = cpu_time.run([program, "run", "beam.toml", "--overwrite", "--json"], folder)
        seconds[name] = min(seconds[name], spent)
        drops[name] = json.loads(output)["probes"]["tip"]["displacement"][2]
    return (
        f"{seconds['built-in']:.2f} | {seconds['typed']:.2f} | "
        f"{seconds['typed'] / seconds['built-in']:.2f} | "
        f"{abs(drops['typed'] / drops['built-in'] - 1):.0e}"
    )


def main() -> None:
    program = Path(sys.argv[1] if len(sys.argv) > 1 else "build/release/bin/pliant").resolve()
    print("| body | built-in, s | typed, s | ratio | the tips differ by |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name, body in BODIES.items():
            print(f"| {name} | {compare(program, body, Path(folder))} |", flush=True)


if __name__ == "__main__":
    main()
