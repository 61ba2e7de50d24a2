"""`pliant info` on text meshes of a million cells beside meshio, and on ten times as many."""

import subprocess
import sys
import tempfile
from pathlib import Path

import h5py
import meshio
import numpy as np
from cantilever import Cantilever
from programs import PROGRAMS

PLIANT = PROGRAMS / "pliant"
SIDES = (55, 119)  # of a cube, in bricks of six cells
MOST_SECONDS, MOST_GROWTH = 3.0, 1.3
OTHER_FORMATS: dict[str, dict[str, bool]] = {
    "inp": {},
    "mesh": {},
    "node": {},
    "vtk": {"binary": False},
    "vtu": {"binary": False},
}


def measured(*command: str | Path) -> tuple[float, float]:
    """Seconds of CPU, and peak megabytes. A child's peak starts at ours, so GNU time takes it."""
    words = ["/usr/bin/time", "--format=%U %S %M", *command]
    done = subprocess.run(words, check=True, capture_output=True, text=True)
    user, system, kilobytes = map(float, done.stderr.split()[-3:])
    return user + system, kilobytes / 1000


def shuffled_cube(side: int, path: Path) -> meshio.Mesh:
    """With every digit used, and in no order, which is the worst for the caches."""
    random = np.random.default_rng(1)
    points, cells = Cantilever((side, side, side), 1, "", 0, 0).mesh()
    places = random.permutation(len(points))
    points[places] = points + random.uniform(-0.1, 0.1, points.shape) / side
    cells = random.permutation(places[cells].astype(np.int32))
    with h5py.File(path.with_suffix(".h5"), "w") as file:
        group = file.create_group("Mesh")
        group.attrs["format"] = 1
        group["nodes"], group["cells"] = points, cells
    measured(PLIANT, "mesh", path.with_suffix(".h5"), "-o", path)
    return meshio.Mesh(points, [("tetra", cells)])


def race(path: Path, cells: int) -> tuple[float, float]:
    seconds, megabytes = measured(PLIANT, "info", path)
    theirs, _ = measured(sys.executable, "-c", "import meshio, sys; meshio.read(sys.argv[1])", path)
    print(
        f"| `{path.suffix}` | {cells:,} | {seconds:.2f} s | {megabytes:.0f} MB "
        f"| {theirs:.2f} s | {theirs / seconds:.1f} |",
        flush=True,
    )
    return seconds, megabytes


def main(folder: Path) -> None:
    few, many = (6 * side**3 for side in SIDES)
    print("| format | cells | time | memory | meshio | ratio |\n|---|---|---|---|---|---|")
    mesh = shuffled_cube(SIDES[0], folder / "few.msh")
    small = race(folder / "few.msh", few)
    slowest = small[0]
    for extension, options in OTHER_FORMATS.items():
        mesh.write(folder / f"few.{extension}", **options)
        slowest = max(slowest, race(folder / f"few.{extension}", few)[0])
    shuffled_cube(SIDES[1], folder / "many.msh")
    large = race(folder / "many.msh", many)
    growth = max(after / before for before, after in zip(small, large, strict=True)) * few / many
    if slowest > MOST_SECONDS or growth > MOST_GROWTH:
        sys.exit(f"Missed: the slowest takes {slowest:.1f} s, and a cell costs {growth:.2f}× more")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
