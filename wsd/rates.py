"""How often the subtags of one UPOS have each context feature.

A subtag draws each feature at a Poisson rate of its own, so a missing object is evidence too.
A rate is kept as a ratio to the rate of the whole UPOS, and smoothed towards 1.
"""

from functools import cache
from itertools import combinations

import numpy as np

from wsd.contexts import Features, Ints, kinds_of
from wsd.settings import InductionSettings
from wsd.subtags import Floats, sum_by_owner


class Rates:
    """Counts for occurrences that are of `words` and have `tags`, which `lexicon` sums up."""

    def __init__(
        self,
        features: Features,
        words: Ints,
        tags: Ints,
        lexicon: Ints,
        settings: InductionSettings,
    ) -> None:
        self._settings, self._words = settings, words
        n_words, self._n_subtags = lexicon.shape
        codes, numbers = np.unique(features.codes, return_inverse=True)
        # A pair is a feature with a word that has it.
        pairs, rows = np.unique(numbers * n_words + words[features.owners], return_inverse=True)
        pair_features, pair_words = np.divmod(pairs, n_words)
        # What only one word has says nothing of subtags.
        is_shared = np.bincount(pair_features) > 1
        is_kept = is_shared[pair_features]
        self.codes = codes[is_shared]
        self._pair_features = (is_shared.cumsum() - 1)[pair_features[is_kept]]
        self._pair_words = pair_words[is_kept]
        self._owners = features.owners[is_kept[rows]]
        self._rows = (is_kept.cumsum() - 1)[rows[is_kept[rows]]]

        word_weights = np.minimum(1, settings.max_word_weight / lexicon.sum(axis=1).clip(1))
        self._word_weights = word_weights.astype(np.float32)
        self._word_sizes = (lexicon.T * word_weights).astype(np.float32)  # [subtags, words]
        self._kind_weights = np.array(settings.kind_weights, np.float32)[kinds_of(self.codes)]
        self._pair_counts, self._counts = self._count(tags)

    def weights_and_biases(self) -> tuple[Floats, Floats]:
        """An occurrence's log-likelihood is a subtag's bias plus its weight for each feature."""
        sizes, totals = self._word_sizes.sum(axis=1), self._counts.sum(axis=0)
        ratios = self._ratios(self._counts, np.outer(sizes / sizes.sum(), totals))
        biases = -(ratios * (self._kind_weights * totals)).sum(axis=1) / sizes.sum()
        return np.log(ratios) * self._kind_weights, biases

    def fits(self) -> Floats:
        """[occurrences, subtags]: log-likelihoods under the rates that the *other* words give.

        With its own contexts counted, a word would never leave the subtag that it started in.
        """
        sizes = self._word_sizes.sum(axis=1, keepdims=True) - self._word_sizes
        shares = sizes.clip(0) / sizes.sum(axis=0).clip(1e-6)
        counts = (self._counts.take(self._pair_features, axis=1) - self._pair_counts).clip(0)
        ratios = self._ratios(counts, shares.take(self._pair_words, axis=1) * counts.sum(axis=0))
        weights = np.log(ratios) * self._kind_weights[self._pair_features]
        sums = sum_by_owner(weights, self._rows, self._owners, len(self._words))
        return sums + self.weights_and_biases()[1]

    def merged(self, tags: Ints) -> Ints:
        """`tags`, after merging subtags two at a time until each earns its keep.

        Keeping two apart must gain more log-likelihood than their extra rates cost, as in Akaike's
        criterion. The likelihood includes each word's choice between them.
        """
        counts = self._count(tags)[1]
        sizes = np.zeros_like(self._word_sizes)
        np.add.at(sizes, (tags, self._words), self._word_weights[self._words])

        @cache
        def worth(group: tuple[int, ...]) -> float:
            seen, by_word = counts[list(group)].sum(axis=0), sizes[list(group)].sum(axis=0)
            rates = seen.clip(1e-9) / by_word.sum()
            costs = self._settings.merge_cost * np.minimum(seen, 1)
            of_contexts = self._kind_weights * (seen * np.log(rates) - costs)
            of_choices = by_word * np.log(by_word.clip(1e-9))
            return float(of_contexts.sum(dtype=float) + of_choices.sum(dtype=float))

        groups: list[tuple[int, ...]] = [(tag,) for tag in sizes.any(axis=1).nonzero()[0].tolist()]
        while len(groups) > 1:
            profit, one, other = min(
                (worth(one) + worth(other) - worth(one + other), one, other)
                for one, other in combinations(groups, 2)
            )
            if profit > 0:
                break
            groups = [one + other, *(group for group in groups if group not in (one, other))]
        targets = np.arange(self._n_subtags)
        for group in groups:
            targets[list(group)] = group[0]
        return targets[tags]

    def _count(self, tags: Ints) -> tuple[Floats, Floats]:
        """[subtags, pairs] and [subtags, features]."""
        shape = self._n_subtags, len(self._pair_words)
        cells = tags[self._owners] * shape[1] + self._rows
        by_pair = np.bincount(cells, minlength=shape[0] * shape[1]).astype(np.float32)
        by_pair = by_pair.reshape(shape) * self._word_weights[self._pair_words]
        by_feature = [np.bincount(self._pair_features, row, len(self.codes)) for row in by_pair]
        return by_pair, np.array(by_feature, np.float32)

    def _ratios(self, seen: Floats, expected: Floats) -> Floats:
        smoothing = np.float32(self._settings.smoothing)
        return (seen + smoothing) / (expected + smoothing)
