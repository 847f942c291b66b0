from pathlib import Path

import pytest

TINY_NETWORK = {
    "subword_size": 8,
    "character_size": 16,
    "width": 32,
    "lstm_layers": 1,
    "arc_size": 16,
    "relation_size": 16,
    "tag_size": 16,
    "span_size": 8,
    "sense_hidden_size": 16,
    "sense_neighbour_size": 8,
    "sense_size": 8,
}
QUICK_TRAINING = {
    "epochs": 0,
    "min_steps": 80,
    "learning_rate": 0.01,
    "dropout": 0.05,
    "evaluations": 2,
    "segmenter_seconds": 0.3,
}


@pytest.fixture(scope="session")
def bank():
    """Three sentences with senses of their own."""
    return Path(__file__).parent / "bank.conllu"


@pytest.fixture(scope="session")
def recipe(tmp_path_factory):
    """Write a recipe that trains in a second. ``network=None`` leaves that table out."""

    def write(network=(), start=(), **training):
        tables = {"start": dict(start), "training": QUICK_TRAINING | training}
        if network is not None:
            tables["network"] = TINY_NETWORK | dict(network)
        path = tmp_path_factory.mktemp("recipe") / "recipe.toml"
        with path.open("w") as file:
            for name, table in tables.items():
                print(f"[{name}]", file=file)
                for key, value in table.items():
                    text = str(value).lower() if isinstance(value, bool) else repr(value)
                    print(key, "=", text, file=file)
        return path

    return write


@pytest.fixture(scope="session")
def tiny(cli, bank, recipe, tmp_path_factory):
    """A model that has learned `bank` by heart."""
    folder = tmp_path_factory.mktemp("tiny") / "model"
    result = cli("train", bank, "--dev", bank, "-o", folder, "--recipe", recipe())
    assert result.exit_code == 0, result.stderr
    return folder


@pytest.fixture(scope="session")
def make_encoder(tmp_path_factory):
    """Save a small random BERT whose pieces are letters."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    def make(seed=0):
        letters = "abcdefghijklmnopqrstuvwxyz.'"
        pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters]
        pieces += ["##" + letter for letter in letters]
        folder = tmp_path_factory.mktemp("encoder")
        BertTokenizer({piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
        torch.manual_seed(seed)
        sizes = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2}
        model = BertModel(BertConfig(vocab_size=len(pieces), num_hidden_layers=2, **sizes))
        model.embeddings.LayerNorm.bias.data.normal_(std=0.1)
        model.save_pretrained(folder)
        return str(folder)

    return make
