"""From the span recognisers' logits to a set of components that do not cross."""

from collections.abc import Callable, Collection

import numpy as np

from parser.trees.arrays import Floats
from parser.trees.components import CORE, NON_CORE

Span = tuple[int, int]
"""First and last position, from 0."""

MAX_CANDIDATES_PER_WORD = 4
"""A word heads at most one component, so the rest of an untrained recogniser's spans is noise."""


def recognise(span_logits: Floats, threshold: float = 0.0) -> list[dict[Span, int]]:
    """Each sentence's spans and their kinds, from ``[batch, 2 (non-core, core), first, last]``.

    A span is worth what its logit exceeds `threshold` by. First comes the best set of non-core
    spans, then the best set of core spans that fits in with it.
    """
    n_words, candidates = span_logits.shape[-1], _candidates(span_logits, threshold)
    found = []
    for non_core, core in zip(candidates[::2], candidates[1::2], strict=True):
        kinds = dict.fromkeys(_best_set(non_core, n_words), NON_CORE)
        crosses = _crossing_test(kinds, n_words)
        core = {span: core[span] for span in core if span not in kinds and not crosses(*span)}
        found.append(kinds | dict.fromkeys(_best_set(core, n_words), CORE))
    return found


def _candidates(span_logits: Floats, threshold: float) -> list[dict[Span, float]]:
    """The worth of each span that has any, for each recogniser of each sentence in turn."""
    n_words = span_logits.shape[-1]
    tables = span_logits.reshape(-1, n_words * n_words)
    above = (tables > threshold) & np.tri(n_words, dtype=bool).T.ravel()
    limit = MAX_CANDIDATES_PER_WORD * n_words
    for row in np.flatnonzero(above.sum(1) > limit):
        places = np.flatnonzero(above[row])
        above[row, places[tables[row, places].argpartition(-limit)[:-limit]]] = False
    places = np.flatnonzero(above)
    worths = tables.take(places) - threshold
    candidates: list[dict[Span, float]] = [{} for _ in tables]
    for place, worth in zip(places.tolist(), worths.tolist(), strict=True):
        table, span = divmod(place, n_words * n_words)
        candidates[table][divmod(span, n_words)] = worth
    return candidates


def _crossing_test(spans: Collection[Span], n_words: int) -> Callable[[int, int], bool]:
    """A function that tells whether a span overlaps one of `spans` without nesting."""
    furthest_last, furthest_first = list(range(n_words)), list(range(n_words))
    for first, last in spans:
        furthest_last[first] = max(furthest_last[first], last)
        furthest_first[last] = min(furthest_first[last], first)

    def crosses(first: int, last: int) -> bool:
        return first < last and (
            max(furthest_last[first + 1 : last + 1]) > last
            or min(furthest_first[first:last]) < first
        )

    return crosses


def _best_set(worths: dict[Span, float], n_words: int) -> list[Span]:
    """The non-crossing spans of the greatest total worth. Only rivals need a chart."""
    if len(worths) < 2:
        return list(worths)
    crosses = _crossing_test(worths, n_words)
    rivals = {span: worth for span, worth in worths.items() if crosses(*span)}
    return [span for span in worths if span not in rivals] + (_chart(rivals) if rivals else [])


def _chart(worths: dict[Span, float]) -> list[Span]:
    """CKY over the k gaps between words at which a span starts or stops. O(k³)."""
    gaps = sorted({gap for first, last in worths for gap in (first, last + 1)})
    rank, size = {gap: index for index, gap in enumerate(gaps)}, len(gaps)
    best_from, best_to = np.zeros((2, size, size), np.float32)  # [width, gap]
    for (first, last), worth in worths.items():
        best_from[rank[last + 1] - rank[first], rank[first]] = worth
    best_to[1, 1:] = best_from[1, :-1]
    for width in range(2, size):
        splits = best_from[1:width, : size - width] + best_to[width - 1 : 0 : -1, width:]
        best_from[width, : size - width] += splits.max(0)
        best_to[width, width:] = best_from[width, : size - width]
    chosen, cells = [], [(0, size - 1)]
    while cells:
        start, stop = cells.pop()
        if (span := (gaps[start], gaps[stop] - 1)) in worths:
            chosen.append(span)
        if (width := stop - start) > 1:
            splits = best_from[1:width, start] + best_to[width - 1 : 0 : -1, stop]
            middle = start + 1 + int(splits.argmax())
            cells += [(start, middle), (middle, stop)]
    return chosen
