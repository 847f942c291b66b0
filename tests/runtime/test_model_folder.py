import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from parser import MissingExtraError, ModelError, TreesenseError, load
from parser.runtime.folder import BUNDLED, read_description
from parser.runtime.saving import copy_with

VERSION_1 = Path(__file__).parent.parent / "fixtures" / "model-version-1"
FILES = sorted(path.name for path in VERSION_1.iterdir() if path.name != "README.md")


@pytest.fixture
def model(tmp_path):
    return shutil.copytree(VERSION_1, tmp_path / "model")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("decoder", ["mst", "components"])
def test_format_version_1_still_opens_whole(decoder):
    """The fixture is never regenerated: it stands for the models that users have saved."""
    (sentence,) = load(VERSION_1, decoder=decoder)("The bank didn't flood.")
    assert sentence.forms == ["The", "bank", "did", "n't", "flood", "."]
    assert sentence.lemmas == ["the", "bank", "do", "not", "flood", "."]
    assert sentence.heads == [2, 5, 5, 5, 0, 5]
    assert sentence.deprels == ["det", "nsubj", "aux", "advmod", "root", "punct"]
    assert [sense.key for sense in sentence.words[1].senses] == ["shore", "lender"]


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("damage", ["truncated", "missing"])
def test_a_damaged_file_is_named(cli, model, name, damage):
    path = model / name
    path.unlink() if damage == "missing" else path.write_bytes(path.read_bytes()[:-9])
    result = cli("parse", "--model", model, stdin="The bank.")
    assert result.exit_code == 2 and name in result.stderr and not result.stdout


@pytest.mark.parametrize("name", [name for name in FILES if name != "spans.onnx"])
def test_an_overwritten_file_is_named(cli, model, name):
    (model / name).write_bytes(b"?" * (model / name).stat().st_size)
    result = cli("parse", "--model", model, stdin="The bank didn't flood.")
    assert result.exit_code == 2 and name in result.stderr


def test_a_newer_format_asks_for_an_upgrade(model):
    (model / "model.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(ModelError, match="format version 99 .* upgrade"):
        load(model)


def test_an_unknown_model_lists_the_bundled_ones():
    with pytest.raises(ModelError, match="fr: no such model.*en, en-accurate"):
        load("fr")


def test_an_unknown_device_is_an_error():
    with pytest.raises(TreesenseError, match="device 'gpu7'"):
        load(VERSION_1, device="gpu7")


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setattr("parser.extras.find_spec", lambda name: None)
    with pytest.raises(MissingExtraError, match=r"\[accurate\]"):
        load("en-accurate")


@pytest.mark.parametrize("failure", [KeyboardInterrupt, OSError])
def test_a_failed_save_harms_no_earlier_model(model, failure):
    def fail(draft):
        raise failure

    with pytest.raises(failure):
        copy_with(VERSION_1, model, fail)
    assert contents(model) == contents(VERSION_1)
    assert list(model.parent.iterdir()) == [model]


def test_saving_never_removes_a_users_file(model):
    (model / "notes.txt").write_text("mine")
    with pytest.raises(ModelError, match="notes.txt"):
        copy_with(VERSION_1, model, lambda draft: None)


def test_the_bundled_models_are_whole_and_small():
    sizes = {}
    for folder in (BUNDLED / "models").iterdir():
        assert read_description(folder).has_senses
        sizes[folder.name] = sum(map(len, contents(folder).values())) / 2**20
    assert sizes["en"] < 25 and sum(sizes.values()) < 48


def test_the_torch_back_end_agrees_with_int8():
    from parser.network.devices import find_device
    from parser.network.weights import load_network
    from parser.runtime.torch_backend import TorchBackend

    pipeline, text = load("en"), "The workers repaired the old bridge over the river last week."
    int8 = pipeline(text)
    model = (other := load("en")).model
    model.backend = TorchBackend(load_network(other.folder, model.description, find_device("cpu")))
    assert other(text).to_conllu() == int8.to_conllu()
    confidences = [doc.sentences[0].confidences for doc in (other(text), int8)]
    assert confidences[0] != confidences[1] and np.allclose(*confidences, atol=0.05)
