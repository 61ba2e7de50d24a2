"""Checks `pliant flatten --atlas` on the shared surfaces, and compares it with xatlas."""

import argparse
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import igl
import numpy as np
import xatlas
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from .flatten import ROOT, Array, flatten

SURFACES = ROOT.parent / "shared/data/surfaces"
RESOLUTION = 1024
SIDES = [[0, 1], [1, 2], [2, 0]]


def rim_length(points: Array, triangles: Array, names: Array) -> float:
    """Of the sides that only one triangle has, if its corners are told apart by `names`."""
    keys = np.sort(names[:, SIDES]).reshape(-1, 2)
    _, firsts, uses = np.unique(keys, axis=0, return_index=True, return_counts=True)
    ends = points[triangles[:, SIDES].reshape(-1, 2)[firsts[uses == 1]]]
    return float(np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1).sum())


def pairs_in_one_cell(corners: Array) -> tuple[Array, Array]:
    """The flat triangles whose boxes meet a common cell of a grid."""
    side = int(np.sqrt(len(corners))) + 1
    cells = (side * corners).astype(int)
    low, sizes = cells.min(axis=1), np.ptp(cells, axis=1) + 1
    counts = sizes.prod(axis=1)
    owners = np.repeat(np.arange(len(corners)), counts)
    places = np.arange(len(owners)) - (counts.cumsum() - counts)[owners]
    rows, columns = low[owners].T + np.divmod(places, sizes[owners, 1])
    meets = coo_array((np.ones(len(owners)), (owners, rows * (side + 1) + columns))).tocsr()
    one, other = (meets @ meets.T).nonzero()
    return one[one < other], other[one < other]


@dataclass(frozen=True)
class Atlas:
    """Is measured with none of Pliant's code."""

    points: Array
    triangles: Array
    flat: Array  # in the unit square
    flat_triangles: Array
    seconds: float

    def areas(self) -> Array:
        return np.asarray(igl.doublearea(self.points, self.triangles) / 2)

    def flat_areas(self) -> Array:
        corners = self.flat[self.flat_triangles]
        return np.asarray(np.linalg.det(corners[:, 1:] - corners[:, :1]) / 2)

    def charts(self) -> int:
        ends = self.flat_triangles[:, SIDES].reshape(-1, 2).T
        links = coo_array((np.ones(ends.shape[1]), tuple(ends)), (len(self.flat),) * 2)
        return len(set(connected_components(links, directed=False)[1][ends[0]]))

    def energy(self) -> float:
        """symmetric_dirichlet per area at the best size. Mirrored charts count as upright."""
        rest, image = self.points[self.triangles], self.flat[self.flat_triangles]
        jacobians = np.linalg.pinv(rest[:, 1:] - rest[:, :1]) @ (image[:, 1:] - image[:, :1])
        squares, areas = np.linalg.svd(jacobians, compute_uv=False) ** 2, self.areas()
        return float(
            2 * np.sqrt((areas @ squares).sum() * (areas @ squares**-1).sum()) / areas.sum()
        )

    def seams(self) -> float:
        """Their length, in the root of the surface's area."""
        welded = np.unique(self.points, axis=0, return_inverse=True)[1].ravel()[self.triangles]
        cut, own = (
            rim_length(self.points, self.triangles, n) for n in (self.flat_triangles, welded)
        )
        return float((cut - own) / 2 / np.sqrt(self.areas().sum()))

    def overlaps(self) -> int:
        """The pairs of anticlockwise triangles that no side of either keeps apart."""
        corners = self.flat[self.flat_triangles]
        one, other = pairs_in_one_cell(corners)
        z = corners @ [1, 1j]
        for k in range(6):
            along = z[one, (k + 1) % 3] - z[one, k % 3]
            depths = ((z[other] - z[one, k % 3, None]) * np.conj(along / abs(along))[:, None]).imag
            reaches_in = depths.max(axis=1) > 1e-13
            one, other = other[reaches_in], one[reaches_in]
        return len(one)

    def row(self) -> str:
        used = abs(self.flat_areas()).sum()
        return (
            f"{self.charts():6} {self.energy():7.4f} {self.seams():5.1f} {used:4.0%} "
            f"{self.seconds:5.1f}"
        )


def of_pliant(surface: Path, folder: Path) -> Atlas:
    report = flatten(surface, folder, "--atlas", f"--resolution={RESOLUTION}")
    if report["status"] != "done":
        sys.exit(f"{surface.name}: {report}")
    points, flat, _, triangles, flat_triangles, _ = igl.readOBJ(str(folder / "flat.obj"))
    return Atlas(points, triangles, flat, flat_triangles, report["seconds"])


def of_xatlas(points: Array, triangles: Array) -> Atlas:
    """With its default charts. It is given the surface welded, and at a size that suits it."""
    points, welded = np.unique(points, axis=0, return_inverse=True)
    points *= 100 / np.ptp(points, axis=0).max()
    packing, peer = xatlas.PackOptions(), xatlas.Atlas()
    packing.padding = 1  # around each chart
    start = time.perf_counter()
    peer.add_mesh(points.astype(np.float32), welded.ravel()[triangles].astype(np.uint32))
    peer.generate(pack_options=packing)
    seconds = time.perf_counter() - start
    vertices, flat_triangles, flat = peer[0]
    # Its texture is not quite square. This keeps the area, and makes the texels square.
    sizes = np.array([peer.width, peer.height])
    flat = flat * sizes / np.sqrt(sizes.prod())
    return Atlas(points, vertices[flat_triangles].astype(int), flat, flat_triangles, seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "surfaces", nargs="*", type=Path, help="of triangles; by default all shared"
    )
    parser.add_argument("--no-peer", action="store_true", help="only check Pliant's atlases")
    arguments = parser.parse_args()
    surfaces = arguments.surfaces or sorted(SURFACES.glob("*"))
    if not surfaces:
        sys.exit("name some surfaces: ../shared/data/surfaces is absent")
    columns = "charts  energy seams used     s"
    print(f"{'':22}{'Pliant':49}xatlas\n{'':12}triangles {columns} flips overlaps | {columns}")
    faults = wins = 0
    for surface in surfaces:
        with tempfile.TemporaryDirectory() as folder:
            ours = of_pliant(surface.resolve(), Path(folder))
        flips, overlaps = int((ours.flat_areas() <= 0).sum()), ours.overlaps()
        faults += flips > 0 or overlaps > 0 or ours.flat.min() < 0 or ours.flat.max() > 1
        line = f"{surface.stem:12}{len(ours.triangles):9} {ours.row()} {flips:5} {overlaps:8}"
        if not arguments.no_peer:
            theirs = of_xatlas(ours.points, ours.triangles)
            wins += ours.energy() < theirs.energy() and ours.charts() <= theirs.charts()
            line += f" | {theirs.row()}"
        print(line, flush=True)
    if not arguments.no_peer:
        print(f"Less distortion than xatlas at no more charts: {wins} of {len(surfaces)}")
    if faults:
        sys.exit(f"{faults} atlases flip, overlap or leave the unit square")


if __name__ == "__main__":
    main()
