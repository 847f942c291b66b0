import signal
import subprocess
import time

import pytest

from parser import load
from parser.formats.conllu import check_tree, read_conllu
from parser.runtime.folder import read_description
from parser.training import loop

COLUMNS = "lemmas", "upos", "feats", "heads", "deprels"


def assert_reproduces(model, path, columns=COLUMNS):
    gold = list(read_conllu(path))
    for wanted, found in zip(gold, load(model)([s.forms for s in gold]), strict=True):
        assert [getattr(found, c) for c in columns] == [getattr(wanted, c) for c in columns]


def weights(folder):
    from safetensors.numpy import load_file

    return {name: w.tobytes() for name, w in load_file(folder / "weights.safetensors").items()}


def test_a_model_learns_trees_tags_and_senses_of_the_users_own(tiny, bank):
    assert_reproduces(tiny, bank)
    doc = load(tiny)([sentence.forms for sentence in read_conllu(bank)])
    assert [word.sense.key for word in doc.words if word.sense] == ["shore", "lender", "cash"]
    assert "| As saved, in int8 | 100.00 |" in (tiny / "README.md").read_text()
    assert list(tiny.parent.iterdir()) == [tiny]


def test_new_labels_crossing_arcs_empty_nodes_and_gaps(cli, cases, recipe, tmp_path):
    names = "train_new_label_nonprojective", "empty_nodes", "partial_annotation", "bom_crlf"
    files = [cases / f"ok_{name}.conllu" for name in names]
    result = cli("train", *files, "-o", tmp_path / "m", "--recipe", recipe(min_steps=150))
    assert "10 sentences, 47 words" in result.stderr
    assert_reproduces(tmp_path / "m", files[0])
    relations = read_description(tmp_path / "m").labels["relation"]
    assert {"obl:when", "obl:tool"} < set(relations) and "_" not in relations
    assert (
        load(tmp_path / "m")(["She", "watched", "the", "heron", "with", "binoculars", "."])
        .words[5]
        .head
        == 4
    )


def test_fine_tuning_adds_labels_and_keeps_senses_and_segmentation(cli, cases, recipe, tmp_path):
    path = cases / "ok_train_new_label_nonprojective.conllu"
    base = load("en").folder
    before = weights(base)
    settings = recipe(None, min_steps=40, learning_rate=0.002)
    cli("train", path, "--dev", path, "--from", "en", "-o", tmp_path / "m", "--recipe", settings)
    assert weights(base) == before
    assert_reproduces(tmp_path / "m", path, ["heads", "deprels"])
    words = load(tmp_path / "m")("The bank didn't approve my loans.").words
    assert words[1].sense.key == "bank%1:14:00::"
    assert (words[3].form, words[6].lemma, words[6].feats) == ("n't", "loan", "Number=Plur")


def test_senses_from_raganato_files_and_further_sentences(cli, cases, recipe, tmp_path):
    senses = {"flood": "shore", "lend": "lender"}
    rows = "".join(
        f'<sentence id="d.{verb}"><wf>The</wf><instance id="d.{verb}.t" lemma="bank" pos="NOUN">'
        f"bank</instance><wf>will</wf><wf>{verb}</wf></sentence>"
        for verb in senses
    )
    (xml := tmp_path / "s.xml").write_text(f'<corpus><text id="d">{rows}</text></corpus>')
    (key := tmp_path / "s.key").write_text("".join(f"d.{v}.t {s}\n" for v, s in senses.items()))
    (lines := tmp_path / "lines.txt").write_text("We left.\nThey stayed.\n")
    options = "--senses", xml, key, "--sense-dev", xml, key, "--sentences", lines
    result = cli(
        "train", cases / "eval_gold.conllu", *options, "-o", tmp_path / "m", "--recipe", recipe()
    )
    assert "as saved  Senses 100.00" in result.stderr
    assert "lines.txt" in (tmp_path / "m" / "README.md").read_text()


def test_a_resumed_run_ends_as_an_unbroken_one(cli, bank, recipe, tiny, tmp_path, monkeypatch):
    step, command = loop._step, ("train", bank, "--dev", bank, "-o", tmp_path / "m")

    def interrupted(state, *arguments):
        if state.progress.step == 50:
            raise KeyboardInterrupt
        return step(state, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(loop, "_MIN_SECONDS_BETWEEN_CHECKPOINTS", 0)
        patch.setattr(loop, "_CHECKPOINT_SHARE", float("inf"))
        patch.setattr(loop, "_step", interrupted)
        assert cli(*command, "--recipe", recipe()).exit_code == 130
    assert [path.name for path in tmp_path.iterdir()] == ["m.checkpoint"]
    refused = cli(*command, "--recipe", recipe(), "--resume", "--seed", 1)
    assert refused.exit_code == 2 and "another seed" in refused.stderr
    assert "resuming at step 50" in cli(*command, "--recipe", recipe(), "--resume").stderr
    assert weights(tmp_path / "m") == weights(tiny)


def test_a_killed_run_leaves_no_model_and_resumes(cli, command_line, bank, recipe, tmp_path):
    command = "train", bank, "-o", tmp_path / "m", "--recipe", recipe(min_steps=10**7)
    with subprocess.Popen([*command_line, *command], stderr=subprocess.DEVNULL) as process:
        while not (tmp_path / "m.checkpoint").exists() and process.poll() is None:
            time.sleep(0.1)
        process.send_signal(signal.SIGKILL)
    assert not (tmp_path / "m").exists()
    # Its time is already spent, so --minutes ends a run of ten million steps at once.
    assert "resuming at step" in cli(*command, "--resume", "--minutes", 0.01).stderr
    check_tree(load(tmp_path / "m")(["Rivers", "flood"]).sentences[0])


def test_a_short_time_limit_goes_to_training_and_not_to_scoring(cli, bank, recipe, tmp_path):
    options = "-o", tmp_path / "m", "--recipe", recipe(min_steps=8, evaluations=8)
    assert cli("train", bank, "--dev", bank, *options).stderr.count("epoch") == 8
    assert cli("train", bank, "--dev", bank, *options, "--minutes", 0.4).stderr.count("epoch") == 1


def test_a_full_disk_keeps_the_checkpoint(cli, bank, recipe, tmp_path, monkeypatch):
    def full(*arguments):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("parser.training.run.export_network", full)
    result = cli("train", bank, "-o", tmp_path / "m", "--recipe", recipe(min_steps=2))
    assert result.exit_code == 2 and "No space left" in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["m.checkpoint"]


@pytest.mark.parametrize(
    ("name", "place", "cause"),
    [
        ("bad_spaces_for_tabs.conllu", ":3:", "tab"),
        ("bad_nine_columns.conllu", ":4:", "9"),
        ("bad_tree_cycle.conllu", ":3:", "cycle"),
        ("bad_tree_two_roots.conllu", ":5:", "roots"),
        ("bad_tree_head_out_of_range.conllu", ":4:", "head 9"),
        ("ok_bom_crlf.conllu", ":", "no word has a head"),
    ],
)
def test_bad_data_is_refused_at_once(cli, cases, tmp_path, name, place, cause):
    result = cli("train", cases / name, "-o", tmp_path / "m")
    assert result.exit_code == 2 and name + place in result.stderr and cause in result.stderr
    assert not list(tmp_path.iterdir())


def test_an_empty_file_is_refused(cli, bank, tmp_path):
    (tmp_path / "empty.conllu").touch()
    result = cli("train", bank, "--dev", tmp_path / "empty.conllu", "-o", tmp_path / "m")
    assert result.exit_code == 2 and "empty.conllu: holds no sentence" in result.stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[training]\ndropuot = 0.2", "unknown key 'dropuot'"),
        ("[training]\nbatch_words = 0", "batch_words cannot be 0"),
        ("[training]\nbatch_words = true", "batch_words cannot be True"),
        ("[network]\nwidth = 31", "even"),
        ("training = 3", "training cannot be 3"),
        ("[training", "not TOML"),
        ("[training]\nlearning_rate = 1e30", "diverged"),
    ],
)
def test_a_bad_recipe_names_the_cause(cli, bank, tmp_path, text, cause):
    (tmp_path / "r.toml").write_text(text)
    result = cli("train", bank, "-o", tmp_path / "m", "--recipe", tmp_path / "r.toml")
    assert result.exit_code == 2 and cause in result.stderr


def test_the_output_cannot_destroy_anything(cli, bank, tiny, tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    assert "holds thesis.txt" in cli("train", bank, "-o", tmp_path).stderr
    assert "is a file" in cli("train", bank, "-o", tmp_path / "thesis.txt").stderr
    assert "model to learn from" in cli("train", bank, "--from", tiny, "-o", tiny).stderr


def test_a_stray_key_among_wordnet_keys_names_its_line(cli, bank, tmp_path):
    (path := tmp_path / "s.conllu").write_text(bank.read_text().replace("shore", "bank%1:17:01::"))
    result = cli("train", path, "--from", "en", "-o", tmp_path / "m")
    assert result.exit_code == 2 and "s.conllu:13: lender is not a WordNet" in result.stderr
