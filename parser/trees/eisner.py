"""The best projective single-root tree (Eisner 1996). O(n³) time and O(n²) memory."""

import numpy as np

from parser.trees.arrays import Floats


def best_projective_trees(scores: Floats) -> list[list[int] | None]:
    """Heads for each of ``scores[batch, dependent (n), head (1 + n)]``.

    A sentence gets ``None`` if every projective tree needs a forbidden (-inf) arc.
    """
    chart = _fill_chart(scores)
    return [_trace(chart[..., index], arcs[:, 0]) for index, arcs in enumerate(scores)]


def _fill_chart(scores: Floats) -> Floats:
    """The best score of each kind of span, as ``[kind, width, position, batch]``.

    A "right" span has its head first and a "left" span last. An "arc" span ends in a dependent of
    its head; the others are complete. These are stored both by their first and by their last
    word, so that all splits of all spans of one width are two slices.
    """
    batch, n_words, _ = scores.shape
    chart = np.zeros((6, n_words, n_words, batch), scores.dtype)
    right_from, right_to, left_from, left_to, right_arc_from, left_arc_to = chart
    arcs = scores[:, :, 1:]
    for width in range(1, n_words):
        firsts, lasts = slice(n_words - width), slice(width, None)
        widening, narrowing = slice(width), slice(width - 1, None, -1)
        facing = (right_from[widening, firsts] + left_to[narrowing, lasts]).max(0)
        right_arc_from[width, firsts] = facing + arcs.diagonal(-width, 1, 2).T
        left_arc_to[width, lasts] = facing + arcs.diagonal(width, 1, 2).T
        right = right_arc_from[1 : width + 1, firsts] + right_to[narrowing, lasts]
        right_from[width, firsts] = right_to[width, lasts] = right.max(0)
        left = left_from[widening, firsts] + left_arc_to[width:0:-1, lasts]
        left_from[width, firsts] = left_to[width, lasts] = left.max(0)
    return chart


def _trace(chart: Floats, root_scores: Floats) -> list[int] | None:
    """Read one sentence's tree off its chart, finding each best split again."""
    right_from, right_to, left_from, left_to, right_arc_from, left_arc_to = chart
    totals = root_scores + left_from[:, 0] + right_to[::-1, -1]
    root = int(totals.argmax())
    if not np.isfinite(totals[root]):
        return None
    heads = [0] * len(totals)
    complete = [(root, 0), (root, len(heads) - 1)]  # (head, far end)
    while complete:
        head, end = complete.pop()
        width = abs(end - head)
        if not width:
            continue
        if head < end:
            splits = right_arc_from[1 : width + 1, head] + right_to[width - 1 :: -1, end]
            dependent = head + 1 + int(splits.argmax())
        else:
            splits = left_from[:width, end] + left_arc_to[width:0:-1, head]
            dependent = end + int(splits.argmax())
        heads[dependent] = head + 1
        first, last = sorted((head, dependent))
        splits = right_from[: last - first, first] + left_to[last - first - 1 :: -1, last]
        middle = first + int(splits.argmax())
        complete += [(dependent, end), (first, middle), (last, middle + 1)]
    return heads
