from itertools import combinations, combinations_with_replacement

import numpy as np
import pytest

from parser.trees.arrays import is_tree
from parser.trees.components import CORE, NON_CORE
from parser.trees.decoding import constrain, decode
from parser.trees.hierarchy import decode_components, decode_with_evidence, parse_folded
from parser.trees.spans import recognise


def logits_for(n_words, *, non_core=(), core=()):
    logits = np.full((1, 2, n_words, n_words), -20, np.float32)
    for recogniser, spans in enumerate((non_core, core)):
        for first, last, logit in spans:
            logits[0, recogniser, first, last] = logit
    return logits


def cross(one, other):
    (a, b), (c, d) = sorted((one, other))
    return a < c <= b < d


def best_worth(worths):
    subsets = (subset for size in range(len(worths) + 1) for subset in combinations(worths, size))
    return max(
        sum(worths[span] for span in subset)
        for subset in subsets
        if not any(cross(*pair) for pair in combinations(subset, 2))
    )


def is_subtree(heads, first, last):
    """One arc leaves the span, and only the word that it leaves from has dependents outside."""
    inside = range(first + 1, last + 2)
    tops = {word for word in inside if heads[word - 1] not in inside}
    entered = {head for word, head in enumerate(heads, 1) if word not in inside and head in inside}
    return len(tops) == 1 and entered <= tops


@pytest.fixture
def telescope():
    """Arcs for "I saw men with telescopes" that lean to the seeing being done with them."""
    scores = np.full((1, 5, 6), -9, np.float32)
    scores[0, range(5), [2, 0, 2, 5, 2]] = -0.1
    scores[0, 4, 3] = -0.6
    return scores


@pytest.mark.parametrize("decoder", [decode_components, decode_with_evidence])
def test_forcing_a_span_changes_the_tree(telescope, decoder):
    assert decode(telescope).tolist() == [[2, 0, 2, 5, 2]]
    phrase = [(3, 4, 20)]
    assert decoder(telescope, logits_for(5, non_core=phrase)).tolist() == [[2, 0, 2, 5, 2]]
    forced = logits_for(5, non_core=phrase, core=[(2, 4, 20)])
    assert decoder(telescope, forced).tolist() == [[2, 0, 2, 5, 3]]


@pytest.mark.parametrize(
    ("arc", "threshold", "weight", "head"),
    [(-8, 0, 0, 3), (-8, 2, 1, 2), (-0.6, 2, 0, 2), (-0.6, 2, 1, 3)],
)
def test_a_sure_span_is_folded_and_a_doubtful_one_is_evidence(
    telescope, arc, threshold, weight, head
):
    telescope[0, 4, 3] = arc
    logits = logits_for(5, core=[(2, 4, 1)])
    assert decode_components(telescope, logits, threshold, weight).tolist() == [[2, 0, 2, 5, head]]


def test_evidence_charges_an_arc_for_each_span_that_holds_one_of_its_ends():
    rng = np.random.default_rng(4)
    scores = rng.normal(size=(40, 6, 7)).astype(np.float32)
    logits = rng.normal(-1, 2, (40, 2, 6, 6)).astype(np.float32)
    paid, ids = scores.copy(), np.arange(7)
    for first, last in combinations_with_replacement(range(6), 2):
        inside = (first < ids) & (ids <= last + 1)
        probability = 1 / (1 + np.exp(-logits[:, :, first, last].max(1)))
        paid -= 0.7 * probability[:, None, None] * (inside[1:, None] != inside)
    assert np.array_equal(decode_with_evidence(scores, logits, 0.7), decode(paid))


def test_skipping_the_stages_never_changes_their_result():
    rng = np.random.default_rng(5)
    scores = rng.normal(size=(600, 4, 5)).astype(np.float32)
    scores[:, range(4), range(1, 5)] = -1e9
    logits = rng.normal(-1.2, 1, (600, 2, 4, 4)).astype(np.float32)
    staged = list(map(parse_folded, scores, recognise(logits)))
    assert decode_components(scores, logits, threshold=0, weight=0).tolist() == staged


def test_a_given_head_outranks_only_the_span_in_its_way():
    scores = np.full((1, 6, 7), -9, np.float32)
    scores[0, range(6), [3, 3, 0, 3, 3, 3]] = 0
    scores[0, 0, 2] = scores[0, 5, 5] = -1
    logits = logits_for(6, core=[(0, 1, 20), (4, 5, 20)])
    assert decode_components(scores, logits).tolist() == [[2, 3, 0, 3, 3, 5]]
    constrain(scores[0], [None, None, None, None, 3, 3])
    assert decode_components(scores, logits).tolist() == [[2, 3, 0, 3, 3, 3]]


def test_non_core_spans_come_first():
    logits = logits_for(6, non_core=[(2, 4, 1)], core=[(0, 2, 9), (2, 4, 9), (3, 4, 1), (1, 5, 1)])
    assert recognise(logits) == [{(2, 4): NON_CORE, (3, 4): CORE, (1, 5): CORE}]


def test_two_spans_together_beat_a_better_rival():
    logits = logits_for(4, core=[(0, 1, 2), (1, 2, 3), (2, 3, 2), (3, 0, 9)])
    assert recognise(logits) == [{(0, 1): CORE, (2, 3): CORE}]


def test_the_chart_agrees_with_enumeration():
    batch = np.random.default_rng(0).normal(-0.6, 1, (60, 2, 6, 6)).astype(np.float32)
    for logits, found in zip(batch, recognise(batch), strict=True):
        assert not any(cross(*pair) for pair in combinations(found, 2))
        taken = []
        for table, kind in zip(logits, (NON_CORE, CORE), strict=True):
            worths = {
                span: float(logit)
                for span, logit in np.ndenumerate(np.triu(table))
                if logit > 0 and not any(span == other or cross(span, other) for other in taken)
            }
            taken = [span for span in found if found[span] == kind]
            assert sum(worths[span] for span in taken) == pytest.approx(best_worth(worths))


@pytest.mark.parametrize("n_words", [1, 2, 3, 7, 20])
def test_every_recognised_span_becomes_a_subtree(n_words):
    rng = np.random.default_rng(n_words)
    scores = rng.normal(size=(30, n_words, 1 + n_words)).astype(np.float32)
    logits = rng.normal(-1, 1, (30, 2, n_words, n_words)).astype(np.float32)
    before = scores.copy()
    trees = decode_components(scores, logits, threshold=0)
    assert all(map(is_tree, trees.tolist()))
    assert np.array_equal(scores, before)
    for heads, spans in zip(trees.tolist(), recognise(logits), strict=True):
        assert all(is_subtree(heads, *span) for span in spans)


@pytest.mark.parametrize("decoder", [decode_components, decode_with_evidence])
def test_given_heads_survive_any_spans(decoder):
    rng = np.random.default_rng(1)
    trees = decode(rng.normal(size=(200, 9, 10)).astype(np.float32))
    known = rng.random(trees.shape) < rng.random((200, 1))
    scores = rng.normal(size=(200, 9, 10)).astype(np.float32)
    for arcs, given in zip(scores, np.where(known, trees, None), strict=True):
        constrain(arcs, given)
    heads = decoder(scores, rng.normal(0, 3, (200, 2, 9, 9)).astype(np.float32))
    assert all(map(is_tree, heads.tolist()))
    assert np.array_equal(heads[known], trees[known])


def test_with_no_span_the_frame_is_the_whole_sentence():
    scores = np.random.default_rng(2).normal(size=(20, 11, 12)).astype(np.float32)
    assert [parse_folded(arcs, []) for arcs in scores] == decode(scores).tolist()


def test_a_long_sentence_with_an_untrained_recogniser():
    rng = np.random.default_rng(3)
    scores = rng.normal(size=(1, 400, 401)).astype(np.float32)
    logits = rng.normal(size=(1, 2, 400, 400)).astype(np.float32)
    assert all(map(is_tree, decode_components(scores, logits, threshold=0).tolist()))
