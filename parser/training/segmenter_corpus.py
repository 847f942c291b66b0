"""The segmenter's training data, as steps of feature rows and targets."""

from collections.abc import Iterator
from itertools import cycle
from random import Random

import numpy as np
from numpy.typing import NDArray

from parser.text.atoms import Atoms, Hashes, Indices
from parser.text.boundaries import ENDS_SENTENCE, ENDS_TOKEN, HOLDS_WORDS
from parser.text.characters import Kind
from parser.text.features import KeyTable, feature_keys
from parser.training.segmenter_examples import (
    UNKNOWN,
    Example,
    label,
    paragraphs_of,
    word_hashes,
)
from parser.training.segmenter_variation import varied

EPOCHS = 16
_MIXED_EPOCHS = 14  # these share out the extra text; the last ones see the treebank alone
_FOLDS = 10
_MIN_FOLD = 30  # sentences; a smaller treebank is repeated, so that sentences meet
_MAX_FEATURES = 46_000  # 40 bytes each in the model
_RARITY = 1.5  # a feature seen this often is hidden half the time, as if it were unseen
_EXTRA_WEIGHT = 2.0  # of all the extra text against the treebank, in choosing features
_SAMPLE = 80_000  # sentences, for counting
_EXTRA_RUN = 20  # sentences that stay together
_NO_STOP, _EXTRA_NO_STOP = 0.06, 0.15  # edited text has fewer such sentences of its own


class Corpus:
    """A treebank, and perhaps extra sentences that a model has cut into tokens."""

    def __init__(self, examples: list[Example], extra: list[Example], seed: int) -> None:
        self._random = Random(seed)
        self.noise = np.random.default_rng(self._random.getrandbits(64))
        self._extra = extra
        self._respace = all(token.space for example in examples for token in example.tokens)
        atoms, labels = label(paragraphs_of(examples[:_SAMPLE]))
        is_split = labels[_abbreviations(atoms, labels), ENDS_TOKEN]
        self._abbreviations_keep_stops = 2 * is_split.sum() < len(is_split)

        # Each fold sees only the other folds' words as known, so that the network meets unknown
        # words as often as it will in new text.
        size = max(-(-len(examples) // _FOLDS), _MIN_FOLD)
        examples = examples * max(_MIN_FOLD // len(examples), 1)
        self._folds = [examples[start : start + size] for start in range(0, len(examples), size)]
        words = [word_hashes(fold) for fold in self._folds]
        known, n_folds = np.unique(np.concatenate(words), return_counts=True)
        self._vocabularies = [KeyTable(known[n_folds > np.isin(known, own)]) for own in words]
        self.vocabulary = KeyTable(known)

        keys = self._epoch([])[0]
        self.n_atoms = len(keys)
        self.n_extra_atoms = sum(len(example.tokens) for example in extra)  # near enough
        self.features, self._hiding = self._choose_features(keys)

    def steps(self, size: int) -> Iterator[tuple[Indices, Indices]]:
        """Rows [atom, feature], and targets [atom, 6]: the labels, `n_before` and `n_after`."""
        starts = range(0, len(self._extra), _EXTRA_RUN)
        for epoch in cycle(range(EPOCHS)):
            share = starts[epoch::_MIXED_EPOCHS] if epoch < _MIXED_EPOCHS else ()
            runs = (self._extra[start : start + _EXTRA_RUN] for start in share)
            keys, targets = self._epoch([example for run in runs for example in run])
            passages = np.cumsum(targets[:, -2] == 0) - 1
            order = self.noise.permutation(passages[-1] + 1)[passages].argsort(kind="stable")
            for step in np.array_split(order, -(-len(order) // size)):
                rows = self.features.find(keys[step])
                rows *= self.noise.random(rows.shape, np.float32) >= self._hiding[rows]
                yield rows, targets[step]

    def _choose_features(self, own_keys: Hashes) -> tuple[KeyTable, NDArray[np.float32]]:
        """The commonest features, and how often training hides each."""
        keys, counts = np.unique(own_keys, return_counts=True)
        weights = counts.astype(np.float64)
        if self._extra:
            sample = self._extra[:: -(-len(self._extra) // _SAMPLE)]
            more = self._describe(sample, self.vocabulary, is_extra=True)[0]
            scale = min(_EXTRA_WEIGHT * len(own_keys) / len(more), 1)
            more, counts = np.unique(more, return_counts=True)
            keys, places = np.unique(np.concatenate([keys, more]), return_inverse=True)
            weights = np.bincount(places, np.concatenate([weights, counts * scale])).astype(float)
        commonest = np.argsort(-weights, kind="stable")[:_MAX_FEATURES]
        hiding = np.append(0, _RARITY / (_RARITY + weights[commonest]))
        return KeyTable(keys[commonest]), hiding.astype(np.float32)

    def _epoch(self, extra: list[Example]) -> tuple[Hashes, Indices]:
        parts = [
            self._describe(fold, vocabulary, is_extra=False)
            for fold, vocabulary in zip(self._folds, self._vocabularies, strict=True)
        ]
        if extra:
            parts.append(self._describe(extra, self.vocabulary, is_extra=True))
        return np.concatenate([part[0] for part in parts]), np.concatenate(
            [part[1] for part in parts]
        )

    def _describe(
        self, examples: list[Example], vocabulary: KeyTable, *, is_extra: bool
    ) -> tuple[Hashes, Indices]:
        no_stop = _EXTRA_NO_STOP if is_extra else _NO_STOP
        atoms, labels = label(paragraphs_of(varied(examples, self._random, no_stop, self._respace)))
        if is_extra:
            # A model splits some plain words, such as "its", where it should not.
            is_plain = np.roll(labels[:, ENDS_TOKEN], 1) == 1
            labels[is_plain & (labels[:, HOLDS_WORDS] == 1), HOLDS_WORDS] = UNKNOWN
            if self._abbreviations_keep_stops:
                labels[_abbreviations(atoms, labels), ENDS_TOKEN] = 0
            labels[_doubtful_stops(atoms, labels), ENDS_SENTENCE] = UNKNOWN
        targets = np.column_stack([labels, atoms.n_before, atoms.n_after])
        return feature_keys(atoms, vocabulary).T, targets


def _abbreviations(atoms: Atoms, labels: NDArray[np.int8]) -> Indices:
    """The short words with a dot after them that does not end the sentence."""
    is_short = (atoms.kinds <= Kind.CASELESS) & (atoms.ends - atoms.starts <= 4)
    is_inner_stop = (atoms.kinds == Kind.STOP) & atoms.space_after & (labels[:, ENDS_SENTENCE] == 0)
    found = np.flatnonzero((is_short & ~atoms.space_after)[:-1] & is_inner_stop[1:])
    return found[[atoms.text[end] == "." for end in atoms.ends[found].tolist()]]


def _doubtful_stops(atoms: Atoms, labels: NDArray[np.int8]) -> Indices:
    """Stops before a capital, inside a line that may well hold two sentences."""
    is_stop = (atoms.kinds == Kind.STOP) & atoms.space_after & (labels[:, ENDS_SENTENCE] == 0)
    is_token = np.roll(labels[:, ENDS_TOKEN], 1) == 1
    return np.flatnonzero(is_stop & is_token & np.roll(atoms.kinds == Kind.UPPER, -1))
