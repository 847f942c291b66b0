"""One sense of a word."""

from dataclasses import dataclass
from typing import Any

from wsd import wordnet
from wsd.errors import UnknownSenseError


@dataclass(frozen=True, slots=True)
class Sense:
    """A sense key such as ``bank%1:14:00::``, its synset's name and its probability.

    A sense that was read from a file has no probability, and a user's own sense has no synset.
    """

    key: str
    synset: str | None = None
    probability: float | None = None

    @property
    def definition(self) -> str | None:
        """WordNet's gloss, or None if the key is not WordNet's.

        Raises `MissingCorpusError`, which says what to install, if NLTK has no WordNet 3.0.
        """
        return wordnet.definition_of(self.key)

    def to_nltk(self) -> Any:
        """The sense's `Synset` in NLTK's WordNet."""
        synset = wordnet.synset_of(self.key)
        if synset is None:
            raise UnknownSenseError(f"{self.key} is not a sense key of {wordnet.VERSION}")
        return synset
