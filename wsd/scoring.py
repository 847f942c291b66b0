"""Score answers against gold sense keys, as the scorer of Raganato and others (2017) does."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from wsd.corpora import Instance
from wsd.inventory import Inventory

CALIBRATION_BINS = 10
_MEASURES = ("accuracy", "precision", "recall", "f1")


class Answer(NamedTuple):
    """A system's keys for one instance. Several keys share one point of credit."""

    keys: tuple[str, ...]
    probability: float | None = None


@dataclass
class Tally:
    """Counts for a group of instances, and their scores in percent."""

    instances: int = 0
    answered: int = 0
    correct: float = 0

    @property
    def precision(self) -> float:
        return 100 * self.correct / max(self.answered, 1)

    @property
    def recall(self) -> float:
        return 100 * self.correct / max(self.instances, 1)

    accuracy = recall  # an instance with no answer counts as wrong in both

    @property
    def f1(self) -> float:
        return 200 * self.correct / max(self.instances + self.answered, 1)


@dataclass
class Scores:
    """Tallies over all instances, by part of speech and by data set."""

    overall: Tally = field(default_factory=Tally)
    by_pos: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    by_data_set: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    calibration_error: float | None = None

    def groups(self) -> list[tuple[str, Tally]]:
        return [("all", self.overall), *sorted(self.by_pos.items()), *self.by_data_set.items()]


def score(instances: Sequence[Instance], answers: Mapping[str, Answer]) -> Scores:
    """Scores over the instances that have gold keys."""
    scores = Scores()
    probabilities, credits = [], []
    for instance in instances:
        if not instance.keys:
            continue
        keys, probability = answers.get(instance.id, Answer(()))
        credit = sum(key in instance.keys for key in keys) / max(len(keys), 1)
        tallies = [scores.overall, scores.by_pos[instance.pos]]
        if len(parts := instance.id.split(".")) == 4:  # data set, document, sentence, token
            tallies.append(scores.by_data_set[parts[0]])
        for tally in tallies:
            tally.instances += 1
            tally.answered += bool(keys)
            tally.correct += credit
        if probability is not None:
            probabilities.append(probability)
            credits.append(credit)
    if probabilities:
        scores.calibration_error = calibration_error(probabilities, credits)
    return scores


def calibration_error(
    probabilities: Sequence[float], credits: Sequence[float], n_bins: int = CALIBRATION_BINS
) -> float:
    """The mean gap between probability and accuracy, within bins of equal width."""
    bins = np.minimum(np.multiply(probabilities, n_bins).astype(int), n_bins - 1)
    gaps = np.bincount(bins, np.subtract(probabilities, credits))
    return float(np.abs(gaps).sum() / len(probabilities))


def first_senses(instances: Sequence[Instance], inventory: Inventory) -> dict[str, Answer]:
    """The baseline: the commonest sense of each given lemma and part of speech."""
    entries = ((one.id, inventory.entry(one.lemma, one.pos)) for one in instances)
    return {
        name: Answer((inventory.key(inventory.offsets[entry]),))
        for name, entry in entries
        if entry >= 0
    }


def as_record(scores: Scores, baseline: Scores | None) -> dict[str, Any]:
    """The scores for JSON."""

    def described(tally: Tally, first_sense: Tally | None) -> dict[str, Any]:
        measures = {name: round(getattr(tally, name), 2) for name in _MEASURES}
        return vars(tally) | measures | {"first_sense_f1": first_sense and round(first_sense.f1, 2)}

    record = described(scores.overall, baseline.overall if baseline else None)
    error = scores.calibration_error
    record["expected_calibration_error"] = error and round(error, 4)
    for split in "by_pos", "by_data_set":
        record[split] = {
            name: described(tally, getattr(baseline, split)[name] if baseline else None)
            for name, tally in getattr(scores, split).items()
        }
    return record


def as_table(scores: Scores, baseline: Scores | None) -> str:
    """The scores for people."""
    rows = [["", "Instances", "Answered", "Accuracy", "Precision", "Recall", "F1"]]
    for name, tally in scores.groups():
        measures = (f"{getattr(tally, measure):.1f}" for measure in _MEASURES)
        rows.append([name, str(tally.instances), str(tally.answered), *measures])
    if baseline:
        column = ["First sense", *(f"{tally.f1:.1f}" for _, tally in baseline.groups())]
        rows = [[*row, cell] for row, cell in zip(rows, column, strict=True)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
        for name, *cells in rows
    ]
    if scores.calibration_error is not None:
        lines += ["", f"Expected calibration error: {scores.calibration_error:.3f}"]
    return "\n".join(lines)
