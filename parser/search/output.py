"""Matches as a concordance, a table or CoNLL-U."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import TextIO

from parser.document import Word
from parser.formats.conllu import format_conllu
from parser.formats.tables import Row, write_table
from parser.search.matching import Match
from parser.views.glyphs import cell_width, printable

CONTEXT = 36
"""Terminal cells on each side of the matched word."""

_FIELDS = ("id", "form", "lemma", "upos", "sense")


def write_concordance(stream: TextIO, matches: Iterable[Match]) -> None:
    """A line for each match: the word in its context, the named words, and the place."""
    for sentence, group in groupby(matches, attrgetter("sentence")):
        forms = sentence.forms
        place = ":".join(str(part) for part in (sentence.source, sentence.line) if part)
        place = " ".join(filter(None, (place, sentence.sent_id)))
        for match in group:
            index = match.word.id - 1
            before = " ".join(forms[max(index - CONTEXT // 2, 0) : index])
            after = " ".join([f"[{forms[index]}]", *forms[index + 1 : index + CONTEXT // 2]])
            after = _fit(after, max(CONTEXT + 8, cell_width(forms[index]) + 2))
            named = "".join(f"{name}={word.form}  " for name, word in match.nodes.items())
            line = f"{_fit(before[::-1], CONTEXT)[::-1]} {after}  {named}{place}".rstrip()
            stream.write((line if line.isprintable() else printable(line)) + "\n")


def _fit(text: str, cells: int) -> str:
    """The start of the text, cut or padded to a width."""
    text = text[:cells]
    while (excess := cell_width(text) - cells) > 0:
        text = text[: -((excess + 1) // 2)]
    return text + " " * -excess


def write_tsv(stream: TextIO, matches: Iterable[Match], names: Sequence[str]) -> None:
    named = (f"{name}.{field}" for name in names for field in _FIELDS)
    write_table(stream, ["file", "sent_id", *_FIELDS, *named, "text"], _rows(matches, names))


def _rows(matches: Iterable[Match], names: Sequence[str]) -> Iterator[Row]:
    for sentence, group in groupby(matches, attrgetter("sentence")):
        sent_id, text = sentence.sent_id, sentence.text
        for match in group:
            row = [sentence.source, sent_id, *_cells(match.word)]
            for name in names:
                row += _cells(match.nodes.get(name))
            yield [*row, text]


def _cells(word: Word | None) -> tuple[str | int | None, ...]:
    if word is None:
        return (None,) * len(_FIELDS)
    return word.id, word.form, word.lemma, word.upos, word.misc_value("Sense")


def write_sentences(stream: TextIO, matches: Iterable[Match]) -> None:
    """Each sentence that has a match, once and unchanged."""
    for sentence, _ in groupby(matches, attrgetter("sentence")):
        stream.write(format_conllu([sentence]))
