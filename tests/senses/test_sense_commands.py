"""The wsd commands and the sense cases, with the bundled model."""

import json

import pytest

from parser import load
from parser.senses.corpora import labelled_sentences
from wsd.corpora import CorpusSentence, Instance, write_corpus

TYPES = {"NOUN": "1", "PROPN": "1", "VERB": "2", "AUX": "2", "ADJ": "35", "ADV": "4"}

# A token is its text, or (text, lemma, part of speech, gold key).
SENTENCES = [
    [
        "``",
        "The",
        ("attorneys general", "attorney_general", "NOUN", "attorney_general%1:18:00::"),
        "did",
        "n't",
        ("give up", "give_up", "VERB", "give_up%2:40:00::"),
        ".",
        "''",
    ],
    [
        "An",
        ("enormous", "enormous", "ADJ", "enormous%5:00:00:large:00"),
        ("zorb", "zorb", "NOUN", "zorb%1:06:00::"),
        "-LRB-",
        "a",
        ("ball", "ball", "NOUN", "ball%1:06:01::"),
        "-RRB-",
        "hit",
        "the",
        ("well-known", "well-known", "ADJ", "well-known%5:00:00:known:00"),
        ("kayaks", "kayak", "NOUN", "kayak%1:06:00::"),
        ".",
    ],
]


@pytest.fixture(scope="module")
def pipeline():
    return load("en")


@pytest.fixture
def files(tmp_path):
    corpus = [
        CorpusSentence(
            "d0",
            [token if isinstance(token, str) else token[0] for token in tokens],
            [
                Instance(f"set.d0.s{number}.t{position}", position, *token[1:3], token[3:])
                for position, token in enumerate(tokens)
                if not isinstance(token, str)
            ],
        )
        for number, tokens in enumerate(SENTENCES)
    ]
    paths = tmp_path / "data.xml", tmp_path / "gold.key"
    write_corpus(corpus, *paths)
    return paths


def test_a_corpus_becomes_ud_words_with_gold_senses_on_heads(files, pipeline):
    first, second = labelled_sentences(*files, pipeline)
    assert first.text == '"The attorneys general didn\'t give up."'
    assert first.forms == ['"', "The", "attorneys", "general", "did", "n't", "give", "up", ".", '"']
    assert second.text == "An enormous zorb (a ball) hit the well-known kayaks."
    assert first.words[6].sense.key == "give_up%2:40:00::"
    for sentence, tokens in zip((first, second), SENTENCES, strict=True):
        gold = [token[3] for token in tokens if not isinstance(token, str)]
        assert [word.sense.key for word in sentence.words if word.sense] == gold
        assert not any(word.subtag for word in sentence.words)


def test_predict_answers_with_senses_of_the_given_lemmas(cli, files):
    result = cli("wsd", "predict", files[0])
    answers = dict(line.split() for line in result.stdout.splitlines())
    assert [key.partition("%")[0] for key in answers.values()] == [
        *("attorney_general", "give_up", "enormous", "ball", "well-known", "kayak")
    ]
    assert answers["set.d0.s1.t10"] == "kayak%1:06:00::"
    assert "1 of 7 instances got no sense" in result.stderr


def test_two_instances_in_one_word_are_both_answered(cli, tmp_path):
    instances = [Instance("a", 1, "kayak", "NOUN"), Instance("b", 2, "enormous", "ADJ")]
    paths = tmp_path / "data.xml", tmp_path / "gold.key"
    write_corpus([CorpusSentence("d", ["See", "Kayak", "Enormous"], instances)], *paths)
    (tmp_path / "terms.txt").write_text("Kayak Enormous\n")
    lines = cli("wsd", "predict", paths[0], "--lexicon", tmp_path / "terms.txt").stdout.splitlines()
    assert lines == ["a kayak%1:06:00::", "b enormous%5:00:00:large:00"]


@pytest.mark.parametrize("raw", [[], ["--raw"]])
def test_scoring_a_model_equals_scoring_its_predictions(cli, files, tmp_path, raw):
    assert cli("wsd", "predict", files[0], "-o", tmp_path / "system.key", *raw).exit_code == 0
    of_file = json.loads(cli("wsd", "evaluate", *files, tmp_path / "system.key", "--json").stdout)
    of_model = json.loads(cli("wsd", "evaluate", *files, "--json", *raw).stdout)
    assert 0 <= of_model["expected_calibration_error"] <= 1
    assert of_model | {"expected_calibration_error": None} == of_file
    assert of_file["instances"] == of_file["by_data_set"]["set"]["instances"] == 7
    assert 2 <= of_file["correct"] <= of_file["answered"] <= 6


def test_gold_against_itself_is_perfect(cli, files):
    row = cli("wsd", "evaluate", *files, files[1]).stdout.splitlines()[1]
    assert row.split()[:7] == ["all", "7", "7", "100.0", "100.0", "100.0", "100.0"]


def test_a_high_threshold_leaves_only_sure_answers(cli, files):
    lines = cli("wsd", "predict", files[0], "--min-sense-probability", 1).stdout
    assert "kayak%" in lines
    assert "ball%" not in lines


def test_bad_input_exits_2_and_writes_nothing(cli, files, tmp_path):
    data, gold = files
    result = cli("wsd", "predict", gold, "-o", tmp_path / "out.key")
    assert (result.exit_code, (tmp_path / "out.key").exists()) == (2, False)
    assert result.stderr.startswith(f"{gold}:1: not well-formed XML")
    result = cli("wsd", "predict", data, "--no-senses")
    assert result.exit_code == 2
    assert "no senses" in result.stderr


def test_an_overlong_sentence_is_refused_with_its_line(cli, tmp_path):
    paths = tmp_path / "data.xml", tmp_path / "gold.key"
    write_corpus([CorpusSentence("d", ["Hi"]), CorpusSentence("d", ["word"] * 2001)], *paths)
    result = cli("wsd", "predict", paths[0])
    assert result.exit_code == 2
    assert result.stderr.startswith(f"{paths[0]}:7: the sentence has 2,001 words")


def senses_in(path, pipeline):
    """The words that have a sense, checked against the inventory and their tags."""
    lines = path.read_text("utf-8").splitlines()
    document = pipeline("\n".join(lines), input="lines")
    assert len(document.sentences) == len(lines)
    words = [word for word in document.words if word.sense]
    for word in words:
        sense_id = pipeline.inventory.sense_id(word.sense.key)
        assert sense_id >= 0
        assert word.sense.synset == pipeline.inventory.synset(sense_id)
        assert word.sense.key.rpartition("%")[2][0] in TYPES[word.upos]
        assert word.subtag == f"{word.upos}.{pipeline.inventory.supersense(sense_id)}"
        assert word.senses[0] == word.sense
        assert sum(sense.probability for sense in word.senses) == pytest.approx(1, abs=0.01)
    return words


def test_the_same_word_twice_gets_a_sense_each_time(cases, pipeline):
    forms = [word.form for word in senses_in(cases / "wsd_same_word_twice.txt", pipeline)]
    assert (forms.count("bank"), forms.count("book")) == (2, 2)
    assert not {"The", "my", "I", "on", "of", "and"} & set(forms)


def test_satellites_and_expressions(cases, pipeline):
    words = senses_in(cases / "wsd_multiwords_satellites.txt", pipeline)
    keys = {word.form: word.sense.key for word in words}
    assert keys["enormous"] == "enormous%5:00:00:large:00"
    assert keys["tiny"] == "tiny%5:00:00:small:00"
    assert keys["dogs"].startswith("hot_dog%1")
    assert not {"hot", "up"} & set(keys)
