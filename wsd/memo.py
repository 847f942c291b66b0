"""A bounded cache for what is looked up once for every word."""

from collections.abc import Callable
from itertools import islice
from typing import Any, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


def earliest(cache: dict[Key, Value], size: int) -> dict[Key, Value]:
    """What stays of a cache that has outgrown `size`. Common words are those that came early.

    Emptying it would cost more misses, and would let the heap drift up as all is made anew.
    """
    return dict(islice(cache.copy().items(), size * 2 // 3))  # other threads may be adding to it


class Memo(dict[tuple[Any, ...], Value]):
    """``memo[arguments]`` is ``function(*arguments)``.

    It is smaller and quicker than `functools.lru_cache`, which reorders its entries.
    """

    def __init__(self, function: Callable[..., Value], size: int = 25_000) -> None:
        self._function, self._size = function, size

    def __missing__(self, arguments: tuple[Any, ...]) -> Value:
        if len(self) >= self._size:
            kept = earliest(self, self._size)
            self.clear()
            self.update(kept)
        value = self[arguments] = self._function(*arguments)
        return value

    def map(self, *columns: Any) -> list[Value]:
        return list(map(self.__getitem__, zip(*columns, strict=True)))
