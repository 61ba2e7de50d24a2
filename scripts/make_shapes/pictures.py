"""Textures, as PNG files of a few colours."""

import io
import itertools

import numpy as np
from PIL import Image

from .fields import Painted, Reals, ball, capsule, mirrored, union
from .outlines import GINGERBREAD

CHOCOLATE, DOUGH, ICING, CHERRY = (60, 30, 15), (200, 130, 65), (255, 250, 240), (205, 35, 45)
SAND, CHESTNUT = (245, 220, 160), (165, 90, 35)


def _png_bytes(colours: Reals) -> bytes:
    file = io.BytesIO()
    Image.fromarray(colours.astype(np.uint8)).quantize(4).save(file, "png", optimize=True)
    return file.getvalue()


def _pixel_centres(count: int) -> Reals:
    return np.linspace(-0.5, 0.5, 2 * count + 1)[1::2]


def gingerbread_picture(size: int) -> bytes:
    """Covers the square around his outline, as `pliant export --texture` lays it."""
    bottom, top = -0.12, 1.18
    smile = [(0.11 * np.sin(turn), 0.98 - 0.11 * np.cos(turn)) for turn in np.linspace(0, 1, 6)]
    lines = [
        *itertools.pairwise(smile),
        ((0.41, 0.61), (0.39, 0.78)),
        ((0.14, 0.04), (0.31, 0.12)),
    ]
    man = Painted(
        GINGERBREAD,
        DOUGH,
        [
            (lambda points: -0.012 - GINGERBREAD(points), CHOCOLATE),
            (mirrored(union([capsule(*ends, 0.013) for ends in lines]), axis=0), ICING),
            (mirrored(ball((0.07, 1.04), 0.03), axis=0), CHOCOLATE),
            (union([ball((0, y), 0.04) for y in (0.38, 0.52, 0.66)]), CHERRY),
        ],
    )
    across = (top - bottom) * _pixel_centres(size)
    points = np.stack(np.meshgrid(across, (top + bottom) / 2 - across), axis=-1).reshape(-1, 2)
    return _png_bytes(man.colours(points).reshape(size, size, 3))


def patches_picture(height: int, count: int) -> bytes:
    """Equirectangular: the cells of points spread over the sphere, with pale lines between them."""
    turns, z = 2.39996 * np.arange(count, dtype=np.float64), 2 * _pixel_centres(count)
    seeds = _directions(turns, np.arcsin(z))
    longitudes, latitudes = np.meshgrid(
        2 * np.pi * _pixel_centres(2 * height), -np.pi * _pixel_centres(height)
    )
    angles = np.sort(np.arccos(_directions(longitudes, latitudes) @ seeds.T))
    is_line = angles[..., 1] - angles[..., 0] < 0.6 / np.sqrt(count)
    return _png_bytes(np.where(is_line[..., None], SAND, CHESTNUT))


def _directions(longitudes: Reals, latitudes: Reals) -> Reals:
    level = np.cos(latitudes)
    parts = [level * np.cos(longitudes), level * np.sin(longitudes), np.sin(latitudes)]
    return np.stack(parts, axis=-1)
