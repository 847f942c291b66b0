import resource

import numpy as np
import pytest

from parser import load
from parser.formats.conllu import read_conllu
from parser.runtime.folder import read_description
from parser.training import shards
from parser.training.examples import HEAD, RELATION, SENSE, Examples
from parser.training.teaching import taught_examples


@pytest.fixture
def text(bank, tmp_path):
    lines = [" ".join(sentence.forms) for sentence in read_conllu(bank)]
    (tmp_path / "text.txt").write_text("\n".join(lines))
    return tmp_path / "text.txt"


def test_a_student_learns_from_text_alone(cli, tiny, text, recipe, tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "_SHARD_CHARACTERS", 10)
    command = "distill", text, "--input", "tokens", "--teacher", tiny, "-o", tmp_path / "m"
    assert cli(*command, "--recipe", recipe({"width": 24})).exit_code == 0
    teacher, student = (load(m)(text.read_text(), input="tokens") for m in (tiny, tmp_path / "m"))
    assert student.to_conllu() == teacher.to_conllu()
    assert "Model-labelled: 14 words" in (tmp_path / "m" / "README.md").read_text()

    first, *others = sorted((tmp_path / "m.shards").iterdir())
    stamps = [path.stat().st_mtime_ns for path in others]
    first.unlink()
    assert cli(*command, "--recipe", recipe(min_steps=1), "--workers", 2).exit_code == 0
    assert first.exists() and [path.stat().st_mtime_ns for path in others] == stamps != []


def test_a_student_takes_its_teachers_sense_size(cli, tiny, text, recipe, tmp_path):
    command = "distill", text, "--teacher", tiny, "-o", tmp_path / "m", "--recipe"
    result = cli(*command, other := recipe({"sense_size": 16}))
    assert (result.exit_code, result.stderr) == (
        2,
        f"{other}: sense_size must be the teacher's, 8\n",
    )
    assert list(tmp_path.iterdir()) == [text]  # refused before any labelling
    assert cli(*command, recipe(None, min_steps=1)).exit_code == 0
    assert read_description(tmp_path / "m").network.sense_size == 8


def test_a_treebank_given_as_text_is_not_read_as_prose(cli, tiny, bank, recipe, tmp_path):
    command = "distill", bank, "--teacher", tiny, "-o", tmp_path / "m"
    assert "3 sentences, 14 words" in cli(*command, "--recipe", recipe(min_steps=1)).stderr
    result = cli("train", bank, "--sentences", bank, "-o", tmp_path / "other")
    assert result.exit_code == 2 and result.stderr.startswith(f"{bank}: is CoNLL-U")


def test_induced_subtags_pass_to_a_student_and_survive_fine_tuning(
    cli, tiny, bank, recipe, tmp_path
):
    induced, student, tuned = (tmp_path / name for name in ("induced", "student", "tuned"))
    cli("wsd", "induce", bank, "--model", tiny, "-o", induced)
    cli("distill", bank, "--teacher", induced, "-o", student, "--recipe", recipe(min_steps=1))
    cli("train", bank, "--from", induced, "-o", tuned, "--recipe", recipe(None, min_steps=1))
    for model in student, tuned:
        assert all(word.subtag == f"{word.upos}.1" for word in load(model)(["The", "bank"]).words)


def test_a_full_disk_leaves_no_shard(cli_process, tiny, text, tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    command = "distill", text, "--teacher", tiny, "-o", tmp_path / "m"
    result = cli_process(*command, preexec_fn=limit_files)
    assert result.returncode == 2 and result.stderr.endswith(b"File too large\n")
    assert not list((tmp_path / "m.shards").iterdir())


def test_a_teachers_labels_are_its_parse(tiny, bank, tmp_path):
    gold, model = list(read_conllu(bank)), load(tiny).model
    taught_examples(model, gold).save(tmp_path / "shard")
    examples = Examples.load(tmp_path / "shard")
    assert examples.labels[:, HEAD, 0].tolist() == [head for s in gold for head in s.heads]
    assert np.allclose(examples.probabilities[:, HEAD].sum(axis=1), 1, atol=0.01)
    assert examples.has_context.nonzero()[0].tolist() == [1, 7]
    assert examples.labels[[1, 7], SENSE, 0].tolist() == [0, 1]
    assert examples.spans[1].tolist() == [2, 0, 1]  # "The bank" is a core component

    labels = model.description.labels
    reversed_labels = {task: names[::-1] for task, names in labels.items()}
    examples.relabel(labels, reversed_labels)
    for numbers in examples.tree[:, RELATION], examples.labels[:, RELATION, 0]:
        found = [reversed_labels["relation"][number] for number in numbers]
        assert found == [deprel for sentence in gold for deprel in sentence.deprels]
