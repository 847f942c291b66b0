"""Open the user's files, tell CoNLL-U from text, and give their sentences."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, count, groupby
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from parser.document import Sentence
from parser.formats.conllu import Piece, check_tree, cut_conllu, parse_piece
from parser.formats.files import FilePath, read_blocks, source_name

if TYPE_CHECKING:
    from parser.pipeline import Pipeline
    from parser.text.passages import Passage

CONLLU_SUFFIXES = (".conllu", ".conllup", ".conll", ".conllx", ".cupt")

# 10,000 to 30,000 words: enough to fill batches, and no more than a pipeline sorts at a time.
TEXT_PIECE_CHARACTERS = 140_000
CONLLU_PIECE_CHARACTERS = 800_000

_CACHED_CHARACTERS = 1 << 14  # still in the processor's cache when its sentences are used
_LOOKAHEAD_CHARACTERS = 1 << 20
_FIRST_ROW = re.compile(r"(?<![^\r\n])[^\S\r\n]*+([^#\s][^\r\n]*+)([\r\n]?)")
_ROW_ID = re.compile(r"[0-9]+([-.][0-9]+)?\s")
_TREEBANK_COMMENT = re.compile(r"(?<![^\r\n])#\s*(sent_id|text|global\.columns)\s*=")


class Source(NamedTuple):
    """An open input: its name, its kind (conllu, text, lines or tokens) and its text."""

    name: str
    kind: str
    blocks: Iterator[str]


class TextPiece(NamedTuple):
    """Whole paragraphs or lines of a text, of the kind text, lines or tokens."""

    passages: list[Passage]
    kind: str
    source: str
    opens_document: bool


def open_source(path: FilePath | None, input: str | None, encoding: str | None) -> Source:
    """Unless `input` names the kind, CoNLL-U is known by its extension or its first row."""
    name, blocks = source_name(path), read_blocks(path, encoding)
    if input:
        return Source(name, input, blocks)
    if Path(name.lower().removesuffix(".gz")).suffix in CONLLU_SUFFIXES:
        return Source(name, "conllu", blocks)
    head = ""
    for block in blocks:
        head += block
        row = _FIRST_ROW.search(head)
        if (row and row[2]) or len(head) > _LOOKAHEAD_CHARACTERS:
            break
    return Source(name, "conllu" if _begins_treebank(head) else "text", chain([head], blocks))


def _begins_treebank(head: str) -> bool:
    """A damaged first row counts too: an error serves better than a table parsed as prose."""
    row = _FIRST_ROW.search(head)
    if not row or not _ROW_ID.match(row[1]):
        return False
    fields = row[1].split()
    return (
        row[1].count("\t") >= 7
        or (len(fields) >= 8 and "_" in fields)
        or _TREEBANK_COMMENT.search(head, 0, row.start()) is not None
    )


def read_pieces(
    paths: Sequence[FilePath],
    *,
    input: str | None = None,
    encoding: str | None = None,
    text_characters: int | None = None,
    conllu_characters: int | None = None,
) -> Iterator[Piece | TextPiece]:
    """Every file, or standard input, in pieces that can be parsed apart. This needs no model."""
    for path in paths or ["-"]:
        name, kind, blocks = open_source(path, input, encoding)
        if kind == "conllu":
            yield from cut_conllu(blocks, name, conllu_characters or CONLLU_PIECE_CHARACTERS)
            continue
        from parser.text.passages import batches, read_passages

        passages = read_passages(blocks, kind, name)
        for index, batch in enumerate(batches(passages, text_characters or TEXT_PIECE_CHARACTERS)):
            yield TextPiece(batch, kind, name, opens_document=index == 0 and len(paths) > 1)


def sentences_of(
    piece: Piece | TextPiece, pipeline: Callable[[], Pipeline], sent_ids: Callable[[], object]
) -> list[Sentence]:
    """Read or segment a piece. Only text calls for the `pipeline` and for `sent_ids`."""
    if isinstance(piece, Piece):
        return parse_piece(piece)
    model = pipeline()
    sentences = model.segmenter.segment_passages(
        piece.passages, input=piece.kind, lexicon=model.lexicon, source=piece.source
    )
    for sentence in sentences:
        sentence.comments.insert(-1, f"# sent_id = {sent_ids()}")
    if piece.opens_document and sentences:
        sentences[0].comments.insert(0, f"# newdoc id = {'_'.join(piece.source.split())}")
    return sentences


def read_sentences(
    paths: Sequence[FilePath],
    *,
    input: str | None = None,
    encoding: str | None = None,
    pipeline: Callable[[], Pipeline],
) -> Iterator[Sentence]:
    """The sentences of every file, or of standard input. Those of text are numbered throughout."""
    load, numbers = cache(pipeline), count(1)
    pieces = read_pieces(
        paths, input=input, encoding=encoding, conllu_characters=_CACHED_CHARACTERS
    )
    for piece in pieces:
        yield from sentences_of(piece, load, numbers.__next__)


def analysed_sentences(
    paths: Sequence[FilePath],
    *,
    input: str | None = None,
    encoding: str | None = None,
    pipeline: Callable[[], Pipeline],
) -> Iterator[Sentence]:
    """Like `read_sentences`, but each has a tree: its own if it came with one, else a new one."""
    load = cache(pipeline)
    sentences = read_sentences(paths, input=input, encoding=encoding, pipeline=load)
    for needs_tree, run in groupby(sentences, lambda sentence: None in sentence.heads):
        analyse = load().annotate_stream if needs_tree else _checked
        yield from analyse(run)


def _checked(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    for sentence in sentences:
        check_tree(sentence)
        yield sentence
