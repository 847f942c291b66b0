"""The arrays that decoders exchange, and tests for trees."""

from collections.abc import Sequence
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
"""Scores. Those of arcs are ``[..., dependent (n), head (1 + n)]``, and head 0 is the root."""

Ints = NDArray[np.int64]
"""Heads are ``[..., dependent (n)]``: word ids from 1, and 0 for the root."""


def is_tree(heads: list[int]) -> bool:
    """Whether there is one root and no cycle. O(n log n), by pointer doubling."""
    ancestors: Sequence[int] = [0, *heads]
    for _ in range(len(heads).bit_length()):
        ancestors = itemgetter(*ancestors)(ancestors)
        if not any(ancestors):
            return heads.count(0) == 1
    return False


def are_projective(heads: Ints) -> NDArray[np.bool_]:
    """Which trees have no crossing arcs, the root's arc included."""
    words = np.arange(1, 1 + heads.shape[1])
    left, right = np.minimum(heads, words)[:, None], np.maximum(heads, words)[:, None]
    crossing = (left < left.mT) & (left.mT < right) & (right < right.mT)
    return np.logical_not(crossing.any((1, 2)))
