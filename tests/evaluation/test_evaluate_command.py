import gzip
import json
import subprocess
import sys

import pytest

from parser import load
from parser.evaluation.scores import evaluate
from parser.evaluation.treebanks import read_trees
from parser.formats.conllu import format_conllu


@pytest.fixture
def gold(cases):
    return cases / "eval_gold.conllu"


@pytest.fixture
def system(cases):
    return cases / "eval_system_retokenized.conllu"


def rows(result):
    assert result.exit_code == 0, result.stderr
    return {name: cells for name, *cells in map(str.split, filter(None, result.stdout.split("\n")))}


@pytest.mark.parametrize(("name", "words"), [("eval_gold", "13"), ("ok_empty_nodes", "14")])
def test_a_file_against_itself(cli, cases, name, words):
    table = rows(cli("evaluate", cases / f"{name}.conllu", cases / f"{name}.conllu"))
    assert table["UAS"] == table["LAS"] == ["100.00", "100.00", "100.00", words, words]


def test_another_tokenisation(cli, gold, system):
    expected = {"Tokens": 84.62, "Sentences": 40, "Words": 85.71, "UPOS": 78.57, "Lemmas": 85.71}
    expected |= {"UAS": 78.57, "LAS": 71.43, "CLAS": 63.16, "MLAS": 52.63, "BLEX": 63.16}
    table = rows(cli("evaluate", gold, system))
    record = json.loads(cli("evaluate", gold, system, "--json").stdout)
    assert {name: float(table[name][2]) for name in expected} == expected
    assert {name: round(record[name]["f1"], 2) for name in expected} == expected
    assert table["root"] == ["100.00", "66.67", "80.00", "3", "2"]
    assert record["relations"]["root"]["correct"] == 2


def test_gzip_and_standard_input(cli, gold, system, tmp_path):
    packed = tmp_path / "gold.conllu.gz"
    packed.write_bytes(gzip.compress(gold.read_bytes()))
    piped = cli("evaluate", packed, "-", stdin=system.read_bytes())
    assert rows(piped) == rows(cli("evaluate", gold, system))


def test_different_texts(cli, gold, cases):
    other = cases / "ok_train_new_label_nonprojective.conllu"
    result = cli("evaluate", gold, other)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith(f"{gold}:3: the texts differ")
    assert str(other) in result.stderr


@pytest.mark.parametrize("as_gold", [True, False])
@pytest.mark.parametrize(
    ("name", "line", "cause"),
    [
        ("bad_spaces_for_tabs", 3, "tab"),
        ("bad_nine_columns", 4, "10"),
        ("bad_tree_cycle", 3, "cycle"),
        ("bad_tree_two_roots", 5, "roots"),
        ("bad_tree_head_out_of_range", 4, "head 9"),
    ],
)
def test_a_bad_file_is_named_with_its_line(cli, gold, cases, tmp_path, name, line, cause, as_gold):
    bad, report = cases / f"{name}.conllu", tmp_path / "report.html"
    result = cli("evaluate", *([bad] if as_gold else [gold, bad]), "--report", report)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith(f"{bad}:{line}: ")
    assert cause in result.stderr.removeprefix(str(bad))
    assert not report.exists()


def test_an_empty_file_gives_no_scores(cli, gold):
    result = cli("evaluate", gold, "-", stdin="")
    assert (result.exit_code, result.stderr) == (2, "<stdin>: no sentences to score\n")


def test_raw_takes_no_system_file(cli, gold):
    result = cli("evaluate", gold, gold, "--raw")
    assert result.exit_code == 2
    assert "takes no SYSTEM" in result.stderr


def test_the_report_never_replaces_an_input(cli, gold, tmp_path):
    copy = tmp_path / "gold.conllu"
    copy.write_bytes(gold.read_bytes())
    assert cli("evaluate", copy, gold, "--report", copy).exit_code == 2
    assert copy.read_bytes() == gold.read_bytes()


def test_against_another_system(cli, gold, system):
    record = json.loads(cli("evaluate", gold, gold, "--against", system, "--json").stdout)
    las = record["against"]["LAS"]
    assert (las["system"], round(las["other"], 2)) == (100, 71.43)
    assert (las["low"], las["high"]) == pytest.approx((25, 100 / 3))
    assert "+28.57  +25.00 to +33.33" in cli("evaluate", gold, gold, "--against", system).stdout


def test_scoring_two_files_does_without_numpy(gold):
    code = "from parser.cli.main import main; import sys; sys.modules['numpy'] = None; main()"
    command = [sys.executable, "-c", code, "evaluate", gold, gold]
    assert b"LAS" in subprocess.run(command, capture_output=True, check=True).stdout


def test_one_file_is_parsed_from_its_forms(cli, gold):
    trees = read_trees(gold)
    parsed = load("en")([sentence.forms for sentence in trees]).sentences
    record = json.loads(cli("evaluate", gold, "--json").stdout)
    assert record["Tokens"]["f1"] == record["Sentences"]["f1"] == 100
    assert record["LAS"]["correct"] == evaluate(trees, parsed)["LAS"].correct > 8


def test_the_model_never_sees_the_gold_analysis(cli, gold):
    trees = read_trees(gold)
    for word in (word for sentence in trees for word in sentence.words):
        word.lemma, word.deprel, word.misc = "secret", "secret", "Sense=secret"
    table = rows(cli("evaluate", "-", "--keep", stdin=format_conllu(trees)))
    assert table["Lemmas"][2] == table["LAS"][2] == table["Senses"][2] == "0.00"


def test_raw_text_is_segmented_by_the_model(cli):
    line = "1\tDogs bark loudly\t_\tX\t_\t_\t0\troot\t_\t_\n\n"
    assert rows(cli("evaluate", "-", stdin=line))["Words"][3:] == ["1", "1"]
    assert rows(cli("evaluate", "-", "--raw", stdin=line))["Words"][3:] == ["1", "3"]


def test_the_report_is_written_beside_the_scores(cli, gold, system, tmp_path):
    report = tmp_path / "report.html"
    result = cli("evaluate", gold, system, "--report", report, "--against", gold)
    assert rows(result)["CLAS"][2] == "63.16"
    page = report.read_text(encoding="utf-8")
    assert "-33.33 to -25.00" in page
    assert page.count("<svg") == 6
