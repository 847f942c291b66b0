import pytest
from hypothesis import given
from hypothesis import strategies as st

from parser import InputError, Sentence

FEATURES = {
    "Rel": "PronType=Rel",
    "Part": "Tense=Past|VerbForm=Part",
    "Fin": "VerbForm=Fin",
}


def tree(spec):
    """Words as form[=lemma]/UPOS[+feature]/head/deprel."""
    cells = [word.split("/") for word in spec.split()]
    sentence = Sentence.from_forms([form.split("=")[0] for form, *_ in cells])
    for word, (form, tag, head, deprel) in zip(sentence.words, cells, strict=True):
        word.upos, _, feature = tag.partition("+")
        word.lemma, word.feats = form.split("=")[-1], FEATURES.get(feature)
        word.head, word.deprel = int(head), deprel
    return sentence


CASES = {
    "intransitive": (
        "Ann/PROPN/2/nsubj slept=sleep/VERB/0/root ./PUNCT/2/punct",
        "(Ann; sleep; _)",
    ),
    "no subject": ("Open/VERB/0/root it/PRON/1/obj", ""),
    "indirect object and obliques": (
        "Ann/PROPN/2/nsubj gave=give/VERB/0/root Bob/PROPN/2/iobj tea/NOUN/2/obj "
        "out/ADP/7/case of/ADP/5/fixed pity/NOUN/2/obl today/NOUN/2/obl:unmarked",
        "(Ann; give; Bob) (Ann; give; tea) (Ann; give out of; pity)",
    ),
    "particle": (
        "Ann/PROPN/2/nsubj gave=give/VERB/0/root it/PRON/2/obj up/ADP/2/compound:prt",
        "(Ann; give up; it)",
    ),
    "passive": (
        "Loans/NOUN/3/nsubj:pass were/AUX/3/aux:pass approved=approve/VERB+Part/0/root "
        "by/ADP/5/case Ann/PROPN/3/obl:agent and/CCONJ/7/cc Bob/PROPN/5/conj",
        "(Ann; approve; Loans) (Bob; approve; Loans)",
    ),
    "agent as a plain oblique": (
        "It/PRON/3/nsubj:pass was/AUX/3/aux:pass seen=see/VERB+Part/0/root by/ADP/5/case "
        "Ann/PROPN/3/obl",
        "(Ann; see; It)",
    ),
    "passive without an agent": (
        "Ann/PROPN/3/nsubj:pass was/AUX/3/aux:pass born=bear/VERB+Part/0/root in/ADP/5/case "
        "Oslo/PROPN/3/obl",
        "(_; bear; Ann) (Ann; be born in; Oslo)",
    ),
    "conjoined passives": (
        "He/PRON/3/nsubj:pass was/AUX/3/aux:pass caught=catch/VERB+Part/0/root and/CCONJ/5/cc "
        "fined=fine/VERB+Part/3/conj but/CCONJ/7/cc laughed=laugh/VERB+Fin/3/conj",
        "(_; catch; He) (_; fine; He) (He; laugh; _)",
    ),
    "conjoined arguments": (
        "Ann/PROPN/4/nsubj and/CCONJ/3/cc Bob/PROPN/1/conj like/VERB/0/root tea/NOUN/4/obj "
        ",/PUNCT/8/punct not/PART/8/advmod coffee/NOUN/5/conj",
        "(Ann; like; tea) (Ann; not like; coffee) (Bob; like; tea) (Bob; not like; coffee)",
    ),
    "conjoined obliques": (
        "We/PRON/2/nsubj go/VERB/0/root to/ADP/4/case Oslo/PROPN/2/obl ,/PUNCT/6/punct "
        "Rome/PROPN/4/conj and/CCONJ/9/cc through/ADP/9/case Bern/PROPN/4/conj",
        "(We; go to; Oslo) (We; go to; Rome) (We; go through; Bern)",
    ),
    "shared object": (
        "We/PRON/2/nsubj wash/VERB/0/root and/CCONJ/4/cc dry/VERB/2/conj cups/NOUN/2/obj",
        "(We; wash; cups) (We; dry; cups)",
    ),
    "unshared object": (
        "We/PRON/2/nsubj wash/VERB/0/root cups/NOUN/2/obj and/CCONJ/5/cc sing/VERB/2/conj",
        "(We; wash; cups) (We; sing; _)",
    ),
    "shared negation": (
        "We/PRON/3/nsubj never/ADV/3/advmod buy/VERB+Fin/0/root or/CCONJ/5/cc "
        "sell/VERB+Fin/3/conj cars/NOUN/3/obj",
        "(We; not buy; cars) (We; not sell; cars)",
    ),
    "unshared negation": (
        "We/PRON/4/nsubj did/AUX/4/aux n’t/PART/4/advmod stay/VERB/0/root but/CCONJ/6/cc "
        "left=leave/VERB+Fin/4/conj",
        "(We; not stay; _) (We; leave; _)",
    ),
    "no": (
        "We/PRON/2/nsubj have/VERB/0/root no/DET/5/det red/ADJ/5/amod car/NOUN/2/obj",
        "(We; not have; red car)",
    ),
    "no longer": (
        "We/PRON/4/nsubj no/ADV/3/advmod longer/ADV/4/advmod smoke/VERB/0/root",
        "(We; not smoke; _)",
    ),
    "neither": (
        "Neither/CCONJ/2/cc:preconj Ann/PROPN/5/nsubj nor/CCONJ/4/cc Bob/PROPN/2/conj "
        "sings=sing/VERB/0/root",
        "(Ann; not sing; _) (Bob; not sing; _)",
    ),
    "not only": (
        "We/PRON/4/nsubj not/PART/4/advmod only/ADV/4/advmod sing/VERB/0/root",
        "(We; sing; _)",
    ),
    "copula": (
        "Sadly/ADV/6/advmod Ann/PROPN/6/nsubj is=be/AUX/6/cop not/PART/6/advmod a/DET/6/det "
        "doctor/NOUN/0/root but/CCONJ/9/cc in/ADP/9/case school/NOUN/6/conj ./PUNCT/6/punct",
        "(Ann; not be; a doctor) (Ann; be in; school)",
    ),
    "relative subject": (
        "Ann/PROPN/7/nsubj ,/PUNCT/4/punct who/PRON+Rel/4/nsubj keeps=keep/VERB/1/acl:relcl "
        "bees/NOUN/4/obj ,/PUNCT/1/punct left=leave/VERB/0/root",
        "(Ann; keep; bees) (Ann , who keeps bees; leave; _)",
    ),
    "relative object": (
        "the/DET/2/det book/NOUN/0/root that/PRON+Rel/5/obj we/PRON/5/nsubj read/VERB/2/acl:relcl",
        "(we; read; the book)",
    ),
    "relative without a pronoun": (
        "the/DET/2/det book/NOUN/0/root we/PRON/4/nsubj read/VERB/2/acl:relcl",
        "(we; read; the book)",
    ),
    "relative of time": (
        "the/DET/2/det day/NOUN/0/root we/PRON/4/nsubj met=meet/VERB/2/acl:relcl",
        "(we; meet; _)",
    ),
    "relative of place": (
        "towns/NOUN/0/root where/ADV+Rel/4/advmod we/PRON/4/nsubj live/VERB/1/acl:relcl",
        "(we; live; _)",
    ),
    "relative with a preposition": (
        "towns/NOUN/0/root in/ADP/3/case which/PRON+Rel/5/obl we/PRON/5/nsubj "
        "live/VERB/1/acl:relcl",
        "(we; live in; towns)",
    ),
    "stranded preposition": (
        "towns/NOUN/0/root we/PRON/3/nsubj live/VERB/1/acl:relcl in/ADP/3/obl",
        "(we; live in; towns)",
    ),
    "relative on a complement": (
        "Ann/PROPN/4/nsubj is=be/AUX/4/cop a/DET/4/det vet/NOUN/0/root who/PRON+Rel/6/nsubj "
        "sings=sing/VERB/4/acl:relcl",
        "(Ann; be; a vet who sings) (a vet; sing; _)",
    ),
    "participle": (
        "books/NOUN/0/root written=write/VERB+Part/1/acl by/ADP/4/case Ann/PROPN/2/obl:agent",
        "(Ann; write; books)",
    ),
    "clauses": (
        "I/PRON/2/nsubj think/VERB/0/root we/PRON/4/nsubj want/VERB/2/ccomp to/PART/6/mark "
        "eat/VERB/4/xcomp and/CCONJ/8/cc drink/VERB/6/conj",
        "(I; think; we want to eat and drink) (we; want; to eat and drink)",
    ),
    "brackets stay paired": (
        "We/PRON/2/nsubj met=meet/VERB/0/root Ann/PROPN/2/obj (/PUNCT/5/punct 34/NUM/3/appos "
        ")/PUNCT/5/punct ,/PUNCT/3/punct",
        "(We; meet; Ann ( 34 ))",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_constructions(name):
    spec, expected = CASES[name]
    assert " ".join(map(str, tree(spec).triples())) == expected


def test_arguments_are_whole_components_with_their_senses(sentences):
    [triple] = sentences[0].triples()
    subject, predicate, target = triple
    assert [list(subject.words), list(target.words)] == [c.words for c in sentences[0].components]
    assert (triple.negated, triple.relation, subject.sense) == (True, "obj", None)
    assert (predicate.sense.synset, target.head.form) == ("open.v.01", "door")
    assert [sense.key for sense in target.senses] == ["door%1:06:00::"]


def test_a_sentence_without_a_tree_is_refused():
    with pytest.raises(InputError, match="no head"):
        Sentence.from_forms(["Birds", "sing"]).triples()


def test_conjuncts_that_multiply_past_the_limit_are_refused(monkeypatch):
    monkeypatch.setattr("parser.extraction.triples.MAX_TRIPLES", 100)
    conjuncts = " x/NOUN/1/conj" * 10 + " y/NOUN/3/conj" * 10
    with pytest.raises(InputError, match="over 100 triples"):
        tree("x/NOUN/2/nsubj see/VERB/0/root y/NOUN/2/obj" + conjuncts).triples()


@given(st.data())
def test_any_tree_gives_phrases_that_hold_their_heads(data):
    order = data.draw(st.permutations(range(1, 8)))
    relations = "nsubj nsubj:pass obj obl conj cc cop case acl acl:relcl ccomp advmod punct"
    sentence = Sentence.from_forms(["x"] * 7)
    for rank, word in enumerate(sentence.words[word_id - 1] for word_id in order):
        word.head = data.draw(st.sampled_from(order[:rank])) if rank else 0
        word.deprel = data.draw(st.sampled_from(relations.split()))
        word.form = data.draw(st.sampled_from(["x", "not", "which", "by", '"']))
        word.upos = data.draw(st.sampled_from(["VERB", "NOUN", "ADP", "PUNCT", None]))
    for triple in sentence.triples():
        assert triple.subject or triple.object
        assert all(phrase.head in phrase.words and phrase.text for phrase in filter(None, triple))
