"""How likely a word's head and relation are to be right."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from parser.runtime.description import Calibration
from parser.trees.arrays import Floats, Ints


@dataclass(slots=True)
class Confidences(Sequence[float]):
    """Platt scaling of the model's own probabilities, done for a word when it is asked for."""

    log_probabilities: list[float]
    calibration: Calibration

    def __len__(self) -> int:
        return len(self.log_probabilities)

    def __getitem__(self, index: int) -> float:  # type: ignore[override]
        odds_against = math.expm1(min(max(-self.log_probabilities[index], 1e-6), 30))
        slope, shift = self.calibration.confidence_slope, self.calibration.confidence_shift
        return 1 / (1 + math.pow(odds_against, slope) * math.exp(-shift))


def chosen_scores(scores: Floats, labels: Ints) -> Floats:
    """Of ``scores[batch, n, label]``. ``np.take_along_axis`` takes several times as long."""
    return scores.take(np.arange(0, scores.size, scores.shape[2]).reshape(labels.shape) + labels)
