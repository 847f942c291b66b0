"""Group sentences of exactly one length, so that no padding can change a result."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from parser.chunking import chunks
from parser.document import MAX_SENTENCE_WORDS, Sentence
from parser.errors import InputError
from parser.runtime.model import Model
from parser.runtime.speller import NO_PIECE
from parser.runtime.stages import Backend
from parser.text.normalise import normalise_all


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
    forms = normalise_all([sentence.forms for sentence in sentences])
    rows_of, in_context = model.embed(chain.from_iterable(forms)), None
    if model.description.network.transformer is not None:
        edges = np.fromiter(accumulate(map(len, forms), initial=0), np.intp)
        pieces = rows_of(chain.from_iterable(forms)).reshape(edges[-1], -1)
        in_context = _in_context(model.backend, pieces, edges)
    for length, places in by_length.items():
        step = -(-model.backend.batch_words // length)
        for start in range(0, len(places), step):
            some = places[start : start + step]
            words = [forms[place] for place in some]
            if in_context is None:
                rows = rows_of(chain.from_iterable(words)).reshape(len(some), length, -1)
            else:
                rows = in_context[edges[some, None] + np.arange(length)]
            yield Batch(some, [sentences[place] for place in some], words, rows)


def _in_context(backend: Backend, pieces: NDArray[Any], edges: NDArray[np.intp]) -> NDArray[Any]:
    """A transformer's vector for each word. Its work goes by pieces, so its batches do too."""
    piece_edges = np.concatenate([[0], (pieces != NO_PIECE).sum(axis=1).cumsum()])[edges]
    sizes, lengths = np.diff(piece_edges), np.diff(edges)
    order = [place for place in sizes.argsort().tolist() if lengths[place]]
    vectors = None
    groups = [order] if backend.pads else [list(same) for _, same in groupby(order, sizes.item)]
    n_pieces = backend.batch_words // 2
    for some in chain.from_iterable(chunks(group, sizes.item, n_pieces) for group in groups):
        positions = np.arange(lengths[some].max())
        index, word_mask = edges[some, None] + positions, positions < lengths[some, None]
        (found,) = backend.run("context", pieces.take(index, axis=0, mode="clip"), word_mask)
        if vectors is None:
            vectors = np.empty((len(pieces), found.shape[-1]), found.dtype)
        vectors[index[word_mask]] = found[word_mask]
    assert vectors is not None
    return vectors
