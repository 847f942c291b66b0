"""The words that a model has seen, and the lemmas that it knows to exist."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from parser.document import Sentence
from parser.text.normalise import normalise

VOCABULARY = "vocabulary.json"


@dataclass(frozen=True)
class Vocabulary:
    readings: dict[str, str] = field(default_factory=dict)
    """From "form<tab>UPOS" to the treebank's lemmas for it, tab-separated, the commonest first."""

    lemmas: dict[str, dict[str, None]] = field(default_factory=dict)
    """For each UPOS, in lower case: the treebank's and those of the sense inventory.

    As keys of a dict, since the garbage collector would go through a set again and again.
    """

    def extended(
        self, treebank: Iterable[Sentence], lemmas: Iterable[tuple[str, str]]
    ) -> Vocabulary:
        """With a treebank's words, whose readings replace earlier ones, and (lemma, UPOS) pairs."""
        counts = Counter(
            # A typo's lemma is another word's: "leaned" for "learned" says nothing of "leaned".
            (normalise(form), upos, "" if "Typo=Yes" in (feats or "") else normalise(lemma or ""))
            for one in treebank
            for form, upos, lemma, feats in zip(
                one.forms, one.upos, one.lemmas, one.feats, strict=True
            )
            if upos
        )
        readings: dict[str, list[str]] = {}
        known = {upos: dict(names) for upos, names in self.lemmas.items()}
        for (form, upos, lemma), _ in counts.most_common():
            readings.setdefault(f"{form}\t{upos}", []).extend([lemma] if lemma else [])
        for lemma, upos in [*lemmas, *((lemma, upos) for _, upos, lemma in counts if lemma)]:
            known.setdefault(upos, {})[lemma.lower()] = None
        joined = {
            key: "\t".join(names) or self.readings.get(key, "") for key, names in readings.items()
        }
        return Vocabulary(self.readings | joined, known)

    def has_form(self, form: str) -> bool:
        return normalise(form).lower() in self._forms

    @cached_property
    def _forms(self) -> frozenset[str]:
        return frozenset(key.partition("\t")[0].lower() for key in self.readings)

    def save(self, folder: Path) -> None:
        lemmas = {upos: "\t".join(sorted(names)) for upos, names in self.lemmas.items()}
        stored = json.dumps({"readings": self.readings, "lemmas": lemmas}, sort_keys=True)
        (folder / VOCABULARY).write_text(stored, encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Vocabulary:
        stored = json.loads((folder / VOCABULARY).read_bytes())
        lemmas = {
            upos: dict.fromkeys(names.split("\t")) for upos, names in stored["lemmas"].items()
        }
        return cls(stored["readings"], lemmas)
