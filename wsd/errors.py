"""The errors that `wsd` raises on purpose. The command line prints them and exits 2."""

from os import PathLike


class WsdError(Exception):
    """Base of every error in this package that names its cause for the user."""


class DataError(WsdError, ValueError):
    """A corpus or model file that cannot be used, shown as ``source:line: cause``."""

    def __init__(self, cause: str, source: str | PathLike[str], line: int | None = None) -> None:
        super().__init__(cause, source, line)
        self.cause, self.source, self.line = cause, source, line

    def __str__(self) -> str:
        place = f"{self.source}:{self.line}" if self.line else self.source
        return f"{place}: {self.cause}"


class MissingCorpusError(WsdError, LookupError):
    """An NLTK corpus that is not installed, or not in the version that we need."""


class UnknownSenseError(WsdError, LookupError):
    """A sense key that WordNet does not have."""
