"""Arc diagrams in HTML: a fragment for notebooks and other pages, and a whole page."""

from collections.abc import Iterable, Iterator, Sequence

from parser.document import Sentence
from parser.views.glyphs import markup
from parser.views.svg import CORE, DOUBT, MARKS, NON_CORE, SENSE, render_svg

FRAGMENT_SENTENCES = 50
"""The most sentences in a fragment: a notebook that held a corpus's pictures would not open."""

_SWATCH = '<span style="background:{};border:1px solid {};color:#1f2328;padding:0 .3em">{}</span>'
LEGEND = (
    f'<p class="legend" style="font-size:.85em">{_SWATCH.format(*CORE, "core component")} '
    f"{_SWATCH.format(*NON_CORE, 'non-core component')} "
    f'<span style="color:{MARKS["doubtful"]}">- - - confidence under {DOUBT:.0%}</span> '
    f'<span style="color:{SENSE}">sense.n.01</span> (point at a word for its definition)</p>'
)


def render_fragment(sentences: Sequence[Sentence]) -> str:
    """The first sentences as figures, with a count of any that are left out."""
    parts = [_figure(sentence) for sentence in sentences[:FRAGMENT_SENTENCES]]
    if len(sentences) > FRAGMENT_SENTENCES:
        parts.append(
            f"<p>Showing the first {FRAGMENT_SENTENCES} of {len(sentences):,} sentences.</p>"
        )
    return "".join(parts)


def render_page(sentences: Iterable[Sentence]) -> Iterator[str]:
    """A self-contained page with every sentence, in pieces."""
    yield (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        "<title>Dependency trees</title>\n"
        f'<body style="font-family:Helvetica,Arial,sans-serif;margin:1.5em">\n{LEGEND}\n'
    )
    yield from map(_figure, sentences)
    yield "</body>\n</html>\n"


def _figure(sentence: Sentence) -> str:
    name = f"<b>{markup(sentence.sent_id)}</b> " if sentence.sent_id else ""
    # The classes stop a notebook's MathJax from reading "$5 and $6" as a formula.
    return (
        '<figure class="tex2jax_ignore mathjax_ignore" style="margin:0 0 1.5em">\n'
        f'<figcaption dir="auto">{name}{markup(sentence.text)}</figcaption>\n'
        '<div style="overflow-x:auto"><div style="width:max-content">'
        f"{render_svg(sentence)}</div></div>\n</figure>\n"
    )
