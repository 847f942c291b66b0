"""Benchmark text: news, fiction, science and web writing that no bundled model has seen."""

import html
import random
import re
from itertools import cycle

SENTENCES_IN_A_PARAGRAPH = 5

_SENTENCE_GAP = re.compile(r"(?<=[a-z0-9)][.!?])\s+(?=[A-Z\"])")
_WORD = re.compile(r"\w+(?:[.,]\d+)*|[^\w\s]+")


def read_paragraphs():
    """NLTK's reuters, brown, webtext and abc in a fixed shuffled order, each sentence once."""
    from nltk.corpus import abc, brown, reuters, webtext

    texts = [
        *(html.unescape(reuters.raw(name)) for name in reuters.fileids()),
        *(_untagged(brown.raw(name)) for name in brown.fileids()),
        *webtext.raw().splitlines(),
        *abc.raw().splitlines(),
    ]
    found = (" ".join(sentence.split()) for text in texts for sentence in _SENTENCE_GAP.split(text))
    sentences = [sentence for sentence in dict.fromkeys(found) if sentence.endswith(tuple(".!?"))]
    paragraphs = [
        " ".join(sentences[start : start + SENTENCES_IN_A_PARAGRAPH])
        for start in range(0, len(sentences), SENTENCES_IN_A_PARAGRAPH)
    ]
    random.Random(0).shuffle(paragraphs)
    return paragraphs


def take(paragraphs, n_words):
    """About `n_words` words from the start. Past the end of the corpora, the text repeats."""
    taken = []
    for paragraph in cycle(paragraphs):
        if n_words <= 0:
            break
        taken.append(paragraph)
        n_words -= len(_WORD.findall(paragraph))
    return taken


def _untagged(tagged):
    """Brown is stored as word/tag pairs, with its ! ? and ; doubled."""
    text = " ".join(token.rpartition("/")[0] for token in tagged.split())
    text = re.sub(r"([!?;]) \1", r"\1", text)
    text = re.sub(r" (?=[,.;:!?)]|'')|(?<=``) |(?<=\() ", "", text)
    return text.replace("``", '"').replace("''", '"')
