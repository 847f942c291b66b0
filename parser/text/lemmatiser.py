"""Choose lemmas from the network's scores for edit rules and from what the vocabulary knows."""

from collections.abc import Sequence

import numpy as np

from parser.text.lemmas import apply_rule
from parser.text.vocabulary import Vocabulary
from parser.trees.arrays import Floats
from wsd.memo import Memo

_KNOWN_LEMMA_BONUS = 6.0  # in logits; chosen on EWT dev
_OPEN_CLASSES = ("NOUN", "VERB", "ADJ", "ADV")


class Lemmatiser:
    """A word from the treebank keeps a lemma that it had there.

    Any other takes the best rule that fits it, and a lemma that is known to exist counts extra:
    that is what tells "claim" from "claime". With no rule that fits, a word is its own lemma.
    """

    def __init__(self, rules: Sequence[str], vocabulary: Vocabulary) -> None:
        self._rules, self._vocabulary = rules, vocabulary
        self._settled = Memo(self._settled_by_best)

    def lemmas(
        self, forms: list[list[str]], upos: list[list[str | None]], scores: Floats
    ) -> list[list[str | None]]:
        """`forms` are normalised, and `scores` is ``[sentence, word, rule]``."""
        found = list(map(self._settled.map, forms, upos, scores.argmax(axis=2).tolist()))
        for row, lemmas in enumerate(found):
            while None in lemmas:
                at = lemmas.index(None)
                lemmas[at] = self._search(forms[row][at], upos[row][at], scores[row, at])
        return found

    def _settled_by_best(self, form: str, upos: str | None, rule: int) -> str | None:
        """The lemma, or ``None`` if other rules than the best have to be tried."""
        lemma = apply_rule(form, self._rules[rule])
        if seen := self._vocabulary.readings.get(f"{form}\t{upos}"):
            lemmas = seen.split("\t")
            return lemma if lemma in lemmas else lemmas[0]
        return lemma if lemma and not self._is_doubtful(lemma, upos) else None

    def _search(self, form: str, upos: str | None, scores: Floats) -> str:
        fallback, floor = None, -np.inf
        for rule in np.argsort(-scores):
            if scores[rule] < floor:
                break
            if lemma := apply_rule(form, self._rules[rule]):
                if not self._is_doubtful(lemma, upos):
                    return lemma
                if fallback is None:
                    fallback, floor = lemma, scores[rule] - _KNOWN_LEMMA_BONUS
        return fallback or form

    def _is_doubtful(self, lemma: str, upos: str | None) -> bool:
        return upos in _OPEN_CLASSES and not self._vocabulary.has_lemma(lemma, upos)
