"""Read and write CoNLL-U and CoNLL-U Plus, losing nothing."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from parser.document import Sentence
from parser.errors import InputError
from parser.formats.files import FilePath, read_blocks, source_name
from parser.formats.rows import COLUMNS, format_rows, parse_rows

MAX_SENTENCE_CHARACTERS = 10_000_000
"""How much is read in search of a blank line."""

_HEADER = re.compile(r"#[ \t]*global\.columns[ \t]*=(.*)")
_ROW_WITH_TRAILING_SPACE = re.compile(r"^(?!#).*[ \t]$", re.MULTILINE)
_BYTE_ORDER_MARK = re.compile(r"^\ufeff+", re.MULTILINE)  # also where files were joined
_SENTENCE_END = re.compile(r"^[^#\s].*\n[ \t]*\n", re.MULTILINE)


class Piece(NamedTuple):
    """Whole sentences of a file, with all it takes to read them apart from the rest."""

    text: str
    source: str | None = None
    line: int = 1
    columns: tuple[str, ...] = COLUMNS


def read_conllu(path: FilePath | None, *, encoding: str | None = None) -> Iterator[Sentence]:
    """Stream the sentences of a file, a ``.gz`` file or (``None``) standard input."""
    for piece in cut_conllu(read_blocks(path, encoding), source_name(path)):
        yield from parse_piece(piece)


def parse_conllu(text: str, source: str | None = None) -> list[Sentence]:
    pieces = cut_conllu([text], source)
    return [sentence for piece in pieces for sentence in parse_piece(piece)]


def format_conllu(sentences: Iterable[Sentence]) -> str:
    return "".join(
        [
            "\n".join([*sentence.comments, *format_rows(sentence), "\n"])
            for sentence in sentences
            if sentence.forms
        ]
    )


def cut_conllu(blocks: Iterable[str], source: str | None, size: int = 1 << 16) -> Iterator[Piece]:
    """Cut a stream at the first sentence end after every `size` characters."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    text, line, columns, searched = "", 1, COLUMNS, size
    for block in blocks:
        arrived = newlines.decode(block)
        text += arrived
        if "\ufeff" in arrived:
            text = _BYTE_ORDER_MARK.sub("", text)
        start = 0
        while "\n" in arrived and (end := _SENTENCE_END.search(text, searched)):
            piece = Piece(text[start : end.end()], source, line, columns)
            yield piece
            line += piece.text.count("\n")
            if declares_columns(piece):
                columns = _last_columns(piece)
            start, searched = end.end(), end.end() + size
        text = text[start:]
        # A sentence end that is still arriving begins in one of the last two lines.
        searched = max(size, text.rfind("\n", 0, max(text.rfind("\n"), 0)))
        if len(text) > size + MAX_SENTENCE_CHARACTERS:
            # The rows usually show a more exact cause, such as a missing blank line.
            last = parse_piece(Piece(text[: text.rfind("\n") + 1], source, line, columns))[-1:]
            cause = f"no blank line within {MAX_SENTENCE_CHARACTERS:,} characters"
            raise InputError(cause, source, last[0].line if last else line)
    if text:
        yield Piece(text, source, line, columns)


def parse_piece(piece: Piece) -> list[Sentence]:
    text, source, line, columns = piece
    if " \n" in text or "\t\n" in text or text.endswith((" ", "\t")):
        text = _ROW_WITH_TRAILING_SPACE.sub(lambda row: row[0].rstrip(" \t"), text)
    sentences: list[Sentence] = []
    comments: list[str] = []
    comments_line = line
    for block in text.removesuffix("\n").split("\n\n"):
        lines = block.split("\n")
        if not lines[-1]:
            lines.pop()
        for first, comment in enumerate(lines):
            if comment[:1] == "#":
                if "global.columns" in comment and (header := _HEADER.match(comment)):
                    columns = _declared_columns(header, source, line + first)
                    comment = " ".join([comment, *_missing(columns)])
                if not comments:
                    comments_line = line + first
                comments.append(comment)
            elif comment:
                sentence = parse_rows(lines[first:], columns, source, line + first)
                sentence.comments, sentence.line = comments, line + first - len(comments)
                sentences.append(sentence)
                comments = []
                break
        line += len(lines) + 1 + (not block)
    if comments:
        raise InputError("this comment has no sentence after it", source, comments_line)
    return sentences


def declares_columns(piece: Piece) -> bool:
    """Whether the piece holds the header of CoNLL-U Plus."""
    return "global.columns" in piece.text and any(map(_HEADER.match, piece.text.split("\n")))


def _missing(columns: tuple[str, ...]) -> list[str]:
    return [name for name in COLUMNS if name not in columns]


def _declared_columns(header: re.Match[str], source: str | None, line: int) -> tuple[str, ...]:
    columns = tuple(header[1].split())
    if columns[:1] != ("ID",) or "FORM" not in columns:
        raise InputError("global.columns must begin with ID and include FORM", source, line)
    if len(set(columns)) < len(columns):
        raise InputError("global.columns names a column twice", source, line)
    return columns


def _last_columns(piece: Piece) -> tuple[str, ...]:
    columns = piece.columns
    for line, text in enumerate(piece.text.split("\n"), start=piece.line):
        if header := _HEADER.match(text):
            columns = _declared_columns(header, piece.source, line)
    return columns


def check_tree(sentence: Sentence, *, partial: bool = False) -> None:
    """Raise `InputError` unless the heads form one tree or, if `partial`, can be part of one."""
    if fault := _tree_fault(sentence.heads, partial):
        word_id, cause = fault
        raise InputError(cause, sentence.source, sentence.line_of(word_id))


def _tree_fault(heads: Sequence[int | None], partial: bool) -> tuple[int, str] | None:
    n_words, root = len(heads), 0
    for word, head in enumerate(heads, start=1):
        if head is None:
            if not partial:
                return word, f"word {word} has no head; check column 7"
        elif not 0 <= head <= n_words:
            return word, f"head {head} is outside the sentence's {n_words} words; check column 7"
        elif head == 0:
            if root:
                return word, f"words {root} and {word} are both roots (head 0); a tree has one"
            root = word
    reached_from = [0] * (n_words + 1)
    for start in range(1, n_words + 1):
        word = start
        while word and not reached_from[word]:
            reached_from[word] = start
            word = heads[word - 1] or 0
        if word and reached_from[word] == start:
            cycle = [word]
            while (head := heads[cycle[-1] - 1] or 0) != word:
                cycle.append(head)
            return word, f"the heads form a cycle: {' -> '.join(map(str, [*cycle, word]))}"
    return None
