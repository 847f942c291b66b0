"""Which entry of the inventory each word of a parsed sentence stands for."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from wsd.inventory import Inventory, spell

Column = Sequence[str | None]

_CACHED_WORDS = 50_000
_WORD_BREAK = re.compile(r"[_-]|(?<=[^_-])(?='s(?:[_-]|$))|(?<=s)(?='_)")

# For when the predicted lemma is wrong: an ending, and what may have stood in its place.
_PLURALS = (("s", ""), ("es", ""), ("ies", "y"), ("men", "man"))
_ENDINGS = {
    "NOUN": _PLURALS,
    "PROPN": _PLURALS[:1],
    "VERB": (*_PLURALS[:3], ("ed", "e"), ("ed", ""), ("ied", "y"), ("ing", "e"), ("ing", "")),
    "ADJ": (("er", ""), ("er", "e"), ("ier", "y"), ("est", ""), ("est", "e"), ("iest", "y")),
}


class _Expression(NamedTuple):
    words: tuple[str, ...]
    lemma: str


class _Reading(NamedTuple):
    """What a word is, whatever its neighbours."""

    entry: int
    form: str
    lemma: str
    expressions: dict[str, list[_Expression]]  # those it starts, by second word, longest first


def find_entries(
    inventory: Inventory,
    forms: Sequence[str],
    lemmas: Column,
    upos: Column,
    heads: Sequence[int | None],
    deprels: Column,
) -> list[int]:
    """The entry of each word, or -1 for a word that gets no sense.

    `heads` are word ids, 0 for the root. An expression's entry sits on its head word, whose tag
    it agrees with, and its other words get -1.
    """
    return _finder(inventory).find(forms, lemmas, upos, heads, deprels)


class _Finder:
    """An inventory with bounded caches of what has been looked up in it."""

    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        self.reading = lru_cache(_CACHED_WORDS)(self._reading)
        self.entry = lru_cache(_CACHED_WORDS)(self._entry)
        self.expressions = lru_cache(_CACHED_WORDS)(self._expressions)

    def find(
        self,
        forms: Sequence[str],
        lemmas: Column,
        upos: Column,
        heads: Sequence[int | None],
        deprels: Column,
    ) -> list[int]:
        readings = list(map(self.reading, forms, lemmas, upos))
        entries = [reading[0] for reading in readings]
        taken: set[int] = set()
        following: dict[str, list[_Expression]] = {}
        for second, (_, form, lemma, expressions) in enumerate(readings):
            if following and (form in following or lemma in following or form == "-"):
                first = second - 1
                if first not in taken and (match := self._match(first, readings, upos, heads)):
                    span, head, entry = match
                    entries[span.start : span.stop] = [-1] * len(span)
                    entries[head] = entry
                    taken.update(span)
            following = expressions
        for position, deprel in enumerate(deprels):
            if deprel not in ("cop", "compound:prt", "fixed") or position in taken:
                continue
            if deprel == "cop":
                if entries[position] < 0:
                    entries[position] = self.reading(forms[position], lemmas[position], "VERB")[0]
            elif self.inventory.is_wordnet:
                entries[position] = -1
                verb = (heads[position] or 0) - 1
                if deprel == "compound:prt" and verb >= 0 and verb not in taken:
                    entry = self.entry(
                        f"{readings[verb].lemma}_{readings[position].form}", upos[verb]
                    )
                    entries[verb] = entry if entry >= 0 else entries[verb]
        return entries

    def _match(
        self, first: int, readings: list[_Reading], upos: Column, heads: Sequence[int | None]
    ) -> tuple[range, int, int] | None:
        """The span, head word and entry of the longest expression that starts at `first`."""
        second = readings[first + 1]
        if second.form == "-" and first + 2 < len(readings):
            second = readings[first + 2]
        starting = readings[first].expressions
        for words, lemma in starting.get(second.form) or starting.get(second.lemma) or ():
            span = _span(words, first, readings)
            head = _head(span, heads)
            if head >= 0 and (entry := self.entry(lemma, upos[head])) >= 0:
                return span, head, entry
        return None

    def _reading(self, form: str, lemma: str | None, upos: str | None) -> _Reading:
        form = spell(form).replace("’", "'")
        guesses = spellings(form, spell(lemma or form), upos)
        found = ((guess, entry) for guess in guesses if (entry := self._entry(guess, upos)) >= 0)
        lemma, entry = next(found, (spell(lemma or form), -1))
        expressions = self.expressions(lemma)
        if form != lemma and (inflected := self.expressions(form)):
            expressions = expressions | {
                word: sorted(more + expressions.get(word, []), key=lambda e: -len(e.words))
                for word, more in inflected.items()
            }
        return _Reading(entry, form, lemma, expressions)

    def _entry(self, lemma: str, upos: str | None) -> int:
        inventory = self.inventory
        entry = inventory.entry(lemma, upos or "")
        if entry < 0 and upos == "PROPN":
            # A noun with no PROPN entry is a name in all of its senses or in none.
            noun = inventory.entry(lemma, "NOUN")
            return noun if noun >= 0 and inventory.is_name[inventory.offsets[noun]] else -1
        return entry

    def _expressions(self, word: str) -> dict[str, list[_Expression]]:
        inventory = self.inventory
        lemmas = {
            inventory.lemma_and_pos(entry)[0]: None
            for joint in "_-'"
            for entry in inventory.entries_starting(word + joint)
        }
        expressions = [_Expression(tuple(_WORD_BREAK.split(lemma)), lemma) for lemma in lemmas]
        by_second_word = defaultdict(list)
        for expression in sorted(expressions, key=lambda expression: -len(expression.words)):
            if len(expression.words) > 1 and expression.words[0] == word:
                by_second_word[expression.words[1]].append(expression)
        return dict(by_second_word)


_finder = lru_cache(maxsize=4)(_Finder)


def spellings(form: str, lemma: str, upos: str | None) -> Iterator[str]:
    """Spellings under which the inventory may list a word, the likeliest first."""
    yield lemma
    if form != lemma:
        yield form
    if "-" in lemma:
        yield lemma.replace("-", "_")
        yield lemma.replace("-", "")
    for ending, replacement in _ENDINGS.get(upos or "", ()):
        if form.endswith(ending) and len(stem := form[: -len(ending)]) > 1:
            yield stem + replacement
            if not replacement and stem[-1] == stem[-2]:
                yield stem[:-1]


def _span(words: tuple[str, ...], first: int, readings: list[_Reading]) -> range:
    """Where `words` stand from `first` on, with or without hyphens. Empty if they do not."""
    position = first + 1
    for word in words[1:]:
        if position < len(readings) and readings[position].form == "-":
            position += 1
        if position >= len(readings) or word not in readings[position][1:3]:
            return range(0)
        position += 1
    return range(first, position)


def _head(span: range, heads: Sequence[int | None]) -> int:
    """The one word of `span` whose head is outside it. -1 if the tree tears the span apart."""
    tops = [position for position in span if (heads[position] or 0) - 1 not in span]
    return tops[0] if len(tops) == 1 else -1
