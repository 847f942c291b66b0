import csv
import io
import pickle

import pytest

from parser import Document, InputError, Sentence
from parser.search import matching
from parser.search.matching import search
from parser.search.syntax import PatternError
from parser.views.glyphs import cell_width


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("{lemma:open} >obj {subtag:NOUN.artifact}=thing", ["open thing=door"]),
        ("{sense:door%1:06:00::}", ["door"]),
        (r"{synset:/.*\.n\..*/}", ["door", "talks"]),
        ("{$}", ["open", "opened", "came"]),
        ("{word:/open/}", ["open"]),
        ("{word:/(?i)a/}", ["A"]),
        ('{word:"New York"}', ["New York"]),
        ("{word:n’t}", ["n't"]),
        ("{tag:/NN.*/; lemma!:/[A-Z].*/; idx:3}", ["talks"]),
        ("{pos:NNS}", ["talks"]),
        ("{pos:ADJ}", ["old"]),
        ("{upos:VERB;sense:__}", ["open"]),
        ("{upos:VERB;sense!:open%2:35:00::}", ["opened", "came"]),
        ("{morphofeatures:{Tense:Past;Mood!:Imp};deprel:root}", ["opened", "came"]),
        ("{misc:{SpaceAfter:No}}", ["door"]),
        ("[{lemma:old} | {lemma:a}]", ["old", "A"]),
        ("{$} >nsubj !{upos:PROPN}", ["opened", "came"]),
        ("{} >obj {} >obl {}", ["opened"]),
        ("{} >obj {} & !>obl {}", ["open"]),
        ("{} >obj ({} >amod {})", ["open"]),
        ("({} >obj {}) >aux {}", ["open"]),
        ("{} >aux {} | >obl {}", ["open", "opened"]),
        ("{$} ![>aux {} | >obl {}]", ["came"]),
        ("{} >/n(subj|mod)/ {upos:PROPN}", ["open", "parcel"]),
        ("{} >% {word:old}", ["door"]),
        ("{} <nsubj {lemma:open}", ["Ann", "They"]),
        ("{} >>case {word:from}", ["parcel", "came", "Oslo"]),
        ("{} <<obj {word:open}", ["the", "old", "door"]),
        ("{} . {word:door}", ["old"]),
        ("{} - {word:door}", ["."]),
        ("{} .. {word:parcel}", ["A"]),
        ("{} -- {word:came}", ["from", "Oslo"]),
        ("{} $+ {word:old}", ["the"]),
        ("{} $-- {word:talks}", ["New York"]),
        ("{lemma:open} ?>obl {}=where", ["open", "opened where=New York"]),
        ("{word:door} > {}=x", ["door x=the", "door x=old"]),
        ("{word:door} > {}", ["door"]),
        ("{word:door} > {}=x > ({}=y !== =x)", ["door x=the y=old", "door x=old y=the"]),
        ("{}=a >amod ({} < {}=a)", ["door a=door"]),
        ("{lemma:shut}", []),
    ],
)
def test_patterns(sentences, pattern, expected):
    found = [
        " ".join([match.word.form, *(f"{name}={w.form}" for name, w in match.nodes.items())])
        for match in search(pattern, sentences)
    ]
    assert found == expected


@pytest.mark.parametrize(
    ("marked", "reason"),
    [
        ("‸", "expected a node"),
        ("‸open", "expected a node"),
        ("{lemma:open ‸>obj {}", "expected ; or }"),
        ("{‸lema:open}", "unknown attribute lema"),
        ("{lemma‸=open}", "expected : and a value"),
        ("{lemma:‸}", "expected a value"),
        ("{lemma:open‸,upos:VERB}", "put ; between"),
        ("{lemma:open‸|shut}", "/a|b/"),
        ("{lemma:‸/open}", "no closing /"),
        ("{lemma:/a‸(b/}", "unterminated subpattern"),
        ("{lemma:/‸a{99999999999999999999}/}", "too large"),
        ("{lemma:/‸[[a-z]&&[^e]]/}", "nested set"),
        ("{} >obj‸", "expected a node"),
        ("{} ‸>>> {}", "unknown relation >>>"),
        ("{} ‸{}", "expected a relation"),
        ("{} >obj‸=name {}", "only nodes can be named"),
        ("{} > ({} > {}‸", "to close the ( at column 6"),
        ("{} !> {}=‸x", "cannot be named"),
        ("{} > =‸x", "no earlier node"),
        ("{word:门}=‸", "expected a name"),
        ("(" * 30 + "‸" + "(" * 5000, "at most 30 deep"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_pattern_is_pointed_at(marked, reason):
    before, after = marked.split("‸")
    with pytest.raises(PatternError) as caught:
        search(before + after, [])
    message, shown, pointer = str(caught.value).split("\n")
    assert reason in message
    assert (shown, pointer) == (f"  {before}{after}", f"  {' ' * cell_width(before)}^")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_document_search(sentences):
    [match] = Document(sentences).search("{} >obl {}=place")
    assert (match.sentence, match.word.id, match["place"].form) == (sentences[1], 2, "New York")


def chain_of(n_words):
    sentence = Sentence.from_forms(["w"] * n_words)
    sentence.heads = list(range(n_words))
    return sentence


def test_unnamed_nodes_never_multiply_the_work():
    pattern = "{} >> (" * 25 + "{}" + ")" * 25
    assert len(list(search(pattern, [chain_of(100)]))) == 75


def test_too_many_ways_to_match_is_an_error(monkeypatch):
    monkeypatch.setattr(matching, "MAX_STEPS", 1000)
    with pytest.raises(InputError, match="name fewer nodes"):
        list(search("{} >> {}=a >> {}=b >> {}=c >> {}=d", [chain_of(100)]))


def test_a_cycle_made_by_an_edit_does_not_hang(sentences):
    sentences[2].heads[1] = 5
    assert [match.word.id for match in search("{} >> {word:A}", sentences)] == [2, 5]


def test_concordance_aligns_the_matches(cli, treebank):
    lines = cli("search", "{lemma:open} >obj {}=thing", treebank).stdout.splitlines()
    assert [line.split() for line in lines] == [
        [*"Ann did n't [open] the old door . thing=door".split(), f"{treebank}:1", "door"],  # noqa: SIM905
        [*"They [opened] talks in New York thing=talks".split(), f"{treebank}:13", "talks"],  # noqa: SIM905
    ]
    assert len({(line.index("["), line.index("thing=")) for line in lines}) == 1


def read_tsv(text):
    return list(csv.DictReader(io.StringIO(text), delimiter="\t"))


def test_tsv_has_a_header_and_a_row_for_each_match(cli, treebank):
    rows = read_tsv(cli("search", "{lemma:open} ?>obl {}=at", treebank, "--format", "tsv").stdout)
    assert [(row["sent_id"], row["id"], row["sense"], row["at.form"]) for row in rows] == [
        ("door", "4", "open%2:35:00::", ""),
        ("talks", "2", "", "New York"),
    ]
    assert rows[0]["text"] == "Ann didn't open the old door."
    nothing = cli("search", "{lemma:shut}", treebank, "--format", "tsv")
    assert (nothing.exit_code, nothing.stdout.count("\n")) == (0, 1)


def test_conllu_gives_each_matching_sentence_once(cli, treebank, sentences):
    result = cli("search", "{upos:/DET|ADJ/}", treebank, "--format", "conllu")
    assert result.stdout == sentences[0].to_conllu() + sentences[2].to_conllu()


def test_users_text_stays_text(cli, hostile):
    rows = read_tsv(cli("search", "{}", hostile, "--format", "tsv").stdout)
    assert [row["form"] for row in rows] == [
        "'=1+1",
        '"says"',
        "<script>alert(1)</script>",
        "�[2J�",
    ]
    assert [row["lemma"] for row in rows[2:]] == ["'a,b\\\"", "'-cmd"]
    assert rows[0]["sent_id"] == '\'@"id"' and rows[0]["text"].startswith("'=1+1")
    assert "[�[2J�]" in cli("search", "{}", hostile).stdout


def test_a_bad_pattern_exits_2_before_any_input_is_read(cli, tmp_path):
    result = cli("search", "{lemma:open", tmp_path / "missing.txt", "-o", tmp_path / "out")
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert result.stderr.endswith("  {lemma:open\n             ^\n")


def test_text_is_parsed_first(cli):
    result = cli("search", "{} >nsubj {}=who", "--no-senses", stdin="The dog barked.")
    assert "[barked]" in result.stdout and "who=dog" in result.stdout
