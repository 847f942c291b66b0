"""Decoders that use the span recognisers: the two-stage pass, and spans as soft evidence."""

from collections.abc import Collection

import numpy as np

from parser.trees.arrays import Floats, Ints, is_tree
from parser.trees.components import subtrees
from parser.trees.decoding import decode
from parser.trees.mst import maximum_spanning_tree
from parser.trees.spans import Span, recognise

FOLDING_LOGIT = 2.0
"""How sure a recogniser must be for its span to be folded away. Tuned on development data."""

EVIDENCE_WEIGHT = 1.0
"""What an arc pays for passing the edge of a certain span. Tuned on development data."""


def decode_components(
    scores: Floats,
    span_logits: Floats,
    threshold: float = FOLDING_LOGIT,
    weight: float = EVIDENCE_WEIGHT,
) -> Ints:
    """Find components, parse inside each, and parse the frame over their heads.

    `scores` are ``[batch, dependent (n), head (1 + n)]`` and `span_logits` are
    ``[batch, 2 (non-core, core), first (n), last (n)]``. Spans too doubtful to fold still count
    as evidence, unless `weight` is 0. Forbidden (-inf) arcs outrank spans.
    """
    scores = _with_evidence(scores, span_logits, weight) if weight else scores
    heads: Ints = scores.argmax(2)
    sentences = zip(recognise(span_logits, threshold), heads.tolist(), strict=True)
    for index, (spans, best) in enumerate(sentences):
        # Where the best heads already make each span a subtree, every stage would choose them.
        if not (is_tree(best) and _are_subtrees(spans, best)):
            heads[index] = _parse_around_forbidden_arcs(scores[index], spans)
    return heads


def _are_subtrees(spans: Collection[Span], heads: list[int]) -> bool:
    wanted = {(2 << last) - (1 << first) for first, last in spans if first < last}
    return not wanted or wanted.issubset(subtrees(heads))


def _parse_around_forbidden_arcs(scores: Floats, spans: Collection[Span]) -> list[int]:
    """While a word cannot get an allowed head, give up the spans that part it from its best."""
    while True:
        heads = parse_folded(scores, spans)
        stuck = [word for word, head in enumerate(heads) if scores.item(word, head) == -np.inf]
        if not stuck or not spans:
            return heads
        wanted = list(zip(stuck, (scores[stuck].argmax(1) - 1).tolist(), strict=True))
        harmless = [
            (first, last)
            for first, last in spans
            if all((first <= word <= last) == (first <= head <= last) for word, head in wanted)
        ]
        spans = harmless if len(harmless) < len(spans) else []


def parse_folded(scores: Floats, spans: Collection[Span]) -> list[int]:
    """Parse each of a sentence's non-crossing spans, innermost first, and fold it to its head."""
    n_words = len(scores)
    heads, unfolded = [0] * n_words, [True] * n_words
    parts = {span for span in spans if span[0] < span[1]} | {(0, n_words - 1)}
    for first, last in sorted(parts, key=lambda span: span[1] - span[0]):
        words = [word for word in range(first, last + 1) if unfolded[word]]
        ids = [0] + [word + 1 for word in words]
        rows = scores.take(words, 0)
        inside = rows.take(ids, 1)
        # The part's head is the word that hangs from its root, which stands for all outside it.
        rows[:, first + 1 : last + 2] = -np.inf
        inside[:, 0] = rows.max(1)
        for word, head in zip(words, maximum_spanning_tree(inside), strict=True):
            heads[word], unfolded[word] = ids[head], not head
    return heads


def decode_with_evidence(
    scores: Floats, span_logits: Floats, weight: float = EVIDENCE_WEIGHT
) -> Ints:
    """Ordinary decoding, with the recognisers as soft evidence and no span folded."""
    return decode(_with_evidence(scores, span_logits, weight))


def _with_evidence(scores: Floats, span_logits: Floats, weight: float) -> Floats:
    """The scores once each arc has paid for the likely spans that hold just one of its ends.

    Every tree has at least one such arc for a span, and exactly one if the span is a subtree.
    """
    likelihood = np.triu(0.5 + 0.5 * np.tanh(span_logits.max(1) / 2))  # [batch, first, last]
    # The expected number of spans that hold both word i and word j, for i <= j.
    shared = np.triu(likelihood.cumsum(1)[:, :, ::-1].cumsum(2)[:, :, ::-1])
    around = shared.diagonal(0, 1, 2)
    paid: Floats = scores - weight * around[:, :, None]
    paid[:, :, 1:] -= weight * (around[:, None, :] - 2 * np.maximum(shared, shared.mT))
    return paid
