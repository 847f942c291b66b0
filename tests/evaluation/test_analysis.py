from copy import deepcopy
from html.parser import HTMLParser

import numpy as np
import pytest

from parser.document import Sentence
from parser.evaluation import analysis
from parser.evaluation.bootstrap import paired_bootstrap
from parser.evaluation.report import render_report
from parser.evaluation.scores import Comparison, Score
from parser.evaluation.treebanks import blanked, read_trees
from wsd.inventory import Inventory


@pytest.fixture
def gold(cases):
    return read_trees(cases / "eval_gold.conllu")


@pytest.fixture
def comparison(gold, cases):
    return Comparison(gold, read_trees(cases / "eval_system_retokenized.conllu"))


def test_a_blanked_sentence_keeps_only_its_text(gold):
    gold[0].misc[0] = "Sense=x"
    copy = blanked(gold[0])
    assert [token.form for token in copy.tokens] == ["We", "don't", "sell", "e-bikes", "."]
    columns = copy.lemmas, copy.upos, copy.xpos, copy.feats, copy.heads, copy.deprels, copy.misc
    assert {value for column in columns for value in column} == {None}


def test_by_arc_length(comparison):
    assert analysis.by_arc_length(comparison) == {
        "root": Score(2, 3, 2),
        "1": Score(4, 5, 5),
        "2": Score(2, 3, 4),
        "3": Score(2, 2, 3),
        "4-6": Score(0, 0, 1),
    }


def test_by_sentence_length(comparison):
    assert analysis.by_sentence_length(comparison) == {
        "1-5": Score(5, 7, 7),
        "6-10": Score(5, 6, 8),
    }


def test_confusions(comparison):
    expected = [("iobj", "obj", 1, 1), ("root", "parataxis", 1, 0)]
    assert analysis.confusions(comparison, 5) == expected


def test_worst_sentences_come_with_the_system_sentences_that_cover_them(comparison, gold):
    def outline(worst):
        return [
            (sentence.sent_id, wrong, [(one.sent_id, ids) for one, ids in theirs])
            for (sentence, wrong), theirs in worst
        ]

    assert outline(analysis.worst_sentences(comparison, 2)) == [
        ("g1", {5}, [("s1", {5, 6, 7})]),
        ("g2", {3}, [("s2", {3, 6})]),
    ]
    swapped = Comparison(comparison.system.sentences, gold)
    assert outline(analysis.worst_sentences(swapped, 9))[1][2] == [("g2", {3}), ("g3", {2})]
    assert analysis.worst_sentences(Comparison(gold, gold), 9) == []


def test_conditions(comparison, monkeypatch):
    monkeypatch.setattr(analysis, "LONG_ARC", 3)
    labels = [("know", "VERB", "1"), ("know", "VERB", "2"), ("sell", "VERB", "3")]
    inventory = Inventory.from_labels(labels)
    counts = analysis.condition_counts(comparison, lambda form: form != "e-bikes", inventory)
    assert {state: count for state, count in np.ndenumerate(counts) if count} == {
        (0, 0, 0, 0, 0): 8,
        (0, 1, 0, 0, 0): 2,  # We, and the stop after "brother"
        (0, 0, 0, 0, 1): 1,  # my
        (1, 0, 1, 0, 0): 1,  # e-bikes
        (1, 0, 0, 1, 0): 1,  # knows
    }


def pairs(labels):
    sentences = [Sentence.from_forms("ab") for _ in labels]
    for sentence, label in zip(sentences, labels, strict=True):
        sentence.heads, sentence.deprels = [0, 1], ["root", label]
    return sentences


def test_the_bootstrap_interval_matches_the_normal_approximation():
    gold = pairs(["obj"] * 1000)
    system = pairs(["obj"] * 600 + ["dep"] * 400)
    other = pairs(["dep"] * 100 + ["obj"] * 500 + ["dep"] * 400)
    differences = paired_bootstrap(Comparison(gold, system), Comparison(gold, other))
    # Only the first 100 sentences differ; unpaired, the margin would be more than twice as wide.
    margin = 1.96 * 50 * (0.1 * 0.9 / 1000) ** 0.5
    assert differences["LAS"] == pytest.approx((80, 75, 5 - margin, 5 + margin), abs=0.1)
    assert differences["UAS"] == (100, 100, 0, 0)


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), [], []
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.texts.append(data.strip())


def page_of(comparison, names):
    conditions = analysis.condition_counts(comparison, bool, None)
    differences = paired_bootstrap(comparison, comparison)
    return Page(render_report(comparison, conditions, names, differences))


def test_the_report_stands_alone_and_marks_wrong_arcs(comparison):
    page = page_of(comparison, {})
    assert {"71.43", "iobj → obj", "+0.00 to +0.00", "H[k] in bits"} <= set(page.texts)
    assert page.attributes.count(("class", "arc wrong")) == (1 + 3) + (1 + 2) + (1 + 2)
    assert not {"src", "href"} & dict(page.attributes).keys()


def test_users_text_stays_text_in_the_report(gold):
    hostile = '<script>"&amp;</script>'
    gold[1].forms[0], gold[1].comments = hostile, [f"# sent_id = {hostile}"]
    system = deepcopy(gold)
    system[1].deprels[1] = hostile
    page = page_of(Comparison(gold, system), {"Gold": hostile})
    assert "script" not in page.tags
    assert f"nmod → {hostile}" in page.texts
