"""The network that scores what follows each atom: embeddings under dilated convolutions.

Weights and activations are whole numbers, small enough that float32 adds them exactly. So the
order of the sums, which changes with the batch and the processor, cannot change a score.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from parser.text.atoms import Atoms, Indices
from parser.text.features import KeyTable, feature_keys

DILATIONS = (1, 2, 4, 1)
ACTIVATION_UNIT = 32  # what stands for 1.0 in embeddings, states and scores
WEIGHT_UNIT = 128
CEILING = 6  # of each layer's output

# The columns of the scores. Each says yes when positive.
ENDS_TOKEN, ENDS_SENTENCE, HOLDS_WORDS = range(3)

Scores = NDArray[np.float32]

_OFFSETS = np.multiply.outer(DILATIONS, [-1, 0, 1])[:, None, :]
_LOWEST, _HIGHEST = np.float32(0), np.float32(CEILING * ACTIVATION_UNIT)


class BoundaryNetwork:
    """`tensors` are as the model file stores them."""

    def __init__(self, tensors: Mapping[str, NDArray[Any]]) -> None:
        self.tensors = dict(tensors)
        self._features = KeyTable(tensors["features"])
        self._vocabulary = KeyTable(tensors["vocabulary"])
        self._embeddings = tensors["embeddings"]
        *self._layers, self._output = [
            (
                tensors[f"weights.{layer}"].astype(np.float32) / WEIGHT_UNIT,
                tensors[f"biases.{layer}"].astype(np.float32),
            )
            for layer in range(len(DILATIONS) + 1)
        ]

    def score(self, atoms: Atoms) -> Scores:
        """[atom, 3]. An atom's scores depend on its own passage only."""
        rows = self._features.find(feature_keys(atoms, self._vocabulary))
        embedded = self._embeddings.take(rows, axis=0).sum(axis=0, dtype=np.int16)
        # A last row of zeros stands for whatever lies outside the passage.
        states = np.zeros((len(atoms) + 1, embedded.shape[1]), np.float32)
        states[:-1] = embedded
        for layer, window in enumerate(windows(atoms.n_before, atoms.n_after)):
            weights, biases = self._layers[layer]
            update = states.take(window, axis=0).reshape(len(atoms), -1) @ weights
            update += biases
            np.rint(update, out=update)
            update.clip(_LOWEST, _HIGHEST, out=update)
            if layer == 0:
                states = np.zeros((len(states), len(biases)), np.float32)
            states[:-1] += update
        weights, biases = self._output
        scores: Scores = states[:-1] @ weights + biases
        return scores


def windows(n_before: Indices, n_after: Indices) -> Indices:
    """[layer, atom, 3]: the atoms that each convolution reads, or -1 outside the passage."""
    is_inside = (-n_before[:, None] <= _OFFSETS) & (n_after[:, None] >= _OFFSETS)
    return np.where(is_inside, np.arange(len(n_before))[:, None] + _OFFSETS, -1)
