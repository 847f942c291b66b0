"""Train a segmenter on a treebank."""

import time
from collections.abc import Iterator, Sequence
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from parser.document import Sentence
from parser.errors import InputError
from parser.text.atoms import Hashes
from parser.text.boundaries import ACTIVATION_UNIT, DILATIONS, ENDS_SENTENCE, BoundaryNetwork
from parser.text.features import KeyTable, feature_keys
from parser.text.segmenter import Segmenter
from parser.training.segmenter_examples import (
    TAG,
    UNKNOWN,
    Example,
    label,
    paragraphs_of,
    read_examples,
    varied,
    word_hashes,
)
from parser.training.segmenter_expansions import learn_expansions
from parser.training.segmenter_network import TrainableNetwork

_EPOCHS = 16
_MIN_STEPS = 200
_STEP_ATOMS = 2000
_STEPS_PER_EPOCH = 40  # at least: a small treebank gets small steps
_LEARNING_RATE = 8e-3
_TAG_WEIGHT = 0.15
_MAX_FEATURES = 44_000  # 40 bytes each in the model
_RARITY = 1.5  # a feature seen this often is hidden half the time, as if it were unseen
_FOLDS = 10


def train_segmenter(
    train: Sequence[Sentence], dev: Sequence[Sentence], *, seed: int, seconds: float
) -> Segmenter:
    """Learn from `train`; `dev` sets how readily a sentence ends.

    The same seed gives the same segmenter, unless `seconds` cuts the training short.
    """
    started = time.monotonic()
    examples = read_examples(train)
    corpus = _Corpus(examples, seed)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        network = TrainableNetwork(len(corpus.features.keys) + 1)
    _fit(network, corpus, seconds - (time.monotonic() - started))
    tensors = network.rounded()
    tensors.update(features=corpus.features.keys, vocabulary=word_hashes(examples))
    if dev_examples := read_examples(dev):
        threshold = _sentence_threshold(BoundaryNetwork(tensors), dev_examples)
        tensors[f"biases.{len(DILATIONS)}"][ENDS_SENTENCE] -= threshold
    forms = (token.form for example in examples for token in example.tokens)
    return Segmenter(
        BoundaryNetwork(tensors),
        learn_expansions(examples),
        tokens_hold_spaces=any(" " in form for form in forms),
    )


class _Corpus:
    """Endless steps of training data."""

    def __init__(self, examples: list[Example], seed: int) -> None:
        if not any(token.form.isprintable() for example in examples for token in example.tokens):
            raise InputError("there is no text to train the segmenter on")
        self._random = Random(seed)
        self.noise = np.random.default_rng(self._random.getrandbits(64))
        self._respace = all(token.space for example in examples for token in example.tokens)

        # Each fold sees only the other folds' words as known, so that the network meets unknown
        # words as often as it will in new text.
        size = -(-len(examples) // _FOLDS)
        self._folds = [examples[start : start + size] for start in range(0, len(examples), size)]
        words = [word_hashes(fold) for fold in self._folds]
        known, n_folds = np.unique(np.concatenate(words), return_counts=True)
        self._vocabularies = [KeyTable(known[n_folds > np.isin(known, own)]) for own in words]

        keys, targets = self._epoch()
        self.n_atoms = len(targets)
        keys, counts = np.unique(keys, return_counts=True)
        commonest = np.argsort(-counts, kind="stable")[:_MAX_FEATURES]
        self.features = KeyTable(keys[commonest])
        self._hiding = np.append(0, _RARITY / (_RARITY + counts[commonest])).astype(np.float32)

    def steps(self, size: int) -> Iterator[tuple[Tensor, Tensor]]:
        """Rows [atom, feature], and targets [atom, 6]: the labels, `n_before` and `n_after`."""
        while True:
            keys, targets = self._epoch()
            passages = np.cumsum(targets[:, -2] == 0) - 1
            order = self.noise.permutation(passages[-1] + 1)[passages].argsort(kind="stable")
            for step in np.array_split(order, -(-len(order) // size)):
                rows = self.features.find(keys[step])
                rows *= self.noise.random(rows.shape, np.float32) >= self._hiding[rows]
                yield torch.from_numpy(rows), torch.from_numpy(targets[step])

    def _epoch(self) -> tuple[Hashes, np.typing.NDArray[np.intp]]:
        keys, targets = [], []
        for fold, vocabulary in zip(self._folds, self._vocabularies, strict=True):
            atoms, labels = label(paragraphs_of(varied(fold, self._random, self._respace)))
            keys.append(feature_keys(atoms, vocabulary).T)
            targets.append(np.column_stack([labels, atoms.n_before, atoms.n_after]))
        return np.concatenate(keys), np.concatenate(targets)


def _fit(network: TrainableNetwork, corpus: _Corpus, seconds: float) -> None:
    started = time.monotonic()
    size = int(np.clip(corpus.n_atoms // _STEPS_PER_EPOCH, 200, _STEP_ATOMS))
    n_steps = max(_EPOCHS * corpus.n_atoms // size, _MIN_STEPS)
    optimiser = torch.optim.AdamW(
        network.parameters(), betas=(0.9, 0.99), weight_decay=0.05, fused=True
    )
    for step, (rows, targets) in enumerate(corpus.steps(size)):
        # The clock takes over the schedule only if half the time is gone and the steps lag.
        late = 2 * (time.monotonic() - started) / max(seconds, 1e-3) - 1
        progress = max(step / n_steps, late)
        if progress >= 1:
            break
        optimiser.param_groups[0]["lr"] = _LEARNING_RATE * min((step + 1) / 30, 1 - progress)
        boundaries, tags = network(rows, targets[:, -2], targets[:, -1], corpus.noise)
        answers = targets[:, :TAG]
        loss = functional.binary_cross_entropy_with_logits(
            boundaries, answers.float(), (answers != UNKNOWN).float(), reduction="sum"
        ) + _TAG_WEIGHT * functional.cross_entropy(
            tags, targets[:, TAG], ignore_index=UNKNOWN, reduction="sum"
        )
        optimiser.zero_grad()
        torch.autograd.backward(loss / len(rows))
        optimiser.step()
        network.keep_in_range()


def _sentence_threshold(network: BoundaryNetwork, dev: list[Example]) -> int:
    """The threshold that makes the fewest mistakes, but near 0 unless the gain is clear."""
    atoms, labels = label(paragraphs_of(dev))
    is_asked = labels[:, ENDS_SENTENCE] != UNKNOWN
    scores = network.score(atoms)[is_asked, ENDS_SENTENCE] / ACTIVATION_UNIT
    thresholds = np.linspace(-1, 1, 9)
    mistakes = ((scores > thresholds[:, None]) != labels[is_asked, ENDS_SENTENCE]).sum(axis=1)
    best = (mistakes + np.abs(thresholds) * (1 + mistakes.min() ** 0.5)).argmin()
    return int(thresholds[best] * ACTIVATION_UNIT)
