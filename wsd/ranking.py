"""From words' entries to the senses that compete, and from their scores to a ranking."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wsd.inventory import Inventory
from wsd.sense import Sense


class Candidates(NamedTuple):
    """The arguments of `wsd.scorer.SenseScorer` that list the senses to score."""

    words: NDArray[np.int64]  # the polysemous words, as places in the entries
    owners: NDArray[np.int64]  # for each candidate, its place in `words`
    ranks: NDArray[np.int64]
    sense_rows: NDArray[np.int64]


def list_candidates(inventory: Inventory, entries: NDArray[Any]) -> Candidates:
    """`entries` is flat, with -1 for a word that has none."""
    counts = inventory.n_senses.take(entries)
    (words,) = (counts > 1).nonzero()
    counts = counts.take(words)
    owners = np.arange(len(words)).repeat(counts)
    ranks = np.arange(len(owners)) - owners.searchsorted(owners)
    senses = inventory.offsets.take(entries.take(words).take(owners)) + ranks
    return Candidates(words, owners, ranks, inventory.vector_rows.take(senses).astype(np.int64))


@dataclass(eq=False, slots=True)
class SenseScores:
    """What the network made of a batch's polysemous words."""

    words: list[int]  # as places in the flattened batch, in order
    scores: NDArray[np.float32]  # [word, rank]
    temperature: float
    _probabilities: NDArray[np.float32] | None = None

    @property
    def probabilities(self) -> NDArray[np.float32]:
        """A softmax that the padding of the rows cannot change."""
        if self._probabilities is None:
            gaps = self.scores - self.scores.max(axis=1, keepdims=True)
            weights = np.exp(gaps / self.temperature)
            self._probabilities = weights / weights.cumsum(axis=1)[:, -1:]
        return self._probabilities


@dataclass(eq=False, slots=True)
class Rankings(Sequence[list[Sense]]):
    """The ranked senses of a sentence's words, spelled out only when they are asked for."""

    inventory: Inventory
    entries: Sequence[int]
    batch: SenseScores | None  # none if nothing competes
    start: int  # the sentence's place in the flattened batch

    def __len__(self) -> int:
        return len(self.entries)

    def __getitem__(self, index: int) -> list[Sense]:  # type: ignore[override]
        if (entry := self.entries[index]) < 0:
            return []
        names, shares = self.inventory.keys_and_synsets(entry), [1.0]
        if self.batch and len(names) > 1:
            row = bisect_left(self.batch.words, self.start + index % len(self))
            shares = self.batch.probabilities[row].tolist()
        ranked = sorted(zip(names, shares, strict=False), key=itemgetter(1), reverse=True)
        return [Sense(key, synset, share) for (key, synset), share in ranked]

    def __reduce__(self) -> tuple[Any, ...]:
        """Copy and pickle as a plain list, so that the inventory stays behind."""
        return list, (list(self),)
