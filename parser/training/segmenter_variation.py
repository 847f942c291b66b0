"""Rewrite training sentences as other writers would have typed them."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from random import Random

import regex

from parser.training.segmenter_examples import Example, GoldToken

_STOPS = regex.compile(r"\p{STerm}+")
_LEANS_LEFT = regex.compile(r"[\p{STerm}\p{Term}\p{Pe}]+")
_LEANS_RIGHT = regex.compile(r"\p{Ps}")
_PRINTED = {"--": "—", "---": "—", "...": "…"}

# The share of sentences that is changed in each way.
_NEW_PARAGRAPH = 0.1
_NO_PARAGRAPH = 0.05
_LOWER_CASE = 0.04
_NO_SPACE = 0.005
_FINAL_NUMBER = 0.015
_ONE_WORD = 0.08
_CITATION = 0.01
_EXCLAIMED = 0.15
_TYPESET = 0.25


def varied(
    examples: Iterable[Example], random: Random, no_stop: float, respace: bool
) -> Iterator[Example]:
    """A share `no_stop` loses its full stop. `respace` is for a treebank that has no spacing."""
    for tokens, opens_paragraph in examples:
        tokens = list(tokens)
        if respace and random.random() < 0.5:
            tokens = _spaced_naturally(tokens)
        if len(tokens) > 1 and _STOPS.fullmatch(tokens[-1].form):
            if random.random() < _FINAL_NUMBER:
                # Or else "3." is only ever seen to number a list.
                number = str(random.choice([random.randrange(10), random.randrange(300) / 10]))
                tokens[-2] = GoldToken(number, tokens[-2].space)
            elif tokens[1].form == "," and len(tokens) > 4 and random.random() < _ONE_WORD:
                # "No, we left." gives "No." and "We left."
                yield Example([tokens[0], tokens[-1]], opens_paragraph)
                first = tokens[2]._replace(form=tokens[2].form.capitalize())
                tokens, opens_paragraph = [first, *tokens[3:]], False
            elif random.random() < no_stop:
                tokens[-2:] = [tokens[-2]._replace(space=tokens[-1].space or tokens[-2].space)]
            elif random.random() < _NO_SPACE:
                tokens[-1] = tokens[-1]._replace(space="")
        if random.random() < _EXCLAIMED:
            _exclaim(tokens, random)
        if random.random() < _CITATION:
            _cite(tokens, random)
        if random.random() < _LOWER_CASE:
            stop = random.choice([1, len(tokens)])
            tokens[:stop] = [token._replace(form=token.form.lower()) for token in tokens[:stop]]
        if random.random() < _TYPESET:
            tokens = [
                token._replace(form=_PRINTED[token.form]) if token.form in _PRINTED else token
                for token in tokens
            ]
        flips = random.random() < (_NO_PARAGRAPH if opens_paragraph else _NEW_PARAGRAPH)
        yield Example(tokens, opens_paragraph != flips)


def _spaced_naturally(tokens: list[GoldToken]) -> list[GoldToken]:
    return [
        token._replace(space="")
        if _LEANS_RIGHT.fullmatch(token.form) or _LEANS_LEFT.fullmatch(following.form)
        else token
        for token, following in pairwise(tokens)
    ] + tokens[-1:]


def _exclaim(tokens: list[GoldToken], random: Random) -> None:
    """Make ``"Go!" Al said.`` of ``"Go," Al said.``, which is still one sentence."""
    for place, (token, following) in enumerate(pairwise(tokens)):
        if token.form == "," and not token.space and following.form in ('"', "”"):
            tokens[place] = token._replace(form=random.choice("?!"))
            return


def _cite(tokens: list[GoldToken], random: Random) -> None:
    """Put a "[12]" after a word or after the full stop, as articles do."""
    place = random.choice([len(tokens), len(tokens), random.randint(1, len(tokens))]) - 1
    before = tokens[place]
    tokens[place : place + 1] = [
        before._replace(space=random.choice(["", " "])),
        GoldToken("[", ""),
        GoldToken(str(random.randint(1, 40)), ""),
        GoldToken("]", before.space),
    ]
