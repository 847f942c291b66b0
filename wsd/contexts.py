"""The parse context of each word as numbered features, for many sentences at once."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Column = Sequence[str | None]
Ints = NDArray[np.int64]
Parse = tuple[Column, Column, Sequence[int | None], Column]
"""A sentence's lemmas, UPOS tags, heads (ids, 0 for the root) and relations."""

NOTHING = 0
"""The number of a missing word, of its subtag, and of a missing or unknown relation."""

KINDS = (
    "relation",
    "head",
    "head's subtag",
    "grandparent's subtag",
    "sibling's subtag",
    "dependent's relation",
    "dependent",
    "dependent's subtag",
    "dependent's marker",
)
_KIND_SHIFT, _RELATION_SHIFT = 56, 32


class Features(NamedTuple):
    """One row for each feature of each word."""

    owners: Ints  # the word's place among those that were asked for
    codes: Ints  # a kind, a relation and a word or subtag, in one number


def kinds_of(codes: Ints) -> Ints:
    return codes >> _KIND_SHIFT


@dataclass
class Forest:
    """Sentences laid end to end. Position 0 is no word: it heads the roots and itself."""

    words: Ints
    heads: Ints
    relations: Ints
    is_marker: NDArray[np.bool_]  # a preposition or subordinator
    is_punctuation: NDArray[np.bool_]

    @classmethod
    def of(
        cls,
        parses: Iterable[Parse],
        word_numbers: Mapping[tuple[str | None, str | None], int],
        relation_numbers: Mapping[str | None, int],
    ) -> Forest:
        """Both mappings must answer for keys that they lack, as a `defaultdict` does."""
        words, heads, relations = (array("q", [NOTHING]) for _ in range(3))
        for lemmas, upos, head_ids, deprels in parses:
            before = len(words) - 1
            words.extend(map(word_numbers.__getitem__, zip(lemmas, upos, strict=True)))
            heads.extend([head + before if head else 0 for head in head_ids])
            relations.extend(map(relation_numbers.__getitem__, deprels))

        def has(*names: str) -> NDArray[np.bool_]:
            return np.isin(relations, [relation_numbers[name] or -1 for name in names])

        is_marker, is_punctuation = has("case", "mark"), has("punct")
        return cls(np.array(words), np.array(heads), np.array(relations), is_marker, is_punctuation)

    def features(self, subtags: Ints, own: Ints) -> Features:
        """The features of the positions `own`. `subtags` has each word's likeliest subtag."""
        words, heads, relations = self.words, self.heads, self.relations
        tags = subtags[words]
        places = np.full(len(words), -1)
        places[own] = np.arange(len(own))
        wanted = places >= 0
        parents = heads[own]
        dependents = (wanted[heads] & ~self.is_punctuation).nonzero()[0]
        marked = dependents[self._markers[dependents] != NOTHING]
        pairs = self._adjacent_siblings
        with_sibling, siblings = pairs[:, wanted[pairs[0]]]
        # In the order of KINDS: owners, relations and values.
        groups: tuple[tuple[Ints, Ints, Ints | int], ...] = (
            (own, relations[own], NOTHING),
            (own, relations[own], words[parents]),
            (own, relations[own], tags[parents]),
            (own, relations[parents], tags[heads[parents]]),
            (with_sibling, relations[siblings], tags[siblings]),
            (heads[dependents], relations[dependents], NOTHING),
            (heads[dependents], relations[dependents], words[dependents]),
            (heads[dependents], relations[dependents], tags[dependents]),
            (heads[marked], relations[marked], self._markers[marked]),
        )
        codes = [
            kind << _KIND_SHIFT | relation << _RELATION_SHIFT | value
            for kind, (_, relation, value) in enumerate(groups)
        ]
        owners = np.concatenate([group[0] for group in groups])
        return Features(places[owners], np.concatenate(codes))

    @cached_property
    def _markers(self) -> Ints:
        """The word that marks each position: "on" for the "luck" of "depend on luck"."""
        markers = np.zeros_like(self.words)
        np.maximum.at(markers, self.heads[self.is_marker], self.words[self.is_marker])
        return markers

    @cached_property
    def _adjacent_siblings(self) -> Ints:
        """[2, pairs], each pair in both orders. All pairs would grow with the square."""
        children = ((self.heads > 0) & ~self.is_punctuation).nonzero()[0]
        children = children[self.heads[children].argsort(kind="stable")]
        pairs = np.stack([children[:-1], children[1:]])
        pairs = pairs[:, self.heads[pairs[0]] == self.heads[pairs[1]]]
        return np.concatenate([pairs, pairs[::-1]], axis=1)
