"""Score a network on dev sentences, and calibrate its probabilities on them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from parser.document import Sentence
from parser.runtime.annotator import Annotator, Choices
from parser.runtime.description import Calibration
from parser.runtime.model import Model
from parser.training.gold_senses import gold_senses
from wsd.inventory import Inventory

_TAG_COLUMNS = {"UPOS": "upos", "XPOS": "xpos", "Lemmas": "lemmas"}
_FEWEST_TO_CALIBRATE = 300
_TEMPERATURES = np.geomspace(0.5, 4, 43)


@dataclass(frozen=True)
class Outcome:
    """Unlike the official scorer, this counts only what is annotated, so dev may be partial."""

    right: dict[str, list[bool]]
    confidences: list[float]  # beside right["LAS"]
    senses: list[tuple[NDArray[Any], NDArray[Any]]]  # probabilities [word, rank] and gold ranks

    @property
    def scores(self) -> dict[str, float]:
        return {name: 100 * sum(hits) / len(hits) for name, hits in self.right.items() if hits}


class DevSet:
    def __init__(
        self,
        treebank: Sequence[Sentence],
        sense_corpus: Sequence[Sentence],
        inventory: Inventory | None,
    ) -> None:
        self._treebank, self._sentences = treebank, [*treebank, *sense_corpus]
        self._entries: list[list[int]] | None = None
        if inventory is not None:
            cuts = np.cumsum([len(sentence) for sentence in self._sentences], dtype=int)[:-1]
            entries, ranks = gold_senses(self._sentences, inventory)
            self._entries = [part.tolist() for part in np.split(entries, cuts)]
            self._ranks = np.split(ranks, cuts)

    def run(self, model: Model) -> Outcome:
        parsed = [Sentence.from_forms(sentence.forms) for sentence in self._sentences]
        names = ("LAS", "UAS", *_TAG_COLUMNS, "Senses")
        outcome = Outcome({name: [] for name in names}, [], [])
        for analysis in Annotator(model, Choices()).analyse(parsed, self._entries):
            if analysis.senses:
                senses = analysis.senses.polysemous
                ranks = np.concatenate([self._ranks[place] for place in analysis.batch.places])
                outcome.senses.append((senses.probabilities, ranks[senses.words]))
                hits = senses.probabilities.argmax(axis=1) == ranks[senses.words]
                outcome.right["Senses"] += hits.tolist()
        for gold, system in zip(self._treebank, parsed, strict=False):
            _compare(gold, system, outcome)
        return outcome


def _compare(gold: Sentence, system: Sentence, outcome: Outcome) -> None:
    for name, column in _TAG_COLUMNS.items():
        pairs = zip(getattr(gold, column), getattr(system, column), strict=True)
        outcome.right[name] += [wanted == found for wanted, found in pairs if wanted]
    for wanted, found in zip(gold.words, system.words, strict=True):
        if wanted.head is not None:
            outcome.right["UAS"].append(attached := wanted.head == found.head)
            if wanted.deprel and found.deprel:
                labelled = wanted.deprel.partition(":")[0] == found.deprel.partition(":")[0]
                outcome.right["LAS"].append(attached and labelled)
                outcome.confidences.append(found.confidence or 0.0)


def calibrate(outcome: Outcome, earlier: Calibration) -> Calibration:
    """`outcome` is an uncalibrated model's. What it has too little data for stays as `earlier`."""
    if len(outcome.confidences) >= _FEWEST_TO_CALIBRATE:
        slope, shift = fit_platt(np.array(outcome.confidences), np.array(outcome.right["LAS"]))
        earlier = replace(earlier, confidence_slope=slope, confidence_shift=shift)
    if len(outcome.right["Senses"]) >= _FEWEST_TO_CALIBRATE:
        best = min(_TEMPERATURES, key=lambda t: sum(_surprise(*b, t) for b in outcome.senses))
        earlier = replace(earlier, sense_temperature=round(float(best), 3))
    return earlier


def fit_platt(confidences: NDArray[Any], right: NDArray[Any]) -> tuple[float, float]:
    """Logistic regression on the log odds, by Newton's method with a slight ridge."""
    features = np.stack([np.log(confidences / (1 - confidences)), np.ones(len(right))], axis=1)
    weights = np.zeros(2)
    for _ in range(30):
        predicted = 1 / (1 + np.exp(-features @ weights))
        curvature = features.T * (predicted * (1 - predicted)) @ features + np.eye(2)
        weights -= np.linalg.solve(curvature, features.T @ (predicted - right) + weights)
    return round(float(weights[0]), 4), round(float(weights[1]), 4)


def _surprise(probabilities: NDArray[Any], ranks: NDArray[Any], temperature: float) -> float:
    weights = probabilities.astype(float) ** (1 / temperature)
    shares = weights[np.arange(len(ranks)), ranks] / weights.sum(axis=1)
    return float(-np.log(shares + 1e-12).sum())
