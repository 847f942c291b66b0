"""Which senses each lemma can have: identifiers and numbers, and no gloss.

An *entry* is a lemma with a part of speech. Its senses have consecutive ids, the commonest first.
A WordNet noun that is also a name has a second entry, under PROPN, with only the name's senses.
"""

from __future__ import annotations

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from wsd import wordnet
from wsd.errors import DataError
from wsd.memo import Memo
from wsd.sorted_lines import SortedLines

FILE_NAME = "senses.npz"
USER_VERSION = "user labels"

Numbers = NDArray[np.integer]
"""Of whichever type is wide enough: convert them before any arithmetic."""

_ARRAYS = ("offsets", "vector_rows", "counts", "is_name", "tail_ids", "namers", "synset_numbers")
_TEXTS = ("version", "tails", "openers", "second_words")
_INSULTING = ("disparagement.n.01", "ethnic_slur.n.01")
_TWO_WORDS = re.compile(r"([^_'\t-]+)(?:[_-]|(?='))('?[^_'\t-]*)")


def spell(lemma: str) -> str:
    """A lemma as entries spell it: in lower case, with "_" between words."""
    return "_".join(lemma.lower().split())


class _Listed(NamedTuple):
    """A sense on its way into an inventory."""

    key: str
    concept: str  # senses of one concept share a vector: a synset's name, or a user's key
    tag_count: int
    is_name: bool = False


@dataclass(eq=False, repr=False)
class Inventory:
    """Entries and their senses. Arrays are indexed by sense id unless a comment says otherwise."""

    version: str
    names: SortedLines  # [entries] "lemma<tab>POS"
    offsets: NDArray[np.int32]  # [entries + 1] entry e has the senses offsets[e]:offsets[e + 1]
    vector_rows: Numbers  # -1 where no word of the synset is polysemous
    counts: Numbers  # how often the sense was seen in annotated text
    is_name: NDArray[np.bool_]  # WordNet writes the lemma with a capital, and it is no slur
    tails: tuple[str, ...]  # the distinct ends of WordNet keys after the lemma, or users' keys
    tail_ids: Numbers
    namers: Numbers  # the sense that gives the synset its name, minus this sense's id
    synset_numbers: Numbers  # for such a sense, the 1 of "bank.n.01"
    second_words: dict[str, str]  # of expressions, by first word, each between tabs

    def __post_init__(self) -> None:
        self.is_wordnet = self.version == wordnet.VERSION
        self.n_senses = np.append(np.diff(self.offsets), np.int32(0))  # by entry; none for -1
        self._entries = np.arange(len(self.n_senses), dtype=np.int32).repeat(self.n_senses)
        self._spelled = Memo(self._spell_senses, 10_000)

    @cached_property
    def n_vectors(self) -> int:
        return int(self.vector_rows.astype(int).max(initial=-1)) + 1

    def entry(self, lemma: str, pos: str) -> int:
        """The entry of a lemma under a UPOS tag, or -1."""
        return self.names.find(f"{spell(lemma)}\t{pos}\n")

    def words_after(self, word: str) -> str:
        """The second words of the expressions that start with `word`, each between tabs."""
        return self.second_words.get(word, "")

    def names_extending(self, words: str) -> list[str]:
        """The names whose lemma is `words`, or goes on with something other than a letter."""
        # The tab after a lemma sorts before "'", "-" and "_", and all those before the letters.
        return list(takewhile((words + "`").__gt__, self.names.starting_with(words)))

    def lemma_and_pos(self, entry: int) -> tuple[str, str]:
        lemma, pos = self.names[entry].split("\t")
        return lemma, pos

    def senses(self, entry: int) -> range:
        return range(self.offsets.item(entry), self.offsets.item(entry + 1))

    def keys_and_synsets(self, entry: int) -> tuple[tuple[str, str | None], ...]:
        """Of each of the entry's senses."""
        return self._spelled[entry,]

    def entry_of(self, sense_id: int) -> int:
        return self._entries.item(sense_id)

    def key(self, sense_id: int) -> str:
        tail = self._tail(sense_id)
        return self._lemma(sense_id) + tail if self.is_wordnet else tail

    def sense_id(self, key: str, entry: int | None = None) -> int:
        """The id of a key among the senses of `entry`, or -1.

        Without `entry`, a WordNet key is sought under its own lemma and part of speech, and a
        user's key under the first entry that has it.
        """
        if entry is None and not self.is_wordnet:
            return self._first_ids.get(key, -1)
        if entry is None:
            lemma, _, tail = key.rpartition("%")
            entry = self.entry(lemma, wordnet.POS_OF_TYPE.get(tail[:1], ""))
        if entry < 0:
            return -1
        prefix = self.lemma_and_pos(entry)[0] if self.is_wordnet else ""
        senses = self.senses(entry)
        tail_ids = self.tail_ids[senses.start : senses.stop].tolist()
        keys = [prefix + self.tails[tail_id] for tail_id in tail_ids]
        return senses[keys.index(key)] if key in keys else -1

    def synset(self, sense_id: int) -> str | None:
        """The synset's name in NLTK, such as ``bank.n.01``."""
        if not self.is_wordnet:
            return None
        namer = sense_id + self.namers.item(sense_id)
        letter = " nvars"[int(self._tail(namer)[1])]
        return f"{self._lemma(namer)}.{letter}.{self.synset_numbers.item(namer):02}"

    def supersense(self, sense_id: int) -> str | None:
        """The lexicographer file without its part of speech: ``group`` for ``noun.group``."""
        if not self.is_wordnet:
            return None
        number = wordnet.supersense_number(self._tail(sense_id))
        return wordnet.SUPERSENSES[number].partition(".")[2]

    def _spell_senses(self, entry: int) -> tuple[tuple[str, str | None], ...]:
        return tuple((self.key(sense), self.synset(sense)) for sense in self.senses(entry))

    def _lemma(self, sense_id: int) -> str:
        return self.names[self._entries.item(sense_id)].partition("\t")[0]

    def _tail(self, sense_id: int) -> str:
        return self.tails[self.tail_ids.item(sense_id)]

    @cached_property
    def _first_ids(self) -> dict[str, int]:
        tail_ids, firsts = np.unique(self.tail_ids, return_index=True)
        return {self.tails[tail]: int(first) for tail, first in zip(tail_ids, firsts, strict=True)}

    def save(self, folder: Path) -> None:
        lists = {"names": self.names, "tails": self.tails, "openers": self.second_words}
        texts = {name: "\n".join([*lines, ""]) for name, lines in lists.items()}
        texts["second_words"] = "".join(f"{words[1:-1]}\n" for words in self.second_words.values())
        texts["version"] = self.version
        stored = {name: np.frombuffer(text.encode(), np.uint8) for name, text in texts.items()}
        stored |= {name: getattr(self, name) for name in _ARRAYS}
        stored["offsets"] = np.diff(self.offsets, prepend=0)  # small numbers compress well
        for name, array in stored.items():
            if array.dtype.kind == "i" and array.min(initial=0) >= 0:
                stored[name] = array.astype(np.min_scalar_type(array.max(initial=0)))
        np.savez_compressed(folder / FILE_NAME, allow_pickle=False, **stored)

    @classmethod
    def load(cls, folder: Path) -> Inventory:
        path = folder / FILE_NAME
        try:
            with path.open("rb") as file, np.load(file) as stored:
                names = SortedLines(stored["names"].data)
                version, tails, openers, seconds = (
                    stored[name].tobytes().decode() for name in _TEXTS
                )
                arrays = {name: stored[name] for name in _ARRAYS}
        except (OSError, EOFError, KeyError, ValueError, BadZipFile, zlib.error) as error:
            raise DataError(f"cannot read the sense inventory ({error})", path) from error
        arrays["offsets"] = arrays["offsets"].cumsum(dtype=np.int32)
        tabbed = _lines("\t" + seconds.replace("\n", "\t\n\t"))
        second_words = dict(zip(_lines(openers), tabbed, strict=True))
        return cls(version, names, tails=_lines(tails), second_words=second_words, **arrays)

    @classmethod
    def from_wordnet(cls) -> Inventory:
        """WordNet 3.0, read through NLTK."""
        entries: dict[str, list[_Listed]] = defaultdict(list)
        for sense in sorted(wordnet.indexed_senses(), key=lambda sense: sense.rank):
            lemma, pos = wordnet.lemma_of(sense.key), wordnet.pos_of(sense.key)
            is_name = _is_name(lemma, sense.synset)
            listed = _Listed(sense.key, sense.synset.name(), sense.tag_count, is_name)
            entries[f"{lemma}\t{pos}"].append(listed)
        for name, senses in list(entries.items()):
            names = [sense for sense in senses if sense.is_name]
            if name.endswith("\tNOUN") and 0 < len(names) < len(senses):
                entries[name.removesuffix("NOUN") + "PROPN"] = names
        return cls._from_entries(wordnet.VERSION, entries)

    @classmethod
    def from_labels(cls, labels: Iterable[tuple[str, str, str]]) -> Inventory:
        """A user's own senses, from one (lemma, UPOS, key) triple for each labelled word."""
        entries: dict[str, list[_Listed]] = defaultdict(list)
        counts = Counter((f"{spell(lemma)}\t{upos}", key) for lemma, upos, key in labels)
        for (name, key), count in counts.most_common():
            entries[name].append(_Listed(key, key, count))
        return cls._from_entries(USER_VERSION, entries)

    @classmethod
    def _from_entries(cls, version: str, entries: Mapping[str, Sequence[_Listed]]) -> Inventory:
        names = sorted(entries)
        senses = [sense for name in names for sense in entries[name]]
        rivals = (sense.concept for name in names if entries[name][1:] for sense in entries[name])
        rows = {concept: row for row, concept in enumerate(dict.fromkeys(rivals))}
        endings = [sense.key for sense in senses]
        namers, numbers = np.zeros((2, len(senses)), np.int32)
        if version == wordnet.VERSION:
            endings = [key[key.rindex("%") :] for key in endings]
            ids = {
                (wordnet.lemma_of(sense.key), sense.concept): i for i, sense in enumerate(senses)
            }
            for sense_id, sense in enumerate(senses):
                lemma, _, number = sense.concept.rsplit(".", 2)
                namer = ids[lemma, sense.concept]
                namers[sense_id], numbers[namer] = namer - sense_id, int(number)
        tails = {tail: tail_id for tail_id, (tail, _) in enumerate(Counter(endings).most_common())}
        return cls(
            version,
            SortedLines("\n".join([*names, ""]).encode()),
            offsets=np.cumsum([0, *(len(entries[name]) for name in names)], dtype=np.int32),
            vector_rows=np.array([rows.get(sense.concept, -1) for sense in senses], np.int32),
            counts=np.array([sense.tag_count for sense in senses], np.int32),
            is_name=np.array([sense.is_name for sense in senses], bool),
            tails=tuple(tails),
            tail_ids=np.array([tails[tail] for tail in endings], np.int32),
            namers=namers,
            synset_numbers=numbers,
            second_words=_second_words(names),
        )


def _is_name(lemma: str, synset: Any) -> bool:
    """WordNet writes some slurs with a capital too, and a person called Tom must not get one."""
    if not any(name != lemma == name.lower() for name in synset.lemma_names()):
        return False
    return not any(domain.name() in _INSULTING for domain in synset.usage_domains())


def _second_words(names: Iterable[str]) -> dict[str, str]:
    found: dict[str, set[str]] = defaultdict(set)
    for words in filter(None, map(_TWO_WORDS.match, names)):
        found[words[1]].add(words[2])
    return {first: "\t".join(["", *sorted(seconds), ""]) for first, seconds in found.items()}


def _lines(text: str) -> tuple[str, ...]:
    return tuple(text.split("\n")[:-1])
