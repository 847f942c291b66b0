"""Scores as a table for the terminal and as JSON."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING

from parser.evaluation.scores import Score, Scores

if TYPE_CHECKING:
    from parser.evaluation.bootstrap import Difference


def format_text(scores: Scores, differences: Mapping[str, Difference] | None = None) -> str:
    width = max(map(len, ["Sentences", *scores.relations]))
    lines = []
    for heading, rows in ("Measure", scores.measures), ("Relation", scores.relations):
        lines.append(f"{heading:{width}}  Precision  Recall      F1      Gold    System")
        lines += [
            f"{name:{width}}{s.precision:11.2f}{s.recall:8.2f}{s.f1:8.2f}{s.gold:10}{s.system:10}"
            for name, s in rows.items()
        ]
        lines.append("")
    if differences:
        lines.append(f"{'Against':{width}}     System   Other  Difference  95% interval")
        lines += [
            f"{name:{width}}{ours:11.2f}{other:8.2f}{ours - other:+12.2f}"
            f"  {low:+.2f} to {high:+.2f}"
            for name, (ours, other, low, high) in differences.items()
        ]
        lines.append("")
    return "\n".join(lines)


def format_json(scores: Scores, differences: Mapping[str, Difference] | None = None) -> str:
    record: dict[str, object] = {name: _record(score) for name, score in scores.measures.items()}
    record["relations"] = {name: _record(score) for name, score in scores.relations.items()}
    if differences:
        record["against"] = {name: value._asdict() for name, value in differences.items()}
    return json.dumps(record, indent=2, ensure_ascii=False) + "\n"


def _record(score: Score) -> dict[str, float]:
    names = "precision", "recall", "f1", "correct", "gold", "system"
    return {name: getattr(score, name) for name in names}
