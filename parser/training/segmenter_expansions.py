"""Learn what a treebank's multiword tokens stand for, and which affixes split off unseen ones."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from parser.text.expansions import Expansions, fold
from parser.training.segmenter_examples import Example

Words = tuple[str, ...]


def learn_expansions(examples: Iterable[Example]) -> Expansions:
    counts = Counter(
        (fold(token.form), tuple(map(fold, token.words)), token.has_range)
        for example in examples
        for token in example.tokens
        if token.words
    )
    # The commonest reading comes last, and so stays.
    chosen = {
        token: (words, ranged) for token, words, ranged in sorted(counts, key=counts.__getitem__)
    }
    spelled = {
        token: words
        for token, (words, ranged) in chosen.items()
        if ranged and "".join(words) == token
    }
    return Expansions(
        words={token: list(words) for token, (words, _) in chosen.items()},
        apart=[token for token, (_, has_range) in chosen.items() if not has_range],
        prefixes=_affixes(
            Counter(words[:-1] for words in spelled.values()), spelled, str.startswith
        ),
        suffixes=_affixes(Counter(words[1:] for words in spelled.values()), spelled, str.endswith),
    )


def _affixes(
    votes: Counter[Words], tokens: Mapping[str, Words], has: Callable[[str, str], bool]
) -> dict[str, tuple[float, list[str]]]:
    """Weigh each affix by how many tokens split there, and by their share of all that have it."""
    affixes = {}
    for words, count in reversed(votes.most_common(500)):
        if count > 1:
            affix = "".join(words)
            share = count / sum(has(token, affix) for token in tokens)
            affixes[affix] = (round(count * share, 2), list(words))
    return affixes
