"""WordNet 3.0 through NLTK, which is imported only when one of these functions is called."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from threading import Lock
from typing import Any, NamedTuple

from wsd.errors import MissingCorpusError

VERSION = "WordNet 3.0"

POS_OF_TYPE = {"1": "NOUN", "2": "VERB", "3": "ADJ", "4": "ADV", "5": "ADJ"}
"""The digit after "%" in a sense key. 5 is an adjective satellite, ranked among the adjectives."""

_KEY = re.compile(r"[^%\s]+%[1-5]:\d\d:\d\d:[^:%\s]*:\d*")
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
    """NLTK's reader for WordNet 3.0."""
    from nltk.corpus import wordnet as reader

    try:
        found = f"WordNet {reader.get_version()}"
    except LookupError:
        raise missing_corpus("wordnet") from None
    if found != VERSION:
        raise MissingCorpusError(
            f"sense keys are those of {VERSION}, but {reader.root} holds {found}; "
            "replace it with: python -m nltk.downloader --force wordnet"
        )
    return reader


@lru_cache(maxsize=10_000)
def synset_of(key: str) -> Any:
    """The NLTK synset of a sense key, or None if WordNet has no such key."""
    if not _KEY.fullmatch(key):
        return None
    with _READING:
        # Not lemma_from_key, whose search of the sense index can miss its first line.
        lemmas = wordnet().lemmas(lemma_of(key), _letter(key))
    return next((lemma.synset() for lemma in lemmas if lemma.key() == key), None)


def indexed_senses() -> Iterator[IndexedSense]:
    """Every sense of WordNet."""
    reader = wordnet()
    for line in reader.raw("index.sense").splitlines():
        key, offset, rank, count = line.split()
        synset = reader.synset_from_pos_and_offset(_letter(key), int(offset))
        yield IndexedSense(key, int(rank), int(count), synset)


def _letter(key: str) -> str:
    """NLTK's name for a key's part of speech."""
    return " nvara"[int(key.rpartition("%")[2][0])]
