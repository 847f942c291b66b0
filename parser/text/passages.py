"""Cut a stream of text into passages: paragraphs or lines, each segmented on its own.

Where a passage ends depends on the text alone, never on how it arrives in blocks. This needs no
model, so one process can cut while others segment.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import regex

from parser.chunking import chunks
from parser.errors import InputError

MAX_PASSAGE_CHARACTERS = 100_000
"""A longer paragraph is cut, at a full stop if it has one. A longer line is refused."""

SPACE = r"\p{White_Space}\p{Cc}\p{Cs}\u200b"
"""For a regex set: what separates tokens. Control characters do, so none reaches a field."""

INVISIBLE = r"[\p{Cf}--\p{GCB=Prepend}--\u200b]"
"""Format characters, such as a soft hyphen. They go with the character or space before them."""

INPUTS = ("text", "lines", "tokens")

_GAP = regex.compile(rf"(?V1)(?:\r\n|[{SPACE}{INVISIBLE}]){{0,1000}}+")
_LINE_END = regex.compile(r"[\n\r]")
_BREAK = r"\n\r\x85\u2028"
_BREAKS = regex.compile(rf"\r\n|[{_BREAK}]")
_PARAGRAPH_END = regex.compile(
    rf"(?V1)(?>\r\n|[{_BREAK}])[[{SPACE}{INVISIBLE}]--[{_BREAK}\u2029]]*+[{_BREAK}]|\u2029"
)
# Searched backwards. Four small letters before a stop are seldom an abbreviation.
_CUTS = (
    r"(?r)\p{Ll}{4}\p{STerm}(?=\s\s?[\p{Lu}\p{Lo}])|\p{Lo}\p{STerm}(?=\s?\p{Lo})",
    r"(?r)\p{STerm}(?=\s)",
    r"(?r)\S(?=\s)",
    r"(?r)[^\p{Cf}\p{M}](?=[\p{L}\p{N}\p{P}\p{ExtPict}])",
)


class Passage(NamedTuple):
    """Text that starts with a visible character, and that no sentence runs out of."""

    text: str
    offset: int = 0
    line: int = 1
    opens_paragraph: bool = True
    space_after: bool = True


def read_passages(
    blocks: Iterable[str], input: str = "text", source: str | None = None
) -> Iterator[Passage]:
    """The paragraphs of a text or, for the inputs ``lines`` and ``tokens``, its lines."""
    if input not in INPUTS:
        raise InputError(f"input must be one of {', '.join(INPUTS)}, not {input!r}")
    ending = _PARAGRAPH_END if input == "text" else _LINE_END
    offset, line, breaks, rest = 0, 1, 2, ""
    for arrived, is_last in _long_blocks(blocks):
        text, start = rest + arrived, 0
        # Decide nothing until the longest passage that could start here is in view.
        while start < len(text) - (0 if is_last else MAX_PASSAGE_CHARACTERS + 1):
            if gap := _GAP.match(text, start)[0]:  # type: ignore[index]
                breaks += len(_BREAKS.findall(gap)) + 2 * ("\u2029" in gap)
                line += count_lines(gap)
                start += len(gap)
                continue
            limit = start + MAX_PASSAGE_CHARACTERS
            found = ending.search(text, start, limit + 1)
            end, space_after = found.start() if found else len(text), True
            if end > limit:
                if input != "text":
                    raise InputError(
                        f"the line has more than {MAX_PASSAGE_CHARACTERS:,} characters; "
                        "use --input text to have it split into sentences",
                        source,
                        line,
                    )
                end = _cut(text, start, limit)
                space_after = text[end].isspace()
            passage = Passage(text[start:end], offset + start, line, breaks > 1, space_after)
            yield passage
            line, breaks, start = line + count_lines(passage.text), 0, end
        offset, rest = offset + start, text[start:]


def batches(passages: Iterable[Passage], size: int) -> Iterator[list[Passage]]:
    """Group passages into lists of about `size` characters."""
    return chunks(passages, lambda passage: len(passage.text), size)


def count_lines(text: str) -> int:
    """How many line ends `text` holds: LF, CRLF or CR."""
    return text.count("\n") + (text.count("\r") - text.count("\r\n") if "\r" in text else 0)


def _long_blocks(blocks: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Join short blocks, which would have the waiting text copied for each. Marks the last."""
    waiting, size = [], 0
    for block in blocks:
        waiting.append(block)
        size += len(block)
        if size > MAX_PASSAGE_CHARACTERS:
            yield "".join(waiting), False
            waiting, size = [], 0
    yield "".join(waiting), True


def _cut(text: str, start: int, limit: int) -> int:
    """Where to end a paragraph that runs past `limit`: the likeliest end of a sentence."""
    for pattern in _CUTS:
        if found := regex.search(pattern, text, pos=(start + limit) // 2, endpos=limit):
            return found.end()
    return limit
