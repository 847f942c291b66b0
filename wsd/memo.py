"""A bounded cache for what is looked up once for every word."""

from collections.abc import Callable
from typing import Any, TypeVar

Value = TypeVar("Value")


class Memo(dict[tuple[Any, ...], Value]):
    """``memo[arguments]`` is ``function(*arguments)``. A full memo starts again.

    It is smaller and quicker than `functools.lru_cache`, which keeps its entries in order.
    """

    def __init__(self, function: Callable[..., Value], size: int = 25_000) -> None:
        self._function, self._size = function, size

    def __missing__(self, arguments: tuple[Any, ...]) -> Value:
        if len(self) >= self._size:
            self.clear()
        value = self[arguments] = self._function(*arguments)
        return value

    def map(self, *columns: Any) -> list[Value]:
        return list(map(self.__getitem__, zip(*columns, strict=True)))
