"""Finds the boxes that overlap, a level of two trees at a time."""

import numpy as np


def leaf_order(centres):
    """Numbers that put near centres side by side, padded with -1 to a power of two."""
    depth = (len(centres) - 1).bit_length()
    order = np.concatenate([np.arange(len(centres)), np.full(2**depth - len(centres), -1)])
    padded = np.vstack([centres, np.full(centres.shape[1], np.nan)])
    for level in range(depth):
        groups = order.reshape(2**level, -1)
        places = padded[groups]
        widths = np.fmax.reduce(places, axis=1) - np.fmin.reduce(places, axis=1)
        along = places[np.arange(len(groups)), :, widths.argmax(axis=1)]
        order = np.take_along_axis(groups, along.argsort(axis=1), axis=1).ravel()
    return order


class BoxTree:
    def __init__(self, lows, highs, order):
        """Padding gets boxes of NaN, which overlap nothing."""
        self.order = order
        low, high = (np.where(order < 0, np.nan, ends[order].T) for ends in (lows, highs))
        self.levels = [(low, high)]
        while low.shape[1] > 1:
            low, high = np.fmin(low[:, ::2], low[:, 1::2]), np.fmax(high[:, ::2], high[:, 1::2])
            self.levels.insert(0, (low, high))

    def overlaps(self, other):
        """The numbers of the boxes that touch, here and there. With itself, each pair once."""
        i, j = np.zeros((2, 1), int)
        for level in range(max(len(self.levels), len(other.levels))):
            if 0 < level < len(self.levels):
                i, j = np.concatenate([2 * i, 2 * i + 1]), np.tile(j, 2)
            if 0 < level < len(other.levels):
                i, j = np.tile(i, 2), np.concatenate([2 * j, 2 * j + 1])
            mine, theirs = (tree.levels[min(level, len(tree.levels) - 1)] for tree in (self, other))
            kept = i <= j if other is self else np.ones(len(i), bool)
            for low, high, other_low, other_high in zip(*mine, *theirs, strict=True):
                kept &= (low[i] <= other_high[j]) & (other_low[j] <= high[i])
            i, j = i[kept], j[kept]
            if len(i) == 0:
                break
        if other is self:
            i, j = i[i < j], j[i < j]
        return self.order[i], other.order[j]
