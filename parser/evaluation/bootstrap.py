"""Whether one system's lead over another would hold on other sentences (Koehn 2004)."""

from typing import NamedTuple

import numpy as np

from parser.evaluation.scores import Comparison

RESAMPLES = 2000


class Difference(NamedTuple):
    """Both systems' F1, and the 95% interval of the first minus the second."""

    system: float
    other: float
    low: float
    high: float


def paired_bootstrap(system: Comparison, other: Comparison) -> dict[str, Difference]:
    """Resample the gold sentences, the same ones for both systems, with a fixed seed."""
    counts = np.array(
        [
            [
                side.per_sentence(side.attached),
                side.per_sentence(side.labelled),
                np.diff(side.gold.bounds) + np.diff(side.system_bounds()),
            ]
            for side in (system, other)
        ],
        float,
    )  # [system, quantity, sentence]
    rng, size = np.random.default_rng(0), counts.shape[-1]
    draws = (np.bincount(rng.integers(size, size=size), minlength=size) for _ in range(RESAMPLES))
    totals = np.array([counts.sum(-1), *(counts @ draw.astype(float) for draw in draws)])
    f1 = 100 * (2 * totals[..., :2] / totals[..., 2:])  # [1 + resample, system, measure]
    intervals = np.percentile(f1[1:, 0] - f1[1:, 1], [2.5, 97.5], axis=0)
    columns = np.concatenate([f1[0], intervals]).T.tolist()
    return {name: Difference(*row) for name, row in zip(("UAS", "LAS"), columns, strict=True)}
