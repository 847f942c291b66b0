"""The files in tests/cases through the whole product, checked without our own reader."""

import json
import re
import unicodedata

import pytest

from parser import InputError, load
from parser.formats.conllu import read_conllu

TEXT_CASES = {
    "ok_offsets_bom_crlf_wrapped": "text",
    "ok_urls_emoji": "text",
    "ok_contractions_abbreviations": "text",
    "ok_long_unpunctuated": "text",
    "ok_sentence_per_line": "lines",
    "wsd_same_word_twice": "lines",
    "wsd_multiwords_satellites": "lines",
}
SENSE_TYPES = {"NOUN": "1", "PROPN": "1", "VERB": "2", "AUX": "2", "ADJ": "35", "ADV": "4"}


def blocks(output):
    """Each sentence's comments by name, and its rows."""
    assert output.endswith("\n\n") and "\r" not in output and output[0] != "\ufeff"
    for block in output.removesuffix("\n\n").split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n") if not line.startswith("#")]
        yield dict(re.findall(r"(?m)^# (\w+) = (.*)$", block)), rows


def analyses(output):
    return [[row[:8] for row in rows] for _, rows in blocks(output)]


def assert_tree(rows):
    assert all(len(row) == 10 and all(row) for row in rows)
    words = [row for row in rows if row[0].isdigit()]
    assert [int(row[0]) for row in words] == list(range(1, len(words) + 1))
    assert [row[6:8] for row in words if row[6] == "0" or row[7] == "root"] == [["0", "root"]]
    reached = {"0"}
    while more := {row[0] for row in words if row[6] in reached} - reached:
        reached |= more
    assert len(reached) == len(words) + 1


def spelled(rows):
    text, covered = "", 0
    for row in rows:
        if (last := int(row[0].split("-")[-1])) > covered:
            text, covered = text + row[1] + " " * ("SpaceAfter=No" not in row[9]), last
    return text.strip()


def visible(text):
    return "".join(c for c in text if unicodedata.category(c) not in ("Cc", "Cf", "Zs", "Zl", "Zp"))


@pytest.mark.parametrize(("name", "kind"), TEXT_CASES.items())
def test_text_gives_trees_that_spell_it_and_senses_that_fit(parse, cases, name, kind):
    path = cases / f"{name}.txt"
    output = parse(path, "--input", kind)
    sentences = list(blocks(output))
    assert len({comments["sent_id"] for comments, _ in sentences}) == len(sentences)
    assert visible("".join(spelled(rows) for _, rows in sentences)) == visible(
        path.read_text("utf-8")
    )
    for comments, rows in sentences:
        assert_tree(rows)
        assert spelled(rows) == comments["text"]
        for row in rows:
            if sense := re.search(r"Sense=[^%]+%(\d)", row[9]):
                assert sense[1] in SENSE_TYPES[row[3]]
    assert parse(stdin=output) == output


@pytest.mark.parametrize("name", ["ok_multiword_tokens", "ok_empty_nodes", "ok_bom_crlf"])
def test_given_words_get_trees(parse, cases, name):
    for _, rows in blocks(parse(cases / f"{name}.conllu")):
        assert_tree(rows)


def test_a_byte_order_mark_and_crlf_change_nothing(parse, cases):
    path = cases / "ok_bom_crlf.conllu"
    assert parse(path) == parse(stdin=path.read_text("utf-8-sig"))
    assert parse(path).startswith("# sent_id = 1\n")


def test_offsets_count_code_points_with_crs_and_without_the_mark(parse, cases):
    output = parse(cases / "ok_offsets_bom_crlf_wrapped.txt", "--format", "jsonl")
    words = [word for line in output.splitlines() for word in json.loads(line)["words"]]
    expected = {("The", 2, 5), ("euros", 34, 39), ("Opening", 82, 89), ("noon", 132, 136)}
    assert expected <= {(word["form"], word["start"], word["end"]) for word in words}


def test_a_line_is_parsed_alike_alone_reversed_and_by_workers(parse, cases, monkeypatch):
    path = cases / "ok_sentence_per_line.txt"
    lines = [line for line in path.read_text("utf-8").splitlines() if line.strip()]
    together = analyses(parse(path, "--input", "lines"))
    assert (len(together), together[0][0][1]) == (6, "#") and together[2] == together[5]
    assert analyses(parse("--input", "lines", stdin="\n".join(lines[::-1]))) == together[::-1]
    pipeline = load("en")
    assert [analyses(pipeline(line, input="lines").to_conllu())[0] for line in lines] == together
    monkeypatch.setattr("parser.formats.inputs.TEXT_PIECE_CHARACTERS", 1)
    assert analyses(parse(path, "--input", "lines", "--workers", 2)) == together


def test_a_long_neighbour_changes_no_short_sentence(parse, cases):
    path = cases / "ok_long_unpunctuated.txt"
    (alone,) = analyses(parse(stdin=path.read_text("utf-8").splitlines()[0]))
    found = analyses(parse(path))
    assert found[:30] == found[-30:] == [alone] * 30
    assert sum(map(len, found[30:-30])) == 2234


@pytest.mark.parametrize(("name", "line"), [("bad_spaces_for_tabs", 3), ("bad_nine_columns", 4)])
def test_the_api_names_the_same_line_as_the_command(cases, name, line):
    with pytest.raises(InputError) as caught:
        list(read_conllu(path := cases / f"{name}.conllu"))
    assert (caught.value.source, caught.value.line) == (str(path), line)


def test_a_truncated_model_is_named_by_the_command(cli, cases, tmp_path):
    for source in (cases.parent / "fixtures" / "model-version-1").iterdir():
        (tmp_path / source.name).write_bytes(source.read_bytes())
    (weights := tmp_path / "weights.safetensors").write_bytes(weights.read_bytes()[:-9])
    result = cli("parse", "--model", tmp_path, stdin="Hi.")
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith(f"{weights}: truncated")
