import conllu
import nltk
import pandas
import pytest

from parser import Document, InputError, Sentence
from parser.formats.conllu import read_conllu
from parser.formats.conversions import from_token_list


def test_token_lists_go_both_ways(sentences, treebank):
    theirs = conllu.parse(treebank.read_text("utf-8"))
    assert [sentence.to_token_list() for sentence in sentences] == theirs
    assert Document(list(map(from_token_list, theirs))).to_conllu() == treebank.read_text("utf-8")


@pytest.mark.parametrize("name", ["ok_empty_nodes.conllu", "ok_multiword_tokens.conllu"])
def test_empty_nodes_and_ranges_survive(cases, name):
    for sentence in read_conllu(cases / name):
        assert from_token_list(sentence.to_token_list()).to_conllu() == sentence.to_conllu()


def test_a_token_list_needs_only_forms(english):
    tokens = conllu.TokenList([{"form": "Birds"}, {"form": "sing"}], {"sent_id": 0, "newdoc": None})
    [sentence] = english(tokens)
    assert (sentence.forms, sentence.heads) == (["Birds", "sing"], [2, 0])
    assert sentence.comments[:2] == ["# sent_id = 0", "# newdoc"]
    assert tokens[0] == {"form": "Birds"}


@pytest.mark.parametrize(
    ("tokens", "cause"),
    [([], "at least one"), ([{"id": 1}], "no form"), ([{"form": "a\nb"}], "line break")],
)
def test_a_bad_token_list_is_refused(tokens, cause):
    with pytest.raises(InputError, match=cause):
        from_token_list(conllu.TokenList(tokens))


def test_dependency_graph_is_what_nltk_reads_from_the_same_rows(sentences):
    for sentence in sentences:
        rows = [row for row in sentence.to_conllu().split("\n") if row.split("\t")[0].isdigit()]
        theirs = nltk.DependencyGraph(rows, cell_separator="\t", top_relation_label="root")
        ours = sentence.to_dependency_graph()
        assert list(ours.triples()) == list(theirs.triples())
        assert ours.to_conll(10) == theirs.to_conll(10)
        assert sentence.to_tree() == ours.tree() == theirs.tree()
    assert sentences[0].to_dependency_graph().nodes[7]["sense"] == "door%1:06:00::"


def test_tree(sentences):
    assert sentences[0].to_tree() == nltk.Tree.fromstring("(open Ann did n't (door the old) .)")
    word = Sentence.from_forms(["Hello"])
    with pytest.raises(InputError, match="no head"):
        word.to_tree()
    word.heads = [0]
    assert word.to_tree() == nltk.Tree("Hello", [])


def test_records_make_a_data_frame(sentences):
    frame = pandas.DataFrame(Document(sentences).to_records())
    assert frame.groupby("sentence").size().tolist() == [8, 5, 5]
    [door] = frame[frame.subtag == "NOUN.artifact"].itertuples()
    assert (door.sent_id, door.id, door.head, door.synset) == ("door", 7, 4, "door.n.01")
