"""The network that scores what follows each atom: embeddings under dilated convolutions.

Weights and activations are whole numbers, small enough that float32 adds them exactly. So the
order of the sums, which changes with the batch and the processor, cannot change a score.
"""

from collections.abc import Mapping
from functools import cache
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

_STRIP = 768  # atoms scored at once: more would leave the processor's cache
_CACHED_LENGTH = 100  # of a passage whose windows are kept
_REACH = sum(DILATIONS)
_OFFSETS = np.multiply.outer(DILATIONS, [-1, 0, 1])[..., None]
_LOWEST, _HIGHEST = np.array(0, np.float32), np.array(CEILING * ACTIVATION_UNIT, np.float32)


class BoundaryNetwork:
    """`tensors` are as the model file stores them."""

    def __init__(self, tensors: Mapping[str, NDArray[Any]]) -> None:
        self.tensors = dict(tensors)
        self._features = KeyTable(tensors["features"])
        self._vocabulary = KeyTable(tensors["vocabulary"])
        self._embeddings = tensors["embeddings"]
        self._layers: list[tuple[NDArray[Any], NDArray[Any]]] = [
            (
                tensors[f"weights.{layer}"].astype(np.float32) / WEIGHT_UNIT,
                tensors[f"biases.{layer}"].astype(np.float32),
            )
            for layer in range(len(DILATIONS) + 1)
        ]

    def score(self, atoms: Atoms) -> Scores:
        """[atom, 3]. An atom's scores depend on its own passage only."""
        rows = self._features.find(feature_keys(atoms, self._vocabulary))
        if len(atoms) <= _CACHED_LENGTH and len(atoms.passage_starts) == 2:
            return self._score(rows, _lone_windows(len(atoms)))
        strips = []
        for start in range(0, len(atoms), _STRIP):
            margin = min(start, _REACH)
            strip = slice(start - margin, start + _STRIP + _REACH)
            index = np.arange(len(atoms.index[strip]))
            n_before = np.minimum(atoms.n_before[strip], index)
            n_after = np.minimum(atoms.n_after[strip], index[::-1])
            scores = self._score(rows[:, strip], _windows(n_before, n_after))
            strips.append(scores[margin : margin + _STRIP])
        return np.concatenate(strips)

    def _score(self, rows: Indices, windows: Indices) -> Scores:
        embedded = np.add.reduce(self._embeddings.take(rows, axis=0), dtype=np.int16)
        # A last row of zeros stands for whatever lies outside the passage.
        states = np.zeros((len(embedded) + 1, embedded.shape[1]), np.float32)
        states[:-1] = embedded
        for layer, window in enumerate(windows):
            weights, biases = self._layers[layer]
            update = states.take(window, axis=0).reshape(len(window), -1).dot(weights)
            update += biases
            np.rint(update, out=update).clip(_LOWEST, _HIGHEST, out=update)
            if layer == 0:
                states = np.zeros((len(states), len(biases)), np.float32)
            states[:-1] += update
        weights, biases = self._layers[-1]
        scores: Scores = states[:-1].dot(weights) + biases
        return scores


def _windows(n_before: Indices, n_after: Indices) -> Indices:
    """[layer, atom, 3]: the atoms that each convolution reads, or -1 outside the passage."""
    is_inside = (-n_before <= _OFFSETS) & (n_after >= _OFFSETS)
    return np.where(is_inside, np.arange(len(n_before)) + _OFFSETS, -1).transpose(0, 2, 1)


@cache
def _lone_windows(n_atoms: int) -> Indices:
    """Of a single passage, as when a sentence is parsed alone."""
    index = np.arange(n_atoms)
    return _windows(index, index[::-1]).copy()
