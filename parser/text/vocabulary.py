"""The words that a model has seen, and the lemmas that it knows to exist."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path

from parser.document import Sentence
from parser.text.normalise import normalise
from wsd.memo import Memo
from wsd.sorted_lines import SortedLines

VOCABULARY = "vocabulary.json"


@dataclass(frozen=True)
class Vocabulary:
    readings: dict[str, str] = field(default_factory=dict)
    """From "form<tab>UPOS" to the treebank's lemmas for it, tab-separated, the commonest first."""

    lemmas: dict[str, str] = field(default_factory=dict)
    """For each UPOS, the treebank's and the sense inventory's, in lower case and tab-separated."""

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
        known = {upos: set(names.split("\t")) for upos, names in self.lemmas.items()}
        for (form, upos, lemma), _ in counts.most_common():
            readings.setdefault(f"{form}\t{upos}", []).extend([lemma] if lemma else [])
        for lemma, upos in [*lemmas, *((lemma, upos) for _, upos, lemma in counts if lemma)]:
            known.setdefault(upos, set()).add(lemma.lower())
        joined = {
            key: "\t".join(names) or self.readings.get(key, "") for key, names in readings.items()
        }
        listed = {upos: "\t".join(sorted(names)) for upos, names in known.items()}
        return Vocabulary(self.readings | joined, listed)

    def has_form(self, form: str) -> bool:
        return normalise(form).lower() in self._forms

    @cached_property
    def _forms(self) -> frozenset[str]:
        return frozenset(key.partition("\t")[0].lower() for key in self.readings)

    def has_lemma(self, lemma: str, upos: str) -> bool:
        return lemma.lower() in self._known[upos,]

    @cached_property
    def _known(self) -> Memo[SortedLines]:
        return Memo(self._lemmas_of)

    def _lemmas_of(self, upos: str) -> SortedLines:
        return SortedLines(self.lemmas.get(upos, "").encode().replace(b"\t", b"\n") + b"\n")

    def save(self, folder: Path) -> None:
        (folder / VOCABULARY).write_text(json.dumps(asdict(self), sort_keys=True), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Vocabulary:
        return cls(**json.loads((folder / VOCABULARY).read_bytes()))
