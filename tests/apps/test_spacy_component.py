import pytest
import spacy
from spacy import displacy
from spacy.matcher import DependencyMatcher
from spacy.tokens import Doc

TEXT = "The dog chased a cat. Then it slept."


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("treesense")  # found through the entry point: nothing here imports it
    return nlp


def analysis(doc):
    return [(token.head.i, token.dep_, token.pos_, token._.sense) for token in doc]


def test_tokens_get_what_the_pipeline_gives(nlp, english):
    doc = nlp(TEXT)
    spans = list(doc.sents)
    assert [span.text for span in spans] == ["The dog chased a cat.", "Then it slept."]
    for span, sentence in zip(spans, english(TEXT), strict=True):
        for token, word in zip(span, sentence.words, strict=True):
            assert (token.lemma_, token.pos_, token.tag_) == (word.lemma, word.upos, word.xpos)
            assert set(token.morph) == set(word.feats.split("|") if word.feats else ())
            assert token.head.i - span.start + 1 == (word.head or word.id)
            assert token.dep_ == (word.deprel if word.head else "ROOT")
            assert token._.sense == (word.sense and word.sense.key)
            assert (token._.subtag, token._.confidence) == (word.subtag, word.confidence)


def test_dependency_matcher(nlp):
    matcher = DependencyMatcher(nlp.vocab)
    verb = {"RIGHT_ID": "verb", "RIGHT_ATTRS": {"POS": "VERB"}}
    target = {"LEFT_ID": "verb", "REL_OP": ">", "RIGHT_ID": "it", "RIGHT_ATTRS": {"DEP": "obj"}}
    matcher.add("chased", [[verb, target]])
    assert [ids for _, ids in matcher(nlp(TEXT))] == [[2, 4]]


def test_displacy(nlp):
    svg = displacy.render(nlp(TEXT), style="dep", jupyter=False)
    assert ">nsubj<" in svg and ">chased<" in svg


def test_white_space_joins_the_tree_and_changes_nothing(nlp):
    doc = nlp("\n The dog  chased a cat.\n\nThen it slept.\n")
    assert [token.dep_ for token in doc if not token.is_space] == [t.dep_ for t in nlp(TEXT)]
    assert {token.pos_ for token in doc if token.is_space} == {"SPACE"}
    assert len(list(doc.sents)) == 2
    assert [len(nlp(text)) for text in ("", " \n", "Hi")] == [0, 1, 1]


def test_given_sentences_are_kept(nlp):
    words = ["Dogs", "bark", ".", "Cats", "purr", "loudly"]
    doc = nlp(Doc(nlp.vocab, words, sent_starts=[True, False, False, False, False, True]))
    assert [len(span) for span in doc.sents] == [5, 1]


def test_pipe_and_serialisation_keep_the_analysis(nlp, tmp_path):
    texts = [TEXT, "", "Birds sing."]
    expected = [analysis(nlp(text)) for text in texts]
    assert list(map(analysis, nlp.pipe(texts, batch_size=2))) == expected
    assert analysis(Doc(nlp.vocab).from_bytes(nlp(TEXT).to_bytes())) == expected[0]
    nlp.to_disk(tmp_path)
    assert analysis(spacy.load(tmp_path)(TEXT)) == expected[0]
