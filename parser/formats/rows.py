"""Turn the rows of one CoNLL-U sentence into columns, and back.

Rows are split all at once and columns are slices of the result. Only a sentence that has ranges,
empty nodes or a fault is looked at row by row.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from parser.document import MAX_SENTENCE_WORDS, EmptyNode, PlusColumns, Range, Sentence
from parser.errors import InputError

COLUMNS: tuple[str, ...] = (
    "ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC",
)  # fmt: skip

_NUMBERS = [str(number) for number in range(MAX_SENTENCE_WORDS + 1)]
_HEAD_OF: dict[str, int | None] = {"_": None} | {text: n for n, text in enumerate(_NUMBERS)}
_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")


def parse_rows(
    rows: list[str], columns: tuple[str, ...], source: str | None, line: int
) -> Sentence:
    """Read the rows of a sentence, the first of which is at `line`."""
    width = len(columns)
    # The newline stays in each id, so matching ids prove that every row has the right width.
    text = "\t\n".join(rows)
    cells = text.split("\t")
    ranges: list[Range] = []
    empty_nodes: Sequence[EmptyNode] = ()
    has_empty_cell = "\t\t" in text or "\t \t" in text
    if has_empty_cell or len(cells) != width * len(rows) or cells[::width] != _ids(len(rows)):
        cells, ranges, empty_nodes = _sort_rows(rows, columns, source, line, has_empty_cell)
    plus = None
    if columns != COLUMNS:
        cells, plus = _to_standard_order(cells, columns)
    values = [None if cell == "_" else cell for cell in cells]
    try:
        heads = [_HEAD_OF[cell] for cell in cells[6::10]]
    except KeyError:
        heads = _unusual_heads(rows, columns.index("HEAD"), source, line)
    return Sentence(
        cells[1::10],
        values[2::10],
        values[3::10],
        values[4::10],
        values[5::10],
        heads,
        values[7::10],
        values[8::10],
        values[9::10],
        ranges=ranges,
        source=source,
        empty_nodes=empty_nodes,
        plus=plus,
    )


@lru_cache(maxsize=128)
def _ids(n_words: int) -> list[str]:
    return ["1", *(f"\n{number}" for number in range(2, n_words + 1))]


def _sort_rows(
    rows: list[str], columns: tuple[str, ...], source: str | None, line: int, has_empty_cell: bool
) -> tuple[list[str], list[Range], list[EmptyNode]]:
    """Check every row, and part the cells of words from ranges and empty nodes."""
    cells: list[str] = []
    ranges: list[Range] = []
    empty_nodes: list[EmptyNode] = []
    width, n_words, next_id, range_line = len(columns), 0, "1", line
    for row_line, row in enumerate(rows, start=line):
        fields = row.split("\t")
        if (len(fields) != width or has_empty_cell) and (cause := _shape_fault(fields, columns)):
            raise InputError(cause, source, row_line)
        if fields[0] == next_id:
            cells += fields
            n_words += 1
            next_id = str(n_words + 1)
            continue
        if cause := _id_fault(fields[0], n_words, ranges[-1].last if ranges else 0):
            raise InputError(cause, source, row_line)
        if "." in fields[0]:
            padding = "\t_" * sum(name not in columns for name in COLUMNS)
            empty_nodes.append(EmptyNode(n_words, row + padding))
        else:
            ranges.append(_parse_range(fields, columns))
            range_line = row_line
    if ranges and ranges[-1].last > n_words:
        cause = f"range {ranges[-1].first}-{ranges[-1].last} runs past the last word, {n_words}"
        raise InputError(cause, source, range_line)
    if not n_words:
        raise InputError("this sentence has no words", source, line)
    return cells, ranges, empty_nodes


def _shape_fault(fields: list[str], columns: tuple[str, ...]) -> str | None:
    if fields[0].startswith("#"):
        return "a comment among words; is the blank line that ends a sentence missing?"
    if len(fields) == 1:
        return f"expected {len(columns)} columns separated by tabs, found no tab"
    if len(fields) != len(columns):
        return f"expected {len(columns)} columns separated by tabs, found {len(fields)}"
    for number, (name, field) in enumerate(zip(columns, fields, strict=True), start=1):
        if field in ("", " "):
            return f"column {number} ({name}) is empty; write _ for a missing value"
    return None


def _id_fault(text: str, n_words: int, covered: int) -> str | None:
    """Why `text` is no range or empty node that may follow word `n_words`."""
    match = _ID.fullmatch(text)
    if not match:
        return f"{text[:20]!r} is not an id; expected {n_words + 1} in column 1"
    first, mark, last = int(match[1]), match[2], int(match[3] or 0)
    if mark == ".":
        return None if first == n_words else f"empty node {text} must follow word {first}"
    if first == 1 and n_words:
        return "ids start again at 1; is the blank line that ends a sentence missing?"
    if not mark or first != n_words + 1:
        return f"expected id {n_words + 1}, found {text}"
    if last <= first:
        return f"range {text} must cover at least two words"
    return f"range {text} overlaps the range before it" if first <= covered else None


def _parse_range(fields: list[str], columns: tuple[str, ...]) -> Range:
    row = dict(zip(columns, fields, strict=True))
    first, last = map(int, row.pop("ID").split("-"))
    form, misc = row.pop("FORM"), row.pop("MISC", "_")
    other = tuple(item for item in row.items() if item[1] != "_")
    return Range(first, last, form, None if misc == "_" else misc, other)


def _to_standard_order(cells: list[str], columns: tuple[str, ...]) -> tuple[list[str], PlusColumns]:
    """Set the user's own columns aside. Standard ones that the file lacks go after them."""
    by_name = {name: cells[index :: len(columns)] for index, name in enumerate(columns)}
    standard = ["_"] * (len(COLUMNS) * len(by_name["ID"]))
    for index, name in enumerate(COLUMNS):
        if name in by_name:
            standard[index :: len(COLUMNS)] = by_name.pop(name)
    return standard, PlusColumns(tuple(dict.fromkeys(columns + COLUMNS)), by_name)


def _unusual_heads(rows: list[str], column: int, source: str | None, line: int) -> list[int | None]:
    heads: list[int | None] = []
    for row_line, row in enumerate(rows, start=line):
        fields = row.split("\t")
        if fields[0].isdigit():
            head = fields[column]
            if not re.fullmatch(r"_|[0-9]{1,9}", head):
                cause = f"head {head[:20]!r} is not a word id, 0 or _; check column {column + 1}"
                raise InputError(cause, source, row_line)
            heads.append(None if head == "_" else int(head))
    return heads


def format_rows(sentence: Sentence) -> list[str]:
    """The sentence's rows, without line ends."""
    n_words = len(sentence.forms)
    ids = _NUMBERS[1 : n_words + 1] if n_words < len(_NUMBERS) else map(str, range(1, n_words + 1))
    rows = [
        f"{word_id}\t{form}\t{lemma or '_'}\t{upos or '_'}\t{xpos or '_'}\t{feats or '_'}\t"
        f"{'_' if head is None else head}\t{deprel or '_'}\t{deps or '_'}\t{misc or '_'}"
        for word_id, form, lemma, upos, xpos, feats, head, deprel, deps, misc in zip(
            ids,
            sentence.forms,
            sentence.lemmas,
            sentence.upos,
            sentence.xpos,
            sentence.feats,
            sentence.heads,
            sentence.deprels,
            sentence.deps,
            sentence.misc,
            strict=True,
        )
    ]
    columns = COLUMNS
    if sentence.plus:
        columns, own = sentence.plus
        standard = zip(*(row.split("\t") for row in rows), strict=True)
        by_name: dict[str, Sequence[str]] = {**dict(zip(COLUMNS, standard, strict=True)), **own}
        rows = list(map("\t".join, zip(*(by_name[name] for name in columns), strict=True)))
    for span in sentence.ranges:
        rows[span.first - 1] = f"{_format_range(span, columns)}\n{rows[span.first - 1]}"
    for node in reversed(sentence.empty_nodes):
        rows.insert(node.after, node.row)
    return rows


def _format_range(span: Range, columns: tuple[str, ...]) -> str:
    row = dict(span.other, ID=f"{span.first}-{span.last}", FORM=span.form, MISC=span.misc or "_")
    return "\t".join([row.get(name, "_") for name in columns])
