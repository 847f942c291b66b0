"""A long sorted list of strings, held as one."""

from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence

import numpy as np

_BLOCK = 32  # lines that a search reads through


class SortedLines(Sequence[str]):
    """The lines of UTF-8 `text`, each ended by a line feed.

    As separate strings, WordNet's 150,000 lemmas would be slow to load and far larger.
    """

    def __init__(self, text: bytes | memoryview) -> None:
        self._text = b"\n" + text
        breaks = (np.frombuffer(self._text, np.uint8) == ord("\n")).nonzero()[0]
        self._breaks = array("i", breaks.astype(np.intc).tobytes())  # before each line, and last
        starts, ends = breaks[:-1:_BLOCK].tolist(), breaks[1::_BLOCK].tolist()
        self._firsts = [self._text[a + 1 : b] for a, b in zip(starts, ends, strict=True)]

    def __len__(self) -> int:
        return len(self._breaks) - 1

    def __getitem__(self, index: int) -> str:  # type: ignore[override]
        return self._text[self._breaks[index] + 1 : self._breaks[index + 1]].decode()

    def __contains__(self, line: object) -> bool:
        return self.find(f"{line}\n") >= 0

    def find(self, prefix: str) -> int:
        """The first line that starts with `prefix`, or -1. End it with "\\n" for a whole line."""
        key = prefix.encode("utf-8", "surrogatepass")
        first = max(bisect_right(self._firsts, key.removesuffix(b"\n")) - 1, 0) * _BLOCK
        breaks, text = self._breaks, self._text
        start, last = breaks[first], breaks[min(first + _BLOCK, len(breaks) - 1)]
        found = text.find(b"\n" + key, start, last + len(key) + 1)
        return first + text.count(b"\n", start, found) if found >= 0 else -1

    def starting_with(self, prefix: str) -> Iterator[str]:
        if (first := self.find(prefix)) >= 0:
            for index in range(first, len(self)):
                if not (line := self[index]).startswith(prefix):
                    break
                yield line
