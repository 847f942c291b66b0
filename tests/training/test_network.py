from dataclasses import replace

import numpy as np
import pytest
import torch

from parser.formats.conllu import read_conllu
from parser.network.arcs import ArcScorer, GraphLayer
from parser.runtime.description import NetworkSettings
from parser.runtime.speller import Speller
from parser.training.batches import TrainingBatches
from parser.training.development import fit_platt
from parser.training.examples import Examples
from parser.training.gold import label_columns
from parser.training.pretrained import learn_subwords

# Word 1 is the root's; 2 and 3 are siblings under it; 4 is under 2; 5 is under 4.
HEADS = [0, 1, 1, 2, 4]


def influences(output, inputs, word):
    (gradient,) = torch.autograd.grad(output[0, word].sum(), inputs, retain_graph=True)
    return set(gradient[0].abs().sum(dim=1).nonzero().flatten().tolist())


def test_messages_come_from_grandparents_siblings_and_grandchildren():
    torch.manual_seed(0)
    arcs = torch.zeros(1, 6, 6)
    arcs[0, torch.arange(1, 6), HEADS] = 1
    dependents, heads = (torch.randn(1, 6, 8, requires_grad=True) for _ in range(2))
    new_dependents, new_heads = GraphLayer(8, 0.0)(arcs, dependents, heads)
    assert influences(new_heads, heads, 2) == {2, 1}  # the grandparent of its dependents
    assert influences(new_heads, dependents, 1) == {2, 3}  # their siblings
    assert influences(new_dependents, dependents, 2) == {2, 3, 4}  # a sibling, a head's grandchild


@pytest.mark.parametrize("depth", [0, 2])
def test_every_layer_scores_arcs_and_padding_changes_none(depth):
    scorer = ArcScorer(NetworkSettings(width=8, arc_size=8, gnn_layers=depth), 0.0)
    for weights in scorer.parameters():
        weights.data.normal_(std=0.3)
    states = torch.randn(1, 8, 8)
    layers = scorer(states, torch.arange(7)[None] < 4)
    assert len(layers) == depth + 1
    for padded, alone in zip(layers, scorer(states[:, :5], None), strict=True):
        assert torch.allclose(padded[:, :4].softmax(2)[..., :5], alone.softmax(2), atol=1e-5)
        assert alone[0, :, 1:].diagonal().max() < -1000


def test_an_epoch_shows_each_sentence_as_often_as_it_repeats(bank):
    examples = Examples.unlabelled(list(read_conllu(bank)), 8)
    examples = replace(examples, repeats=np.array([1, 4, 2]))
    speller = Speller(learn_subwords(examples.forms, 9))
    batches = TrainingBatches(examples, speller, None, batch_words=12, seed=0, device="cpu")
    epoch = zip(range(batches.steps_per_epoch), batches.from_step(0), strict=False)
    lengths = [n for _, batch in epoch for n in batch.word_mask.sum(dim=1).tolist()]
    assert sorted(lengths) == [3, 3, 5, 5, 5, 5, 6]


def test_blank_features_are_a_label_only_in_a_treebank_that_has_features(bank, cases):
    assert label_columns(list(read_conllu(bank)))["feats"][:2] == ["_", "Number=Sing"]
    assert set(label_columns(list(read_conllu(cases / "eval_gold.conllu")))["feats"]) == {None}


def test_platt_scaling_recovers_a_known_curve():
    random = np.random.default_rng(0)
    odds = random.normal(1, 3, 50_000)
    right = random.random(len(odds)) < 1 / (1 + np.exp(-(0.6 * odds - 0.5)))
    assert fit_platt(1 / (1 + np.exp(-odds)), right) == pytest.approx((0.6, -0.5), abs=0.03)
