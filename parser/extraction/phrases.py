"""Phrases: the arguments and predicates of triples."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from parser.components import text_of
from parser.document import Sentence, Word
from wsd.sense import Sense


@dataclass(frozen=True, slots=True, repr=False)
class Phrase:
    """Words in order, and the one among them that carries the meaning."""

    head: Word
    words: tuple[Word, ...]
    text: str

    @property
    def sense(self) -> Sense | None:
        """The head's sense."""
        return self.head.sense

    @property
    def senses(self) -> list[Sense]:
        """The senses of all the words that have one."""
        return [sense for word in self.words if (sense := word.sense)]

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Phrase({self.text!r})"


def phrase_of(sentence: Sentence, head: int, ids: Iterable[int]) -> Phrase:
    """The words with these ids, less the punctuation around them, spelt as in the sentence."""
    words = [Word(sentence, word) for word in _trim(sentence, head, sorted(ids))]
    return Phrase(Word(sentence, head), tuple(words), text_of(words))


def _trim(sentence: Sentence, head: int, ids: list[int]) -> list[int]:
    solid = [i for i, word in enumerate(ids) if word == head or sentence.upos[word - 1] != "PUNCT"]
    first, last = solid[0], solid[-1]
    if last - first + 1 == len(ids):
        return ids
    paired = [_is_paired(sentence.forms[word - 1]) for word in ids]
    if sum(paired[first : last + 1]) % 2:  # keep the partner of a quote or bracket inside
        if True in paired[last + 1 :]:
            last = paired.index(True, last + 1)
        elif first and paired[first - 1]:
            first -= 1
    return ids[first : last + 1]


def _is_paired(form: str) -> bool:
    return len(form) == 1 and (
        form == '"' or unicodedata.category(form) in ("Ps", "Pe", "Pi", "Pf")
    )
