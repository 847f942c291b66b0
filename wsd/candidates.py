"""Which entry of the inventory each word of a parsed sentence stands for."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress, count
from typing import NamedTuple

from wsd.inventory import Inventory, spell
from wsd.memo import Memo
from wsd.spellings import base_forms

Column = Sequence[str | None]

# Between the words of a lemma: a space, a hyphen, or the start of a possessive.
_WORD_BREAK = re.compile(r"[_-]|(?<=[^_-])(?='s(?:[_-]|$))|(?<=s)(?='_)")
_SPECIAL_RELATIONS = frozenset({"cop", "fixed", "compound:prt", "advmod", "case"})

_OVERRULING_RATIO = 10
"""A lemma that is so many times commoner replaces the predicted one: "stared" is of "stare"."""
_PREPOSITIONAL_SHARE = 0.1
"""A verb takes its preposition in if the pair has this share of the bare verb's tag count."""


class _Reading(NamedTuple):
    """What a word is, whatever its neighbours."""

    entry: int
    form: str
    lemma: str
    followers: str  # the second words of the expressions that it starts, each between tabs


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
    finder = _finder(inventory)
    readings = finder.reading.map(forms, lemmas, upos)
    entries = [reading[0] for reading in readings]
    taken: set[int] = set()
    followers = ""
    for second, (_, form, lemma, next_followers) in enumerate(readings):
        may_go_on = followers and (
            f"\t{form}\t" in followers or form == "-" or f"\t{lemma}\t" in followers
        )
        if may_go_on and second - 1 not in taken:
            span, head, entry = finder.match(second - 1, readings, upos, heads)
            if span:
                entries[span.start : span.stop] = [-1] * len(span)
                entries[head] = entry
                taken.update(span)
        followers = next_followers
    for position in compress(count(), map(_SPECIAL_RELATIONS.__contains__, deprels)):
        if position in taken:
            continue
        deprel, verb = deprels[position], (heads[position] or 0) - 1
        if deprel == "case":
            if position and upos[position - 1] == "VERB" and verb >= 0 and heads[verb] == position:
                verb = position - 1  # the preposition follows the verb that its noun depends on
            else:
                continue
        elif deprel == "cop":
            if entries[position] < 0:
                entries[position] = finder.reading[forms[position], lemmas[position], "VERB"].entry
            continue
        elif deprel != "advmod" and inventory.is_wordnet:
            entries[position] = -1
        if 0 <= verb < position and upos[verb] == "VERB" and verb not in taken:
            entry = finder.phrasal_verb[readings[verb].lemma, readings[position].form, deprel]
            if entry >= 0:
                entries[verb], entries[position] = entry, -1
                taken.add(verb)
    return entries


class _Finder:
    """An inventory with bounded caches of what has been looked up in it."""

    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self.reading = Memo(self._reading)
        self.phrasal_verb = Memo(self._phrasal_verb, 3_000)
        self._expressions = Memo(self._find_expressions, 4_000)

    def match(
        self, first: int, readings: list[_Reading], upos: Column, heads: Sequence[int | None]
    ) -> tuple[range, int, int]:
        """The span, head word and entry of the longest expression that starts at `first`."""
        spelled = [reading[1:3] for reading in readings[first + 1 : first + 5] if reading[1] != "-"]
        second, third = [*spelled, (), ()][:2]
        by_third_word = self._expressions[readings[first][1:3], second]
        for word in (*third, None):
            for words, lemma in by_third_word.get(word, ()):
                span = _span(words, first, readings)
                head = _head(words, span, upos, heads)
                if head < 0:
                    continue
                entry = self._entry(lemma, upos[head])
                if entry >= 0 or (upos[first] == "ADP" and self._is_set_phrase(lemma)):
                    return span, head, entry
        return range(0), -1, -1

    def _reading(self, form: str, lemma: str | None, upos: str | None) -> _Reading:
        form = spell(form).replace("’", "'")
        lemma, entry = self._best_lemma(form, spell(lemma or form), upos)
        words = self._inventory.words_after(lemma)
        if form != lemma:
            words += self._inventory.words_after(form)
        # One string where they are equal, as readings are kept.
        return _Reading(entry, form, form if form == lemma else lemma, words)

    def _best_lemma(self, form: str, lemma: str, upos: str | None) -> tuple[str, int]:
        entry = self._entry(lemma, upos)
        if entry >= 0 and form == lemma:
            return lemma, entry
        guesses = [form] if form != lemma and (entry < 0 or upos in ("ADJ", "ADV")) else []
        if entry < 0 and "-" in lemma:
            guesses += [lemma.replace("-", "_"), lemma.replace("-", "")]
        if entry < 0 and lemma.endswith((".", "'")):
            guesses.append(lemma[:-1])
        if self._inventory.is_wordnet:
            guesses += base_forms(form, upos)
        for guess in guesses:
            if guess == lemma or (other := self._entry(guess, upos)) < 0:
                continue
            # WordNet gives "better" and "later" senses of their own.
            ratio = 0 if guess == form else _OVERRULING_RATIO
            if entry < 0 or self._count(other) > ratio * (self._count(entry) + 1):
                lemma, entry = guess, other
                if guess == form and upos != "VERB":
                    break
        return lemma, entry

    def _entry(self, lemma: str, upos: str | None) -> int:
        inventory = self._inventory
        entry = inventory.entry(lemma, upos or "")
        if entry < 0 and upos == "PROPN":
            # A noun with no PROPN entry is a name in all of its senses or in none.
            noun = inventory.entry(lemma, "NOUN")
            return noun if noun >= 0 and inventory.is_name[inventory.offsets[noun]] else -1
        return entry

    def _is_set_phrase(self, lemma: str) -> bool:
        """Whether it is an idiom in use, such as "in fact", whose noun has no sense of its own."""
        entries = (self._inventory.entry(lemma, pos) for pos in ("ADV", "ADJ"))
        return any(entry >= 0 and self._count(entry) for entry in entries)

    def _count(self, entry: int) -> int:
        senses = self._inventory.senses(entry)
        return sum(self._inventory.counts[senses.start : senses.stop].tolist())

    def _phrasal_verb(self, verb: str, other: str, deprel: str | None) -> int:
        """The entry of a verb with its particle, adverb or preposition, if they are one word."""
        entry = self._inventory.entry(f"{verb}_{other}", "VERB")
        if entry < 0 or deprel == "compound:prt":
            return entry
        least = 0.0
        if deprel != "advmod" and (bare := self._inventory.entry(verb, "VERB")) >= 0:
            least = _PREPOSITIONAL_SHARE * self._count(bare)
        return entry if self._count(entry) > least else -1

    def _find_expressions(
        self, firsts: tuple[str, ...], seconds: tuple[str, ...]
    ) -> dict[str | None, list[tuple[list[str], str]]]:
        """The words and lemma of each expression that starts so, by third word, longest first."""
        lemmas = {
            name.partition("\t")[0]
            for first in set(firsts)
            for second in set(seconds)
            for joint in (("",) if second.startswith("'") else "_-")
            for name in self._inventory.names_extending(first + joint + second)
        }
        # In reverse, so that of two spellings the one with spaces wins.
        expressions = [(_WORD_BREAK.split(lemma), lemma) for lemma in sorted(lemmas, reverse=True)]
        by_third_word = defaultdict(list)
        for words, lemma in sorted(expressions, key=lambda expression: -len(expression[0])):
            # "Make it" and "do it" are seldom the idioms that WordNet lists.
            if words[0] in firsts and words[1:] not in ([], ["it"]):
                by_third_word[words[2] if words[2:] else None].append((words, lemma))
        return by_third_word


_finder = lru_cache(maxsize=4)(_Finder)


def _span(words: list[str], first: int, readings: list[_Reading]) -> range:
    """Where `words` stand from `first` on, with or without hyphens. Empty if they do not."""
    position = first + 1
    for word in words[1:]:
        if position < len(readings) and readings[position].form == "-":
            position += 1
        if position >= len(readings) or word not in readings[position][1:3]:
            return range(0)
        position += 1
    return range(first, position)


def _head(words: list[str], span: range, upos: Column, heads: Sequence[int | None]) -> int:
    """The position of an expression's head word, or -1 if the tree speaks against it."""
    tops = [position for position in span if (heads[position] or 0) - 1 not in span]
    if len(tops) != 1:
        return -1
    [head] = tops
    # "Was given" is not the verb "be given", nor is "the street" Wall Street.
    is_passive = words[0] == "be" and head != span.start
    return -1 if is_passive or (words[0] == "the" and upos[head] != "PROPN") else head
