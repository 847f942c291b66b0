"""The settings of subtag induction. They import no numpy, so that help pages can show them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class InductionSettings:
    n_subtags: int = 16  # for each UPOS, before merging
    rounds: int = 12
    seed: int = 0
    min_count: int = 3  # rarer words share one entry
    min_polysemous_count: int = 10
    min_share: float = 0.1  # a word loses a subtag that has less of its occurrences
    smoothing: float = 2.0  # pseudo-counts that pull a subtag's rates to those of its UPOS
    max_word_weight: int = 200  # no word counts as more occurrences, so none owns a subtag
    kind_weights: tuple[float, ...] = (0.3, 1, 0.5, 0.1, 0.1, 0.5, 1, 0.5, 1)  # for contexts.KINDS
    warm: float = 0.5
    prior: float = 1.0
    merge: float = 1.0
