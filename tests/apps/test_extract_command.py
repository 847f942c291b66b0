import csv
import io
import json

import pytest

from parser.formats.tables import write_table


def clause(subject, verb, target):
    """Each word is given as (form, upos, misc)."""
    rows = zip((subject, verb, target), ("2\tnsubj", "0\troot", "2\tobj"), strict=True)
    return "".join(
        f"{number}\t{form}\t{form}\t{upos}\t_\t_\t{arc}\t_\t{misc}\n"
        for number, ((form, upos, misc), arc) in enumerate(rows, start=1)
    )


def import_graph(cli, folder, *arguments, stdin=None):
    """The nodes by id and the relationships, checked as neo4j-admin checks them."""
    assert cli("extract", *arguments, "--format", "neo4j", "-o", folder, stdin=stdin).exit_code == 0
    tables = []
    for name in "nodes.csv", "relationships.csv":
        lines = (folder / name).read_text("utf-8").splitlines()
        tables.append(list(csv.DictReader(lines, strict=True)))
        assert len(tables[-1]) == len(lines) - 1
        assert all(None not in row and None not in row.values() for row in tables[-1])
    nodes = {node["id:ID"]: node for node in tables[0]}
    assert len(nodes) == len(tables[0]) and all(node[":LABEL"] for node in tables[0])
    for row in tables[1]:
        assert {row[":START_ID"], row[":END_ID"]} <= set(nodes) and row[":TYPE"].isidentifier()
    return nodes, tables[1]


def test_tsv(cli, treebank):
    rows = [line.split("\t")[1:] for line in cli("extract", treebank).stdout.splitlines()]
    assert rows[0][:6] == ["sent_id", "subject", "predicate", "object", "negated", "relation"]
    assert rows[1:] == [
        [
            "door",
            "Ann",
            "open",
            "the old door",
            "true",
            "obj",
            "",
            "open%2:35:00::",
            "door%1:06:00::",
        ],
        ["talks", "They", "open", "talks", "false", "obj", "", "", "talks%1:10:00::"],
        ["talks", "They", "open in", "New York", "false", "obl", "", "", ""],
        ["crossing", "A parcel from Oslo", "come", "", "false", "", "", "", ""],
    ]


def test_jsonl(cli, treebank):
    lines = cli("extract", treebank, "--format", "jsonl").stdout.splitlines()
    first, *_, last = map(json.loads, lines)
    assert first["object"] == {
        "text": "the old door",
        "head": 7,
        "words": [5, 6, 7],
        "sense": "door%1:06:00::",
        "synset": "door.n.01",
        "subtag": "NOUN.artifact",
    }
    assert (first["negated"], last["object"]) == (True, None)


def test_neo4j_relationships(cli, treebank, tmp_path):
    _, rows = import_graph(cli, tmp_path / "new" / "graph", treebank)
    assert [(r[":START_ID"], r[":TYPE"], r[":END_ID"], r["negated:boolean"]) for r in rows] == [
        ("name:Ann", "NOT_OPEN", "sense:door.n.01", "true"),
        ("word:they", "OPEN", "sense:negotiation.n.01", "false"),
        ("word:they", "OPEN_IN", "name:New York", "false"),
    ]


def test_neo4j_merges_synonyms_and_separates_homonyms(cli, tmp_path):
    verb = "see", "VERB", "_"
    car = "car", "NOUN", "Sense=car%1:06:00::|Synset=car.n.01"
    auto = "auto", "NOUN", "Sense=auto%1:06:00::|Synset=car.n.01"
    wagon = "car", "NOUN", "Sense=car%1:06:01::|Synset=car.n.02"
    stdin = clause(car, verb, wagon) + "\n" + clause(wagon, verb, auto)
    nodes, rows = import_graph(cli, tmp_path, stdin=stdin)
    assert list(nodes) == ["sense:car.n.01", "sense:car.n.02"]
    assert [row[":END_ID"] for row in rows] == ["sense:car.n.02", "sense:car.n.01"]


def test_neo4j_keeps_people_of_one_first_name_apart(cli, tmp_path):
    john = "John", "PROPN", "Sense=john%1:18:01::|Synset=john.n.02"
    surnames = "4\tLee\tLee\tPROPN\t_\t_\t3\tflat\t_\t_\n"
    nodes, _ = import_graph(
        cli, tmp_path, stdin=clause(john, ("see", "VERB", "_"), john) + surnames
    )
    assert list(nodes) == ["sense:john.n.02", "name:John Lee"]


def test_users_text_stays_text(cli, hostile, tmp_path):
    [row] = csv.DictReader(io.StringIO(cli("extract", hostile).stdout), delimiter="\t")
    assert (row["subject"], row["predicate"]) == ("'=1+1", '"say"')
    nodes, [row] = import_graph(cli, tmp_path / "graph", hostile)
    assert [node["name"] for node in nodes.values()] == ["'=1+1", "'a,b\\\""]
    assert (row[":TYPE"], row["object"]) == ("SAY", "<script>alert(1)</script>")


@pytest.mark.parametrize("cell", ["=1+1", " =A1", "+SUM(A1)", "-2+3", "@x", "\t=1", "＝1"])
def test_formulas_are_made_text(cell):
    write_table(stream := io.StringIO(), ["header"], [[cell]])
    assert stream.getvalue() == f"header\n'{cell.expandtabs(1)}\n"


@pytest.mark.parametrize("cell", ["-", "=", "-5", "+3.5", "a=b"])
def test_harmless_cells_stay_as_they_are(cell):
    write_table(stream := io.StringIO(), ["header"], [[cell]])
    assert stream.getvalue() == f"header\n{cell}\n"


def test_bad_input_leaves_an_earlier_graph_as_it_was(cli, treebank, cases, tmp_path):
    folder = tmp_path / "graph"
    import_graph(cli, folder, treebank)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    result = cli("extract", cases / "bad_tree_cycle.conllu", "--format", "neo4j", "-o", folder)
    assert result.exit_code == 2 and "cycle" in result.stderr
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_neo4j_needs_a_folder(cli, treebank):
    result = cli("extract", treebank, "--format", "neo4j")
    assert result.exit_code == 2 and "-o" in result.stderr


def test_text_is_parsed_first(cli):
    assert "\tThe dog\twant\ta bone\t" in cli("extract", stdin="The dog wants a bone.").stdout
