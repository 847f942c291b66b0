"""WordNet 3.0 through NLTK, which is imported only when one of these functions is called."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from threading import Lock
from typing import TYPE_CHECKING, Any, NamedTuple

from wsd.errors import MissingCorpusError

if TYPE_CHECKING:
    from wsd.sorted_lines import SortedLines

VERSION = "WordNet 3.0"

POS_OF_TYPE = {"1": "NOUN", "2": "VERB", "3": "ADJ", "4": "ADV", "5": "ADJ"}
"""The digit after "%" in a sense key. 5 is an adjective satellite, ranked among the adjectives."""

_KEY = re.compile(r"[^%\s]+%[1-5]:\d\d:\d\d:[^:%\s]*:\d*")
_EXAMPLE = re.compile(r'"[^"]*"')
_VERSION = re.compile(rb"Word[nN]et (\S+) Copyright")
_READING = Lock()  # NLTK's reader seeks in files that all threads share

_CLASSES = {
    "adj": "all pert",
    "adv": "all",
    "noun": "Tops act animal artifact attribute body cognition communication event feeling food "
    "group location motive object person phenomenon plant possession process quantity relation "
    "shape state substance time",
    "verb": "body change cognition communication competition consumption contact creation "
    "emotion motion perception possession social stative weather",
}
SUPERSENSES = (
    *(f"{pos}.{name}" for pos, names in _CLASSES.items() for name in names.split()),
    "adj.ppl",
)
"""The lexicographer files, in the order of the second number of a sense key."""


class IndexedSense(NamedTuple):
    """A line of WordNet's sense index, with its NLTK synset."""

    key: str
    rank: int
    tag_count: int
    synset: Any


def lemma_of(key: str) -> str:
    return key.rpartition("%")[0]


def pos_of(key: str) -> str:
    return POS_OF_TYPE[key.rpartition("%")[2][0]]


def supersense_number(key: str) -> int:
    return int(key.rpartition("%")[2][2:4])


def missing_corpus(name: str) -> MissingCorpusError:
    return MissingCorpusError(
        f"this needs NLTK's {name} corpus; get it with: python -m nltk.downloader {name}"
    )


@cache
def wordnet() -> Any:
    """NLTK's reader for WordNet 3.0, which takes seconds to start."""
    from nltk.corpus import wordnet as reader

    _folder()
    return reader


@lru_cache(maxsize=10_000)
def definition_of(key: str) -> str | None:
    """The gloss without its examples, or None if WordNet has no such key. It needs no reader."""
    if not _KEY.fullmatch(key) or (line := _sense_index().find(f"{key} ")) < 0:
        return None
    data, offset = _data(pos_of(key)), int(_sense_index()[line].split()[1])
    gloss = data[offset : data.index(b"\n", offset)].decode().partition("|")[2]
    return _EXAMPLE.sub("", gloss).strip("; ")


def synset_of(key: str) -> Any:
    """The NLTK synset of a sense key, or None if WordNet has no such key."""
    if not _KEY.fullmatch(key):
        return None
    reader = wordnet()
    with _READING:
        # Not lemma_from_key, whose search of the sense index can miss its first line.
        lemmas = reader.lemmas(lemma_of(key), _letter(key))
    return next((lemma.synset() for lemma in lemmas if lemma.key() == key), None)


def indexed_senses() -> Iterator[IndexedSense]:
    """Every sense of WordNet."""
    reader = wordnet()
    for line in reader.raw("index.sense").splitlines():
        key, offset, rank, count = line.split()
        synset = reader.synset_from_pos_and_offset(_letter(key), int(offset))
        yield IndexedSense(key, int(rank), int(count), synset)


@cache
def _folder() -> Any:
    """NLTK's copy, which may be zipped."""
    from nltk.corpus import CorpusReader, LazyCorpusLoader

    try:
        folder = LazyCorpusLoader("wordnet", CorpusReader, []).root
    except LookupError:
        raise missing_corpus("wordnet") from None
    notice = _VERSION.search(_read(folder, "data.adv"))
    found = f"WordNet {notice[1].decode()}" if notice else "an unknown version"
    if found != VERSION:
        raise MissingCorpusError(
            f"sense keys are those of {VERSION}, but {folder} holds {found}; "
            "replace it with: python -m nltk.downloader --force wordnet"
        )
    return folder


@cache
def _sense_index() -> SortedLines:
    from wsd.sorted_lines import SortedLines

    return SortedLines(_read(_folder(), "index.sense"))


@cache
def _data(pos: str) -> bytes:
    return _read(_folder(), f"data.{pos.lower()}")


def _read(folder: Any, name: str) -> bytes:
    with _READING, folder.join(name).open() as file:
        return bytes(file.read())


def _letter(key: str) -> str:
    """NLTK's name for a key's part of speech."""
    return " nvara"[int(key.rpartition("%")[2][0])]
