"""Where a system's errors are."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from parser.document import Sentence
from parser.evaluation.alignment import NO_WORD, ROOT, Corpus
from parser.evaluation.scores import Comparison, Score
from parser.trees.components import NON_CORE, kind_of, subtrees

if TYPE_CHECKING:
    from wsd.inventory import Inventory

ARC_LENGTHS = (1, 2, 3, 4, 7, 11)
SENTENCE_LENGTHS = (1, 6, 11, 21, 31, 41)
"""Where each band of lengths begins."""

LONG_ARC = 4
CONDITIONS = (
    "wrongly attached",
    "long arc",
    "unknown word",
    "polysemous",
    "in a non-core component",
)


class Confusion(NamedTuple):
    gold: str
    system: str
    words: int
    with_right_head: int


class Marked(NamedTuple):
    """A sentence, and the ids of its words whose head or relation the other side lacks."""

    sentence: Sentence
    wrong: set[int]


def band(length: int, starts: Sequence[int]) -> str:
    """The name of the band that holds a length, such as ``4-6``."""
    index = bisect_right(starts, length)
    if index == len(starts):
        return f"{starts[-1]}+"
    low, high = starts[index - 1], starts[index] - 1
    return f"{low}-{high}" if low < high else str(low)


def by_arc_length(comparison: Comparison) -> dict[str, Score]:
    """LAS. A correct arc counts under its gold length on both sides."""
    gold, system = _arc_lengths(comparison.gold), _arc_lengths(comparison.system)
    for word in compress(range(len(gold)), comparison.labelled):
        system[comparison.partners[word]] = gold[word]
    counts = [Counter(lengths) for lengths in (compress(gold, comparison.labelled), gold, system)]
    rows = [(length, [count[length] for count in counts]) for length in {*gold, *system}]
    return _banded(rows, lambda length: band(length, ARC_LENGTHS) if length else "root")


def by_sentence_length(comparison: Comparison) -> dict[str, Score]:
    """LAS, by the length of the gold sentence."""
    gold, system = np.diff(comparison.gold.bounds), np.diff(comparison.system_bounds())
    counts = np.array([comparison.per_sentence(comparison.labelled), gold, system]).T.tolist()
    return _banded([(row[1], row) for row in counts], lambda size: band(size, SENTENCE_LENGTHS))


def confusions(comparison: Comparison, limit: int) -> list[Confusion]:
    """The commonest pairs of a gold relation and another that the system gave in its place."""
    words: Counter[tuple[str, str]] = Counter()
    right_heads: Counter[tuple[str, str]] = Counter()
    rows = zip(comparison.gold.relations, comparison.partners, comparison.attached, strict=True)
    for gold, partner, attached in rows:
        if partner != NO_WORD and (system := comparison.system.relations[partner]) != gold:
            words[gold, system] += 1
            right_heads[gold, system] += attached
    return [Confusion(*pair, count, right_heads[pair]) for pair, count in words.most_common(limit)]


def worst_sentences(comparison: Comparison, limit: int) -> list[tuple[Marked, list[Marked]]]:
    """The gold sentences with the most errors, each with the system's sentences for its text."""
    gold, system = comparison.gold, comparison.system
    errors = np.diff(gold.bounds) - comparison.per_sentence(comparison.labelled)
    gold_right = set(compress(range(len(gold)), comparison.labelled))
    system_right = set(compress(comparison.partners, comparison.labelled))
    worst = []
    for index in np.argsort(-errors, kind="stable")[: min(limit, np.count_nonzero(errors))]:
        offsets = gold.starts[gold.bounds[index]], gold.ends[gold.bounds[index + 1] - 1] - 1
        first, last = (system.sentence_index(system.word_at(offset)) for offset in offsets)
        theirs = [_marked(system, other, system_right) for other in range(first, last + 1)]
        worst.append((_marked(gold, int(index), gold_right), theirs))
    return worst


def condition_counts(
    comparison: Comparison, knows: Callable[[str], bool], inventory: Inventory | None
) -> NDArray[np.int64]:
    """How many gold words have each combination of the `CONDITIONS`: a 2×2×2×2×2 table."""
    gold = comparison.gold
    known = {form: knows(form) for form in set(gold.forms)}
    entries = gold.column(lambda one: zip(one.lemmas, one.forms, one.upos, strict=True))
    polysemous = {
        (lemma, form, upos): _is_polysemous(lemma or form, upos, inventory)
        for lemma, form, upos in set(entries)
    }
    attributes = [
        [not attached for attached in comparison.attached],
        [length >= LONG_ARC for length in _arc_lengths(gold)],
        [not known[form] for form in gold.forms],
        [polysemous[entry] for entry in entries],
        gold.column(_in_non_core),
    ]
    counts = np.zeros((2,) * len(CONDITIONS), np.int64)
    np.add.at(counts, tuple(np.array(attributes, int)), 1)
    return counts


def _arc_lengths(corpus: Corpus) -> list[int]:
    return [0 if head == ROOT else abs(head - word) for word, head in enumerate(corpus.heads)]


def _banded(rows: list[tuple[int, list[int]]], name_of: Callable[[int], str]) -> dict[str, Score]:
    bands: dict[str, list[list[int]]] = {}
    for length, counts in sorted(rows):
        bands.setdefault(name_of(length), []).append(counts)
    return {name: Score(*map(sum, zip(*counts, strict=True))) for name, counts in bands.items()}


def _marked(corpus: Corpus, index: int, right: set[int]) -> Marked:
    start, stop = corpus.bounds[index : index + 2]
    wrong = {1 + word - start for word in range(start, stop) if word not in right}
    return Marked(corpus.sentences[index], wrong)


def _is_polysemous(lemma: str, upos: str | None, inventory: Inventory | None) -> bool:
    if inventory is None or upos is None:
        return False
    entry = inventory.entry(lemma, upos)
    return entry >= 0 and len(inventory.senses(entry)) > 1


def _in_non_core(sentence: Sentence) -> list[bool]:
    inside = 0
    for deprel, members in zip(sentence.deprels, subtrees(sentence.heads), strict=True):
        if kind_of(deprel) == NON_CORE:
            inside |= members
    return [bool(inside >> index & 1) for index in range(len(sentence))]
