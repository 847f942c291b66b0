import re
from itertools import chain, islice, repeat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parser.errors import InputError
from parser.text import passages
from parser.text.passages import MAX_PASSAGE_CHARACTERS, Passage, read_passages


def texts(text, input="text"):
    return [passage.text.strip() for passage in read_passages([text], input)]


@pytest.mark.parametrize(
    "gap",
    ["\n\n", "\r\n\r\n", "\r\r", "\n \t\xa0\n", "\n\f\n", "\n\ufeff\n", "\u2028\u2028", "\u2029"],
)
def test_a_blank_line_ends_a_paragraph(gap):
    assert texts(f"one{gap}two") == ["one", "two"]


@pytest.mark.parametrize("gap", ["\n", "\r\n", "\r", " \r\n ", "\u2028", "\f", "\n\f", "\0"])
def test_a_single_line_break_does_not(gap):
    assert texts(f"one{gap}two") == [f"one{gap}two"]


def test_lines_know_their_offset_number_and_paragraph():
    assert list(read_passages([" a\r\nb\u2028c\n\n\nd"], "lines")) == [
        Passage("a", offset=1, line=1, opens_paragraph=True),
        Passage("b\u2028c", offset=4, line=2, opens_paragraph=False),
        Passage("d", offset=10, line=5, opens_paragraph=True),
    ]


@given(st.text("ab. \n\r\0Z。字\u0301", max_size=300), st.integers(1, 50))
def test_blocks_do_not_change_passages(text, size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(passages, "MAX_PASSAGE_CHARACTERS", 20)
        patch.setattr(passages, "_GAP", re.compile(r"(?:\r\n|[\s\0]){0,5}+"))
        whole = list(read_passages([text]))
        assert list(read_passages(text[i : i + size] for i in range(0, len(text), size))) == whole
    assert all(text.startswith(passage.text, passage.offset) for passage in whole)
    kept = "".join(passage.text for passage in whole)
    assert re.sub(r"[\s\0]", "", kept) == re.sub(r"[\s\0]", "", text)


@pytest.mark.parametrize(
    ("unit", "ending", "space_after"),
    [
        ("We met Dr. Lee there. She left a", "there.", True),
        ("no stop here ", ("no", "stop", "here"), True),
        ("没有空格。还有", "。", False),
        ("e\u0301", "\u0301", False),
    ],
)
def test_an_endless_paragraph_streams_and_is_cut_at_the_best_place(unit, ending, space_after):
    first, second = islice(read_passages(repeat(unit * 1000)), 2)
    assert MAX_PASSAGE_CHARACTERS // 2 < len(first.text) <= MAX_PASSAGE_CHARACTERS
    assert first.text.endswith(ending)
    assert first.space_after == space_after
    assert not second.opens_paragraph


def test_a_long_run_of_spaces_is_skipped():
    blocks = chain(["a"], repeat("\r\n" * 50_000, 5), ["b"])
    assert list(read_passages(blocks))[1] == Passage("b", offset=500_001, line=250_001)


def test_an_endless_line_is_refused_at_once():
    with pytest.raises(InputError, match=r"notes.txt:2: .* 100,000 characters"):
        list(read_passages(chain(["fine\n"], repeat("word " * 1000)), "lines", "notes.txt"))


def test_an_unknown_input_is_refused():
    with pytest.raises(InputError, match="text, lines, tokens"):
        texts("a", "words")
