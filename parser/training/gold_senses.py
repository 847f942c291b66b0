"""The ``Sense=`` labels of annotated sentences, and the inventory that they belong to."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from parser.document import Sentence, Word
from parser.errors import InputError
from parser.text.normalise import normalise
from parser.training.examples import SENSE, Examples
from wsd.inventory import Inventory


def choose_inventory(
    sentences: Sequence[Sentence], inherited: Inventory | None
) -> Inventory | None:
    """The inherited inventory, unless the sentences use keys of their own."""
    labelled = [(word, key) for _, word, key in _labelled_words(sentences)]
    if not labelled:
        return inherited
    if inherited is not None and not inherited.is_wordnet:
        if (gold_senses(sentences, inherited)[0] >= 0).sum() == len(labelled):
            return inherited
    elif inherited is not None:
        keys = {key for _, key in labelled}
        unknown = {key for key in keys if inherited.sense_id(key) < 0}
        if not unknown:
            return inherited
        if unknown != keys:
            word, key = next(pair for pair in labelled if pair[1] in unknown)
            cause = f"{key} is not a {inherited.version} key, as the other senses are"
            raise InputError(cause, word.sentence.source, word.sentence.line_of(word.id))
    for word, _ in labelled:
        if word.upos is None:
            cause = "a word with a sense of your own needs a UPOS; check column 4"
            raise InputError(cause, word.sentence.source, word.sentence.line_of(word.id))
    return Inventory.from_labels((*_entry_name(word), key) for word, key in labelled)


def gold_senses(
    sentences: Sequence[Sentence], inventory: Inventory
) -> tuple[NDArray[np.int32], NDArray[np.int16]]:
    """Each word's entry, -1 if it has no sense in the inventory, and its sense's rank there."""

    @cache
    def find(key: str, name: tuple[str, str] | None) -> tuple[int, int]:
        entry = name and inventory.entry(*name)
        if (sense := inventory.sense_id(key, entry)) < 0:
            return -1, 0
        entry = inventory.entry_of(sense) if entry is None else entry
        return entry, sense - inventory.senses(entry).start

    n_words = sum(map(len, sentences))
    entries, ranks = np.full(n_words, -1, np.int32), np.zeros(n_words, np.int16)
    for place, word, key in _labelled_words(sentences):
        entries[place], ranks[place] = find(
            key, None if inventory.is_wordnet else _entry_name(word)
        )
    return entries, ranks


def mark_senses(examples: Examples, sentences: Sequence[Sentence], inventory: Inventory) -> None:
    examples.entries, examples.labels[:, SENSE, 0] = gold_senses(sentences, inventory)
    examples.probabilities[:, SENSE, 0] = examples.entries >= 0


def _entry_name(word: Word) -> tuple[str, str]:
    return normalise(word.lemma or word.form), word.upos or ""


def _labelled_words(sentences: Sequence[Sentence]) -> Iterator[tuple[int, Word, str]]:
    start = 0
    for sentence in sentences:
        for index, misc in enumerate(sentence.misc):
            if misc and (key := (word := Word(sentence, index + 1)).misc_value("Sense")):
                yield start + index, word, key
        start += len(sentence)
