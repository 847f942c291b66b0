from itertools import product

import numpy as np
import pytest

from parser.evaluation.maxent import entropies, shares


def table(weight_of):
    return np.reshape([weight_of(*state) for state in product((0, 1), repeat=5)], (2,) * 5) * 1.0


def bits(probability):
    return -probability * np.log2(probability) - (1 - probability) * np.log2(1 - probability)


def test_independent_variables_share_nothing():
    entropy = entropies(table(lambda a, b, c, d, e: 3**a * 9**b * 4**e))
    assert entropy == pytest.approx([bits(0.25) + bits(0.1) + 2 + bits(0.2)] * 5)
    assert shares(entropy) == {2: 0, 3: 0, 4: 0, 5: 0}


def test_a_markov_chain_is_all_pairwise():
    entropy = entropies(table(lambda a, b, c, d, e: 4 ** ((a == b) + (b == c) + (c == d))))
    assert entropy == pytest.approx([5, *[2 + 3 * bits(0.2)] * 4])
    assert shares(entropy) == pytest.approx({2: 1, 3: 0, 4: 0, 5: 0}, abs=1e-6)


def test_a_loop_of_pairs_is_all_pairwise():
    entropy = entropies(table(lambda a, b, c, d, e: 5 ** (a * b) * 3 ** (b * c) / 4 ** (a * c)))
    assert shares(entropy) == pytest.approx({2: 1, 3: 0, 4: 0, 5: 0}, abs=1e-6)


@pytest.mark.parametrize("order", [2, 3, 4, 5])
def test_xor_shows_only_at_its_own_order(order):
    entropy = entropies(table(lambda *state: sum(state[:order]) % 2))
    assert entropy == pytest.approx([5] * (order - 1) + [4] * (6 - order))
    assert shares(entropy) == pytest.approx({k: int(k == order) for k in range(2, 6)})


def test_a_copy_beside_an_xor_splits_evenly():
    entropy = entropies(table(lambda a, b, c, d, e: a == b and c == d ^ e))
    assert shares(entropy) == pytest.approx({2: 0.5, 3: 0.5, 4: 0, 5: 0})


def test_a_fit_that_is_reached_only_in_the_limit():
    """No pair rules out 000 and 111, yet no other distribution has these pairs' marginals."""
    entropy = entropies(np.array([[[0, 1], [1, 1]], [[1, 1], [1, 0]]]))
    assert entropy == pytest.approx([3, np.log2(6), np.log2(6)], abs=1e-3)


def test_a_single_state():
    entropy = entropies(table(lambda *state: 7 * (sum(state) == 0)))
    assert entropy == pytest.approx([0] * 5)
    assert set(shares(entropy).values()) == {0}
