"""Pretrained subwords and sense vectors from glosses."""

import numpy as np
import pytest
import torch

from parser import load
from parser.formats.conllu import read_conllu
from parser.training.glosses import GlossEncoder
from parser.training.pretrained import learn_subwords
from wsd.inventory import Inventory
from wsd.knowledge import Knowledge
from wsd.sense_vectors import KnowledgeVectors


def knowledge_of(texts):
    """Two synsets with vectors, of which the first has the third as its neighbour."""
    links = np.array([[2, -1], [-1, -1]])
    return Knowledge(texts, links, links.clip(max=0), np.zeros(3, np.int8))


def test_pretrained_subwords_and_muon(cli, bank, recipe, make_encoder, tmp_path):
    settings = recipe({"width": 64}, {"subwords": make_encoder()}, muon=True, min_steps=2)
    assert cli("train", bank, "-o", tmp_path / "m", "--recipe", settings).exit_code == 0
    assert load(tmp_path / "m").model.speller.tokenizer.token_to_id("[MASK]") == 4


def test_learned_subwords_cover_every_letter_and_repeat_exactly(bank):
    forms = [form for sentence in read_conllu(bank) for form in sentence.forms]
    tokenizer = learn_subwords(forms, 5)
    assert tokenizer.encode("The flood dent").tokens == ["the", "flood", "d", "##e", "##n", "##t"]
    assert tokenizer.get_vocab() == learn_subwords(forms, 5).get_vocab()


@pytest.mark.parametrize("graph", [True, False])
def test_a_sense_vector_draws_on_its_neighbours_only(graph):
    glosses = torch.randn(3, 6)
    glosses[:, 0] = 0.5  # some encoders have constant dimensions
    vectors = KnowledgeVectors(knowledge_of(["", "", ""]), glosses, 4, graph=graph)
    before = vectors.table().weight
    vectors.residuals.data[2] += 1
    assert before.isfinite().all()
    assert (vectors.table().weight != before).any(dim=1).tolist() == [graph, False]


@pytest.mark.parametrize("rank", [0, 2])
def test_a_model_holds_sense_vectors_but_no_gloss(cli, bank, recipe, make_encoder, tmp_path, rank):
    words = [word for sentence in read_conllu(bank) for word in sentence.words if word.sense]
    Inventory.from_labels((w.lemma, w.upos, w.sense.key) for w in words).save(tmp_path)
    knowledge_of(["wet slope", "money house", "zigzag land"]).save(tmp_path / "knowledge.npz")
    settings = recipe(start={"gloss_encoder": make_encoder(), "gloss_adapter_rank": rank})
    options = "--knowledge", tmp_path, "-o", tmp_path / "m", "--recipe", settings
    assert "Senses 100.00\nsaved" in cli("train", bank, "--dev", bank, *options).stderr
    assert not any(b"zigzag" in path.read_bytes() for path in (tmp_path / "m").iterdir())


def test_a_gloss_is_encoded_the_same_among_any_others(make_encoder):
    texts = ["a long gloss that takes many pieces", "wet", "money house", "slope of some length"]
    encoder = GlossEncoder(make_encoder(), texts, 2).eval()
    together = encoder(torch.tensor([0, 3, 1, 2]))
    alone = torch.cat([encoder(torch.tensor([row])) for row in (0, 3, 1, 2)])
    assert torch.allclose(together, alone, atol=1e-5)
    assert not torch.allclose(together[0], together[1], atol=1e-2)


def test_a_tuned_encoder_reads_no_example():
    assert knowledge_of(["a: b; c\tan example", "d: e", "f: g"]).definitions == ["a: b; c", "d: e"]
