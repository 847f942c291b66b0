import io
import random
from itertools import pairwise

import pytest
from udtools import udeval

from parser.document import Range, Sentence
from parser.errors import InputError
from parser.evaluation.scores import Score, evaluate
from parser.formats.conllu import format_conllu, read_conllu

MEASURES = "Tokens Sentences Words UPOS XPOS UFeats Lemmas UAS LAS CLAS MLAS BLEX"
FEATURES = [None, "Case=Nom", "Case=Nom|Typo=Yes", "Case=Nom|Mood=Ind", "Mood=Ind|Case=Nom"]
RELATIONS = ["obj", "obl", "obl:arg", "det", "aux:pass", "punct"]


def official(gold, system):
    files = [io.StringIO(format_conllu(side)) for side in (gold, system)]
    scores = udeval.evaluate(*(udeval.load_conllu(file, "test", {}) for file in files))
    return {name: scores[name] for name in MEASURES.split()}


def cut(items, rng, keep, rate, noise):
    """Pieces of `items`, cut where `keep` says but for some `noise`."""
    inner = [i for i in range(1, len(items)) if drawn(rng, keep, noise).random() < rate]
    return [items[start:stop] for start, stop in pairwise([0, *inner, len(items)])]


def drawn(rng, shared, noise):
    """A generator that both analyses share, or now and then one of this analysis's own."""
    seed = shared.random()
    return rng if rng.random() < noise else random.Random(seed)


def analyse(text, seed, noise):
    """A random analysis. Two of one text agree the more, the less `noise` they have."""
    rng, shared = random.Random(seed), random.Random(text)
    tokens = cut(text, rng, shared, 0.4, noise)
    sentences = []
    for group in cut(tokens, rng, shared, 0.2, noise / 3):
        forms, ranges = [], []
        for token in group:
            choices = drawn(rng, random.Random(token), noise)
            if choices.random() < 0.25:
                words = choices.choices(["a", "A", "b", "ab", token], k=choices.randint(2, 3))
                ranges.append(Range(len(forms) + 1, len(forms) + len(words), token))
                forms += words
            else:
                forms.append(token[0] + choices.choice(["", "", " ", "\xa0"]) * bool(token[1:]))
                forms[-1] += token[1:]
        sentence = Sentence.from_forms(forms)
        sentence.ranges = ranges
        for word in sentence.words:
            pick = [drawn(rng, random.Random(word.form + c), noise).choice for c in "123456"]
            word.lemma, word.upos = pick[0](["a", "b", None]), pick[1](["NOUN", "VERB"])
            word.xpos, word.feats = pick[2](["N", None]), pick[3](FEATURES)
            word.head = pick[4](range(1, word.id)[-2:]) if word.id > 1 else 0
            word.deprel = pick[5](RELATIONS) if word.head else "root"
        sentences.append(sentence)
    return sentences


@pytest.mark.parametrize("noise", [0, 0.03, 0.2, 1])
def test_counts_equal_those_of_the_official_scorer(noise):
    for seed in range(30):
        text = "".join(random.Random(seed).choices("abAß", k=150))
        gold, system = analyse(text, seed, noise), analyse(text, -seed - 1, noise)
        scores = evaluate(gold, system)
        for name, theirs in official(gold, system).items():
            assert scores[name] == Score(theirs.correct, theirs.gold_total, theirs.system_total)
            assert f"{scores[name].f1:.2f}" == f"{100 * theirs.f1:.2f}"


def test_relations_are_scored_without_subtypes(cases):
    gold = list(read_conllu(cases / "eval_gold.conllu"))
    relations = evaluate(
        gold, list(read_conllu(cases / "eval_system_retokenized.conllu"))
    ).relations
    assert list(relations)[:3] == ["punct", "root", "nsubj"]
    assert relations["root"] == Score(correct=2, gold=3, system=2)
    assert relations["nmod"] == Score(1, 1, 1)
    assert relations["obj"] == Score(0, 1, 2)
    assert relations["compound"] == Score(0, 0, 1)


def chain(*forms, misc=None):
    sentence = Sentence.from_forms(forms)
    sentence.heads = list(range(len(forms)))
    sentence.deprels = ["root"] + ["dep"] * (len(forms) - 1)
    sentence.misc = misc or sentence.misc
    return sentence


def test_senses_count_only_where_the_gold_has_one():
    gold = chain(*"abcde", misc=["Sense=x", "Note=1|Sense=y", "Sense=z", None, "NoSense=w"])
    system = chain(*"abcde", misc=["Sense=x|Synset=s", "Sense=x", None, "Sense=x", None])
    assert evaluate([gold], [system])["Senses"] == Score(correct=1, gold=3, system=2)
    assert "Senses" not in evaluate([chain(*"abcde")], [system]).measures


def test_a_missing_head_is_never_right():
    sentence = chain("a", "b")
    sentence.heads[1] = None
    assert evaluate([sentence], [sentence])["UAS"] == Score(1, 2, 2)


def test_invisible_characters_may_be_dropped():
    scores = evaluate([chain("a", "\u200b", "b\xadc")], [chain("a", "bc")])
    assert scores["Words"] == Score(2, 3, 2)


def test_tokens_of_nothing_but_spaces():
    sentence = chain("a", "\xa0", "b", "c", "d")
    sentence.ranges = [Range(3, 4, "\xa0")]
    assert evaluate([sentence], [sentence])["LAS"].f1 == 100


@pytest.mark.parametrize(
    ("system", "message"),
    [
        ([chain("a", "x")], "has 'b' where the system's has 'x'"),
        ([chain("a")], "has 'b' where the system's has ended"),
        ([chain("a", "b"), chain("c")], "has ended where the system's has 'c'"),
        ([], "has 'a b' where the system's is empty"),
    ],
)
def test_different_texts_are_refused(system, message):
    with pytest.raises(InputError, match=message):
        evaluate([chain("a", "b")], system)
