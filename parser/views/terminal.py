"""Trees in the terminal: a line for each word, in the order of the sentence."""

from parser.document import Sentence, Word
from parser.formats.conllu import check_tree
from parser.views.glyphs import cell_width, printable
from parser.views.svg import is_doubtful, sense_name

STEP = 2
"""Cells from a head's upright line to that of its dependent."""


def render_tree(sentence: Sentence) -> str:
    """The sentence's text, then its tree with relations, tags and senses."""
    check_tree(sentence)
    rows = [
        (f"{branch} {word.form}", _relation(word), word.upos or "", sense_name(word) or "")
        for branch, word in zip(
            _branches([head or 0 for head in sentence.heads]), sentence.words, strict=True
        )
    ]
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_width, column)) + 2 for column in zip(*cells, strict=True)]
    lines = [
        "".join(
            cell + " " * (width - cell_width(cell)) for cell, width in zip(row, widths, strict=True)
        )
        for row in cells
    ]
    title = f"{sentence.sent_id}: {sentence.text}" if sentence.sent_id else sentence.text
    return "".join(line.rstrip() + "\n" for line in [printable(title), *lines])


def _relation(word: Word) -> str:
    return f"{word.deprel or '_'}{'?' if is_doubtful(word) else ''}"


def _branches(heads: list[int]) -> list[str]:
    """Each head has an upright line through its dependents, which branch off it to the right."""
    children: list[list[int]] = [[] for _ in range(len(heads) + 1)]
    for word, head in enumerate(heads, start=1):
        children[head].append(word)
    grid: list[dict[int, str]] = [{} for _ in children]  # for each word, its row by column
    columns = [-1] * len(children)
    order = list(children[0])
    for word in order:
        order += children[word]
        family = [word, *children[word]]
        rows = range(min(family), max(family) + 1)
        if not children[word]:
            continue
        column = columns[heads[word - 1]] + STEP
        while any(column in grid[row] for row in rows):  # only where arcs cross
            column += STEP
        columns[word] = column
        for row in rows:
            top, middle, bottom = (
                "╮┤╯" if row == word else "╭├╰" if heads[row - 1] == word else "│││"
            )
            grid[row][column] = top if row == rows[0] else bottom if row == rows[-1] else middle
    return [
        _row(grid[word], columns[head] + 1, columns[word] if children[word] else None)
        for word, head in enumerate(heads, start=1)
    ]


def _row(uprights: dict[int, str], start: int, end: int | None) -> str:
    """A row's uprights, and its branch from column `start` to `end`, or else past them all."""
    end = end or max(uprights, default=-1) + STEP
    cells = [uprights.get(column, " ") for column in range(max([end, *uprights]) + 1)]
    for column in range(start, end + 1):
        cells[column] = {" ": "─", "│": "┼"}.get(cells[column], cells[column])
    return "".join(cells)
