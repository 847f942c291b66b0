"""Arc diagrams. They have a white card of their own and need no style sheet, script or id."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from parser.document import Sentence, Word
from parser.formats.conllu import check_tree
from parser.views.glyphs import em_width, markup
from parser.views.layout import Arc, place, stack_arcs
from parser.views.shading import Box, boxes_of
from wsd.errors import MissingCorpusError

DOUBT = 0.7
"""An arc with less confidence than this is marked as doubtful."""

INK, MUTED, ARC, SENSE = "#1f2328", "#59636e", "#3d4f66", "#116329"
MARKS = {"doubtful": "#b35900", "wrong": "#cf222e"}
CORE, NON_CORE = ("#e6f0fd", "#9dbbe6"), ("#fdf5dd", "#dcc173")  # fill and border

MARGIN, WORD_GAP, BOX_STEP = 12, 14, 4
LEVEL, ROW, CORNER = 21, 16, 7
FORM_SIZE, SMALL_SIZE = 15, 11


class _Drawing(NamedTuple):
    width: float
    height: float
    body: str


def render_svg(sentence: Sentence, *, wrong: Collection[int] = (), components: bool = True) -> str:
    """One sentence as an ``<svg>`` element.

    The arcs to the words whose ids are in `wrong` are red, and have the class ``wrong``.
    """
    return _card(_draw(sentence, wrong, components), sentence.text)


def render_svg_stack(sentences: Iterable[Sentence]) -> str:
    """Sentences, one below another, as one ``<svg>`` element."""
    width, height, groups = 2.0 * MARGIN, 0.0, []
    for sentence in sentences:
        drawing = _draw(sentence, (), True)
        groups.append(f'<g transform="translate(0 {height:.0f})">\n{drawing.body}\n</g>')
        width, height = max(width, drawing.width), height + drawing.height
    return _card(_Drawing(width, height, "\n".join(groups)), "Dependency trees")


def is_doubtful(word: Word) -> bool:
    return word.confidence is not None and word.confidence < DOUBT


def sense_name(word: Word) -> str | None:
    return word.misc_value("Synset") or word.misc_value("Sense")


def _card(drawing: _Drawing, description: str) -> str:
    width, height = round(drawing.width), round(drawing.height)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" aria-label="{markup(description)}" '
        f'font-family="Helvetica, Arial, sans-serif" font-size="{SMALL_SIZE}" '
        f'text-anchor="middle">\n'
        f'<rect width="{width}" height="{height}" rx="8" fill="#fff"/>\n{drawing.body}\n</svg>'
    )


def _draw(sentence: Sentence, wrong: Collection[int], components: bool) -> _Drawing:
    check_tree(sentence, partial=True)
    words = sentence.words
    if not words:
        return _Drawing(0, 0, "")
    arcs = stack_arcs(sentence.heads)
    boxes = boxes_of(sentence) if components else []
    rows = [_rows(word) for word in words]

    # A box stands out from the boxes inside it by one step to the left, the right and below.
    before, after = [0] * len(words), [0] * len(words)
    margins = []
    for box in reversed(boxes):
        before[box.first] += BOX_STEP
        after[box.last] += BOX_STEP
        margins.append((before[box.first], after[box.last]))
    gaps = [MARGIN + before[0]]
    gaps += [left + WORD_GAP + right for left, right in zip(after, before[1:], strict=False)]
    centres, widths = place(
        arcs,
        [max(em_width(text) * size for text, size, _ in row) for row in rows],
        gaps,
        [em_width(word.deprel or "") * SMALL_SIZE + 2 * CORNER + 10 for word in words],
    )

    top = MARGIN + LEVEL * max((arc.level for arc in arcs), default=0) + 6
    bottom = top + 8 + ROW * max(map(len, rows))
    parts = []
    for box, (left, right) in zip(boxes, reversed(margins), strict=True):
        start = centres[box.first] - widths[box.first] / 2 - left
        end = centres[box.last] + widths[box.last] / 2 + right
        parts.append(_box(box, start, end, top, bottom + box.nesting * BOX_STEP))
    parts += _arcs(arcs, words, wrong, top)
    parts += map(_word, _hovers(words), rows, centres, [top] * len(words))
    return _Drawing(
        centres[-1] + widths[-1] / 2 + after[-1] + MARGIN,
        bottom + max((box.nesting for box in boxes), default=0) * BOX_STEP + MARGIN,
        "\n".join(parts),
    )


def _rows(word: Word) -> list[tuple[str, int, str]]:
    """The text, size and colour of each line that shows a word."""
    rows = [(word.form, FORM_SIZE, INK), (word.upos or "", SMALL_SIZE, MUTED)]
    if sense := sense_name(word):
        rows.append((sense, SMALL_SIZE, SENSE))
    return rows


def _hovers(words: list[Word]) -> Iterator[list[str | None]]:
    """The lines that appear when the pointer rests on each word."""
    senses = [word.sense for word in words]
    try:
        definitions = [sense.definition if sense else None for sense in senses]
    except MissingCorpusError:
        definitions = ["(definitions need: python -m nltk.downloader wordnet)"] * len(words)
    for word, sense, definition in zip(words, senses, definitions, strict=True):
        grammar = " ".join(filter(None, (word.lemma or word.form, word.xpos, word.feats)))
        if sense is None:
            yield [grammar]
        else:
            probability = None if sense.probability is None else f"{sense.probability:.0%}"
            yield [
                grammar,
                " ".join(filter(None, (sense.key, word.subtag, probability))),
                definition,
            ]


def _word(
    hover: list[str | None], rows: list[tuple[str, int, str]], centre: float, top: float
) -> str:
    lines = "".join(
        f'<text x="{centre:.1f}" y="{top + 2 + ROW * row}" font-size="{size}" fill="{colour}">'
        f"{markup(text)}</text>"
        for row, (text, size, colour) in enumerate(rows, start=1)
    )
    title = "\n".join(map(markup, filter(None, hover)))
    return f'<g class="word"><title>{title}</title>{lines}</g>'


def _box(box: Box, start: float, end: float, top: float, bottom: float) -> str:
    fill, border = CORE if box.core else NON_CORE
    return (
        f'<rect class="component" x="{start:.1f}" y="{top}" width="{end - start:.1f}" '
        f'height="{bottom - top}" rx="5" fill="{fill}" stroke="{border}">'
        f"<title>{markup(box.name)}</title></rect>"
    )


def _arcs(arcs: list[Arc], words: list[Word], wrong: Collection[int], top: float) -> Iterator[str]:
    # The highest come first, so that a crossing line passes under a lower arc's label.
    for arc in sorted(arcs, key=lambda arc: -arc.level):
        word = words[arc.dependent]
        mark = "wrong" if word.id in wrong else "doubtful" if is_doubtful(word) else None
        colour = MARKS[mark] if mark else ARC
        source = words[arc.head].form if word.head else "ROOT"
        title = f"{source} \u2192 {word.form}"
        if word.confidence is not None:
            title += f", confidence {word.confidence:.0%}"

        start, end, height = arc.head_x, arc.dependent_x, top - 2 - LEVEL * arc.level
        turn = CORNER if end > start else -CORNER
        path = f"M{end:.1f} {height}"
        if word.head:
            path = (
                f"M{start:.1f} {top - 2}V{height + CORNER}q0 {-CORNER} {turn} {-CORNER}"
                f"H{end - turn:.1f}q{turn} 0 {turn} {CORNER}"
            )
        dashes = ' stroke-dasharray="4 3"' if mark == "doubtful" else ""
        label = word.deprel or ""
        middle, label_width = (start + end) / 2, em_width(label) * SMALL_SIZE + 4
        yield (
            f'<g class="arc{f" {mark}" if mark else ""}" fill="{colour}">'
            f"<title>{markup(title)}</title>"
            f'<path d="{path}V{top - 7}" fill="none" stroke="{colour}" '
            f'stroke-width="{1.8 if mark == "wrong" else 1.1}"{dashes}/>'
            f'<path d="M{end:.1f} {top - 1}l-3 -7h6z"/>'
            f'<rect x="{middle - label_width / 2:.1f}" y="{height - 7}" '
            f'width="{label_width:.1f}" height="13" fill="#fff"/>'
            f'<text x="{middle:.1f}" y="{height + 3}">{markup(label)}</text></g>'
        )
