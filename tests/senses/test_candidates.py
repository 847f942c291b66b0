import pytest

from wsd.candidates import find_entries
from wsd.inventory import Inventory


def entries(inventory, analysis):
    """`analysis` has form/lemma/UPOS/head/relation for each word. A dash stands for no entry."""
    forms, lemmas, upos, heads, deprels = zip(
        *(w.split("/") for w in analysis.split()), strict=True
    )
    found = find_entries(inventory, forms, lemmas, upos, list(map(int, heads)), deprels)
    return " ".join("/".join(inventory.lemma_and_pos(e)) if e >= 0 else "-" for e in found)


CASES = {
    "a copula has a sense and a pronoun has none": (
        "He/he/PRON/3/nsubj is/be/AUX/3/cop hot/hot/ADJ/0/root",
        "- be/VERB hot/ADJ",
    ),
    "an auxiliary has none": (
        "Zorbs/zorb/NOUN/3/nsubj are/be/AUX/3/aux going/go/VERB/0/root",
        "- - go/VERB",
    ),
    "a proper noun has only name senses": (
        "Crane/Crane/PROPN/0/root Oslo/Oslo/PROPN/1/conj Bank/Bank/PROPN/1/conj",
        "crane/PROPN oslo/NOUN -",
    ),
    "a name of two words": (
        "Stephen/Stephen/PROPN/0/root Crane/Crane/PROPN/1/flat",
        "stephen_crane/NOUN -",
    ),
    "an expression sits on its head": (
        "hot/hot/ADJ/2/amod dogs/dog/NOUN/0/root",
        "- hot_dog/NOUN",
    ),
    "an inflected first word": (
        "attorneys/attorney/NOUN/0/root general/general/ADJ/1/amod",
        "attorney_general/NOUN -",
    ),
    "neighbours that the tree keeps apart": (
        "hot/hot/ADJ/3/advcl dogs/dog/NOUN/3/nsubj stop/stop/VERB/0/root",
        "hot/ADJ dog/NOUN stop/VERB",
    ),
    "hyphens as words": (
        "mothers/mother/NOUN/0/root -/-/PUNCT/5/punct in/in/ADP/5/case -/-/PUNCT/5/punct "
        "law/law/NOUN/1/nmod",
        "mother-in-law/NOUN - - - -",
    ),
    "a hyphen where WordNet has a space": ("hot-dog/hot-dog/NOUN/0/root", "hot_dog/NOUN"),
    "a possessive with a curly apostrophe": (
        "crow/crow/NOUN/3/nmod:poss ’s/'s/PART/1/case nest/nest/NOUN/0/root",
        "- - crow's_nest/NOUN",
    ),
    "an expression cut off by the end": (
        "mother/mother/NOUN/0/root -/-/PUNCT/1/punct",
        "mother/NOUN -",
    ),
    "a particle away from its verb": (
        "looked/look/VERB/0/root words/word/NOUN/1/obj up/up/ADP/1/compound:prt",
        "look_up/VERB word/NOUN -",
    ),
    "a real preposition": (
        "looked/look/VERB/0/root up/up/ADP/3/case slopes/slope/NOUN/1/obl",
        "look/VERB - slope/NOUN",
    ),
    "a preposition that seldom makes an expression": (
        "went/go/VERB/0/root to/to/ADP/3/case Oslo/Oslo/PROPN/1/obl",
        "go/VERB - oslo/NOUN",
    ),
    "a preposition that the verb usually takes": (
        "depends/depend/VERB/0/root on/on/ADP/3/case Oslo/Oslo/PROPN/1/obl",
        "depend_on/VERB - oslo/NOUN",
    ),
    "a particle parsed as an adverb": (
        "looked/look/VERB/0/root it/it/PRON/1/obj up/up/ADV/1/advmod",
        "look_up/VERB - -",
    ),
    "a passive is no idiom": (
        "was/be/AUX/2/aux:pass stopped/stop/VERB/0/root",
        "- stop/VERB",
    ),
    "a common noun is no nickname": (
        "the/the/DET/2/det slope/slope/NOUN/0/root the/the/DET/4/det Slope/Slope/PROPN/2/conj",
        "- slope/NOUN - the_slope/NOUN",
    ),
    "an irregular form and an unlikely lemma": (
        "shook/shook/VERB/0/root stared/star/VERB/1/conj stars/star/VERB/1/conj",
        "shake/VERB stare/VERB star/VERB",
    ),
    "a particle that WordNet does not list": (
        "stop/stop/VERB/0/root off/off/ADP/1/compound:prt",
        "stop/VERB -",
    ),
    "a noun inside a set phrase": ("in/in/ADP/2/case course/course/NOUN/0/root", "- -"),
    "a fixed function word": ("of/of/ADP/0/root course/course/NOUN/1/fixed", "- -"),
    "wrong lemmas": (
        "cranes/cran/NOUN/2/nsubj stopped/stopp/VERB/0/root",
        "crane/NOUN stop/VERB",
    ),
}


@pytest.mark.parametrize(("analysis", "expected"), CASES.values(), ids=CASES)
def test_entries(inventory, analysis, expected):
    assert entries(inventory, analysis) == expected


def test_a_missing_analysis_gives_no_entry(inventory):
    assert find_entries(inventory, ["hot", "dog"], *[[None, None]] * 4) == [-1, -1]
    assert find_entries(inventory, [], [], [], [], []) == []


def test_a_users_inventory_may_give_senses_to_any_tag():
    inventory = Inventory.from_labels([("από", "ADP", "source"), ("Αθήνα", "PROPN", "city")])
    analysis = "Από/από/ADP/2/case Αθήνας/Αθήνα/PROPN/0/root"
    assert entries(inventory, analysis) == "από/ADP αθήνα/PROPN"
