"""Turn a treebank into labelled running text."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from parser.document import Sentence
from parser.text.atoms import Atoms, Hashes
from parser.text.boundaries import ENDS_SENTENCE, ENDS_TOKEN, HOLDS_WORDS
from parser.text.features import WORD_SIZES
from parser.text.lexicon import UPOS
from parser.text.passages import INVISIBLE, SPACE
from parser.text.running import opens_paragraph

TAGS = {tag: number for number, tag in enumerate(sorted(UPOS))}
TAG = 3  # the column of the labels that follows the network's three
UNKNOWN = -1

_BATCH_SENTENCES = 1000
_VISIBLE = regex.compile(rf"(?V1)[^{SPACE}{INVISIBLE}]")


class GoldToken(NamedTuple):
    form: str
    space: str
    words: tuple[str, ...] = ()  # empty unless there are several
    has_range: bool = True
    tag: int = UNKNOWN


class Example(NamedTuple):
    """A sentence of the treebank."""

    tokens: list[GoldToken]
    opens_paragraph: bool


Paragraph = list[list[GoldToken]]


def read_examples(sentences: Iterable[Sentence]) -> list[Example]:
    make_token = cache(GoldToken)  # millions of words then take little memory
    examples: list[Example] = []
    batch: list[Example] = []
    for sentence in sentences:
        tokens = [
            make_token(
                token.form,
                " " * token.space_after,
                tuple(word.form for word in token.words) if len(token.words) > 1 else (),
                True,
                TAGS.get(token.words[0].upos or "", UNKNOWN),
            )
            for token in sentence.tokens
        ]
        if any(_VISIBLE.search(token.form) for token in tokens):
            batch.append(Example(tokens, opens_paragraph(sentence)))
        if len(batch) == _BATCH_SENTENCES:
            examples += _join_within_atoms(batch)
            batch = []
    return examples + _join_within_atoms(batch) if batch else examples


def paragraphs_of(examples: Iterable[Example]) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    for example in examples:
        if example.opens_paragraph or not paragraphs:
            paragraphs.append([])
        paragraphs[-1].append(example.tokens)
    return paragraphs


def label(paragraphs: Sequence[Paragraph]) -> tuple[Atoms, NDArray[np.int8]]:
    """The atoms of the text, and for each its three answers and its token's tag."""
    sentences = [sentence for paragraph in paragraphs for sentence in paragraph]
    tokens = [token for sentence in sentences for token in sentence]
    atoms = Atoms(
        [
            "".join([token.form + token.space for sentence in paragraph for token in sentence])
            for paragraph in paragraphs
        ]
    )
    sentence_ends = np.cumsum([len(sentence) for sentence in sentences])
    paragraph_ends = sentence_ends[np.cumsum([len(paragraph) for paragraph in paragraphs]) - 1]
    widths = np.array([len(token.form) + len(token.space) for token in tokens])
    widths[paragraph_ends - 1] += 1  # the line break between passages
    owners = widths.cumsum().searchsorted(atoms.ends - 1, "right")

    labels = np.full((len(atoms), 4), UNKNOWN, np.int8)
    ends_token = np.diff(owners, append=len(tokens)) > 0
    labels[:, ENDS_TOKEN] = ends_token
    labels[:, ENDS_SENTENCE] = ends_token & np.isin(owners, sentence_ends - 1)
    labels[atoms.is_last, ENDS_SENTENCE] = UNKNOWN  # a rule decides there
    holds_words = np.array([bool(token.words) for token in tokens])
    labels[ends_token, HOLDS_WORDS] = holds_words[owners[ends_token]]
    labels[:, TAG] = np.array([token.tag for token in tokens])[owners]
    return atoms, labels


def word_hashes(examples: Iterable[Example]) -> Hashes:
    """The hashes of the tokens that are long enough for the network to look up."""
    forms = sorted({token.form for example in examples for token in example.tokens})
    atoms = Atoms(forms)
    first, stop = atoms.passage_edges[:-1], atoms.passage_edges[1:]
    return np.unique(atoms.hash_atoms(first, stop)[np.isin(stop - first, WORD_SIZES)])


def _join_within_atoms(examples: list[Example]) -> list[Example]:
    """Make "a" and "lot" of "alot" one token of two words, as no cut can fall inside an atom."""
    atoms = Atoms(["".join(t.form + t.space for t in example.tokens) for example in examples])
    is_inside = np.zeros(len(atoms.text) + 2, np.int8)
    is_inside[atoms.starts + 1] += 1
    is_inside[atoms.ends] -= 1
    inside = is_inside.cumsum().tolist()
    joined = []
    for example, offset in zip(examples, atoms.passage_starts.tolist(), strict=False):
        tokens: list[GoldToken] = []
        for token in example.tokens:
            width = len(token.form) + len(token.space)
            if tokens and inside[offset]:
                left = tokens.pop()
                words = (*(left.words or [left.form]), *(token.words or [token.form]))
                token = GoldToken(left.form + token.form, token.space, words, False, left.tag)
            tokens.append(token)
            offset += width
        joined.append(example._replace(tokens=tokens))
    return joined
