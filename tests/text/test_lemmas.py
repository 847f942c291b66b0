import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from parser.formats.conllu import parse_conllu
from parser.text.lemmas import apply_rule, edit_rule
from parser.text.lemmatiser import Lemmatiser
from parser.text.normalise import normalise
from parser.text.vocabulary import Vocabulary

WORDS = st.text("abAB-İßéΣς", min_size=1, max_size=8)
RULES = [edit_rule(*pair) for pair in [("hoped", "hope"), ("walked", "walk"), ("cats", "cat")]]


def treebank(*words):
    rows = (f"1\t{form}\t{lemma}\t{upos}\t_\t_\t_\t_\t_\t_\n\n" for form, lemma, upos in words)
    return parse_conllu("".join(rows))


def lemma_of(form, scores, vocabulary, upos="VERB"):
    return Lemmatiser(RULES, vocabulary).lemmas([[form]], [[upos]], np.array([[scores]]))[0][0]


@given(WORDS, WORDS)
def test_a_rule_gives_back_its_lemma(form, lemma):
    assert apply_rule(form, edit_rule(form, lemma)) == lemma


def test_rules_carry_over_to_other_words():
    assert apply_rule("Cities", edit_rule("parties", "party")) == "city"
    assert apply_rule("gesagt", edit_rule("gemacht", "machen")) == "sagen"
    assert apply_rule("this", edit_rule("is", "be")) is None
    assert apply_rule("s", edit_rule("cats", "cat")) is None


def test_a_rule_that_does_not_fit_gives_way_to_the_next_best():
    assert lemma_of("jumped", [1.0, 2.0, 30.0], Vocabulary()) == "jump"
    assert lemma_of("swum", [1.0, 2.0, 3.0], Vocabulary()) == "swum"


def test_a_known_lemma_wins_unless_its_rule_is_far_behind():
    vocabulary = Vocabulary().extended([], [("claim", "VERB")])
    assert lemma_of("claimed", [3.0, 0.0, 0.0], vocabulary) == "claim"
    assert lemma_of("claimed", [30.0, 0.0, 0.0], vocabulary) == "claime"


def test_a_seen_word_keeps_a_lemma_that_it_had():
    words = [
        ("sang", "sing", "VERB"),
        *[("routed", "rout", "VERB")] * 2,
        ("routed", "route", "VERB"),
    ]
    vocabulary = Vocabulary().extended(treebank(*words), [])
    assert lemma_of("sang", [1.0, 0.0, 0.0], vocabulary) == "sing"
    assert lemma_of("routed", [1.0, 0.0, 0.0], vocabulary) == "route"
    assert lemma_of("routed", [0.0, 0.0, 1.0], vocabulary) == "rout"


def test_a_later_treebank_overrides_lemmas_but_a_blank_does_not(tmp_path):
    first = Vocabulary().extended(treebank(("data", "datum", "NOUN"), ("Men", "man", "NOUN")), [])
    first.extended(treebank(("data", "data", "NOUN"), ("Men", "_", "NOUN")), []).save(tmp_path)
    vocabulary = Vocabulary.load(tmp_path)
    assert vocabulary.readings == {"data\tNOUN": "data", "Men\tNOUN": "man"}
    assert vocabulary.has_form("MEN") and not vocabulary.has_form("man")


def test_a_typo_lends_its_lemma_to_no_word():
    (sentence,) = treebank(("leaned", "learn", "VERB"))
    sentence.feats = ["Tense=Past|Typo=Yes"]
    assert lemma_of("leaned", [0.0, 1.0, 0.0], Vocabulary().extended([sentence], [])) == "lean"


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("won’t", "won't"),
        ("“", '"'),
        ("cafe\u0301", "café"),
        ("oﬃce", "office"),
        ("soft\u00adware", "software"),
        ("👩\u200d🔬", "👩\u200d🔬"),
        ("\u200b", "\u200b"),
    ],
)
def test_normalise(typed, plain):
    assert normalise(typed) == plain
