"""From words' entries to the senses that compete, and from their scores to a ranking."""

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


def count_senses(inventory: Inventory, entries: NDArray[Any]) -> NDArray[np.int32]:
    counts: NDArray[np.int32] = inventory.offsets[entries + 1] - inventory.offsets[entries]
    return counts * (entries >= 0)


def list_candidates(inventory: Inventory, entries: NDArray[Any]) -> Candidates:
    """`entries` is flat, with -1 for a word that has none."""
    counts = count_senses(inventory, entries)
    (words,) = (counts > 1).nonzero()
    counts = counts[words]
    owners = np.arange(len(words)).repeat(counts)
    ranks = np.arange(len(owners)) - (counts.cumsum() - counts)[owners]
    rows = inventory.vector_rows[inventory.offsets[entries[words]][owners] + ranks]
    return Candidates(words, owners, ranks, rows.astype(np.int64))


def sense_probabilities(scores: NDArray[Any], temperature: float) -> NDArray[np.float32]:
    """A softmax over ``[word, rank]`` that the padding of the rows cannot change."""
    weights = np.exp((scores - scores.max(axis=1, keepdims=True)) / temperature)
    probabilities: NDArray[np.float32] = weights / weights.cumsum(axis=1)[:, -1:]
    return probabilities


@dataclass(eq=False, slots=True)
class Rankings(Sequence[list[Sense]]):
    """The ranked senses of a sentence's words, spelled out only when they are asked for."""

    inventory: Inventory
    entries: NDArray[Any]  # [word]
    rows: NDArray[Any]  # [word] the row of `probabilities`, or -1 where nothing competes
    probabilities: NDArray[np.float32]  # [row, rank]

    def __len__(self) -> int:
        return len(self.entries)

    def __getitem__(self, index: int) -> list[Sense]:  # type: ignore[override]
        entry, row = self.entries.item(index), self.rows.item(index)
        if entry < 0:
            return []
        shares = self.probabilities[row].tolist() if row >= 0 else [1.0]
        names = self.inventory.keys_and_synsets(entry)
        ranked = sorted(zip(names, shares, strict=False), key=itemgetter(1), reverse=True)
        return [Sense(key, synset, share) for (key, synset), share in ranked]

    def __reduce__(self) -> tuple[Any, ...]:
        """Copy and pickle as a plain list, so that the inventory stays behind."""
        return list, (list(self),)
