import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parser.document import Range, Sentence
from parser.errors import InputError
from parser.formats import conllu
from parser.formats.conllu import (
    check_tree,
    cut_conllu,
    format_conllu,
    parse_conllu,
    parse_piece,
    read_conllu,
)


def row(word_id, form="x", head="_", misc="_"):
    return f"{word_id}\t{form}\t_\t_\t_\t_\t{head}\t_\t_\t{misc}\n"


FIRST = "# sent_id = 1\n" + row(1, "Hi", 0) + row(2, "you", 1, "SpaceAfter=No") + "\n"
SECOND = "# sent_id = 2\n" + row("1-2", "Don't") + row(1, "Do", 0) + row(2, "n't", 1) + "\n"
CLEAN = FIRST + SECOND
PLUS = "# global.columns = ID FORM MY:TAG UPOS\n1-2\tab\t*\t_\n1\ta\tB\tX\n2\tb\tI\t_\n\n"


@pytest.mark.parametrize(
    "name",
    ["comments_and_misc", "multiword_tokens", "empty_nodes", "conllu_plus", "partial_annotation"],
)
def test_reading_and_writing_gives_the_same_bytes(cases, name):
    path = cases / f"ok_{name}.conllu"
    assert format_conllu(read_conllu(path)).encode() == path.read_bytes()


def test_columns_hold_the_values(cases):
    sentence = list(read_conllu(cases / "ok_empty_nodes.conllu"))[2]
    assert sentence.forms == ["Do", "n't", "shout", "."]
    assert sentence.heads == [3, 3, 0, 3]
    assert sentence.xpos == [None] * 4
    assert sentence.deps[0] == "3:aux"
    assert sentence.misc == [None, None, "SpaceAfter=No", None]
    assert sentence.ranges == [Range(1, 2, "Don't")]
    assert [sentence.line_of(word.id) for word in sentence.words] == [22, 24, 25, 26]


@pytest.mark.parametrize(
    "form", ["_", "#", "<PAD>", "New York", "1-2", "a\u2028b", "a\x0cb", "\x85", "x" * 10_000]
)
def test_odd_forms_are_kept(form):
    text = row(1, form) + row(2, form) + "\n"
    (sentence,) = parse_conllu(text)
    assert sentence.forms == [form, form]
    assert sentence.to_conllu() == text


def test_features_of_a_range_are_kept():
    text = "1-2\tdont\t_\t_\t_\tTypo=Yes\t_\t_\t_\t_\n" + row(1) + row(2) + "\n"
    assert format_conllu(parse_conllu(text)) == text


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        "\ufeff" + FIRST + "\ufeff" + SECOND,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip("\n"),
        CLEAN[:-1],
        "\n\n\n" + FIRST + "\n" + SECOND + "\n\n",
        CLEAN.replace("\n\n", "\n \t\n"),
        CLEAN.replace("_\n", "_ \n").replace("No\n", "No\t\n"),
        CLEAN.replace("= 2\n", "= 2\n\n"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(saved):
    assert format_conllu(parse_conllu(saved)) == CLEAN


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (FIRST[:-1] + SECOND, 4, "blank line"),
        (row(1) + row(2) + row(1), 3, "blank line"),
        (row(1) + row("1-2") + row(1), 2, "blank line"),
        (row(1) + "\n" + row(2), 3, "expected id 1, found 2"),
        (row(1) + row(3), 2, "expected id 2, found 3"),
        (row(0), 1, "expected id 1, found 0"),
        (row("one"), 1, "'one' is not an id"),
        (row(1) + row("2-3") + row(2), 2, "range 2-3 runs past the last word, 2"),
        (row("1-1") + row(1), 1, "at least two words"),
        (row("1-2") + row(1) + row("2-3") + row(2) + row(3), 3, "overlaps"),
        (row(1) + row("2.1") + row(2), 2, "must follow word 2"),
        (row("0.1"), 1, "no words"),
        (row(1) + row(2, head="1.1"), 2, "head '1.1'"),
        (row(1, head=-1), 1, "head '-1'"),
        (row(1, head="9" * 5000), 1, "head '999"),
        (row(1) + row(2, form=""), 2, r"column 2 \(FORM\) is empty"),
        (row(1, misc="_\t2") + "x\t_\t_\t_\t_\t_\t_\t_\t_\n", 1, "10 columns .* found 11"),
        ("\n\n\n" + CLEAN + "\n# the end\n", 14, "no sentence after it"),
        ("# global.columns = ID LEMMA\n1\ta\n", 1, "include FORM"),
        ("# global.columns = ID FORM FORM\n1\ta\ta\n", 1, "twice"),
    ],
)
def test_a_fault_is_named_with_its_line(text, line, cause):
    with pytest.raises(InputError, match=f"^f.conllu:{line}: .*{cause}"):
        parse_conllu(text, "f.conllu")


def test_input_without_blank_lines_is_not_read_to_its_end(monkeypatch):
    monkeypatch.setattr(conllu, "MAX_SENTENCE_CHARACTERS", 1000)
    endless = iter(lambda: row(1) * 100, None)
    with pytest.raises(InputError, match="f:2: .*blank line"):
        list(cut_conllu(endless, "f"))


def test_conll_x_reads_like_conllu():
    text = "1\tHi\thi\tU\tUH\ta|b\t0\tROOT\t0\tROOT\n\n"
    (sentence,) = parse_conllu(text)
    assert (sentence.heads, sentence.feats, sentence.to_conllu()) == ([0], ["a|b"], text)


def test_plus_gains_the_standard_columns_it_lacks():
    (sentence,) = parse_conllu(PLUS)
    assert sentence.upos == ["X", None]
    sentence.heads = [0, 1]
    assert sentence.to_conllu().splitlines() == [
        "# global.columns = ID FORM MY:TAG UPOS LEMMA XPOS FEATS HEAD DEPREL DEPS MISC",
        "1-2\tab\t*\t_\t_\t_\t_\t_\t_\t_\t_",
        "1\ta\tB\tX\t_\t_\t_\t0\t_\t_\t_",
        "2\tb\tI\t_\t_\t_\t_\t1\t_\t_\t_",
        "",
    ]


@given(st.integers(1, 40), st.integers(0, 120))
@settings(max_examples=50)
def test_where_blocks_and_pieces_end_changes_nothing(block_size, piece_size):
    text = (CLEAN + "\ufeff# alone\n\n" + FIRST + PLUS + "1\tc\tO\t_\n\n" * 3).replace("\n", "\r\n")
    blocks = [text[start : start + block_size] for start in range(0, len(text), block_size)]
    pieces = list(cut_conllu(blocks, None, piece_size))
    sentences = [sentence for piece in pieces for sentence in parse_piece(piece)]
    assert len(pieces) > 1
    assert format_conllu(sentences) == format_conllu(parse_conllu(text))
    assert [sentence.line_of(1) for sentence in sentences] == [2, 7, 13, 18, 21, 23, 25]


EDITS = st.tuples(
    st.integers(0, 1000),
    st.integers(0, 12),
    st.text("\t\n\r #_-.0129\ufeff", max_size=3) | st.text(max_size=2),
)


@given(st.lists(EDITS, min_size=1, max_size=3))
@settings(max_examples=400)
def test_any_edit_gives_sentences_or_our_error(edits):
    text = CLEAN + row("0.1") + row(1) + "\n" + PLUS
    for start, length, inserted in edits:
        start %= len(text)
        text = text[:start] + inserted + text[start + length :]
    try:
        written = format_conllu(parse_conllu(text))
    except InputError as error:
        assert 1 <= error.line <= text.count("\n") + text.count("\r") + 1
    else:
        assert format_conllu(parse_conllu(written)) == written


def test_gzip_is_read(tmp_path):
    (path := tmp_path / "a.conllu.gz").write_bytes(gzip.compress(CLEAN.encode()))
    assert format_conllu(read_conllu(path)) == CLEAN


def with_heads(heads):
    sentence = Sentence.from_forms("x" * len(heads))
    sentence.heads, sentence.line = heads, 1
    return sentence


@pytest.mark.parametrize(
    ("heads", "line", "cause"),
    [
        ([0, 0], 2, "both roots"),
        ([0, 2], 2, "cycle: 2 -> 2"),
        ([3, 0, 4, 3], 3, "cycle: 3 -> 4 -> 3"),
        ([None, 3, 2], 2, "cycle"),
        ([0, 3], 2, "head 3 is outside"),
    ],
)
def test_heads_that_fit_no_tree(heads, line, cause):
    with pytest.raises(InputError, match=cause) as raised:
        check_tree(with_heads(heads), partial=True)
    assert raised.value.line == line


def test_only_a_partial_tree_may_lack_heads():
    check_tree(with_heads([2, 0, 2]))
    check_tree(with_heads([2, None, 2]), partial=True)
    with pytest.raises(InputError, match="word 2 has no head"):
        check_tree(with_heads([2, None, 2]))
