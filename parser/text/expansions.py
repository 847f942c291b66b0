"""Turn a token into its words, once the network has said that it holds several."""

from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

from parser.text.characters import split_graphemes
from parser.text.normalise import normalise

MAX_AFFIX_GRAPHEMES = 8


class Part(NamedTuple):
    """A word, and where it lies in its token."""

    form: str
    start: int
    end: int


@dataclass(frozen=True)
class Expansions:
    """What a treebank's tokens stand for. All strings are folded; see `fold`."""

    words: dict[str, list[str]]  # "won't": ["wo", "n't"], "du": ["de", "le"]
    apart: list[str]  # those that are separate tokens, such as "alot", and so get no range
    # For unseen tokens: how well each affix is attested, and its words.
    prefixes: dict[str, tuple[float, list[str]]]
    suffixes: dict[str, tuple[float, list[str]]]

    def expand(self, token: str) -> list[Part]:
        """The words of `token` in the user's own characters, or nothing if no rule fits."""
        pieces = split_graphemes(token)
        folded = list(map(fold, pieces))
        words = self.words.get("".join(folded)) or self._by_affix(folded)
        if not words:
            return []
        offsets = dict(
            zip(
                accumulate(map(len, folded), initial=0),
                accumulate(map(len, pieces), initial=0),
                strict=True,
            )
        )
        cuts = list(accumulate(map(len, words), initial=0))
        if "".join(words) == "".join(folded) and all(cut in offsets for cut in cuts):
            spans = pairwise(offsets[cut] for cut in cuts)
            return [Part(token[start:end], start, end) for start, end in spans]
        if token.isupper():
            words = [word.upper() for word in words]
        elif token[0].isupper():
            words = [words[0].capitalize(), *words[1:]]
        return [Part(word, 0, len(token)) for word in words]

    def _by_affix(self, folded: list[str]) -> list[str]:
        options: list[tuple[float, list[str]]] = [(0.0, [])]
        for size in range(1, min(MAX_AFFIX_GRAPHEMES + 1, len(folded))):
            if rule := self.prefixes.get("".join(folded[:size])):
                options.append((rule[0], [*rule[1], "".join(folded[size:])]))
            if rule := self.suffixes.get("".join(folded[-size:])):
                options.append((rule[0], ["".join(folded[:-size]), *rule[1]]))
        return max(options)[1]


def fold(form: str) -> str:
    """Normalised and in lower case."""
    if form.isascii():
        return form.lower()
    return "".join(normalise(piece).lower() for piece in split_graphemes(form))
