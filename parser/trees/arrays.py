"""The arrays that decoders exchange, and tests on whole batches of them."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
"""Scores. Those of arcs are ``[..., dependent (n), head (1 + n)]``, and head 0 is the root."""

Ints = NDArray[np.int64]
"""Heads are ``[..., dependent (n)]``: word ids from 1, and 0 for the root."""


def are_trees(heads: Ints) -> NDArray[np.bool_]:
    """Which rows of `heads` have one root and no cycle. O(n log n), by pointer doubling."""
    batch, n_words = heads.shape
    ancestors = np.zeros((batch, 1 + n_words), np.int64)
    ancestors[:, 1:] = heads
    roots = np.arange(0, ancestors.size, 1 + n_words)[:, None]
    ancestors += roots
    for _ in range((n_words - 1).bit_length()):
        ancestors = ancestors.take(ancestors)
    trees: NDArray[np.bool_] = (ancestors == roots).all(1) & ((heads == 0).sum(1) == 1)
    return trees


def are_projective(heads: Ints) -> NDArray[np.bool_]:
    """Which trees have no crossing arcs, the root's arc included."""
    words = np.arange(1, 1 + heads.shape[1])
    left, right = np.minimum(heads, words)[:, None], np.maximum(heads, words)[:, None]
    crossing = (left < left.mT) & (left.mT < right) & (right < right.mT)
    return np.logical_not(crossing.any((1, 2)))
