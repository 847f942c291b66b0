"""Users' text as it is shown: harmless to terminals and markup, and with a known width."""

import html
import re
import unicodedata

# Controls would drive a terminal, and XML forbids most of them, surrogates and U+FFFE/FFFF.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff\u2028\u2029]")


def printable(text: str) -> str:
    """The text with U+FFFD for each control character, or a space if it is white space."""
    return _UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def markup(text: str) -> str:
    """The text as content or a quoted attribute of HTML or SVG."""
    return html.escape(printable(text))


def cell_width(text: str) -> int:
    """The number of terminal cells that the text fills."""
    return len(text) if text.isascii() else sum(map(_cells, text))


def em_width(text: str) -> float:
    """A generous guess at the text's width in a sans-serif font of size 1."""
    return sum(_EMS.get(character) or (0, 0.66, 1.05)[_cells(character)] for character in text)


def _cells(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


_EMS = {
    **dict.fromkeys("abcdeghknopqsuvxyz0123456789_", 0.57),
    **dict.fromkeys("ABCDEFGHKNOPQRSUVXY", 0.73),
    **dict.fromkeys("fijlrtI.,:;!'()-/ ", 0.33),
    **dict.fromkeys("mwMW@%\u2014", 0.92),
}
