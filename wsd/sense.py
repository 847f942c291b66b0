"""One sense of a word."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Sense:
    """A sense key such as ``bank%1:14:00::``, its synset's name and its probability.

    A sense that was read from a file has no probability.
    """

    key: str
    synset: str | None = None
    probability: float | None = None
