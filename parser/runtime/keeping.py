"""Parse around what an annotator has already given."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from parser.document import Sentence
from parser.errors import InputError
from parser.formats.conllu import check_tree
from parser.runtime.description import ROOT
from parser.trees.arrays import Floats
from parser.trees.decoding import constrain

Value = TypeVar("Value")


def constrained(arcs: Floats, sentences: Sequence[Sentence]) -> Floats:
    """A copy of ``arcs[batch, n, 1+n]`` that allows only trees which agree with the sentences."""
    arcs = arcs.copy()
    for scores, sentence in zip(arcs, sentences, strict=True):
        scores[[deprel not in (None, ROOT) for deprel in sentence.deprels], 0] = -np.inf
        constrain(scores, given_heads(sentence))
    return arcs


def given_heads(sentence: Sentence) -> list[int | None]:
    """The heads, counting a given ``root`` as head 0. Raises if no tree has them."""
    heads = [
        0 if head is None and deprel == ROOT else head
        for head, deprel in zip(sentence.heads, sentence.deprels, strict=True)
    ]
    check_tree(replace(sentence, heads=heads), partial=True)
    free = (
        head is None and not deprel for head, deprel in zip(heads, sentence.deprels, strict=True)
    )
    if 0 not in heads and not any(free):
        cause = "no word can be the root: each has a head or a relation other than root"
        raise InputError(cause, sentence.source, sentence.line_of(1))
    return heads


def fill(given: Sequence[Value | None], found: Sequence[Value | None]) -> list[Value | None]:
    return [new if old is None else old for old, new in zip(given, found, strict=True)]
