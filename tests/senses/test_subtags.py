import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parser import load
from wsd.errors import DataError
from wsd.induction import induce
from wsd.settings import InductionSettings
from wsd.subtags import FILE_NAME, LEXICON_NAME, InducedSubtags

FOODS = [f"food{number}" for number in range(12)]
TOOLS = [f"tool{number}" for number in range(12)]
WORLDS = [
    (["eat", "cook", "taste"], ["ripe", "sweet", "salty"], [*FOODS, "nut"]),
    (["turn", "forge", "oil"], ["rusty", "steel", "sharp"], [*TOOLS, "nut"]),
]


def clause(verb, adjective, noun):
    """Every noun has the same relation, so only the words around it tell its meaning."""
    upos, deprels = ["VERB", "DET", "ADJ", "NOUN"], ["root", "det", "amod", "obj"]
    return [verb, "the", adjective, noun], upos, [0, 4, 4, 1], deprels


def clauses(n):
    generator = random.Random(0)
    return [clause(*map(generator.choice, generator.choice(WORLDS))) for _ in range(n)]


def noun_subtag(subtags, *words):
    return subtags.assign_all([clause(*words)])[0][3]


@pytest.fixture(scope="module", params=[0, 1, 2])
def subtags(request):
    return induce(clauses(1500), InductionSettings(seed=request.param))


def test_subtags_that_earn_nothing_are_merged_into_the_planted_classes(subtags):
    foods = {noun_subtag(subtags, "eat", "ripe", noun) for noun in FOODS}
    tools = {noun_subtag(subtags, "turn", "rusty", noun) for noun in TOOLS}
    assert sorted([*foods, *tools]) == ["NOUN.1", "NOUN.2"]
    assert subtags.splits["NOUN"].counts.shape[1] == 2
    assert subtags.splits["DET"].counts.shape[1] == 1


def test_context_moves_a_polysemous_word_and_not_an_unambiguous_one(subtags):
    food = noun_subtag(subtags, "eat", "ripe", "food0")
    tool = noun_subtag(subtags, "turn", "rusty", "tool0")
    assert noun_subtag(subtags, "eat", "sweet", "Nut") == food
    assert noun_subtag(subtags, "turn", "steel", "nut") == tool
    assert noun_subtag(subtags, "turn", "steel", "food0") == food


def test_unseen_words_and_relations_get_a_subtag_and_unseen_tags_none(subtags):
    parse = ["zorb", "oh", None], ["NOUN", "INTJ", None], [0, 1, None], ["x"] * 3
    (found,) = subtags.assign_all([parse])
    assert found[0] in ("NOUN.1", "NOUN.2")
    assert found[1:] == [None, None]


def test_saving_and_batching_change_nothing(subtags, tmp_path):
    assert InducedSubtags.load(tmp_path) is None
    subtags.save(tmp_path)
    parses = [*clauses(60), ([], [], [], [])]
    one_by_one = [subtags.assign_all([parse])[0] for parse in parses]
    assert InducedSubtags.load(tmp_path).assign_all(parses) == one_by_one
    rows = [line.split("\t") for line in (tmp_path / LEXICON_NAME).read_text().splitlines()]
    [nut] = (row for row in rows if row[0] == "nut")
    assert int(nut[2]) == sum("nut" in lemmas for lemmas, *_ in clauses(1500))
    assert sorted(share.partition("=")[0] for share in nut[3].split()) == ["NOUN.1", "NOUN.2"]
    (tmp_path / FILE_NAME).write_bytes(b"PK\x03\x04")
    with pytest.raises(DataError, match=FILE_NAME):
        InducedSubtags.load(tmp_path)


def test_the_lexicon_holds_no_formula():
    subtags = induce([(["=1+1"], ["X"], [0], ["root"])] * 3, InductionSettings())
    assert list(subtags.lexicon_lines())[1] == "'=1+1\tX\t3\tX.1=1.00"


@st.composite
def trees(draw):
    size = draw(st.integers(1, 5))

    def column(values):
        return draw(st.lists(st.sampled_from(values), min_size=size, max_size=size))

    heads = [draw(st.integers(1, position)) if position else 0 for position in range(size)]
    return (
        column(["a", "b", None]),
        column(["X", "ADP", None]),
        heads,
        column(["case", "obj", None]),
    )


@settings(max_examples=30)
@given(st.lists(trees(), max_size=6), st.sampled_from([1, 12]))
@pytest.mark.filterwarnings("error")
def test_any_small_text_gives_each_tagged_word_a_subtag_of_its_tag(parses, copies):
    subtags = induce(parses * copies, InductionSettings(rounds=3))
    for (_, upos, _, _), found in zip(parses, subtags.assign_all(parses), strict=True):
        assert [subtag and subtag.partition(".")[0] for subtag in found] == upos


def test_the_command_writes_a_model_that_gives_induced_subtags(cli, tmp_path):
    treebank = "".join(
        "".join(
            f"{number}\t{lemma}\t{lemma}\t{upos}\t_\t_\t{head}\t{deprel}\t_\t_\n"
            for number, (lemma, upos, head, deprel) in enumerate(zip(*parse, strict=True), start=1)
        )
        + "\n"
        for parse in clauses(1500)
    )
    for name in "first", "second":
        assert cli("wsd", "induce", "-o", tmp_path / name, stdin=treebank).exit_code == 0
    assert len({(tmp_path / name / LEXICON_NAME).read_bytes() for name in ("first", "second")}) == 1
    document = load(tmp_path / "first")("We eat the sweet nut. We turn the rusty nut.")
    assert {word.subtag for word in document.words if word.form == "nut"} == {"NOUN.1", "NOUN.2"}


def test_the_command_refuses_empty_input_and_a_folder_in_use(cli, tmp_path):
    result = cli("wsd", "induce", "-o", tmp_path / "model", stdin="")
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert "no word" in result.stderr
    (tmp_path / "notes.txt").write_text("mine")
    assert cli("wsd", "induce", "-o", tmp_path, stdin="Dogs bark.").exit_code == 2
    assert (tmp_path / "notes.txt").read_text() == "mine"
