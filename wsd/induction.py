"""Learn subtags from parsed text, with no sense labels and no WordNet.

Each UPOS is split into subtags at random. Then, in each round:

1. an unambiguous word is fixed to the subtag that best fits all its contexts together;
2. each occurrence of a polysemous word is reassigned from its own context;
3. the lexicon is counted again, which decides what is polysemous in the next round;
4. subtags whose contexts differ by no more than chance are merged.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import count

import numpy as np

from wsd.contexts import NOTHING, Forest, Ints, Parse
from wsd.inventory import spell
from wsd.rates import Rates
from wsd.settings import InductionSettings
from wsd.subtags import RARE, Floats, InducedSubtags, Split, likeliest_subtags, sum_by_owner


def induce(
    parses: Iterable[Parse],
    settings: InductionSettings,
    progress: Callable[[range], Iterable[int]] = iter,
) -> InducedSubtags:
    """Subtags for the words of `parses`. The same text and settings give the same subtags."""
    forest, lemmas, relations = _read(parses, settings.min_count)
    random = np.random.default_rng(settings.seed)
    learners, first_word = [], 1
    for own in lemmas.values():
        words = range(first_word, first_word + len(own))
        learners.append(_Learner(forest, words, settings, random))
        first_word += len(own)
    for number in progress(range(settings.rounds)):
        subtags = likeliest_subtags([learner.lexicon for learner in learners])
        for learner in learners:
            # Until the subtags have taken shape, every word counts as unambiguous.
            learner.step(subtags, with_polysemy=number >= settings.rounds // 2)
    subtags = likeliest_subtags([learner.lexicon for learner in learners])
    splits = [learner.split(subtags) for learner in learners]
    return InducedSubtags(lemmas, dict(zip(lemmas, splits, strict=True)), relations)


def _read(
    parses: Iterable[Parse], min_count: int
) -> tuple[Forest, dict[str, list[str]], list[str | None]]:
    """The text, with words numbered by UPOS and then by frequency; its lemmas; its relations."""
    seen: dict[tuple[str | None, str | None], int] = defaultdict(count(1).__next__)
    relations: dict[str | None, int] = defaultdict(count(1).__next__)
    forest = Forest.of(parses, seen, relations)
    spelled = [(upos, spell(lemma or RARE)) for lemma, upos in seen]
    totals: Counter[tuple[str | None, str]] = Counter()
    for word, total in zip(spelled, np.bincount(forest.words)[1:].tolist(), strict=True):
        totals[word] += total
    words = [word if totals[word] >= min_count else (word[0], RARE) for word in spelled]
    listed = {(upos, lemma) for upos, lemma in words if upos}
    listed |= {(upos, RARE) for upos, _ in listed}
    lemmas = defaultdict(list)
    numbers: dict[tuple[str | None, str], int] = {}
    for upos, lemma in sorted(listed, key=lambda word: (word[0], -totals[word], word[1])):
        lemmas[upos].append(lemma)
        numbers[upos, lemma] = len(numbers) + 1
    renumbered = np.array([NOTHING, *(numbers.get(word, NOTHING) for word in words)])
    return replace(forest, words=renumbered[forest.words]), dict(lemmas), list(relations)


class _Learner:
    """The occurrences of one UPOS, and the subtag that each has now."""

    def __init__(
        self, forest: Forest, words: range, settings: InductionSettings, random: np.random.Generator
    ) -> None:
        self._forest, self._settings, self._random = forest, settings, random
        self._positions = ((forest.words >= words.start) & (forest.words < words.stop)).nonzero()[0]
        self._words = forest.words[self._positions] - words.start
        self._totals = np.bincount(self._words, minlength=len(words))
        self._retag(random.integers(settings.n_subtags, size=len(words))[self._words])

    def step(self, subtags: Ints, *, with_polysemy: bool) -> None:
        """One round. `subtags` has the likeliest subtag of each word of every UPOS."""
        if self.lexicon.shape[1] == 1:
            return
        rates = self._rates(subtags)
        fits = rates.fits()
        best = self._sum_by_word(fits).argmax(axis=1)
        # If all moved at once, words would swap places for ever.
        stays = self._random.random(len(best)) >= self._settings.moving_share
        tags = np.where(stays, self.lexicon.argmax(axis=1), best)[self._words]
        if with_polysemy:
            shares = self._shares(fits)
            is_frequent = self._totals >= self._settings.min_polysemous_count
            visited = (is_frequent & ((shares > 0).sum(axis=1) > 1))[self._words].nonzero()[0]
            with np.errstate(divide="ignore"):
                scores = fits[visited] + np.log(shares)[self._words[visited]]
            # The best score after Gumbel noise is a draw from the posterior.
            tags[visited] = (scores + self._random.gumbel(size=scores.shape)).argmax(axis=1)
            tags = rates.merged(tags)
        self._retag(tags)

    def split(self, subtags: Ints) -> Split:
        rates = self._rates(subtags)
        return Split(self.lexicon, rates.codes, *rates.weights_and_biases())

    def _rates(self, subtags: Ints) -> Rates:
        features = self._forest.features(subtags, self._positions)
        return Rates(features, self._words, self._tags, self.lexicon, self._settings)

    def _shares(self, fits: Floats) -> Floats:
        """[words, subtags]: the mixture that explains a word's contexts, less its small parts."""
        likelihoods = np.exp((fits - fits.max(axis=1, keepdims=True)).clip(-30))
        shares: Floats = np.ones(self.lexicon.shape, np.float32)
        for _ in range(self._settings.mixture_steps):
            posteriors = likelihoods * shares[self._words]
            posteriors /= posteriors.sum(axis=1, keepdims=True)
            shares = self._sum_by_word(posteriors)
            shares /= self._totals.clip(1)[:, None]
        least = np.minimum(self._settings.min_share, shares.max(axis=1, keepdims=True))
        return np.where(shares >= least, shares, 0)

    def _sum_by_word(self, values: Floats) -> Floats:
        return sum_by_owner(values.T, np.arange(len(values)), self._words, len(self._totals))

    def _retag(self, tags: Ints) -> None:
        """Counts the lexicon, with the subtags still in use numbered from the commonest."""
        sizes = np.bincount(tags)
        self._tags = (-sizes).argsort(kind="stable").argsort()[tags]
        shape = len(self._totals), np.count_nonzero(sizes)
        cells = np.ravel_multi_index((self._words, self._tags), shape)
        self.lexicon = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
