"""Transformers, pretrained subwords and sense vectors from glosses."""

import subprocess
import sys

import numpy as np
import pytest
import torch

from parser import ModelError, load
from parser.formats.conllu import check_tree, read_conllu
from parser.network.transformer import TransformerEmbedder
from parser.training.pretrained import learn_subwords
from wsd.inventory import Inventory
from wsd.knowledge import Knowledge
from wsd.sense_vectors import KnowledgeVectors


def knowledge_of(texts):
    """Two synsets with vectors, of which the first has the third as its neighbour."""
    links = np.array([[2, -1], [-1, -1]])
    return Knowledge(texts, links, links.clip(max=0), np.zeros(3, np.int8))


def test_a_transformer_model_saves_only_its_adapters(
    cli, bank, recipe, make_encoder, tmp_path, monkeypatch
):
    settings = recipe({"transformer": make_encoder(), "adapter_rank": 4}, min_steps=120)
    result = cli("train", bank, "--dev", bank, "-o", tmp_path / "m", "--recipe", settings)
    assert "as saved  LAS 100.00" in result.stderr
    assert b"word_embeddings" not in (tmp_path / "m" / "weights.safetensors").read_bytes()
    pipeline = load(tmp_path / "m")
    assert pipeline(["Rivers", "flood", "."]).sentences[0].heads == [2, 0, 2]
    check_tree(pipeline(["flood"] * 300).sentences[0])  # 1,500 pieces
    monkeypatch.setenv("TREESENSE_TRANSFORMER", make_encoder(seed=1))
    with pytest.raises(ModelError, match="that the model was trained on"):
        load(tmp_path / "m")


def test_neither_padding_nor_merging_changes_a_transformers_vectors(make_encoder):
    embedder = TransformerEmbedder(make_encoder(), 4).eval()
    for name, weights in embedder.named_parameters():
        if ".up." in name:
            weights.data.normal_()
    rows = torch.randint(5, 30, (2, 200, 3))
    rows[:, ::2, 1:] = -1
    padded = embedder.in_context(rows, torch.arange(200) < torch.tensor([[7], [200]]))
    embedder.merge_adapters()
    for part in (slice(1), slice(7)), (slice(1, 2), slice(200)):
        alone = embedder.in_context(rows[part], rows[part][..., 0] >= 0)
        assert torch.allclose(alone, padded[part], atol=1e-4)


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


def test_a_model_holds_sense_vectors_but_no_gloss(cli, bank, recipe, make_encoder, tmp_path):
    words = [word for sentence in read_conllu(bank) for word in sentence.words if word.sense]
    Inventory.from_labels((w.lemma, w.upos, w.sense.key) for w in words).save(tmp_path)
    knowledge_of(["wet slope", "money house", "zigzag land"]).save(tmp_path / "knowledge.npz")
    settings = recipe(start={"gloss_encoder": make_encoder()})
    options = "--knowledge", tmp_path, "-o", tmp_path / "m", "--recipe", settings
    assert "Senses 100.00\nsaved" in cli("train", bank, "--dev", bank, *options).stderr
    assert not any(b"zigzag" in path.read_bytes() for path in (tmp_path / "m").iterdir())


def test_en_accurate_parses_offline_where_its_base_is_at_hand():
    from huggingface_hub import try_to_load_from_cache

    if not isinstance(try_to_load_from_cache("FacebookAI/roberta-base", "model.safetensors"), str):
        pytest.skip("the base model has not been downloaded")
    script = """
import sys
sys.addaudithook(lambda name, _: name in ("socket.connect", "socket.getaddrinfo") and print(name))
import parser
words = parser.load("en-accurate")("The bank approved my loan.").words
print([word.head for word in words], words[1].sense.key)
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output == "[2, 3, 0, 5, 3, 3] bank%1:14:00::\n"
