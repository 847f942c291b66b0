"""The public API on the bundled model."""

import multiprocessing
import os
import pickle
import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parser import InputError, Sentence, load, parse
from parser.document import MAX_SENTENCE_WORDS
from parser.formats.conllu import check_tree, parse_conllu
from parser.runtime.annotator import _best_relations
from parser.runtime.onnx_backend import OnnxBackend

TEXTS = [
    "The bank approved my loan, so I went fishing on the bank of the river.",
    "She claimed that the old bridge was repaired by local workers.",
    "Please book a table.",
    "Dogs bark at night.",
    "Zyxwv quorbles 9,999,999 !",
    "Thanks",
]


@pytest.fixture(scope="module")
def en():
    return load("en")


def analysis(sentence):
    columns = "lemma", "upos", "xpos", "feats", "head", "deprel", "confidence", "senses"
    return [[getattr(word, column) for column in columns] for word in sentence.words]


def test_a_plain_sentence_is_parsed_right():
    words = parse("The workers repaired the old bridge.").words
    assert [word.head for word in words] == [2, 3, 0, 6, 6, 3, 3]
    assert [word.deprel for word in words] == [
        "det",
        "nsubj",
        "root",
        "det",
        "amod",
        "obj",
        "punct",
    ]
    assert [word.lemma for word in words] == [
        "the",
        "worker",
        "repair",
        "the",
        "old",
        "bridge",
        ".",
    ]
    assert [word.upos for word in words] == ["DET", "NOUN", "VERB", "DET", "ADJ", "NOUN", "PUNCT"]
    assert words[1].feats == "Number=Plur" and words[1].xpos == "NNS"
    assert min(word.confidence for word in words) > 0.8


def test_the_two_banks_differ():
    first, second = (word for word in parse(TEXTS[0]).words if word.form == "bank")
    assert (first.sense.key, first.subtag) == ("bank%1:14:00::", "NOUN.group")
    assert (second.sense.key, second.subtag) == ("bank%1:17:01::", "NOUN.object")
    assert first.senses[0] == first.sense
    assert sum(sense.probability for sense in first.senses) == pytest.approx(1)


@pytest.mark.parametrize("name", ["Tom", "Mick", "Paddy", "Jerry"])
def test_a_name_is_never_read_as_a_slur(name):
    word = parse(f"{name} plays the cello.").words[0]
    assert (word.upos, word.senses) == ("PROPN", [])


def test_an_unlikely_sense_is_withheld_but_still_ranked():
    words = load("en", min_sense_probability=1.0)("They made an enormous bank.").words
    assert words[1].sense is None and words[1].subtag is None and len(words[1].senses) > 10
    assert words[3].sense.probability == 1


def test_a_sentence_gets_the_same_numbers_alone_and_in_any_batch(monkeypatch):
    random = np.random.default_rng(0)
    forms = " ".join(TEXTS).split()
    sentences = [random.choice(forms, random.choice([1, 5, 12])).tolist() for _ in range(90)]
    together = list(map(analysis, load("en")(sentences)))
    assert list(map(analysis, load("en")(sentences[::-1])))[::-1] == together
    monkeypatch.setattr(OnnxBackend, "batch_words", 4)
    alone = load("en")
    assert [analysis(alone(sentence).sentences[0]) for sentence in sentences] == together


def test_only_the_root_gets_the_relation_root():
    scores = np.array([[[3, 1, 2], [3, 2, 1]], [[1, 3, 2], [1, 2, 3]], [[1, 2, 3], [3, 1, 2]]])
    assert _best_relations(scores, [[0, 1], [2, 0], [2, 0]]).tolist() == [[0, 1], [1, 0], [2, 0]]


def test_a_full_word_cache_changes_nothing(en, monkeypatch):
    expected = [en(text).to_conllu() for text in TEXTS]
    monkeypatch.setattr("parser.runtime.model._CACHED_WORDS", 3)
    assert [en(text).to_conllu() for text in TEXTS] == expected


def test_typography_does_not_change_the_analysis(en):
    plain = 'She said "the café isn\'t open" at 9 am.'
    typed = unicodedata.normalize("NFD", "She said “the café isn’t open” at 9\u00a0am.")
    assert analysis(en(typed).sentences[0]) == analysis(en(plain).sentences[0])
    assert "“" in [word.form for word in en(typed).words]


@pytest.mark.parametrize("form", ["_", "#", "<PAD>", "[PAD]", "New York", "x" * 10_000, "\u0301"])
def test_odd_forms_are_only_words(en, form):
    (sentence,) = parse_conllu(en(["I", "saw", form]).to_conllu())
    check_tree(sentence)
    assert sentence.forms[2] == form


@settings(max_examples=60)
@given(st.text(st.characters(), max_size=40))
def test_any_text_gives_valid_trees(text):
    for sentence in parse_conllu(parse(text).to_conllu()):
        check_tree(sentence)
        assert [deprel == "root" for deprel in sentence.deprels] == [h == 0 for h in sentence.heads]


@pytest.mark.parametrize(
    ("source", "error"),
    [
        (b"bytes", TypeError),
        (None, TypeError),
        ([["a"], "b"], TypeError),
        ([["a", 1]], TypeError),
        ([[]], InputError),
        (["a\tb"], InputError),
        (["a", " "], InputError),
    ],
)
def test_bad_sources_are_refused(en, source, error):
    with pytest.raises(error):
        en(source)


def test_bad_options_are_refused(en):
    for options in {"decoder": "best"}, {"min_sense_probability": 2}:
        with pytest.raises(ValueError, match=next(iter(options))):
            load("en", **options)
    with pytest.raises(TypeError, match="many texts"):
        next(en.stream("one text"))


def test_the_sentence_limit(en):
    check_tree(en(["the", "dog", "barked", "and"] * 250).sentences[0])
    with pytest.raises(InputError, match="limit of 2,000"):
        en(["word"] * (MAX_SENTENCE_WORDS + 1))


def test_a_given_document_stays_unchanged(en):
    sentence = Sentence.from_forms(["Birds", "sing"])
    assert en(sentence).sentences[0].heads == [2, 0]
    assert sentence.heads == [None, None]


def test_stream_is_lazy_and_in_order(en):
    texts = (f"Room {number} is free." if number % 3 else "" for number in count())
    documents = list(islice(en.stream(texts), 5))
    assert [[word.form for word in doc.words][1:2] for doc in documents] == [
        [], ["1"], ["2"], [], ["4"]
    ]  # fmt: skip


def test_threads_and_processes_agree(en):
    expected = [analysis(en(text).sentences[0]) for text in TEXTS]
    with ThreadPoolExecutor(4) as pool:
        results = [list(pool.map(load("en"), TEXTS))]
    for method in "fork", "spawn":
        with multiprocessing.get_context(method).Pool(2) as pool:
            results.append(pool.map(en, TEXTS, chunksize=3))
    for documents in results:
        assert [analysis(document.sentences[0]) for document in documents] == expected


def test_a_pickled_pipeline_keeps_its_options(tmp_path):
    (tmp_path / "terms.txt").write_text("hot dog\tX\n")
    pipeline = load("en", senses=False, lexicon=tmp_path / "terms.txt")
    word = pickle.loads(pickle.dumps(pipeline))("I ate a hot dog.").words[3]
    assert (word.form, word.upos, word.sense) == ("hot dog", "X", None)


def test_parsing_is_offline_and_light():
    script = """
import os, sys
def watch(event, arguments):
    if event.startswith("socket.") or event == "pickle.find_class":
        print(event)
    if event == "import" and arguments[0] == "onnxruntime":
        print("telemetry off:", os.environ.get("ORT_DISABLE_TELEMETRY"))
sys.addaudithook(watch)
import parser
parser.parse("The bank is open.").words[1].senses
print(sorted({"torch", "nltk", "transformers", "conllu"} & set(sys.modules)))
"""
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert output == "telemetry off: 1\n[]\n"


def test_a_wrong_type_is_named(en):
    with pytest.raises(TypeError, match="sentence 2 is not a list of strings"):
        list(en.stream([[["Hi"], None]]))
    with pytest.raises(TypeError, match="lexicon must be the path of a file, not list"):
        load("en", lexicon=["New York"])
