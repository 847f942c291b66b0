"""The rules around the network. These hold for any trained model; the bundled one stands in."""

import unicodedata
from concurrent.futures import ThreadPoolExecutor
from itertools import islice, repeat

import pytest
import regex
from hypothesis import example, given, settings
from hypothesis import strategies as st

import parser
from parser.errors import InputError, ModelError
from parser.formats.conllu import format_conllu, parse_conllu
from parser.formats.files import read_blocks
from parser.text.atoms import Atoms
from parser.text.running import running_text
from parser.text.segmenter import MAX_FOUND_SENTENCE_TOKENS, Segmenter

PROSE = (
    "Dr. Zoë Müller didn't come. \"It's 5 km to the café,\" she said, and we can't walk.\n"
    "Nobody argued with the players' coach.\n\nThanks\n\nSee www.example.org for more!"
)
AWKWARD = [
    *"aZ9.'’@#:/-_ \t\r\n\0\x1c\x85\xa0\xad\u0301\u0600\u200b\u200d\u2028\u2029\ufe0f\ufeff字가🇳👩",
    *["don't", "www.", "http://", "\n\n", "\u1100", "\u094d", "क", "# text = ", "\ud800"],
]
ANY_TEXT = st.lists(st.sampled_from(AWKWARD) | st.characters(), max_size=30).map("".join)


@pytest.fixture(scope="module")
def segmenter():
    return parser.load("en").segmenter


def segment(segmenter, text, **options):
    return list(segmenter.segment([text], **options))


def tokens_of(sentences):
    return [token.form for sentence in sentences for token in sentence.tokens]


def visible(text):
    return regex.sub(r"[\s\p{Cc}\p{Cf}\p{Cs}]", "", text)


def check(text, sentences):
    """The tokens spell the text, offsets and comments agree, and the result is CoNLL-U."""
    assert visible("".join(tokens_of(sentences))) == visible(text)
    assert len({sentence.sent_id for sentence in sentences}) == len(sentences)
    for sentence in sentences:
        spelled = "".join(token.form + " " * token.space_after for token in sentence.tokens)
        assert sentence.text == spelled.strip()
        for item in [*sentence.tokens, *sentence.words]:
            assert text[item.start : item.end] == item.form
            assert regex.fullmatch(r"[^\s\p{Cc}]+", item.form)
    written = format_conllu(sentences)
    assert written.splitlines() == written.split("\n")[:-1]
    assert format_conllu(parse_conllu(written.encode().decode())) == written


def read_case(segmenter, cases, name, **options):
    text = "".join(read_blocks(cases / name))
    sentences = segment(segmenter, text, **options)
    check(text, sentences)
    return sentences


@settings(max_examples=250)
@given(ANY_TEXT, st.sampled_from(["text", "lines", "tokens"]))
@example("a\ufeff\u200d\u0301", "text")
def test_any_text_gives_conllu_that_spells_it(segmenter, text, input):
    check(text, segment(segmenter, text, input=input))


@settings(max_examples=150)
@given(ANY_TEXT)
def test_no_token_ends_inside_a_grapheme(segmenter, text):
    ends = {match.end() for match in regex.finditer(r"\X", text)}
    for sentence in segment(segmenter, text):
        assert all(end in ends or not visible(text[end]) for end in sentence.ends)


@given(st.lists(ANY_TEXT | st.just(PROSE), max_size=5))
def test_batching_changes_nothing(segmenter, texts):
    together = segmenter.segment_texts(texts)
    alone = [segment(segmenter, text) for text in texts]
    assert list(map(format_conllu, together)) == list(map(format_conllu, alone))
    assert [s.starts for group in together for s in group] == [
        s.starts for group in alone for s in group
    ]


def test_scores_are_the_same_to_the_bit_in_any_batch(segmenter):
    alone = segmenter.network.score(Atoms([PROSE]))
    among = segmenter.network.score(Atoms(["👩‍🔬 x", *[PROSE] * 50]))
    assert (among[2:].reshape(50, -1, 3) == alone).all()


def test_blocks_and_threads_change_nothing(segmenter):
    text = (PROSE + "\r\n\r\n") * 650

    def run(size):
        blocks = (text[start : start + size] for start in range(0, len(text), size))
        return [(s.starts, s.line, s.to_conllu()) for s in segmenter.segment(blocks)]

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(run, [1, 65_536])) == [run(len(text))] * 2


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda text: text.replace("'", "’").replace('"I', "“I").replace('"', "”"),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text.replace(" ", " \t\u202f"),
        lambda text: regex.sub(r" (?=[a-m])", "\r\n", text),
        lambda text: text.replace("arg", "ar\xadg"),
        lambda text: unicodedata.normalize("NFD", text),
    ],
)
def test_other_ways_to_type_a_text_segment_alike(segmenter, rewrite):
    text = rewrite(PROSE)
    sentences = segment(segmenter, text)
    check(text, sentences)
    plain = segment(segmenter, PROSE)
    assert [len(sentence) for sentence in sentences] == [len(sentence) for sentence in plain]
    assert (segmenter.network.score(Atoms([text])) == segmenter.network.score(Atoms([PROSE]))).all()


@pytest.mark.parametrize("gap", ["\0", "\f", "\v", "\x1b", "\x85", "\u2028", "\u200b"])
def test_control_characters_separate_like_spaces(segmenter, gap):
    (sentence,) = segment(segmenter, f"The bell{gap}rang.")
    assert (sentence.forms, sentence.text) == (["The", "bell", "rang", "."], "The bell rang.")


def test_comments_and_spacing(segmenter):
    sentences = segment(segmenter, "It rained. We can't\ngo.\n\nSorry", source="a.txt")
    assert [sentence.comments for sentence in sentences] == [
        ["# newpar", "# sent_id = 1", "# text = It rained."],
        ["# sent_id = 2", "# text = We can't go."],
        ["# newpar", "# sent_id = 3", "# text = Sorry"],
    ]
    assert sentences[1].forms == ["We", "ca", "n't", "go", "."]
    assert sentences[1].misc == [None, None, None, "SpaceAfter=No", None]
    assert [(s.source, s.line) for s in sentences] == [("a.txt", 1), ("a.txt", 1), ("a.txt", 4)]
    assert running_text(sentences) == "It rained. We can't go.\n\nSorry"


@pytest.mark.parametrize(
    "address",
    [
        "https://en.example.org/wiki/Mercury_(planet)",
        "http://example.org:8080/a,b;c?q=it's&x[]=1",
        "https://example.org/wiki/東京",
        "www.example.net/a-b/",
        "docs.my-example.com/a-b?c=1",
        "example.co.uk/news",
        "o'neil.j+x@mail.example.co.uk",
        "mailto:desk@example.com",
        "@example_club",
        "#day2day",
    ],
)
@pytest.mark.parametrize("frame", ["See {}.", "({}), or", '"{}"', "<{}>", "请看{}。"])
def test_addresses_stay_whole(segmenter, address, frame):
    assert address in tokens_of(segment(segmenter, frame.format(address)))


def test_a_token_of_ten_thousand_characters_stays_whole(segmenter):
    assert tokens_of(segment(segmenter, f"The {'x' * 10_000} fell"))[1] == "x" * 10_000


@pytest.mark.parametrize(
    "unit", ["🇳", "\u0301", "a@", "a.", "http://", "(", "www.", "a.io/", "\u0600"]
)
def test_a_long_run_of_one_thing_is_segmented(segmenter, unit):
    text = unit * (20_000 // len(unit))
    assert "".join(tokens_of(segment(segmenter, text))) == text


def test_an_endless_text_without_line_breaks_streams(segmenter):
    blocks = repeat("The bell rang twice. " * 100)
    sentences = list(islice(segmenter.segment(blocks), 6000))
    assert {sentence.text for sentence in sentences} == {"The bell rang twice."}
    assert sentences[-1].starts[0] == 21 * 5999


def test_given_tokens_are_not_touched(segmenter):
    sentences = segment(segmenter, "I can't . go,\t#\n\n_", input="tokens")
    assert [s.forms for s in sentences] == [["I", "can't", ".", "go,", "#"], ["_"]]


@pytest.mark.parametrize("input", ["lines", "tokens"])
def test_a_line_with_too_many_words_is_refused(segmenter, input):
    assert len(segment(segmenter, "so " * 2000, input=input)[0]) == 2000
    with pytest.raises(InputError, match="a.txt:3: the line has 2,001 words"):
        segment(segmenter, "Fine\n\n" + "so " * 2001, input=input, source="a.txt")


@pytest.mark.parametrize("name", ["segmenter.json", "segmenter.safetensors"])
def test_a_damaged_or_missing_file_is_named(segmenter, tmp_path, name):
    segmenter.save(tmp_path)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-9])
    with pytest.raises(ModelError, match=name):
        Segmenter.load(tmp_path)
    (tmp_path / name).unlink()
    with pytest.raises(ModelError, match=name):
        Segmenter.load(tmp_path)


def test_case_whitespace_only(segmenter, cases):
    assert read_case(segmenter, cases, "ok_whitespace_only.txt") == []


def test_case_offsets(segmenter, cases):
    sentences = read_case(segmenter, cases, "ok_offsets_bom_crlf_wrapped.txt")
    found = {(token.form, token.start, token.end) for s in sentences for token in s.tokens}
    assert found >= {("The", 2, 5), ("euros", 34, 39), ("two", 56, 59), ("noon", 132, 136)}
    assert {"cafe\u0301", "o\ufb03ce"} <= set(tokens_of(sentences))
    assert ("Opening hours", 82) in {(sentence.text, sentence.starts[0]) for sentence in sentences}


def test_case_urls_and_emoji(segmenter, cases):
    assert set(tokens_of(read_case(segmenter, cases, "ok_urls_emoji.txt"))) >= {
        "https://example.org/a_b/c.html?x=1&y=2#top",
        "desk.help+ud@example.com",
        "www.example.net/maps",
        "👩🏽‍🔬",
        "🇳🇴",
        "won",
        "#harbourday",
        "@example_club",
    }


def test_case_contractions(segmenter, cases):
    sentences = read_case(segmenter, cases, "ok_contractions_abbreviations.txt")
    words = {t.form: [word.form for word in t.words] for s in sentences for t in s.tokens}
    assert all("".join(parts) == token for token, parts in words.items())
    assert words["won’t"] == ["wo", "n’t"]


def test_case_sentence_per_line(segmenter, cases):
    sentences = read_case(segmenter, cases, "ok_sentence_per_line.txt", input="lines")
    assert [sentence.line for sentence in sentences] == [1, 2, 3, 5, 6, 7]
    assert sentences[0].forms[0] == "#"
    assert sentences[2].forms == sentences[5].forms
    for sentence in sentences:
        assert segment(segmenter, sentence.text, input="lines")[0].forms == sentence.forms


def test_case_long_unpunctuated(segmenter, cases):
    sentences = read_case(segmenter, cases, "ok_long_unpunctuated.txt")
    assert sum(sentence.text == "The bell rang twice." for sentence in sentences) == 60
    lengths = [len(sentence) for sentence in sentences if sentence.line == 61]
    assert sum(lengths) == 2234
    assert max(lengths) <= MAX_FOUND_SENTENCE_TOKENS
