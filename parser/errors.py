"""The errors that treesense raises on purpose. The command line prints them and exits 2."""


class TreesenseError(Exception):
    """Base of every error that names its cause for the user."""


class InputError(TreesenseError, ValueError):
    """Input that cannot be used, shown as ``source:line: cause``."""

    def __init__(self, cause: str, source: str | None = None, line: int | None = None) -> None:
        super().__init__(cause, source, line)
        self.cause, self.source, self.line = cause, source, line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.source, self.line) if part is not None)
        return f"{place}: {self.cause}" if place else self.cause


class ModelError(TreesenseError):
    """A model that is missing, damaged or too new."""


class MissingExtraError(TreesenseError, ImportError):
    """A feature whose optional dependencies are not installed."""


class WorkerError(TreesenseError):
    """Workers that died, or a cluster that cannot be used."""
