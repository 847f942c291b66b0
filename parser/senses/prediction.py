"""A model's answer for each instance of a sense corpus."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path
from typing import TYPE_CHECKING

from parser.chunking import chunks
from parser.document import Word
from parser.errors import ModelError
from parser.senses.corpora import Target, place_instances, segment_corpus
from wsd.corpora import CorpusSentence
from wsd.inventory import Inventory
from wsd.scoring import Answer
from wsd.sense import Sense

if TYPE_CHECKING:
    from parser.pipeline import Pipeline

_BATCH_TOKENS = 30_000


def predict(
    corpus: Sequence[CorpusSentence], pipeline: Pipeline, source: Path, *, raw: bool = False
) -> Iterator[tuple[str, Answer]]:
    """The id and answer of each instance that gets one, in order.

    With `raw` the model sees running text, and none of the corpus's lemmas, tags or boundaries.
    """
    if pipeline.inventory is None:
        raise ModelError(f"{pipeline.folder}: the model has no senses, or --no-senses is given")
    for batch in _batches(corpus, whole_documents=raw):
        sentences, targets = segment_corpus(batch, pipeline, source, raw=raw)
        if raw:
            pipeline.annotate(sentences)
            senses = list(map(_sense_within, targets, place_instances(targets)))
        else:
            senses = _senses_of_given_lemmas(targets, pipeline, pipeline.inventory)
        for target, sense in zip(targets, senses, strict=True):
            if sense is not None:
                yield target.instance.id, Answer((sense.key,), sense.probability)


def _batches(
    corpus: Sequence[CorpusSentence], *, whole_documents: bool
) -> Iterator[Sequence[CorpusSentence]]:
    units: Iterator[list[CorpusSentence]] = ([sentence] for sentence in corpus)
    if whole_documents:
        units = (list(document) for _, document in groupby(corpus, lambda one: one.document))
    for some in chunks(units, lambda unit: sum(len(one.tokens) for one in unit), _BATCH_TOKENS):
        yield list(chain.from_iterable(some))


def _sense_within(target: Target, head: Word) -> Sense | None:
    """The head word's sense, or else the first that another of the target's words has."""
    words = (Word(target.sentence, position + 1) for position in target.span)
    return head.sense or next(filter(None, (word.sense for word in words)), None)


def _senses_of_given_lemmas(
    targets: Sequence[Target], pipeline: Pipeline, inventory: Inventory
) -> list[Sense | None]:
    entries = [inventory.entry(target.instance.lemma, target.instance.pos) for target in targets]
    # A first parse finds the heads of longer spans, and senses for lemmas that we do not list.
    unsettled = (
        target.sentence
        for target, entry in zip(targets, entries, strict=True)
        if len(target.span) > 1 or entry < 0
    )
    pipeline.annotate(list(dict.fromkeys(unsettled)))
    words = place_instances(targets)
    senses = [word.sense if entry < 0 else None for word, entry in zip(words, entries, strict=True)]
    waiting = [number for number, entry in enumerate(entries) if entry >= 0]
    while waiting:  # more than once only where the segmenter made one word of two instances
        turn = {words[number]: number for number in waiting}
        rows = {word.sentence: [-1] * len(word.sentence) for word in turn}
        for word, number in turn.items():
            rows[word.sentence][word.id - 1] = entries[number]
        for sentence in rows:
            sentence.misc = [None] * len(sentence)  # or --keep would keep the first parse's senses
        pipeline.annotate(list(rows), entries=list(rows.values()))
        for word, number in turn.items():
            senses[number] = word.sense
        waiting = [number for number in waiting if turn[words[number]] != number]
    return senses
