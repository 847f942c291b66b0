import re
from html.parser import HTMLParser
from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parser import Document, InputError, Sentence
from parser.views.glyphs import cell_width
from parser.views.layout import place, stack_arcs
from parser.views.svg import render_svg
from parser.views.terminal import render_tree
from wsd.errors import MissingCorpusError
from wsd.sense import Sense


@pytest.fixture(autouse=True)
def definitions_without_wordnet(monkeypatch):
    monkeypatch.setattr(Sense, "definition", property(lambda sense: f"<{sense.synset}> defined"))


def of_class(svg, name):
    elements = ElementTree.fromstring(svg).iter()
    return [element for element in elements if name in element.get("class", "").split()]


def texts(element, tag="text"):
    return [found.text for found in element.iterfind(f".//{{*}}{tag}")]


@st.composite
def trees(draw):
    order = draw(st.permutations(range(1, draw(st.integers(1, 12)) + 1)))
    sentence = Sentence.from_forms([f"w{word}" for word in sorted(order)])
    for rank, word in enumerate(order):
        sentence.heads[word - 1] = draw(st.sampled_from(order[:rank])) if rank else 0
        sentence.deprels[word - 1] = draw(st.sampled_from(["obj", "nmod", "compound:prt"]))
    return sentence


def test_terminal_tree(cli, treebank):
    assert cli("show", treebank).stdout.split("\n\n")[0].splitlines() == [
        "door: Ann didn't open the old door.",
        " ╭── Ann    nsubj   PROPN",
        " ├── did    aux     AUX",
        " ├── n't    advmod  PART",
        "─┤ open     root    VERB   open.v.01",
        " │ ╭── the  det     DET",
        " │ ├── old  amod    ADJ",
        " ├─╯ door   obj     NOUN   door.n.01",
        " ╰── .      punct   PUNCT",
    ]


@given(trees())
def test_every_head_can_be_read_back_from_the_terminal_tree(sentence):
    rows = render_tree(sentence).splitlines()[1:]

    def head_of(row):
        column = re.search("[─┼]", rows[row]).start() - 1
        if column < 0:
            return 0
        for step, end in (-1, "╭"), (1, "╰"):
            other = row
            while rows[other][column] not in f"╮┤╯{end}":
                other += step
            if rows[other][column] != end:
                return other + 1
        return None

    assert list(map(head_of, range(len(rows)))) == sentence.heads
    assert all(re.search(r"[─╮┤╯]( +│)* w", row) for row in rows)


def test_terminal_columns_line_up_after_wide_and_combining_characters(sentences):
    sentences[2].forms[1], sentences[2].forms[4] = "包裹", "cafe\u0301"
    rows = render_tree(sentences[2]).splitlines()[1:]
    starts = [row.rindex(deprel) for row, deprel in zip(rows, sentences[2].deprels, strict=True)]
    assert len({cell_width(row[:start]) for row, start in zip(rows, starts, strict=True)}) == 1
    assert cell_width("包裹") == cell_width("cafe\u0301") == 4


@given(trees())
def test_arcs_share_no_line_and_have_room_for_their_labels(sentence):
    arcs, n = stack_arcs(sentence.heads), len(sentence)
    centres, widths = place(arcs, [10] * n, [5] * n, [60] * n)
    for arc in arcs:
        assert abs(arc.dependent_x - centres[arc.dependent]) <= widths[arc.dependent] / 2
        assert abs(arc.head_x - centres[arc.head]) <= widths[arc.head] / 2
        assert arc.head == arc.dependent or abs(arc.head_x - arc.dependent_x) >= 60
    for low, high in combinations(sorted(arcs, key=lambda arc: arc.level), 2):
        left, right = sorted([low.head_x, low.dependent_x])
        if not any(low.span[0] < end < low.span[1] for end in high.span):  # unless they must cross
            assert not any(left <= x <= right for x in (high.head_x, high.dependent_x))
        else:
            assert low.level < high.level


def test_svg_shows_words_tags_senses_relations_and_components(sentences):
    svg = render_svg(sentences[0])
    assert texts(of_class(svg, "word")[6]) == ["door", "NOUN", "door.n.01"]
    assert sorted(texts(arc)[0] for arc in of_class(svg, "arc")) == sorted(sentences[0].deprels)
    names = [texts(box, "title")[0] for box in of_class(svg, "component")]
    assert names == ["core component: nsubj", "core component: obj"]
    assert not of_class(render_svg(sentences[0], components=False), "component")


def test_a_broken_component_gets_a_box_for_each_part_round_its_nested_ones(sentences):
    boxes = of_class(render_svg(sentences[2]), "component")
    assert [texts(box, "title")[0][-5:] for box in boxes] == ["nsubj", "nsubj", " nmod"]
    outer, inner = ([float(box.get(key)) for key in ("x", "width", "height")] for box in boxes[1:])
    assert outer[0] < inner[0] < sum(inner[:2]) < sum(outer[:2]) and inner[2] < outer[2]


def test_doubtful_and_wrong_arcs_are_marked(sentences):
    sentences[2].confidences = [0.99, 0.7, 0.99, 0.2, 0.41]
    svg = render_svg(sentences[2], wrong={4})
    assert [texts(arc) for arc in of_class(svg, "wrong")] == [["case"]]
    [doubtful] = of_class(svg, "doubtful")
    assert texts(doubtful, "title") == ["parcel → Oslo, confidence 41%"]
    assert re.findall(r"\w+\?", render_tree(sentences[2])) == ["case?", "nmod?"]


def test_hover_gives_the_definition(sentences):
    [hover] = texts(of_class(render_svg(sentences[0]), "word")[6], "title")
    assert hover == "door NN Number=Sing\ndoor%1:06:00:: NOUN.artifact\n<door.n.01> defined"


def test_without_wordnet_hover_says_how_to_get_it(sentences, monkeypatch):
    def missing(sense):
        raise MissingCorpusError("no WordNet")

    monkeypatch.setattr(Sense, "definition", property(missing))
    assert "nltk.downloader" in texts(of_class(render_svg(sentences[0]), "word")[6], "title")[0]


def test_an_unparsed_sentence_is_drawn_without_arcs_and_a_cycle_is_refused(sentences):
    svg = render_svg(Sentence.from_forms(["Not", "yet"]))
    assert (len(of_class(svg, "word")), of_class(svg, "arc")) == (2, [])
    sentences[2].heads[1] = 5
    for render in render_svg, render_tree:
        with pytest.raises(InputError, match="cycle"):
            render(sentences[2])


def test_the_longest_and_deepest_tree_is_drawn():
    sentence = Sentence.from_forms(["w"] * 2000)
    sentence.heads, sentence.deprels = list(range(2000)), ["nmod"] * 2000
    assert len(of_class(render_svg(sentence), "component")) == 1999


def test_the_output_name_chooses_the_format(cli, treebank, tmp_path):
    cli("show", treebank, "-o", tmp_path / "trees.svg")
    assert len(of_class((tmp_path / "trees.svg").read_bytes(), "word")) == 18
    cli("show", treebank, "-o", tmp_path / "trees.HTML")
    assert (tmp_path / "trees.HTML").read_text("utf-8").count("<svg") == 3


def test_text_is_parsed_first(cli):
    result = cli("show", "--format", "svg", "--no-senses", stdin="Birds sing.")
    assert [texts(word)[0] for word in of_class(result.stdout, "word")] == ["Birds", "sing", "."]


def test_users_text_stays_text(cli, hostile):
    shown = texts(ElementTree.fromstring(cli("show", hostile, "--format", "svg").stdout))
    assert {"<script>alert(1)</script>", '"says"', "<i>&amp;", "<a>", "<u>", "�[2J�"} <= set(shown)

    tags, reader = set(), HTMLParser()
    reader.handle_starttag = lambda tag, attributes: tags.add(tag)
    reader.feed(cli("show", hostile, "--format", "html").stdout)
    assert "svg" in tags and not tags & {"script", "i", "a", "u"}

    assert "�[2J�" in cli("show", hostile).stdout


def test_notebooks_get_pictures_and_are_told_of_sentences_left_out(sentences):
    assert sentences[0]._repr_html_().count("<svg") == 1
    html = Document(sentences * 20)._repr_html_()
    assert html.count("<svg") == 50 and "first 50 of 60 sentences" in html
