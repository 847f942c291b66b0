"""The settings of subtag induction. They import no numpy, so that help pages can show them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class InductionSettings:
    """The defaults were tuned with ``bin/measure-subtags --on tune``."""

    n_subtags: int = 10  # for each UPOS, before merging
    rounds: int = 10
    seed: int = 0
    min_count: int = 3  # rarer words share one entry
    min_polysemous_count: int = 10
    min_share: float = 0.05  # a word loses a subtag that explains less of its occurrences
    smoothing: float = 0.5  # pseudo-counts that pull a subtag's rates to those of its UPOS
    max_word_weight: int = 200  # no word counts as more occurrences, so that none owns a subtag
    # For each of contexts.KINDS. Features overlap, and bare relations would otherwise dominate.
    kind_weights: tuple[float, ...] = (0.1, 1, 0.5, 0.1, 0.1, 0.2, 1, 0.5, 1)
    moving_share: float = 0.7  # of the unambiguous words, in each round
    mixture_steps: int = 3  # of expectation-maximisation for a word's shares, from equal shares
    merge_cost: float = 0.5  # the log-likelihood that each of a subtag's rates must earn
