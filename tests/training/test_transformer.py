"""Models on a pretrained transformer: adapters, pruning and int8."""

import subprocess
import sys

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from parser import ModelError, load
from parser.formats.conllu import check_tree
from parser.network.adapters import merge_adapters
from parser.network.int8_layers import Int8Layer
from parser.network.transformer import TransformerEmbedder
from parser.runtime.description import NetworkSettings


def test_a_transformer_model_saves_only_its_adapters(
    cli, bank, recipe, make_encoder, tmp_path, monkeypatch
):
    settings = recipe({"transformer": make_encoder(), "adapter_rank": 4}, min_steps=120)
    result = cli("train", bank, "--dev", bank, "-o", tmp_path / "m", "--recipe", settings)
    assert "as saved  LAS 100.00" in result.stderr
    assert b"word_embeddings" not in (tmp_path / "m" / "weights.safetensors").read_bytes()
    assert b"input_ranges" not in (tmp_path / "m" / "weights.safetensors").read_bytes()
    pipeline = load(tmp_path / "m")
    assert not pipeline.model.backend._is_int8
    assert pipeline(["Rivers", "flood", "."]).sentences[0].heads == [2, 0, 2]
    check_tree(pipeline(["flood"] * 300).sentences[0])  # 1,500 pieces
    monkeypatch.setenv("TREESENSE_TRANSFORMER", make_encoder(seed=1))
    with pytest.raises(ModelError, match="that the model was trained on"):
        load(tmp_path / "m")


def test_neither_padding_nor_merging_changes_a_transformers_vectors(make_encoder):
    embedder = TransformerEmbedder(make_encoder(), NetworkSettings(feed_forward_share=0.5)).eval()
    for name, weights in embedder.named_parameters():
        if ".up." in name:
            weights.data.normal_()
        elif name.endswith(".gates"):
            weights.data.normal_().clamp_(min=0)
    rows = torch.randint(5, 30, (2, 200, 3))
    rows[:, ::2, 1:] = -1
    padded = embedder.in_context(rows, torch.arange(200) < torch.tensor([[7], [200]]))
    merge_adapters(embedder.base)
    for part in (slice(1), slice(7)), (slice(1, 2), slice(200)):
        alone = embedder.in_context(rows[part], rows[part][..., 0] >= 0)
        assert torch.allclose(alone, padded[part], atol=1e-4)


@pytest.fixture(scope="module")
def pruned(cli, bank, recipe, make_encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pruned") / "model"
    network = {"transformer": make_encoder(), "lstm_layers": 0, "dropped_layers": 1}
    settings = recipe(
        network | {"feed_forward_share": 0.25, "int8_transformer": True}, min_steps=150
    )
    result = cli("train", bank, "--dev", bank, "-o", folder, "--recipe", settings)
    assert "as saved  LAS 100.00" in result.stderr
    return folder


def open_gates(folder):
    weights = load_file(folder / "weights.safetensors")
    return [int(weights[name].count_nonzero()) for name in weights if name.endswith(".gates")]


def test_pruning_leaves_the_share_that_the_recipe_names(pruned):
    assert open_gates(pruned) == [8]


def test_a_pruned_model_stays_pruned_when_it_is_fine_tuned(cli, bank, recipe, pruned, tmp_path):
    options = "--from", pruned, "-o", tmp_path / "m", "--recipe", recipe(None, min_steps=10)
    assert cli("train", bank, "--dev", bank, *options).exit_code == 0
    assert open_gates(tmp_path / "m") == [8]
    assert load(tmp_path / "m")(["Rivers", "flood", "."]).sentences[0].heads == [2, 0, 2]


def test_a_transformer_gives_the_same_alone_and_in_a_batch(pruned):
    random, pipeline, threads = np.random.default_rng(0), load(pruned), torch.get_num_threads()
    assert pipeline.model.backend._is_int8
    words = ["the", "bank", "a", "loan", "flood", "rivers", "."]
    sentences = [random.choice(words, random.integers(1, 9)).tolist() for _ in range(120)]
    for forms, batched in zip(sentences, pipeline(sentences).sentences, strict=True):
        (alone,) = pipeline(forms).sentences
        assert (alone.heads, alone.misc) == (batched.heads, batched.misc)
        assert alone.confidences == batched.confidences
    assert torch.get_num_threads() == threads


@pytest.mark.parametrize(
    ("network", "message"),
    [
        ({"dropped_layers": 2}, "it has 2 layers; lower dropped_layers"),
        ({"feed_forward_share": 1.5}, "feed_forward_share cannot be 1.5"),
        ({"feed_forward_share": 0}, "feed_forward_share cannot be 0"),
    ],
)
def test_too_much_pruning_is_refused(cli, bank, recipe, make_encoder, tmp_path, network, message):
    settings = recipe({"transformer": make_encoder()} | network)
    result = cli("train", bank, "-o", tmp_path / "m", "--recipe", settings)
    assert result.exit_code == 2
    assert message in result.stderr


def test_one_huge_input_does_not_cost_the_others_their_precision():
    torch.manual_seed(0)
    layer, inputs = torch.nn.Linear(64, 32), torch.randn(5, 9, 64)
    inputs[..., 3] *= 100
    layer.weight.data[:, 3] /= 100
    inputs[0, 0] = 0
    int8 = Int8Layer(layer, torch.stack(inputs.flatten(0, 1).aminmax(dim=0)))
    assert (int8(inputs) - layer(inputs)).abs().max() < 0.04
    assert torch.equal(int8(inputs[2:3, :4]), int8(inputs)[2:3, :4])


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
