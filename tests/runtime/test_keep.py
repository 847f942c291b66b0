"""Parsing around what is already given."""

import pytest

from parser import InputError, Sentence, load
from parser.formats.conllu import check_tree, parse_conllu, read_conllu

COLUMNS = "lemmas", "upos", "heads", "deprels"


@pytest.fixture(scope="module")
def keeping():
    return load("en", keep=True)


def sentence_with(**columns):
    sentence = Sentence.from_forms(["The", "bank", "approved", "loans"])
    for column, values in columns.items():
        setattr(sentence, column, values)
    return sentence


@pytest.mark.parametrize("decoder", ["mst", "eisner", "components"])
def test_given_values_stay_and_the_rest_is_filled(cli, cases, decoder):
    path = cases / "ok_partial_annotation.conllu"
    parsed = parse_conllu(cli("parse", "--keep", "--decoder", decoder, path).stdout)
    for given, sentence in zip(read_conllu(path), parsed, strict=True):
        check_tree(sentence)
        for column in COLUMNS:
            for old, new in zip(getattr(given, column), getattr(sentence, column), strict=True):
                assert new is not None and old in (None, new)


def test_a_given_relation_decides_who_is_root(keeping):
    assert keeping(sentence_with(deprels=["root", None, None, None])).words[0].head == 0
    (sentence,) = keeping(sentence_with(deprels=[None, None, "acl", None]))
    assert sentence.heads[2] != 0 and sentence.deprels.count("root") == 1


def test_confidence_is_that_of_what_was_kept(keeping):
    assert keeping(sentence_with()).words[1].confidence > 0.9
    assert keeping(sentence_with(deprels=[None, "iobj", None, None])).words[1].confidence < 0.1


@pytest.mark.parametrize(
    ("name", "line", "cause"),
    [("cycle", 3, "cycle"), ("two_roots", 5, "roots"), ("head_out_of_range", 4, "head 9")],
)
def test_heads_that_form_no_tree_name_their_line(cli, cases, name, line, cause):
    result = cli("parse", "--keep", cases / f"bad_tree_{name}.conllu")
    assert result.exit_code == 2
    assert f".conllu:{line}: " in result.stderr and cause in result.stderr


def test_a_sentence_with_no_possible_root_is_refused(keeping):
    with pytest.raises(InputError, match="no word can be the root"):
        keeping(sentence_with(deprels=["det", "nsubj", "acl", "obj"]))


def test_senses_are_replaced_unless_kept(keeping):
    misc = ["Sense=stale", "A=1|Sense=mine|B=2", None, "Subtag=mine"]
    the, bank, _, loans = load("en")(sentence_with(misc=misc)).words
    assert the.misc is None and bank.misc.startswith("A=1|B=2|Sense=bank%1:")
    assert loans.subtag.startswith("NOUN.")
    _, bank, _, loans = keeping(sentence_with(misc=misc)).words
    assert bank.misc == misc[1] and bank.sense.key == "mine"
    assert loans.subtag == "mine" and loans.sense.key.startswith("loan%1:")
    assert load("en", senses=False)(sentence_with(misc=misc)).sentences[0].misc == misc
