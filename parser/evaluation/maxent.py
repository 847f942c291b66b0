"""How much of the dependence among a few variables is due to pairs, to triples, and so on.

This is the connected information of Schneidman, Still, Berry and Bialek (2003).
"""

from collections.abc import Sequence
from itertools import combinations, pairwise

import numpy as np
from numpy.typing import NDArray

MAX_STEPS, TOLERANCE = 20_000, 1e-9
NEGLIGIBLE_BITS = 1e-9


def entropies(counts: NDArray[np.number]) -> list[float]:
    """H[1] to H[n] in bits, for a table of counts with one axis for each of n variables.

    H[k] is the greatest entropy of a distribution with the table's marginals over every k
    variables. So H[1] treats them as independent, and H[n] is the table's own entropy.
    """
    observed = counts.ravel() / counts.sum()
    seen = observed > 0
    models = (_fit(observed, counts.shape, order) for order in range(1, counts.ndim + 1))
    # The cross-entropy equals a fitted model's entropy, and gets there in far fewer steps.
    return [float(-observed[seen] @ np.log2(model[seen])) for model in models]


def shares(entropy: Sequence[float]) -> dict[int, float]:
    """Each order's part of the multi-information, from order 2. All 0 if there is none."""
    total = entropy[0] - entropy[-1]
    return {
        order: max(higher - lower, 0) / total if total > NEGLIGIBLE_BITS else 0.0
        for order, (higher, lower) in enumerate(pairwise(entropy), start=2)
    }


def _fit(observed: NDArray[np.float64], shape: tuple[int, ...], order: int) -> NDArray[np.float64]:
    """Generalised iterative scaling (Darroch and Ratcliff 1972), a feature per marginal cell."""
    states = np.indices(shape).reshape(len(shape), -1)
    subsets = [states[list(subset)].T for subset in combinations(range(len(shape)), order)]
    cells = [(cell == values).all(1) for values in subsets for cell in np.unique(values, axis=0)]
    features = np.array(cells, float)  # [cell, state]; each state has one cell of each subset
    targets = features @ observed
    model: NDArray[np.float64] = 1.0 - features[targets == 0].any(0)  # an empty cell stays empty
    features, targets = features[targets > 0], targets[targets > 0]
    model /= model.sum()
    for _ in range(MAX_STEPS):
        expected = features @ model
        if np.abs(expected - targets).max() < TOLERANCE:
            break
        model *= np.exp(np.log(targets / expected) @ features / len(subsets))
    return model / float(model.sum())
