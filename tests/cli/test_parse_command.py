"""``treesense parse`` on awkward files, through the bundled model."""

import gzip
import json
import subprocess
import sys

import pytest

from parser.document import MAX_SENTENCE_WORDS
from parser.formats.conllu import check_tree, parse_conllu

OUR_ITEMS = ("Sense=", "Synset=", "Subtag=")


def assert_valid(output):
    sentences = parse_conllu(output)
    assert "".join(sentence.to_conllu() for sentence in sentences) == output
    for sentence in sentences:
        check_tree(sentence)
        assert [deprel == "root" for deprel in sentence.deprels] == [not h for h in sentence.heads]
        assert None not in sentence.upos + sentence.deprels


def unpredicted(text):
    """Each line, without what the parser fills in."""
    for line in text.split("\n"):
        cells = line.split("\t")
        if cells[0].isdigit():
            misc = [item for item in cells[9].split("|") if not item.startswith(OUR_ITEMS)]
            cells[2:10] = cells[8], "|".join(misc) or "_"
        yield cells


def words(forms):
    return "".join(f"{n}\t{form}" + "\t_" * 8 + "\n" for n, form in enumerate(forms, 1)) + "\n"


@pytest.mark.parametrize(
    "name",
    [
        "ok_comments_and_misc",
        "ok_multiword_tokens",
        "ok_empty_nodes",
        "ok_bom_crlf",
        "ok_partial_annotation",
        "ok_conllu_plus",
        "bad_tree_cycle",
        "bad_tree_two_roots",
        "bad_tree_head_out_of_range",
    ],
)
def test_all_but_the_analysis_is_kept(parse, cases, name):
    path = cases / f"{name}.conllu"
    output = parse(path)
    assert_valid(output)
    assert list(unpredicted(output)) == list(unpredicted(path.read_text("utf-8-sig")))
    assert parse(stdin=path.read_bytes()) == output
    assert parse(stdin=output) == output


@pytest.mark.parametrize(
    ("name", "line", "cause"),
    [
        ("bad_spaces_for_tabs.conllu", 3, "tabs"),
        ("bad_nine_columns.conllu", 4, "10 columns separated by tabs, found 9"),
        ("bad_cp1252.txt", 2, "offset 27 is not UTF-8"),
    ],
)
def test_bad_input_is_named_and_leaves_no_output(cli, cases, tmp_path, name, line, cause):
    result = cli("parse", cases / name, "-o", tmp_path / "out.conllu")
    piped = cli("parse", stdin=(cases / name).read_bytes())
    assert (result.exit_code, piped.exit_code, piped.stdout) == (2, 2, "")
    assert result.stderr.startswith(f"{cases / name}:{line}: ")
    assert piped.stderr.startswith(f"<stdin>:{line}: ")
    assert cause in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_missing_file_folder_or_model_is_named(cli, cases, tmp_path):
    sample, missing = cases / "eval_gold.conllu", tmp_path / "missing"
    for arguments in [missing], [sample, "-o", missing / "out"], [sample, "--model", missing]:
        result = cli("parse", *arguments)
        assert result.exit_code == 2
        assert result.stderr.startswith(str(missing))


def test_a_missing_model_is_named_even_for_empty_input(cli):
    assert cli("parse", "--model", "missing", stdin="").exit_code == 2


def test_encoding_reads_another_code_page(parse, cases):
    path = cases / "bad_cp1252.txt"
    assert parse(path, "--encoding", "cp1252") == parse(stdin=path.read_bytes().decode("cp1252"))


def test_blank_input_gives_no_output(parse, cases):
    assert parse(cases / "ok_whitespace_only.txt") == parse(stdin="") == ""


def test_keep_leaves_given_values(parse, cases):
    path = cases / "ok_partial_annotation.conllu"
    output = parse(path, "--keep")
    assert_valid(output)
    for before, after in zip(path.read_text().split("\n"), output.split("\n"), strict=True):
        cells = list(zip(before.split("\t"), after.split("\t"), strict=True))[:9]
        assert all(given in ("_", written) for given, written in cells)


def test_odd_forms_are_parsed(parse):
    text = words(["_", "#", "<PAD>", "New York", "a\u2028b", "\x00", "x" * 10_000])
    output = parse(stdin=text)
    assert_valid(output)
    assert list(unpredicted(output)) == list(unpredicted(text))


def test_a_sentence_past_the_limit_is_refused_with_its_line(cli):
    result = cli("parse", stdin=words(["Hi"]) + words(["x"] * (MAX_SENTENCE_WORDS + 1)))
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith("<stdin>:3: ")


def test_the_output_may_be_the_input(parse, cases, tmp_path):
    source = cases / "ok_multiword_tokens.conllu"
    (path := tmp_path / "a.conllu.gz").write_bytes(gzip.compress(source.read_bytes()))
    assert parse(path, "-o", path) == ""
    assert gzip.decompress(path.read_bytes()).decode() == parse(source)


def test_sentence_ids_run_on_across_files(parse, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "ab":
        (tmp_path / name).write_text("One line\nAnother line\n")
    sentences = parse_conllu(parse("a", "b", "--input", "lines"))
    assert [sentence.sent_id for sentence in sentences] == ["1", "2", "3", "4"]
    assert [sentence.comment("newdoc id") for sentence in sentences] == ["a", None, "b", None]


def test_plus_does_not_share_an_output(cli, cases):
    result = cli("parse", cases / "ok_conllu_plus.conllu", cases / "eval_gold.conllu")
    assert result.exit_code == 2
    assert "-o DIR" in result.stderr


def test_json_lines_have_offsets_and_agree_with_conllu(parse, cases):
    path = cases / "ok_offsets_bom_crlf_wrapped.txt"
    source = path.read_bytes().decode("utf-8-sig")
    records = [json.loads(line) for line in parse(path, "--format", "jsonl").splitlines()]
    for record, sentence in zip(records, parse_conllu(parse(path)), strict=True):
        assert record["sent_id"] == sentence.sent_id
        assert [word["head"] for word in record["words"]] == sentence.heads
        assert [source[word["start"] : word["end"]] for word in record["words"]] == sentence.forms
        assert all(0 <= word["confidence"] <= 1 for word in record["words"])


def test_the_output_s_name_implies_json_lines(parse, tmp_path):
    parse("-o", path := tmp_path / "out.jsonl", stdin=words(["Hi"]))
    assert json.loads(path.read_text())["text"] == "Hi"


def test_components_are_marked_on_request(parse, cases):
    path = cases / "ok_empty_nodes.conllu"
    assert "Component=" not in parse(path, "--keep")
    sentence = parse_conllu(parse(path, "--keep", "--components"))[0]
    assert sentence.words[2].misc_value("Component") == "core:3"


def test_component_marks_follow_the_new_tree(parse):
    unmarked = words(["Birds", "sing"])
    stale = unmarked.replace("\t_\n2", "\tComponent=non-core:1-2|InFrame=Yes\n2")
    expected = parse("--components", stdin=unmarked) + parse(stdin=unmarked)
    assert "Component=core:1|" in expected
    assert parse(stdin=stale + unmarked) == expected


def test_senses_can_be_left_out(parse):
    text = words(["The", "bank", "closed", "."])
    assert "Sense=bank%1:" in parse(stdin=text)
    assert "Sense=" not in parse("--no-senses", stdin=text)
    assert "Sense=bank" not in parse("--min-sense-probability", "1", stdin=text)


def test_output_is_utf_8_under_any_locale(parse, cli_process, cases):
    path = cases / "ok_urls_emoji.txt"
    result = cli_process("parse", path, env={"LC_ALL": "C", "PYTHONIOENCODING": "ascii"})
    assert result.stdout.decode() == parse(path)


def test_dev_stdout_appends_like_standard_output(parse, command_line, cases, tmp_path):
    path, log = cases / "eval_gold.conllu", tmp_path / "log"
    log.write_text("earlier\n")
    with log.open("a") as stream:
        subprocess.run(
            [*command_line, "parse", path, "-o", "/dev/stdout"], stdout=stream, check=True
        )
    assert log.read_text() == "earlier\n" + parse(path)


def test_help_imports_no_large_library():
    script = """
import sys
from parser.cli.main import COMMANDS, treesense
for arguments in [[], *([name] for name in COMMANDS)]:
    treesense([*arguments, "--help"], standalone_mode=False)
print(*sys.modules, file=sys.stderr)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    modules = set(result.stderr.split())
    assert "parser.cli.parse" in modules
    assert not modules & {"numpy", "torch", "nltk", "conllu", "tqdm", "fastapi", "onnxruntime"}
