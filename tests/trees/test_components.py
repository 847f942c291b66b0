import numpy as np
import pytest

from parser.components import components_of, frame_of, mark_components, text_of, walk
from parser.document import Range, Sentence
from parser.trees.components import CORE, NON_CORE, NONE, component_spans, kind_of
from parser.trees.decoding import decode


def sentence_of(words):
    """From ``form/head/relation`` items."""
    forms, heads, deprels = zip(*(word.split("/") for word in words.split()), strict=True)
    sentence = Sentence.from_forms(forms)
    sentence.heads, sentence.deprels = list(map(int, heads)), list(deprels)
    return sentence


def outline(components):
    return [(one.kind, one.relation, one.text, outline(one.components)) for one in components]


@pytest.fixture
def nested():
    return sentence_of(
        "My/2/nmod:poss aunt/3/nsubj said/0/root the/5/det ferry/6/nsubj left/3/ccomp "
        "at/8/case noon/6/obl:at ./3/punct"
    )


@pytest.fixture
def discontinuous():
    return sentence_of(
        "A/2/det parcel/3/nsubj came/0/root today/3/advmod from/6/case Oslo/2/nmod ./3/punct"
    )


@pytest.mark.parametrize(
    ("kind", "relations"),
    [
        (NON_CORE, "obl nmod advcl acl appos parataxis vocative discourse dislocated acl:relcl"),
        (CORE, "nsubj obj iobj csubj ccomp xcomp nsubj:pass"),
        (NONE, "root conj advmod amod det compound:prt object _"),
    ],
)
def test_kinds(kind, relations):
    assert {kind_of(relation) for relation in relations.split()} == {kind}


def test_components_nest(nested):
    clause = [("core", "nsubj", "the ferry", []), ("non-core", "obl:at", "at noon", [])]
    assert outline(components_of(nested)) == [
        ("core", "nsubj", "My aunt", [("non-core", "nmod:poss", "My", [])]),
        ("core", "ccomp", "the ferry left at noon", clause),
    ]
    assert [one.head.id for one in walk(components_of(nested))] == [2, 1, 6, 5, 8]


def test_the_frame_keeps_the_head_of_each_outermost_component(nested):
    assert text_of(frame_of(nested)) == "aunt said left ."
    assert text_of(components_of(nested)[1].frame) == "ferry left noon"


def test_components_are_found_below_other_relations():
    sentence = sentence_of("Sit/0/root and/3/cc eat/1/conj your/5/nmod:poss soup/3/obj")
    assert [one.text for one in components_of(sentence)] == ["your soup"]
    assert text_of(frame_of(sentence)) == "Sit and eat soup"


def test_a_discontinuous_component_has_all_its_words(discontinuous):
    [subject] = components_of(discontinuous)
    assert [word.id for word in subject.words] == [1, 2, 5, 6]
    assert subject.runs == [range(1, 3), range(5, 7)]
    assert outline(subject.components) == [("non-core", "nmod", "from Oslo", [])]
    assert text_of(frame_of(discontinuous)) == "parcel came today ."


def test_the_span_of_a_discontinuous_component_is_the_run_around_its_head(discontinuous):
    kind, first, last = component_spans(discontinuous.heads, discontinuous.deprels)
    assert kind.tolist() == [NONE, CORE, NONE, NONE, NONE, NON_CORE, NONE]
    assert first.tolist() == [0, 0, 2, 3, 4, 4, 6]
    assert last.tolist() == [0, 1, 2, 3, 4, 5, 6]


def test_words_and_spans_agree_with_a_walk_to_the_root():
    rng = np.random.default_rng(0)
    for heads in decode(rng.normal(size=(100, 9, 10))).tolist():
        sentence = Sentence.from_forms("abcdefghi")
        sentence.heads = heads
        sentence.deprels = [rng.choice(["obj", "obl", "det"]) if head else "root" for head in heads]
        below = {word.id: [] for word in sentence.words}
        for word in sentence.words:
            ancestor = word
            while ancestor:
                below[ancestor.id].append(word.id)
                ancestor = ancestor.parent
        kind, first, last = component_spans(heads, sentence.deprels)
        found = list(walk(components_of(sentence)))
        assert sorted(one.head.id - 1 for one in found) == np.flatnonzero(kind).tolist()
        for one in found:
            assert [word.id for word in one.words] == below[one.head.id]
            assert range(first[one.head.id - 1] + 1, last[one.head.id - 1] + 2) in one.runs


def test_a_sentence_without_a_tree_is_all_frame():
    sentence = Sentence.from_forms(["Not", "parsed"])
    assert components_of(sentence) == []
    assert frame_of(sentence) == sentence.words


def test_text_follows_the_tokens():
    sentence = sentence_of("Zoe/3/nmod:poss 's/1/case dog/0/root ,/5/punct Rex/3/appos !/3/punct")
    sentence.ranges = [Range(1, 2, "Zoe’s")]
    sentence.misc[2] = sentence.misc[4] = "SpaceAfter=No"
    assert text_of(sentence.words) == "Zoe’s dog, Rex!"
    assert text_of(frame_of(sentence)) == "Zoe dog Rex!"


def test_marks_replace_only_earlier_marks(discontinuous):
    discontinuous.misc[0] = "Component=core:1|Frame=Arriving|InFrame=Yes|Gloss=="
    expected = [
        "Frame=Arriving|Gloss==",
        "Component=core:1-2,5-6|InFrame=Yes",
        "InFrame=Yes",
        "InFrame=Yes",
        None,
        "Component=non-core:5-6",
        "InFrame=Yes",
    ]
    for _ in range(2):
        mark_components(discontinuous)
        assert discontinuous.misc == expected


def test_nesting_as_deep_as_the_longest_sentence():
    sentence = sentence_of("go/0/root " + " ".join(f"on/{head}/xcomp" for head in range(1, 2000)))
    mark_components(sentence)
    assert sentence.misc[1998:] == ["Component=core:1999-2000", "Component=core:2000"]
