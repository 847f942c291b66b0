"""TSV and CSV in which users' text stays text, also in a spreadsheet."""

import csv
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TextIO

from parser.views.glyphs import printable

# A lone sign and a plain number are safe as they stand.
_FORMULA = re.compile(r"(?![+-][\d.,]+$)\s*[=+@\uff1d\uff0b\uff20\uff0d-].")

Row = Iterable[str | int | None]


def write_table(stream: TextIO, header: Row, rows: Iterable[Row], *, delimiter: str = "\t") -> None:
    """Write one line for each row, quoted as RFC 4180 says.

    A cell that a spreadsheet would run as a formula gets a leading apostrophe.
    """
    writer = csv.writer(stream, delimiter=delimiter, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(map(_inert, row) for row in rows)


@lru_cache(maxsize=4096)  # most cells recur, such as a sentence's text in each of its rows
def _inert(cell: str | int | None) -> str | int | None:
    if not isinstance(cell, str):
        return cell
    if not cell.isprintable():
        cell = printable(cell)
    return "'" + cell if _FORMULA.match(cell) else cell
