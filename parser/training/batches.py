"""Padded training batches of sentences of similar length, in an order that a seed fixes."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from parser.chunking import chunks
from parser.runtime.speller import Speller
from parser.training.examples import SENSE, Examples
from wsd.inventory import Inventory
from wsd.ranking import Candidates, list_candidates


class TrainingBatch(NamedTuple):
    """The arrays of `Examples` as ``[batch, n, ...]``. Padding has probability zero."""

    pieces: Tensor  # [distinct word, ...]
    characters: Tensor
    words: Tensor  # places among the distinct words
    word_mask: Tensor
    labels: Tensor
    probabilities: Tensor
    tree: Tensor
    spans: Tensor
    has_context: Tensor  # [polysemous word]
    contexts: Tensor
    candidates: list[Tensor]


class TrainingBatches:
    def __init__(
        self,
        examples: Examples,
        speller: Speller,
        inventory: Inventory | None,
        *,
        batch_words: int,
        seed: int,
        device: torch.device,
    ) -> None:
        self._examples, self._inventory = examples, inventory
        self._batch_words, self._seed, self._device = batch_words, seed, device
        self._pieces, self._characters = speller.spell(examples.forms)
        self._starts, self._context_rows = examples.starts, examples.has_context.cumsum() - 1
        self.steps_per_epoch = -(-int(examples.lengths @ examples.repeats) // batch_words)

    def from_step(self, step: int) -> Iterator[TrainingBatch]:
        """Endless. The next batch is gathered while the last is in use."""
        plan = self._plan(step)
        with ThreadPoolExecutor(1) as pool:
            coming = pool.submit(self._gather, next(plan))
            for sentences in plan:
                arrays, coming = coming.result(), pool.submit(self._gather, sentences)
                yield self._on_device(arrays)

    def sample(self, n_sentences: int) -> Iterator[TrainingBatch]:
        """Sentences of every length, from the shortest up."""
        lengths = self._examples.lengths
        order = lengths.argsort(kind="stable")[:: max(1, len(lengths) // n_sentences)]
        for some in chunks(order.tolist(), lengths.item, self._batch_words):
            yield self._on_device(self._gather(np.array(some)))

    def _on_device(self, arrays: list[NDArray[Any]]) -> TrainingBatch:
        tensors = [torch.from_numpy(a).to(self._device, non_blocking=True) for a in arrays]
        split = len(TrainingBatch._fields) - 1
        return TrainingBatch._make([*tensors[:split], tensors[split:]])

    def _plan(self, step: int) -> Iterator[NDArray[np.int64]]:
        first_epoch, skipped = divmod(step, self.steps_per_epoch)
        lengths = self._examples.lengths
        for epoch in count(first_epoch):
            random = np.random.default_rng([self._seed, epoch])
            order = np.arange(len(lengths)).repeat(self._examples.repeats)
            order = order[np.argsort(lengths[order] + random.uniform(0, 2, len(order)))]
            ends = lengths[order].cumsum()
            cuts = ends.searchsorted(np.linspace(0, ends[-1], self.steps_per_epoch + 1), "right")
            for number in random.permutation(self.steps_per_epoch)[skipped:]:
                # A sentence longer than a batch fills more than one.
                yield order[cuts[number] : max(cuts[number + 1], cuts[number] + 1)]
            skipped = 0

    def _gather(self, sentences: NDArray[np.int64]) -> list[NDArray[Any]]:
        examples, lengths = self._examples, self._examples.lengths[sentences, None]
        positions = np.arange(lengths.max())
        word_mask = positions < lengths
        places = self._starts[sentences, None] + np.minimum(positions, lengths - 1)
        distinct, words = np.unique(examples.words[places], return_inverse=True)
        probabilities = examples.probabilities.take(places, axis=0)
        probabilities[~word_mask] = 0
        entries = np.where(probabilities[:, :, SENSE, 0] > 0, examples.entries[places], -1).ravel()
        candidates = Candidates(*np.empty((4, 0), np.int64))
        if self._inventory is not None:
            candidates = list_candidates(self._inventory, entries)
        polysemous = places.ravel()[candidates.words]
        has_context = examples.has_context[polysemous]
        contexts = np.zeros((len(polysemous), examples.contexts.shape[1]), np.int8)
        contexts[has_context] = examples.contexts[self._context_rows[polysemous[has_context]]]
        return [
            self._pieces[distinct],
            self._characters[distinct],
            words,
            word_mask,
            examples.labels.take(places, axis=0),
            probabilities,
            examples.tree.take(places, axis=0),
            examples.spans.take(places, axis=0),
            has_context,
            contexts,
            *candidates,
        ]
