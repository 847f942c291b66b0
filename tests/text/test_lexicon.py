import pytest

import parser
from parser.errors import InputError
from parser.text.lexicon import Lexicon


def forms(text, terms, input="text"):
    segmenter, lexicon = parser.load("en").segmenter, Lexicon(dict.fromkeys(terms))
    return [s.forms for s in segmenter.segment([text], input=input, lexicon=lexicon)]


def read(tmp_path, text):
    (tmp_path / "terms.tsv").write_bytes(text.encode())
    return Lexicon.read(tmp_path / "terms.tsv")


@pytest.mark.parametrize(
    ("text", "terms", "expected"),
    [
        ("Take co-codamol 30/500 now", ["co-codamol 30/500"], ["Take", "co-codamol 30/500", "now"]),
        ("in New\r\n York City", ["New York", "New York City", "York"], ["in", "New York City"]),
        ("Hot Dog stand", ["hot dog"], ["Hot Dog", "stand"]),
        ("a new york", ["New York"], ["a", "new", "york"]),
        ("hot dogs", ["hot dog"], ["hot", "dogs"]),
        ("hot dog", ["hotdog"], ["hot", "dog"]),
        ("I like Ben’s", ["Ben's"], ["I", "like", "Ben’s"]),
        ("cafe\u0301 au lait", ["café au lait"], ["cafe\u0301 au lait"]),
        ("We use Wham! It works", ["Wham! It"], ["We", "use", "Wham! It", "works"]),
        ("at www.a-b.org/c", ["a-b"], ["at", "www.a-b.org/c"]),
    ],
)
def test_terms_stay_whole(text, terms, expected):
    assert forms(text, terms) == [expected]


def test_a_term_is_found_in_text_without_spaces():
    assert "北京大学" in [
        form for words in forms("我在北京大学读书", ["北京大学"]) for form in words
    ]


def test_a_term_crosses_no_blank_line_and_joins_no_given_tokens():
    assert forms("hot\n\ndog", ["hot dog"]) == [["hot"], ["dog"]]
    assert forms("hot dog", ["hot dog"], "tokens") == [["hot", "dog"]]


def test_a_file_as_a_spreadsheet_saves_it(tmp_path):
    lexicon = read(tmp_path, "\ufeff# drugs\r\nIT\tPROPN\r\n\r\nhot  dog \tnoun\t\r\nC#\t\r\nC#\tX")
    words = ["IT", "it", "Hot Dog", "C#", "# drugs"]
    assert lexicon.upos_of(words) == ["PROPN", None, "NOUN", "X", None]


def test_quoted_cells_and_further_columns(tmp_path):
    lexicon = read(tmp_path, '"5"" disk"\t"NOUN"\told\n"Weird Al" Yankovic\0\tPROPN\n')
    assert lexicon.upos_of(['5" disk', '"Weird Al" Yankovic']) == ["NOUN", "PROPN"]


def test_an_empty_lexicon_changes_nothing():
    assert forms("hot dog", []) == [["hot", "dog"]]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("aspirin\tNN", "'NN' is not a UPOS"),
        ("aspirin NOUN", "put a tab before NOUN"),
        ("aspirin,NOUN", "put a tab before NOUN"),
        ("fine\tVERB", "'fine' is VERB here and ADJ above"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    with pytest.raises(InputError, match=f"terms.tsv:2: {cause}"):
        read(tmp_path, f"fine\tADJ\n{line}\n")
