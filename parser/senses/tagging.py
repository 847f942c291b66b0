"""Choose a sense for each word of a parsed batch, and record it in MISC."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from parser.document import Sentence
from parser.misc import has_item, replace_items
from wsd.candidates import find_entries
from wsd.inventory import Inventory
from wsd.memo import Memo
from wsd.ranking import Candidates, Rankings, SenseScores, list_candidates

SENSE_ITEMS = ("Sense", "Synset", "Subtag")


class SenseChoice(NamedTuple):
    entries: NDArray[np.int64]  # of the flattened batch
    polysemous: SenseScores
    contexts: NDArray[np.float32]  # [polysemous word, size]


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
        entries: Sequence[Sequence[int]],
        score: Callable[[Candidates], list[Any]],
    ) -> SenseChoice | None:
        """`score` runs the network's sense stage on this batch, if any word needs it."""
        flat = list(chain.from_iterable(entries))
        ranks, scored, choice = [0] * len(flat), None, None
        candidates = list_candidates(self._inventory, array := np.array(flat))
        if words := candidates.words.tolist():
            scores, contexts = score(candidates)
            scored = SenseScores(words, scores, self._temperature)
            choice = SenseChoice(array, scored, contexts)
            best = scores.argmax(axis=1)
            if self._min_probability:
                best[scored.probabilities.max(axis=1) < self._min_probability] = -1
            for word, rank in zip(words, best.tolist(), strict=True):
                ranks[word] = rank
        start = 0
        for sentence, own in zip(sentences, entries, strict=True):
            chosen = ranks[start : start + len(own)]
            sentence.misc = self._misc.map(sentence.misc, own, chosen, sentence.upos)
            sentence.rankings = Rankings(self._inventory, own, scored, start)
            start += len(own)
        return choice

    def _misc_with(self, misc: str | None, entry: int, rank: int, upos: str | None) -> str | None:
        given = [name for name in SENSE_ITEMS if has_item(misc, name)] if self._keep else ()
        if "Sense" in given or "Synset" in given:
            return misc
        items = None
        if entry >= 0 and rank >= 0:
            sense = self._inventory.offsets.item(entry) + rank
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
