"""Group sentences of exactly one length, so that no padding can change a result."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from parser.document import MAX_SENTENCE_WORDS, Sentence
from parser.errors import InputError
from parser.runtime.model import Model
from parser.text.normalise import normalise


class Batch(NamedTuple):
    places: list[int]  # among the sentences that were given
    sentences: list[Sentence]
    forms: list[list[str]]  # normalised
    rows: NDArray[Any]  # [batch, n, ...] from the embed stage


def check_length(sentence: Sentence) -> None:
    if len(sentence) > MAX_SENTENCE_WORDS:
        raise InputError(
            f"a sentence of {len(sentence):,} words is past the limit of {MAX_SENTENCE_WORDS:,}; "
            "split it",
            sentence.source,
            sentence.line,
        )


def batches(model: Model, sentences: Sequence[Sentence]) -> Iterator[Batch]:
    by_length = defaultdict(list)
    for place, sentence in enumerate(sentences):
        check_length(sentence)
        by_length[len(sentence.forms)].append(place)
    by_length.pop(0, None)
    if not by_length:
        return
    distinct = dict.fromkeys(chain.from_iterable(sentence.forms for sentence in sentences))
    numbers = {form: number for number, form in enumerate(distinct)}
    normalised = list(map(normalise, distinct))
    rows, spellings = model.embed(normalised), np.array(normalised, dtype=object)
    for length, places in by_length.items():
        step = -(-model.backend.batch_words // length)
        for start in range(0, len(places), step):
            some = places[start : start + step]
            members = [sentences[place] for place in some]
            forms = chain.from_iterable(sentence.forms for sentence in members)
            index = np.fromiter(map(numbers.__getitem__, forms), np.intp).reshape(-1, length)
            yield Batch(some, members, spellings[index].tolist(), rows[index])
