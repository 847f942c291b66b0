"""Tests on a word's attributes: what stands between a pattern's braces."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, count
from operator import attrgetter

from parser.document import Sentence
from parser.text.normalise import normalise

Column = Callable[[Sentence], Iterable[str | None]]
Accepts = Callable[[str | None], bool]

_FORMS, _UPOS, _XPOS = attrgetter("forms"), attrgetter("upos"), attrgetter("xpos")
_FEATS, _MISC = attrgetter("feats"), attrgetter("misc")


def _ids(sentence: Sentence) -> Iterable[str]:
    return map(str, range(1, len(sentence) + 1))


COLUMNS: dict[str, tuple[Column, ...]] = {
    "word": (_FORMS,),
    "form": (_FORMS,),
    "lemma": (attrgetter("lemmas"),),
    "upos": (_UPOS,),
    "cpos": (_UPOS,),
    "xpos": (_XPOS,),
    "tag": (_XPOS,),
    "pos": (_UPOS, _XPOS),  # XPOS to Semgrex's users, UPOS to spaCy's
    "deprel": (attrgetter("deprels"),),
    "idx": (_ids,),
    "feats": (_FEATS,),
    "morphofeatures": (_FEATS,),
    "misc": (_MISC,),
    "sense": (_MISC,),
    "synset": (_MISC,),
    "subtag": (_MISC,),
}
MISC_ITEMS = {"sense": "Sense", "synset": "Synset", "subtag": "Subtag"}
MAPS = ("feats", "morphofeatures", "misc")


@dataclass(frozen=True, slots=True)
class Test:
    """True of a word if `accepts` takes its value in one of `columns`; or else, if `negated`."""

    columns: tuple[Column, ...]
    accepts: Accepts
    negated: bool = False

    def narrow(self, words: set[int], sentence: Sentence) -> set[int]:
        """Those of the ids in `words` that pass."""
        found: set[int] = set()
        for column in self.columns:
            found.update(compress(count(1), map(self.accepts, column(sentence))))
        return words - found if self.negated else words & found


def _roots(sentence: Sentence) -> Iterable[str | None]:
    return ("root" if head == 0 else None for head in sentence.heads)


ROOT = Test((_roots,), bool)


def acceptor(wanted: str | re.Pattern[str], item: str | None = None) -> Accepts:
    """A test of a whole cell, or of the value of its ``item=value`` item.

    Curly quotes and decomposed accents count as plain ones. Answers are remembered, so that
    a corpus costs one look-up a word.
    """
    prefix = f"{item}="

    @lru_cache(maxsize=1 << 16)
    def accepts(cell: str | None) -> bool:
        if cell is not None and item is not None:
            values = (part[len(prefix) :] for part in cell.split("|") if part.startswith(prefix))
            cell = next(values, None)
        if cell is None:
            return False
        if isinstance(wanted, str):
            return normalise(cell) == normalise(wanted)
        return bool(wanted.fullmatch(cell) or wanted.fullmatch(normalise(cell)))

    return accepts
