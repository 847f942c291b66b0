"""Sense corpora as sentences of UD words, with each instance on the head word of its span.

A corpus's tokens are not UD's: "attorneys general" and "well-known" are one token each. So its text
is written out again, the model's segmenter cuts that, and offsets carry the instances across.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from parser.document import Sentence, Word
from parser.errors import InputError
from parser.misc import replace_items
from parser.senses.tagging import SENSE_ITEMS
from wsd.corpora import CorpusSentence, Instance, read_corpus

if TYPE_CHECKING:
    from parser.pipeline import Pipeline

_TREEBANK_ESCAPES = {
    **{"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"},
    **{"``": '"', "''": '"', "`": "'"},
}
_OPENERS = {"(", "[", "{", "$", "`", "-LRB-", "-LSB-", "-LCB-"}
_CLOSERS = {*".,;:!?%)]}'", "-RRB-", "-RSB-", "-RCB-", "'s", "n't", "'re", "'m", "'ve", "'d", "'ll"}
_QUOTES = {"``", "''", '"'}
_SPECIAL = _OPENERS | _CLOSERS | _QUOTES


class Target(NamedTuple):
    """An instance, and the positions of the words that spell it."""

    instance: Instance
    sentence: Sentence
    span: range


def segment_corpus(
    corpus: Sequence[CorpusSentence], pipeline: Pipeline, source: Path, *, raw: bool = False
) -> tuple[list[Sentence], list[Target]]:
    """The corpus in UD words. With `raw`, the segmenter finds the ends of sentences too."""
    text, spans = _running_text(corpus, " " if raw else "\n")
    input = "text" if raw else "lines"
    try:
        sentences = list(pipeline.segmenter.segment([text], input=input, lexicon=pipeline.lexicon))
    except InputError as error:
        line = corpus[error.line - 1].line if error.line and not raw else None
        cause = error.cause.replace("the line", "the sentence").partition("; use --input")[0]
        raise InputError(cause, str(source), line) from None
    sentence_ends = [(sentence.ends or [0])[-1] for sentence in sentences]
    targets = []
    for instance, start, end in spans:
        if (number := bisect_right(sentence_ends, start)) < len(sentences):
            sentence = sentences[number]
            first = bisect_right(sentence.ends or [], start)
            if span := range(first, bisect_left(sentence.starts or [], end)):
                targets.append(Target(instance, sentence, span))
    for sentence in sentences:
        # Those were places in a text that the user never saw.
        sentence.starts = sentence.ends = sentence.line = None
        sentence.source = str(source)
    return sentences, targets


def place_instances(targets: Sequence[Target]) -> list[Word]:
    """The head word of each target. The sentences of targets of several words must be parsed."""
    return [Word(target.sentence, _head_position(target) + 1) for target in targets]


def labelled_sentences(xml_path: Path, key_path: Path, pipeline: Pipeline) -> list[Sentence]:
    """A corpus parsed by `pipeline`, whose only senses are the first right key of each instance."""
    corpus = read_corpus(xml_path, key_path)
    sentences, targets = segment_corpus(corpus, pipeline, xml_path)
    sentences = list(pipeline.annotate_stream(sentences))
    for sentence in sentences:
        sentence.rankings = None
        sentence.misc = [replace_items(misc, SENSE_ITEMS, None) for misc in sentence.misc]
    for target, word in zip(targets, place_instances(targets), strict=True):
        if keys := target.instance.keys:
            word.misc = replace_items(word.misc, SENSE_ITEMS, f"Sense={keys[0]}")
    return sentences


def _head_position(target: Target) -> int:
    instance, sentence, span = target
    if len(span) == 1:
        return span[0]
    tops = [position for position in span if (sentence.heads[position] or 0) - 1 not in span]

    def fitness(position: int) -> tuple[bool, bool, int]:
        """For a span that the tree tears apart: English verbs come first, and other heads last."""
        upos = "NOUN" if sentence.upos[position] == "PROPN" else sentence.upos[position]
        order = -position if instance.pos == "VERB" else position
        return upos == instance.pos, upos != "PUNCT", order

    return max(tops, key=fitness)


def _running_text(
    corpus: Sequence[CorpusSentence], between_sentences: str
) -> tuple[str, list[tuple[Instance, int, int]]]:
    """The corpus as people write, and the start and end of each instance in it."""
    parts, spans, offset = [], [], 0
    for number, sentence in enumerate(corpus):
        pieces = list(_spaced(sentence.tokens))
        edges = list(accumulate(map(len, pieces), initial=offset))
        spans += [(one, edges[one.position], edges[one.position + 1]) for one in sentence.instances]
        is_last = number + 1 == len(corpus) or corpus[number + 1].document != sentence.document
        gap = "\n\n" if is_last and between_sentences == " " else between_sentences
        parts += [*pieces, gap]
        offset = edges[-1] + len(gap)
    return "".join(parts), spans


def _spaced(tokens: list[str]) -> Iterator[str]:
    """Each token as it is printed, with the space before it if it has one."""
    space, in_quotes = "", False
    for token in tokens:
        if token not in _SPECIAL:
            yield space + token
            space = " "
            continue
        opens, closes = token in _OPENERS, token in _CLOSERS
        if token in _QUOTES:
            # Some corpora close a quotation with the opening mark.
            opens = in_quotes = token != "''" and not in_quotes
            closes = not opens
        yield ("" if closes else space) + _TREEBANK_ESCAPES.get(token, token)
        space = "" if opens else " "
