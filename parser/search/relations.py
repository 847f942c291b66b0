"""The relations between two words. Each lists its (source, target) pairs for given targets."""

from collections.abc import Callable, Iterable, Iterator

from parser.document import Sentence

Pairs = Iterable[tuple[int, int]]
Relate = Callable[[Sentence, set[int], set[int]], Pairs]
"""Takes a sentence, the ids of the targets, and the ids of the words whose arc has the label."""


def _governs(sentence: Sentence, targets: set[int], labelled: set[int]) -> Pairs:
    return [(head, word) for word in targets & labelled if (head := sentence.heads[word - 1])]


def _depends(sentence: Sentence, targets: set[int], labelled: set[int]) -> Pairs:
    heads = sentence.heads
    return [(word, head) for word in labelled if (head := heads[word - 1]) and head in targets]


def _dominates(sentence: Sentence, targets: set[int], labelled: set[int]) -> Pairs:
    """As in Semgrex, the label is that of the chain's lowest arc."""
    return [(head, word) for word in targets & labelled for _, head in _climb(sentence, word)]


def _descends(sentence: Sentence, targets: set[int], labelled: set[int]) -> Pairs:
    """As in Semgrex, the label is that of the chain's highest arc."""
    return [
        (word, head)
        for word in range(1, len(sentence) + 1)
        for child, head in _climb(sentence, word)
        if head in targets and child in labelled
    ]


def _climb(sentence: Sentence, word: int) -> Iterator[tuple[int, int]]:
    """The (dependent, head) arcs from a word up to the root."""
    heads = sentence.heads
    for _ in heads:  # bounded, because a user's edit may have made a cycle
        head = heads[word - 1] if word <= len(heads) else None
        if not head:
            return
        yield word, head
        word = head


def _ordered(sources: Callable[[int, int], range], *, siblings: bool = False) -> Relate:
    """The relation in which `sources(target, n_words)` stand to each target."""

    def relate(sentence: Sentence, targets: set[int], labelled: set[int]) -> Pairs:
        heads = sentence.heads
        return [
            (source, target)
            for target in targets
            for source in sources(target, len(heads))
            if not siblings or (heads[target - 1] and heads[source - 1] == heads[target - 1])
        ]

    return relate


def _previous(target: int, n_words: int) -> range:
    return range(max(target - 1, 1), target)


def _next(target: int, n_words: int) -> range:
    return range(target + 1, min(target + 1, n_words) + 1)


def _earlier(target: int, n_words: int) -> range:
    return range(1, target)


def _later(target: int, n_words: int) -> range:
    return range(target + 1, n_words + 1)


ARC_RELATIONS: dict[str, Relate] = {
    ">": _governs,
    "<": _depends,
    ">>": _dominates,
    "<<": _descends,
}
RELATIONS: dict[str, Relate] = {
    **ARC_RELATIONS,
    ".": _ordered(_previous),
    "-": _ordered(_next),
    "..": _ordered(_earlier),
    "--": _ordered(_later),
    "$+": _ordered(_previous, siblings=True),
    "$-": _ordered(_next, siblings=True),
    "$++": _ordered(_earlier, siblings=True),
    "$--": _ordered(_later, siblings=True),
    "==": _ordered(lambda target, n_words: range(target, target + 1)),
}
