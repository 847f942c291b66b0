"""Results as a Markdown table and as a chart."""

import platform
import re
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

HEADER = """\
| Measurement | Words | treesense | Compared with | Ratio | Target |
|---|--:|--:|---|--:|---|"""


class Row(NamedTuple):
    name: str
    n_words: int | None
    value: float
    unit: str
    peer: str | None = None
    peer_value: float | None = None
    target: float | None = None  # the least `ratio`
    limit: float | None = None  # the greatest `value`

    @property
    def ratio(self):
        """How many times better than the peer: a higher rate, or less time or memory."""
        ratio = self.value / self.peer_value
        return ratio if self.unit.endswith("/s") else 1 / ratio


def format_row(row):
    def amount(value):
        return f"{value:,.0f} {row.unit}" if value >= 100 else f"{value:.3g} {row.unit}"

    target = ""
    if row.target:
        target = f"{row.target}×" + " **missed**" * (row.ratio < row.target)
    if row.limit:
        target = f"under {amount(row.limit)}" + " **missed**" * (row.value >= row.limit)
    words = f"{row.n_words:,}" if row.n_words else ""
    peer = (f"{row.peer}: {amount(row.peer_value)}", f"{row.ratio:.2f}×") if row.peer else ("", "")
    return f"| {' | '.join([row.name, words, amount(row.value), *peer, target])} |"


def describe_machine():
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"{processor[1] if processor else platform.machine()}, Python {platform.python_version()}, "
        f"ONNX Runtime {version('onnxruntime')}. Wall time on one core, except where stated."
    )


def draw_chart(rows, path):
    """A bar for each comparison, with a tick at its target."""
    import matplotlib
    from matplotlib.figure import Figure

    rows = [row for row in rows if row.peer]
    figure = Figure(figsize=(8.5, 1 + 0.3 * len(rows)), layout="constrained")
    axes = figure.subplots()
    for place, row in enumerate(rows):
        axes.barh(place, row.ratio, color="#3b6ea5")
        if row.target:
            axes.vlines(row.target, place - 0.45, place + 0.45, color="#d9480f", linewidth=2)
        axes.text(max(row.ratio, row.target or 0), place, f"  {row.ratio:.1f}×", va="center")
    axes.set_yticks(range(len(rows)), map(_label, rows))
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_xlabel("Times as good as the peer (orange: target)")
    axes.invert_yaxis()
    axes.margins(x=0.12, y=0.01)
    axes.spines[["top", "right"]].set_visible(False)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "treesense"}):
        figure.savefig(path, metadata={"Date": None})


def _label(row):
    words = f", {row.n_words:,} words" if row.n_words else ""
    return f"{row.name.replace('`', '')}{words} / {row.peer.partition(',')[0]}"
