"""Inputs that the tests make themselves."""

import itertools

import numpy as np
from plyfile import PlyData, PlyElement

TET_EDGES = [(0, 1), (1, 2), (2, 0), (0, 3), (2, 3), (1, 3)]  # in Gmsh's order


def lattice_mesh(bricks):
    """Tetrahedra on the unit cube."""
    counts = np.array(bricks) + 1
    stride = np.array([counts[1] * counts[2], counts[2], 1])
    first = np.indices(bricks).reshape(3, -1).T @ stride
    paths = [np.cumsum([0, *stride[list(axes)]]) for axes in itertools.permutations(range(3))]
    points = np.indices(counts).reshape(3, -1).T / bricks
    return points, (first[:, None, None] + np.array(paths)).reshape(-1, 4)


def with_edge_nodes(points, cells):
    ends = np.sort(cells[:, TET_EDGES], axis=2).reshape(-1, 2)
    edges, edge_of = np.unique(ends, axis=0, return_inverse=True)
    cells = np.hstack([cells, len(points) + edge_of.reshape(-1, 6)])
    return np.vstack([points, points[edges].mean(axis=1)]), cells


def write_msh(path, points, cells):
    kind = {4: 4, 10: 11}[len(cells[0])]
    lines = ["$MeshFormat", "2.2 0 8", "$EndMeshFormat", "$Nodes", str(len(points))]
    lines += [f"{k + 1} {x:.17g} {y:.17g} {z:.17g}" for k, (x, y, z) in enumerate(points)]
    lines += ["$EndNodes", "$Elements", str(len(cells))]
    lines += [f"{k + 1} {kind} 0 " + " ".join(str(n + 1) for n in c) for k, c in enumerate(cells)]
    path.write_text("\n".join([*lines, "$EndElements", ""]))


def write_splat_crust(path, sizes=(1.0, 0.3, 0.3), count=12000, degree=1):
    """A hollow box of seeded splats, from the origin to `sizes`. Returns what was written."""
    random = np.random.default_rng(1)
    areas = np.prod(sizes) / np.array(sizes)
    centres = random.random((count, 3))
    axis = random.choice(3, count, p=areas / areas.sum())
    centres[np.arange(count), axis] = random.integers(2, size=count)
    columns = dict(zip("xyz", (centres * sizes).T, strict=True))
    columns |= {f"f_dc_{k}": random.uniform(-1.5, 1.5, count) for k in range(3)}
    columns |= {
        f"f_rest_{k}": random.normal(0, 0.1, count) for k in range(3 * degree * (degree + 2))
    }
    columns["opacity"] = random.uniform(0, 3, count)
    columns |= {f"scale_{k}": np.log(random.uniform(0.003, 0.006, count)) for k in range(3)}
    columns |= {f"rot_{k}": random.normal(size=count) for k in range(4)}
    rows = np.rec.fromarrays(list(columns.values()), dtype=[(name, "f4") for name in columns])
    write_splats(path, rows)
    return rows


def stacked(rows, prefix, count):
    return np.column_stack([rows[f"{prefix}{k}"] for k in count]).astype(float)


def covariances(rows):
    quaternions = stacked(rows, "rot_", range(4))
    w, *vector = (quaternions / np.linalg.norm(quaternions, axis=1)[:, None]).T
    cross = np.cross(np.eye(3), np.column_stack(vector)[:, None, :])
    rotations = np.eye(3) + 2 * w[:, None, None] * cross + 2 * cross @ cross
    axes = rotations * np.exp(stacked(rows, "scale_", range(3)))[:, None, :]
    return axes @ axes.transpose(0, 2, 1)


def brick_mesh(xs, ys, zs, is_solid=lambda x, y, z: True):
    """Tetrahedra in those bricks between the planes whose centres are solid."""
    points, cells = lattice_mesh([len(xs) - 1, len(ys) - 1, len(zs) - 1])
    planes = [np.array(values, float) for values in (xs, ys, zs)]
    points = np.column_stack(
        [p[np.rint(points[:, k] * (len(p) - 1)).astype(int)] for k, p in enumerate(planes)]
    )
    centres = (points[cells].min(axis=1) + points[cells].max(axis=1)) / 2
    cells = cells[[is_solid(*centre) for centre in centres]]
    used, cells = np.unique(cells, return_inverse=True)
    return points[used], cells.reshape(-1, 4)


def write_splats(path, rows):
    PlyData([PlyElement.describe(rows, "vertex")]).write(str(path))


def read_splats(path):
    return PlyData.read(path, mmap=False)["vertex"].data


def graded_octant(radii, cuts=4):
    """Shells of tetrahedra, in the eighth of a ball where x, y and -z are positive."""
    steps = np.eye(3, dtype=int)
    lattice = np.array(list(itertools.product(range(cuts), repeat=3)))
    upright = lattice[lattice.sum(axis=1) == cuts - 1, None] + steps
    upside_down = lattice[lattice.sum(axis=1) == cuts - 2, None] + 1 - steps
    corners = np.vstack([upright, upside_down]).reshape(-1, 3)
    directions, faces = np.unique(corners, axis=0, return_inverse=True)
    directions = directions * (1, 1, -1) / np.linalg.norm(directions, axis=1)[:, None]
    shells = [1 + k * len(directions) + np.sort(faces.reshape(-1, 3)) for k in range(len(radii))]
    prisms = np.hstack([np.vstack(shells[:-1]), np.vstack(shells[1:])])
    cells = [np.insert(shells[0], 0, 0, axis=1), *(prisms[:, k : k + 4] for k in range(3))]
    return np.vstack([np.zeros(3), *(r * directions for r in radii)]), np.vstack(cells)
