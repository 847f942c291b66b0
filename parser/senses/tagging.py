"""Choose a sense for each word of a parsed batch, and record it in MISC."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from parser.document import Sentence
from parser.misc import has_item, replace_items
from wsd.candidates import find_entries
from wsd.inventory import Inventory
from wsd.memo import Memo
from wsd.ranking import Candidates, Rankings, list_candidates, sense_probabilities

SENSE_ITEMS = ("Sense", "Synset", "Subtag")


class SenseChoice(NamedTuple):
    entries: NDArray[np.int64]  # [batch, n]
    words: NDArray[np.int64]  # the polysemous ones, as places in the flattened batch
    probabilities: NDArray[np.float32]  # [word, rank]
    contexts: NDArray[np.float32]  # [word, size]


class SenseTagger:
    def __init__(
        self, inventory: Inventory, *, temperature: float, min_probability: float, keep: bool
    ) -> None:
        self._inventory = inventory
        self._temperature, self._min_probability, self._keep = temperature, min_probability, keep
        self._misc = Memo(self._misc_with)

    def find_entries(self, sentence: Sentence, forms: Sequence[str]) -> list[int]:
        columns = sentence.lemmas, sentence.upos, sentence.heads, sentence.deprels
        return find_entries(self._inventory, forms, *columns)

    def tag(
        self,
        sentences: Sequence[Sentence],
        entries: NDArray[np.int64],
        score: Callable[[Candidates], list[Any]],
    ) -> SenseChoice:
        """`score` runs the network's sense stage on this batch."""
        flat = entries.ravel()
        candidates = list_candidates(self._inventory, flat)
        words = candidates.words
        chosen = np.where(flat >= 0, self._inventory.offsets[flat], -1)
        probabilities = contexts = np.empty((0, 0), np.float32)
        if len(words):
            scores, contexts = score(candidates)
            probabilities = sense_probabilities(scores, self._temperature)
            chosen[words] += probabilities.argmax(axis=1)
            if self._min_probability:
                chosen[words[probabilities.max(axis=1) < self._min_probability]] = -1
        rows = np.full(entries.shape, -1)
        rows.flat[words] = np.arange(len(words))
        for index, senses in enumerate(chosen.reshape(entries.shape).tolist()):
            sentence = sentences[index]
            sentence.misc = self._misc.map(sentence.misc, senses, sentence.upos)
            sentence.rankings = Rankings(
                self._inventory, entries[index], rows[index], probabilities
            )
        return SenseChoice(entries, words, probabilities, contexts)

    def _misc_with(self, misc: str | None, sense: int, upos: str | None) -> str | None:
        given = [name for name in SENSE_ITEMS if has_item(misc, name)] if self._keep else ()
        if "Sense" in given or "Synset" in given:
            return misc
        items = None
        if sense >= 0:
            items = f"Sense={self._inventory.key(sense)}"
            if self._inventory.is_wordnet:
                items += f"|Synset={self._inventory.synset(sense)}"
                if not given:
                    items += f"|Subtag={upos}.{self._inventory.supersense(sense)}"
        return replace_items(misc, () if self._keep else SENSE_ITEMS, items)


def write_subtags(
    sentence: Sentence, subtags: Sequence[str | None], given: Sequence[str | None] | None
) -> None:
    """Record induced subtags in place of WordNet's, except where the `given` MISC has one."""
    for index, subtag in enumerate(subtags):
        if not (given and has_item(given[index], "Subtag")):
            item = subtag and f"Subtag={subtag}"
            sentence.misc[index] = replace_items(sentence.misc[index], ("Subtag",), item)
