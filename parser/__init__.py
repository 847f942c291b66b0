"""treesense: dependency parsing and word-sense disambiguation.

>>> from parser import parse
>>> [word.deprel for word in parse("Birds sing.").words]
['nsubj', 'root', 'punct']
"""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

from parser.document import Document, Sentence, Token, Word
from parser.errors import InputError, MissingExtraError, ModelError, TreesenseError
from wsd.sense import Sense

if TYPE_CHECKING:
    from os import PathLike

    from parser.formats.sources import Source
    from parser.pipeline import Pipeline

__all__ = [
    "Document",
    "InputError",
    "MissingExtraError",
    "ModelError",
    "Pipeline",
    "Sense",
    "Sentence",
    "Token",
    "TreesenseError",
    "Word",
    "load",
    "parse",
]


def load(name: str | PathLike[str] = "en", **options: Any) -> Pipeline:
    """Open a bundled model or a model folder. `Pipeline` lists the options."""
    from parser.pipeline import Pipeline

    return Pipeline(name, **options)


def parse(source: Source, *, input: str = "text") -> Document:
    """Parse text, token lists, a `Document` or a ``conllu.TokenList`` with the English model."""
    return _english()(source, input=input)


@cache
def _english() -> Pipeline:
    return load("en")


def __getattr__(name: str) -> Any:
    """`Pipeline` brings numpy with it, which reading CoNLL-U and ``--help`` do without."""
    if name != "Pipeline":
        raise AttributeError(f"module 'parser' has no attribute {name!r}")
    from parser.pipeline import Pipeline

    return Pipeline
