"""The measures of the CoNLL 2018 shared task (Zeman and others 2018), and sense accuracy.

This module does without numpy, whose import would take longer than scoring a test set.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, pairwise
from operator import and_

from parser.document import Sentence, Word
from parser.evaluation.alignment import NO_WORD, ROOT, Corpus, align, lay_out

_CONTENT = (
    "acl advcl advmod amod appos ccomp compound conj csubj dep discourse dislocated expl fixed "
    "flat goeswith iobj list nmod nsubj nummod obj obl orphan parataxis reparandum root vocative "
    "xcomp"
)
_FEATURES = (
    "Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender Mood NumType Number Person "
    "Polarity Polite Poss PronType Reflex Tense VerbForm Voice"
)
CONTENT_RELATIONS = frozenset(_CONTENT.split())
FUNCTION_RELATIONS = frozenset({"aux", "case", "cc", "clf", "cop", "det", "mark"})
UNIVERSAL_FEATURES = frozenset(_FEATURES.split())


def percent(part: float, whole: float) -> float:
    return 100 * (part / whole) if whole else 0.0


@dataclass(frozen=True, slots=True)
class Score:
    """Counts of the items that are correct, in the gold analysis and in the system's."""

    correct: int
    gold: int
    system: int

    @property
    def precision(self) -> float:
        return percent(self.correct, self.system)

    @property
    def recall(self) -> float:
        return percent(self.correct, self.gold)

    @property
    def f1(self) -> float:
        return percent(2 * self.correct, self.gold + self.system)


@dataclass(frozen=True, slots=True)
class Scores:
    """Each measure by name, as in ``scores["LAS"].f1``, and LAS for each universal relation."""

    measures: dict[str, Score]
    relations: dict[str, Score]

    def __getitem__(self, measure: str) -> Score:
        return self.measures[measure]


def evaluate(gold: Sequence[Sentence], system: Sequence[Sentence]) -> Scores:
    """Score one analysis against another of the same text, however each is tokenised."""
    return Comparison(gold, system).scores()


class Comparison:
    """Two analyses with their words paired. Lists of truth values have one for each gold word."""

    def __init__(self, gold: Sequence[Sentence], system: Sequence[Sentence]) -> None:
        self.gold, self.system = lay_out(gold, system)
        self.partners = align(self.gold, self.system)
        # With two more places, the negative indices NO_WORD and ROOT can be looked up too.
        partner_of = [*self.partners, NO_WORD, ROOT]
        wanted = [partner_of[head] for head in self.gold.heads]
        found = self._agree(wanted, self.system.heads)
        self.attached = [same and head != NO_WORD for same, head in zip(found, wanted, strict=True)]
        self.labelled = _both(
            self.attached, self._agree(self.gold.relations, self.system.relations)
        )

    def scores(self) -> Scores:
        gold, system = self.gold, self.system
        upos = self._same(lambda sentence: sentence.upos)
        feats = self._same(lambda sentence: map(_universal_features, sentence.feats))
        no_lemma = gold.column(lambda sentence: [lemma in (None, "_") for lemma in sentence.lemmas])
        paired = [partner != NO_WORD for partner in self.partners]
        same_lemma = self._same(lambda sentence: sentence.lemmas)
        lemmas = _both(paired, map(max, same_lemma, no_lemma))
        by_word = {
            "Words": paired,
            "UPOS": upos,
            "XPOS": self._same(lambda sentence: sentence.xpos),
            "UFeats": feats,
            "Lemmas": lemmas,
            "UAS": self.attached,
            "LAS": self.labelled,
        }
        is_content = [relation in CONTENT_RELATIONS for relation in gold.relations]
        n_content = sum(is_content), sum(map(CONTENT_RELATIONS.__contains__, system.relations))
        content = _both(self.labelled, is_content)
        by_content_word = {
            "CLAS": content,
            "MLAS": _both(content, self._with_function_words(_both(upos, feats))),
            "BLEX": _both(content, lemmas),
        }
        measures = {
            "Tokens": overlap(gold.token_spans(), system.token_spans()),
            "Sentences": overlap(gold.sentence_spans(), system.sentence_spans()),
            **{name: Score(sum(right), len(gold), len(system)) for name, right in by_word.items()},
            **{name: Score(sum(right), *n_content) for name, right in by_content_word.items()},
        }
        if (senses := self._senses()).gold:
            measures["Senses"] = senses
        return Scores(measures, self._by_relation())

    def per_sentence(self, right: list[bool]) -> list[int]:
        """How many words are right in each gold sentence."""
        return [sum(right[start:stop]) for start, stop in pairwise(self.gold.bounds)]

    def system_bounds(self) -> list[int]:
        """Where the gold sentences begin among the system's words, and where the last one ends."""
        starts = (self.gold.starts[bound] for bound in self.gold.bounds[:-1])
        return [*(bisect_left(self.system.starts, start) for start in starts), len(self.system)]

    def _agree(self, gold: Sequence[object], system: Sequence[object]) -> list[bool]:
        pairs = zip(gold, self.partners, strict=True)
        return [partner != NO_WORD and value == system[partner] for value, partner in pairs]

    def _same(self, values_of: Callable[[Sentence], Iterable[object]]) -> list[bool]:
        return self._agree(self.gold.column(values_of), self.system.column(values_of))

    def _with_function_words(self, tagged: list[bool]) -> list[bool]:
        """Whether a word is tagged right and has just the right function words, tagged right."""
        ours, theirs = _function_words(self.gold), _function_words(self.system)
        right = tagged.copy()
        for word in compress(range(len(tagged)), tagged):
            expected, found = ours.get(word, ()), theirs.get(self.partners[word], ())
            if expected or found:
                good = [child for child in expected if tagged[child] and self.labelled[child]]
                right[word] = len(good) == len(expected) == len(found)
        return right

    def _by_relation(self) -> dict[str, Score]:
        correct = Counter(compress(self.gold.relations, self.labelled))
        gold, system = Counter(self.gold.relations), Counter(self.system.relations)
        names = sorted(gold | system, key=lambda name: (-gold[name], name))
        return {name: Score(correct[name], gold[name], system[name]) for name in names}

    def _senses(self) -> Score:
        """Only words with a gold sense count, so recall is the accuracy."""
        gold = _sense_keys(self.gold)
        system = _sense_keys(self.system) if gold else {}
        answers = [(key, system.get(self.partners[word])) for word, key in gold.items()]
        given = sum(answer is not None for _, answer in answers)
        return Score(sum(key == answer for key, answer in answers), len(gold), given)


def overlap(gold: Set[object], system: Set[object]) -> Score:
    return Score(len(gold & system), len(gold), len(system))


def _both(left: Iterable[bool], right: Iterable[bool]) -> list[bool]:
    return list(map(and_, left, right))


@lru_cache(maxsize=1 << 14)
def _universal_features(feats: str | None) -> tuple[str, ...]:
    items = (feats or "").split("|")
    return tuple(sorted(item for item in items if item.partition("=")[0] in UNIVERSAL_FEATURES))


def _function_words(corpus: Corpus) -> dict[int, list[int]]:
    children: dict[int, list[int]] = {}
    for word, relation in enumerate(corpus.relations):
        if relation in FUNCTION_RELATIONS:
            children.setdefault(corpus.heads[word], []).append(word)
    return children


def _sense_keys(corpus: Corpus) -> dict[int, str]:
    return {
        bound + index: key
        for sentence, bound in zip(corpus.sentences, corpus.bounds, strict=False)
        for index, misc in enumerate(sentence.misc)
        if misc and "Sense=" in misc and (key := Word(sentence, index + 1).misc_value("Sense"))
    }
