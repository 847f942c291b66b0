"""The error analysis as one page that needs no script and no other file."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from parser.evaluation import analysis, maxent
from parser.evaluation.bootstrap import RESAMPLES, Difference
from parser.evaluation.scores import Comparison, Score, percent
from parser.views.glyphs import markup
from parser.views.svg import render_svg

N_CONFUSIONS, N_WORST = 15, 10


def render_report(
    comparison: Comparison,
    conditions: NDArray[np.int64],
    names: Mapping[str, str],
    differences: Mapping[str, Difference] | None = None,
) -> str:
    """The page. `conditions` is from `analysis.condition_counts`; `names` says what was scored."""
    scores, gold = comparison.scores(), comparison.gold
    facts = {**names, "Size": f"{len(gold):,} words in {len(gold.sentences):,} sentences"}
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>Error analysis</title>\n<style>\n{_STYLE}</style>",
            "<h1>Error analysis</h1>\n<dl>",
            *(f"<dt>{markup(name)}<dd>{markup(value)}" for name, value in facts.items()),
            '</dl>\n<div class="columns">',
            _section("Scores", _score_table("Measure", scores.measures)),
            _against(differences) if differences else "",
            _section(
                "LAS by arc length", _score_table("Words", analysis.by_arc_length(comparison))
            ),
            _section(
                "LAS by sentence length",
                _score_table("Words", analysis.by_sentence_length(comparison)),
            ),
            _conditions(conditions),
            _section("LAS by relation", _score_table("Relation", scores.relations)),
            _confusions(comparison),
            "</div>",
            _worst(comparison),
            "</html>\n",
        ]
    )


def _against(differences: Mapping[str, Difference]) -> str:
    rows = [
        (name, system, other, f"{system - other:+.2f}", f"{low:+.2f} to {high:+.2f}")
        for name, (system, other, low, high) in differences.items()
    ]
    return _section(
        "Against the other system",
        _table(("Measure", "System", "Other", "Difference", "95% interval"), rows),
        f"<p>From {RESAMPLES:,} paired resamples of the sentences. An interval that holds 0 "
        "does not tell the systems apart.</p>",
    )


def _confusions(comparison: Comparison) -> str:
    pairs = analysis.confusions(comparison, N_CONFUSIONS)
    rows = [(f"{gold} → {system}", *counts) for gold, system, *counts in pairs]
    table = _table(("Gold → system", "Words", "With the right head"), rows)
    return _section("Commonest confusions", table if rows else "<p>None.</p>")


def _conditions(counts: NDArray[np.int64]) -> str:
    rates = []
    for axis, name in enumerate(analysis.CONDITIONS[1:], start=1):
        without, having = np.moveaxis(counts, axis, 0)
        rates.append((name, int(having.sum()), _error_rate(having), _error_rate(without)))
    entropy = maxent.entropies(counts)
    shares = maxent.shares(entropy)
    orders = [
        (str(order), f"{bits:.5f}", 100 * shares[order] if order in shares else "")
        for order, bits in enumerate(entropy, start=1)
    ]
    bars = [0.0, *(100 * share for share in shares.values())]
    return _section(
        "Conditions that act together",
        _table(("Condition", "Words", "% wrong head with it", "without it"), rates),
        f"<p>A long arc reaches {analysis.LONG_ARC} words or more. With a wrong head, that makes "
        "five attributes of each word. The model of order k keeps what every k of them do "
        "together and is otherwise as random as can be. Their multi-information, H[1] − H[5], is "
        f"{max(entropy[0] - entropy[-1], 0):.5f} bits.</p>",
        _table(("Order k", "H[k] in bits", "% of multi-information"), orders, bars),
    )


def _error_rate(counts: NDArray[np.int64]) -> float | str:
    return percent(float(counts[1].sum()), float(counts.sum())) if counts.any() else "–"


def _worst(comparison: Comparison) -> str:
    figures = []
    for (sentence, wrong), theirs in analysis.worst_sentences(comparison, N_WORST):
        name = sentence.sent_id or (f"Line {sentence.line}" if sentence.line else "")
        system = "".join(render_svg(one, wrong=ids, components=False) for one, ids in theirs)
        figures.append(
            f"<figure><figcaption><b>{markup(name)}</b> {len(wrong)} of {len(sentence)} wrong"
            f'<p dir="auto">{markup(sentence.text)}</p></figcaption>\n<div class="trees">'
            f"<h3>Gold</h3><div>{render_svg(sentence, wrong=wrong, components=False)}</div>\n"
            f"<h3>System</h3><div>{system}</div></div></figure>"
        )
    legend = "The other tree lacks the red arcs. A dashed arc is right, but the model doubted it."
    note = legend if figures else "There are no errors."
    return _section("Worst sentences", f"<p>{note}</p>", *figures)


def _section(title: str, *parts: str) -> str:
    return "\n".join([f"<section><h2>{title}</h2>", *parts, "</section>"])


def _score_table(heading: str, scores: Mapping[str, Score]) -> str:
    rows = [(name, s.gold, s.system, s.precision, s.recall, s.f1) for name, s in scores.items()]
    headings = (heading, "Gold", "System", "Precision", "Recall", "F1")
    return _table(headings, rows, [score.f1 for score in scores.values()])


def _table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], bars: Sequence[float] = ()
) -> str:
    """`bars` gives each row a bar of that length, in percent."""
    lines = ["<tr>" + "".join(f"<th>{heading}" for heading in headings) + "<th>" * bool(bars)]
    for index, row in enumerate(rows):
        bar = f'<td class="bar"><i style="width:{bars[index]:.1f}%"></i>' if bars else ""
        lines.append("<tr>" + "".join(f"<td>{_cell(value)}" for value in row) + bar)
    return "\n".join(["<table>", *lines, "</table>"])


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2f}"
    return f"{value:,}" if isinstance(value, int) else markup(str(value))


_STYLE = """\
body { font: 15px/1.4 Helvetica, Arial, sans-serif; color: #1f2328; background: #fff; margin: 2em }
h2 { font-size: 1.15em; margin: 0 0 .4em }
h3 { font-size: .85em; margin: .5em 0 0; color: #59636e; position: sticky; left: 0 }
dl { display: grid; grid-template-columns: max-content auto; gap: 0 1em; margin-bottom: 2em }
dt { color: #59636e } dd { margin: 0; overflow-wrap: anywhere }
.columns { columns: 34em; column-gap: 3em }
.columns section { break-inside: avoid; overflow-x: auto; padding-bottom: 2em }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { text-align: right; padding: .15em .5em; border-bottom: 1px solid #e4e8ec }
th:first-child, td:first-child { text-align: left; padding-left: 0 }
.bar { width: 6em } .bar i { display: block; height: .7em; background: #5b84b8 }
figure { margin: 1.5em 0; border-top: 1px solid #d1d9e0; padding-top: .7em }
figure p { margin: .3em 0; overflow-wrap: anywhere }
.trees { overflow-x: auto } .trees div { white-space: nowrap }
"""
