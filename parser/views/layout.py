"""The geometry of an arc diagram: how high each arc runs and where it meets its words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

PORT_GAP = 7.0
"""The distance between the arcs that meet one word."""


@dataclass(slots=True)
class Arc:
    """An arc between two word positions, counted from 0. The root's has itself as its head."""

    dependent: int
    head: int
    level: int = 0
    dependent_x: float = 0.0
    head_x: float = 0.0

    @property
    def span(self) -> tuple[int, int]:
        return min(self.head, self.dependent), max(self.head, self.dependent)


def stack_arcs(heads: Sequence[int | None]) -> list[Arc]:
    """The arcs, shortest first, each a level above every shorter arc that it covers or crosses."""
    arcs = [Arc(position, head - 1) for position, head in enumerate(heads) if head]
    arcs.sort(key=lambda arc: abs(arc.head - arc.dependent))
    skyline = [0] * len(heads)  # the highest level over the gap after each word
    for arc in arcs:
        left, right = arc.span
        arc.level = max(skyline[left:right], default=0) + 1
        skyline[left:right] = [arc.level] * (right - left)
    top = max(skyline, default=0) + 1
    return arcs + [Arc(position, position, top) for position, head in enumerate(heads) if head == 0]


def place(
    arcs: Sequence[Arc], widths: Sequence[float], gaps: Sequence[float], labels: Sequence[float]
) -> tuple[list[float], list[float]]:
    """Set the ends of the arcs, and return each word's centre and width.

    `gaps` is the least room before each word, and `labels` the length that each word's arc needs.
    """
    widths = _spread_ends(arcs, widths)
    gaps = list(gaps)
    for arc in arcs:
        left, right = arc.span
        direction = 1 if arc.head == right else -1
        length = sum(widths[left : right + 1]) - (widths[left] + widths[right]) / 2
        length += sum(gaps[left + 1 : right + 1]) + direction * (arc.head_x - arc.dependent_x)
        if left < right and length < labels[arc.dependent]:
            gaps[right] += labels[arc.dependent] - length
    ends = accumulate(gap + width for gap, width in zip(gaps, widths, strict=True))
    centres = [end - width / 2 for end, width in zip(ends, widths, strict=True)]
    for arc in arcs:
        arc.dependent_x += centres[arc.dependent]
        arc.head_x += centres[arc.head]
    return centres, widths


def _spread_ends(arcs: Sequence[Arc], widths: Sequence[float]) -> list[float]:
    """Give each end its own offset from its word's centre, and widen the words that need it.

    Higher arcs go nearer the middle, so that arcs which share a word never cross.
    """
    ends: list[list[tuple[int, int, Arc]]] = [[] for _ in widths]
    for arc in arcs:
        left, right = arc.span
        if left == right:
            ends[left].append((0, 0, arc))
        else:
            ends[left].append((1, -arc.level, arc))
            ends[right].append((-1, arc.level, arc))
    for position, meeting in enumerate(ends):
        for rank, (_, _, arc) in enumerate(sorted(meeting, key=lambda end: end[:2])):
            offset = (rank - (len(meeting) - 1) / 2) * PORT_GAP
            if arc.dependent == position:
                arc.dependent_x = offset
            if arc.head == position:
                arc.head_x = offset
    return [max(width, len(met) * PORT_GAP) for width, met in zip(widths, ends, strict=True)]
