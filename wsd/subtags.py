"""Induced subtags: a lexicon of each word's subtags, and weights that choose among them."""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from wsd.contexts import NOTHING, Features, Forest, Ints, Parse
from wsd.errors import DataError
from wsd.inventory import spell

FILE_NAME = "subtags.npz"
LEXICON_NAME = "subtags.tsv"
RARE = ""
"""The lemma that stands for all words of a UPOS that are too rare for an entry of their own."""

Floats = NDArray[np.float32]


class Split(NamedTuple):
    """The subtags of one UPOS."""

    counts: Ints  # [lemmas, subtags] the lexicon
    codes: Ints  # [features] sorted
    weights: Floats  # [subtags, features]
    biases: Floats  # [subtags]

    def choose(self, words: Ints, features: Features) -> Ints:
        """The best subtag of each occurrence, among those that the lexicon gives its word."""
        counts = self.counts[words]
        scores = np.where(counts > 0, np.log(counts.clip(1)) + self.biases, -np.inf)
        columns = self.codes.searchsorted(features.codes)
        known = np.append(self.codes, -1)[columns] == features.codes
        scores += sum_by_owner(self.weights, columns[known], features.owners[known], len(words))
        return np.asarray(scores.argmax(axis=1))


def likeliest_subtags(lexicons: Sequence[Ints]) -> Ints:
    """Each word's likeliest subtag. Words and subtags are numbered from 1, across all UPOS."""
    firsts = accumulate((counts.shape[1] for counts in lexicons), initial=1)
    tags = (first + counts.argmax(axis=1) for first, counts in zip(firsts, lexicons, strict=False))
    return np.concatenate([[NOTHING], *tags])


def sum_by_owner(weights: Floats, rows: Ints, owners: Ints, n_owners: int) -> Floats:
    """[owners, subtags]: for each owner, the sum of the weights of its rows."""
    sums = [np.bincount(owners, column[rows], n_owners) for column in weights]
    return np.array(sums, np.float32).T


@dataclass(eq=False, repr=False)
class InducedSubtags:
    """What `wsd.induction.induce` learns."""

    lemmas: dict[str, list[str]]  # by UPOS
    splits: dict[str, Split]  # by UPOS, in the same order
    relations: list[str | None]  # numbered from 1

    def assign_all(self, parses: Sequence[Parse]) -> list[list[str | None]]:
        """A subtag such as ``NOUN.3`` for each word, or None if its UPOS was never seen."""
        words = _WordNumbers(self._word_numbers)
        relations = _RelationNumbers((name, n) for n, name in enumerate(self.relations, start=1))
        forest = Forest.of(parses, words, relations)
        tags = self._likeliest[forest.words]
        is_open = self._is_polysemous[forest.words]
        first_word = first_tag = 1
        for split in self.splits.values():
            end = first_word + len(split.counts)
            own = (is_open & (forest.words >= first_word) & (forest.words < end)).nonzero()[0]
            if len(own):
                features = forest.features(self._likeliest, own)
                tags[own] = first_tag + split.choose(forest.words[own] - first_word, features)
            first_word, first_tag = end, first_tag + split.counts.shape[1]
        names = [self._names[tag] for tag in tags.tolist()]
        edges = accumulate((len(parse[0]) for parse in parses), initial=1)
        return [names[start:end] for start, end in pairwise(edges)]

    def lexicon_lines(self) -> Iterator[str]:
        """A table of each word's subtags with their shares, the commonest words first."""
        yield "lemma\tupos\tcount\tsubtags"
        for upos, split in self.splits.items():
            for lemma, counts in zip(self.lemmas[upos], split.counts.tolist(), strict=True):
                total = sum(counts)
                ranked = sorted((-count, tag) for tag, count in enumerate(counts, start=1) if count)
                shares = " ".join(f"{upos}.{tag}={-count / total:.2f}" for count, tag in ranked)
                # A spreadsheet would run such a cell as a formula, or read on to the next quote.
                shown = "'" + lemma if lemma.startswith(tuple("=+-@\"'")) else lemma
                yield f"{shown or '(rare words)'}\t{upos}\t{total}\t{shares}"

    def save(self, folder: Path) -> None:
        names = json.dumps({"lemmas": self.lemmas, "relations": self.relations})
        arrays = {
            f"{number}.{name}": array
            for number, split in enumerate(self.splits.values())
            for name, array in split._asdict().items()
        }
        arrays["names"] = np.frombuffer(names.encode(), np.uint8)
        np.savez_compressed(folder / FILE_NAME, allow_pickle=False, **arrays)
        (folder / LEXICON_NAME).write_bytes("\n".join([*self.lexicon_lines(), ""]).encode())

    @classmethod
    def load(cls, folder: Path) -> InducedSubtags | None:
        """The subtags of a model folder, or None if it has none."""
        path = folder / FILE_NAME
        if not path.exists():
            return None
        try:
            with path.open("rb") as file, np.load(file) as stored:
                names = json.loads(stored["names"].tobytes())
                splits = {
                    upos: Split(*(stored[f"{number}.{name}"] for name in Split._fields))
                    for number, upos in enumerate(names["lemmas"])
                }
                return cls(names["lemmas"], splits, names["relations"])
        except (OSError, EOFError, KeyError, ValueError, BadZipFile, zlib.error) as error:
            raise DataError(f"cannot read the induced subtags ({error})", path) from error

    @cached_property
    def _word_numbers(self) -> dict[tuple[str, str | None], int]:
        words = ((lemma, upos) for upos, lemmas in self.lemmas.items() for lemma in lemmas)
        return {word: number for number, word in enumerate(words, start=1)}

    @cached_property
    def _likeliest(self) -> Ints:
        return likeliest_subtags([split.counts for split in self.splits.values()])

    @cached_property
    def _is_polysemous(self) -> NDArray[np.bool_]:
        flags = ((split.counts > 0).sum(axis=1) > 1 for split in self.splits.values())
        return np.concatenate([[False], *flags])

    @cached_property
    def _names(self) -> list[str | None]:
        sizes = ((upos, split.counts.shape[1]) for upos, split in self.splits.items())
        return [None, *(f"{upos}.{tag + 1}" for upos, size in sizes for tag in range(size))]


class _WordNumbers(dict[tuple[str | None, str | None], int]):
    """Spells each distinct word of a batch once."""

    def __init__(self, known: dict[tuple[str, str | None], int]) -> None:
        self._known = known

    def __missing__(self, word: tuple[str | None, str | None]) -> int:
        lemma, upos = word
        rare = self._known.get((RARE, upos), NOTHING)
        return self.setdefault(word, self._known.get((spell(lemma or RARE), upos), rare))


class _RelationNumbers(dict[str | None, int]):
    def __missing__(self, relation: str | None) -> int:
        return NOTHING
