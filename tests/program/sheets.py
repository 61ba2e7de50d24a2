"""Open surfaces for the tests of flat maps, and measures that use none of the solver's code."""

import numpy as np


def quads(rows, columns, wraps=False):
    number = np.arange((rows + 1) * (columns + (not wraps))).reshape(rows + 1, -1)
    right = np.roll(number, -1, axis=1)
    corners = [number[:-1], number[1:], right[1:], right[:-1]]
    return np.stack([corner[:, :columns] for corner in corners], axis=-1).reshape(-1, 4)


def halved(faces):
    return np.array([[f[0], f[k], f[k + 1]] for f in faces for k in range(1, len(f) - 1)])


def patch(shape, rows=12, columns=12):
    """The image of the unit square."""
    u, v = np.indices((rows + 1, columns + 1)).reshape(2, -1) / [[rows], [columns]]
    return np.column_stack(shape(u, v)), halved(quads(rows, columns))


def dome(size=12):
    return patch(lambda u, v: (u, v, 0.5 * np.sin(np.pi * u) * np.sin(np.pi * v)), size, size)


def lathe(radii, heights, around=16):
    """A surface of revolution, closed where a radius is 0."""
    angles = 2 * np.pi * np.arange(around) / around
    r, z = np.array(radii)[:, None], np.repeat(heights, around)
    points = np.column_stack([(r * np.cos(angles)).ravel(), (r * np.sin(angles)).ravel(), z])
    faces = halved(quads(len(radii) - 1, around, wraps=True))
    is_pole = np.repeat(r == 0, around)
    return points, faces[is_pole[faces].sum(axis=1) < 2]


def write_obj(path, points, faces):
    lines = [f"v {x:.17g} {y:.17g} {z:.17g}" for x, y, z in points]
    lines += ["f " + " ".join(str(v + 1) for v in face) for face in faces]
    path.write_text("\n".join([*lines, ""]))
    return path


def write_stl(path, points, triangles):
    rows = np.zeros(len(triangles), [("normal", "3f4"), ("corners", "(3,3)f4"), ("more", "u2")])
    rows["corners"] = points[triangles]
    path.write_bytes(bytes(80) + np.uint32(len(rows)).tobytes() + rows.tobytes())
    return path


class FlatMap:
    def __init__(self, path):
        rows = [line.split() for line in path.read_text().splitlines()]
        self.points = np.array([row[1:] for row in rows if row[0] == "v"], float)
        self.flat = np.array([row[1:] for row in rows if row[0] == "vt"], float)
        corners = [[word.split("/") for word in row[1:]] for row in rows if row[0] == "f"]
        self.faces = [[int(v) - 1 for v, _ in face] for face in corners]
        self.flat_triangles = halved([[int(t) - 1 for _, t in face] for face in corners])
        rest, image = self.points[halved(self.faces)], self.flat[self.flat_triangles]
        rest, image = rest[:, 1:] - rest[:, :1], image[:, 1:] - image[:, :1]
        self.areas = np.linalg.norm(np.cross(rest[:, 0], rest[:, 1]), axis=1) / 2
        self.flat_areas = np.linalg.det(image) / 2
        self.stretches = np.linalg.svd(np.linalg.pinv(rest) @ image, compute_uv=False)
        self.stretches[:, 1] *= np.sign(self.flat_areas)

    def mean(self, density):
        return density(self.stretches) @ self.areas / self.areas.sum()

    def crossings(self):
        """How many pairs of boundary edges cross."""
        edges = np.sort(self.flat_triangles[:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2))
        edges, uses = np.unique(edges, axis=0, return_counts=True)
        a, b = (self.flat[edges[uses == 1, k]] @ [1, 1j] for k in (0, 1))
        sides = [((end - a[:, None]) * np.conj(b - a)[:, None]).imag for end in (a, b)]
        straddles = sides[0] * sides[1] < 0
        ends = edges[uses == 1]
        are_apart = (ends[:, None, :, None] != ends[None, :, None, :]).all(axis=(2, 3))
        return (straddles & straddles.T & are_apart).sum() // 2
