"""Random patterns against a brute-force reading of Semgrex's rules, and random damage to them."""

from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from parser import Sentence
from parser.search.matching import search
from parser.search.syntax import PatternError

SENTENCE = Sentence.from_forms(list("abaabba"))
SENTENCE.heads = [2, 4, 4, 0, 2, 7, 4]
SENTENCE.deprels = list("xyxrxyy")
WORDS = SENTENCE.words


def lineage(word):
    return [word, *lineage(word.parent)] if word else []


def holds(symbol, label, a, b):
    def arc(dependent, head):
        return dependent.parent == head and label in ("", dependent.deprel)

    return {
        ">": arc(b, a),
        "<": arc(a, b),
        ">>": a in lineage(b)[1:] and arc(b, b.parent),
        "<<": any(arc(word, b) for word in lineage(a)),
        ".": a.id + 1 == b.id,
        "-": a.id - 1 == b.id,
        "..": a.id < b.id,
        "--": a.id > b.id,
        "$+": a.head == b.head and a.id + 1 == b.id,
        "$-": a.head == b.head and a.id - 1 == b.id,
        "$++": a.head == b.head and a.id < b.id,
        "$--": a.head == b.head and a.id > b.id,
        "==": a == b,
    }[symbol]


# Each strategy gives a pattern's text, and a function that tells whether a word fits it.
BRACES = st.sampled_from(
    [
        ("{}", lambda word: True),
        ("{$}", lambda word: word.head == 0),
        ("{word:a}", lambda word: word.form == "a"),
        ("!{word:a;deprel:x}", lambda word: (word.form, word.deprel) != ("a", "x")),
        ("{deprel!:/x|r/}", lambda word: word.deprel == "y"),
    ]
)
ARCS = st.sampled_from(list(product([">", "<", ">>", "<<"], ["", "x", "y"])))
ORDER = st.sampled_from([".", "-", "..", "--", "$+", "$-", "$++", "$--", "=="])
RELATIONS = ARCS | st.tuples(ORDER, st.just(""))


def related(relation, target):
    def fits(word):
        return any(holds(*relation, word, other) and target[1](other) for other in WORDS)

    return f"{''.join(relation)} ({target[0]})", fits


def combined(operator, left, right):
    if operator == "!":
        return f"![{left[0]}]", lambda word: not left[1](word)
    if operator == "?":
        return f"?[{left[0]}]", lambda word: True
    join = any if operator == "|" else all
    return f"[{left[0]} {operator} {right[0]}]", lambda word: join([left[1](word), right[1](word)])


def constrained(node, constraint):
    return f"{node[0]} {constraint[0]}", lambda word: node[1](word) and constraint[1](word)


def deeper(terms):
    relations = st.builds(related, RELATIONS, terms)
    groups = st.builds(combined, st.sampled_from(["!", "?", "|", "&", ""]), relations, relations)
    return st.builds(constrained, BRACES, relations | groups)


TERMS = st.recursive(BRACES, deeper, max_leaves=4)


@settings(max_examples=200)
@given(TERMS)
def test_matches_are_those_of_brute_force(term):
    text, fits = term
    assert [match.word for match in search(text, [SENTENCE])] == list(filter(fits, WORDS))


@given(RELATIONS, RELATIONS, RELATIONS, BRACES, TERMS)
def test_named_nodes_are_those_of_brute_force(first, second, denied, braces, term):
    constraint, fits = related(second, term)
    text = (
        f"{{}}=a {''.join(first)} ({braces[0]}=b {constraint} "
        f"{''.join(second)} ({{}}=c !{''.join(denied)} =a))"
    )
    assert [tuple(match.nodes.values()) for match in search(text, [SENTENCE])] == [
        (a, b, c)
        for a, b, c in product(WORDS, repeat=3)
        if holds(*first, a, b) and holds(*second, b, c) and not holds(*denied, c, a)
        if braces[1](b) and fits(b)
    ]


@settings(max_examples=300)
@given(
    TERMS,
    st.integers(0, 60),
    st.integers(0, 3),
    st.text('{}()[]/\\!?=:;|&<>$."*a \n\0门', max_size=4),
)
def test_any_edit_gives_matches_or_an_error_that_points_into_the_pattern(term, at, cut, added):
    text = term[0][:at] + added + term[0][at + cut :]
    try:
        assert all(match.word in WORDS for match in search(text, [SENTENCE]))
    except PatternError as error:
        assert 0 <= error.position <= len(text)
        assert len(str(error).splitlines()) == 3
