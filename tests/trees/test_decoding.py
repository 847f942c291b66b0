from functools import cache
from itertools import combinations, product

import networkx
import numpy as np
import pytest

from parser.trees import arrays
from parser.trees.arrays import are_projective
from parser.trees.decoding import constrain, decode
from parser.trees.eisner import best_projective_trees
from parser.trees.mst import maximum_spanning_tree


def is_tree(heads):
    graph = networkx.DiGraph((head, word) for word, head in enumerate(heads, start=1))
    return list(heads).count(0) == 1 and networkx.is_arborescence(graph)


def is_projective(heads):
    arcs = sorted(sorted(arc) for arc in enumerate(heads, start=1))
    return not any(a < c < b < d for (a, b), (c, d) in combinations(arcs, 2))


@cache
def all_trees(n_words, decoder):
    if decoder == "eisner":
        return np.array([heads for heads in all_trees(n_words, "mst") if is_projective(heads)])
    choices = product(range(1 + n_words), repeat=n_words)
    return np.array([heads for heads in choices if heads.count(0) == 1 and is_tree(heads)])


def total(scores, heads):
    return scores[np.arange(len(scores)), heads].sum(-1, dtype=np.float64)


def random_scores(batch, n_words, kind="plain"):
    rng = np.random.default_rng(n_words)
    scores = rng.normal(size=(batch, n_words, 1 + n_words)).astype(np.float32)
    if kind == "tied":
        scores = scores.round()
    if kind == "many roots":
        scores[:, :, 0] += 2
    if kind == "masked":
        scores[rng.random(scores.shape) < 0.4] = -np.inf
    return scores


KINDS = ["plain", "tied", "many roots", "masked"]


@pytest.mark.parametrize(("n_words", "n_projective"), [(1, 1), (2, 2), (3, 7), (4, 30), (5, 143)])
def test_the_checks_accept_exactly_the_trees(n_words, n_projective):
    every = np.array(list(product(range(1 + n_words), repeat=n_words)))
    trees = every[list(map(arrays.is_tree, every.tolist()))]
    assert len(trees) == n_words ** (n_words - 1)
    assert trees.tolist() == all_trees(n_words, "mst").tolist()
    assert are_projective(trees).sum() == n_projective
    assert trees[are_projective(trees)].tolist() == all_trees(n_words, "eisner").tolist()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("n_words", range(1, 6))
@pytest.mark.parametrize("decoder", ["mst", "eisner"])
def test_no_enumerated_tree_scores_higher(decoder, n_words, kind):
    batch, trees = random_scores(150, n_words, kind), all_trees(n_words, decoder)
    for scores, heads in zip(batch, decode(batch, decoder), strict=True):
        best = total(scores, trees).max()
        if best == -np.inf:
            assert is_tree(heads)
        else:
            assert (trees == heads).all(1).any()
            assert total(scores, heads) == pytest.approx(best, abs=1e-5)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("n_words", range(1, 6))
def test_the_chart_alone_finds_the_best_projective_tree(n_words, kind):
    batch, trees = random_scores(100, n_words, kind), all_trees(n_words, "eisner")
    for scores, heads in zip(batch, best_projective_trees(batch), strict=True):
        found = -np.inf if heads is None else total(scores, heads)
        assert found == pytest.approx(total(scores, trees).max(), abs=1e-5)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("n_words", [8, 15, 24])
def test_mst_agrees_with_networkx(n_words, kind):
    for scores in random_scores(6, n_words, kind):
        graph = networkx.DiGraph()
        for (index, head), score in np.ndenumerate(scores):
            if head != index + 1 and score > -np.inf:
                # A toll on the root's arcs leaves just one of them.
                graph.add_edge(head, index + 1, weight=float(score) + 1000 * (head > 0) + 10)
        arcs = networkx.maximum_spanning_arborescence(graph).edges
        expected = [head for head, _ in sorted(arcs, key=lambda arc: arc[1])]
        heads = maximum_spanning_tree(scores)
        assert is_tree(heads)
        assert total(scores, heads) == pytest.approx(total(scores, expected), abs=1e-5)


@pytest.mark.parametrize("decoder", ["mst", "eisner"])
def test_a_tree_does_not_depend_on_its_batch_and_scores_are_left_alone(decoder):
    batch = random_scores(20, 12, "tied")
    alone = [decode(scores[None], decoder)[0].tolist() for scores in batch]
    assert decode(batch, decoder).tolist() == alone
    assert np.array_equal(batch, random_scores(20, 12, "tied"))


@pytest.mark.parametrize("decoder", ["mst", "eisner"])
def test_given_heads_are_kept_even_when_they_cross(decoder):
    rng, trees = np.random.default_rng(0), all_trees(5, "mst")
    for scores in random_scores(100, 5):
        known = rng.random(5) < 0.6
        tree = rng.choice(trees)
        given = [int(head) if keep else None for head, keep in zip(tree, known, strict=True)]
        constrain(scores, given)
        [heads] = decode(scores[None], decoder)
        assert is_tree(heads)
        assert heads[known].tolist() == tree[known].tolist()


def test_a_given_head_overrides_a_forbidden_arc():
    scores = np.array([[0, -1e9, -np.inf], [-5, 0, -1e9]], np.float32)
    constrain(scores, [2, None])
    assert decode(scores[None]).tolist() == [[2, 0]]


@pytest.mark.parametrize("value", [0, -np.inf, np.nan])
@pytest.mark.parametrize("decoder", ["mst", "eisner"])
def test_useless_scores_still_give_a_tree(decoder, value):
    assert is_tree(decode(np.full((1, 9, 10), value, np.float32), decoder)[0])


@pytest.mark.parametrize("kind", ["plain", "many roots"])
def test_mst_of_the_longest_sentence(kind):
    assert is_tree(decode(random_scores(1, 2000, kind))[0])


def test_eisner_needs_no_recursion_for_a_deep_tree():
    scores = np.full((1, 1050, 1051), -1, np.float32)
    scores[0, range(1050), range(1050)] = 0
    assert best_projective_trees(scores) == [list(range(1050))]


def test_an_unknown_decoder_is_refused():
    with pytest.raises(ValueError, match="greedy"):
        decode(random_scores(1, 2), "greedy")
