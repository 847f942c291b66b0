"""From arc scores to trees."""

from collections.abc import Sequence

import numpy as np

from parser.trees.arrays import Floats, Ints, are_projective, is_tree
from parser.trees.eisner import best_projective_trees
from parser.trees.mst import maximum_spanning_tree


def decode(scores: Floats, decoder: str = "mst") -> Ints:
    """The best single-root tree for each of ``scores[batch, dependent (n), head (1 + n)]``.

    An arc that scores -inf is forbidden. "eisner" gives the best projective tree, unless the
    allowed arcs have to cross, as those that `constrain` fixed may.
    """
    if decoder not in ("mst", "eisner"):
        raise ValueError(f"unknown decoder {decoder!r}; choose mst or eisner")
    heads: Ints = scores.argmax(2)
    for index, best in enumerate(heads.tolist()):
        if not is_tree(best):
            heads[index] = maximum_spanning_tree(scores[index])
    if decoder == "eisner":
        # The best of all trees is usually projective, and then needs no chart.
        crossing = np.flatnonzero(~are_projective(heads))
        if crossing.size:
            for row, tree in zip(crossing, best_projective_trees(scores[crossing]), strict=True):
                if tree is not None:
                    heads[row] = tree
    return heads


def constrain(scores: Floats, given: Sequence[int | None]) -> None:
    """Make each given head certain in ``scores[dependent (n), head (1 + n)]``, in place."""
    for row, head in zip(scores, given, strict=True):
        if head is not None:
            row.fill(-np.inf)
            row[head] = 0.0
