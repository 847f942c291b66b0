"""A model in memory: its description, its word lists and a back end that runs it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import filterfalse
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from parser.extras import require_extra
from parser.runtime.description import Description
from parser.runtime.folder import read_description, reading
from parser.runtime.speller import Speller
from parser.runtime.stages import Backend
from parser.text.vocabulary import VOCABULARY, Vocabulary
from wsd.inventory import Inventory
from wsd.memo import earliest

_CACHED_WORDS = 22_000


@dataclass(eq=False)
class Model:
    description: Description
    speller: Speller
    vocabulary: Vocabulary
    backend: Backend
    inventory: Inventory | None = None
    _rows: dict[str, bytes] = field(default_factory=dict)  # bytes join faster than arrays

    @classmethod
    def load(cls, folder: Path, *, device: str = "cpu", senses: bool = True) -> Model:
        description = read_description(folder)
        inventory = Inventory.load(folder) if senses and description.has_senses else None
        backend = _open_backend(folder, description, device)
        with reading(folder / VOCABULARY):
            vocabulary = Vocabulary.load(folder)
        return cls(description, Speller.load(folder), vocabulary, backend, inventory)

    def embed(self, forms: Iterable[str]) -> Callable[[Iterable[str]], NDArray[Any]]:
        """Embed normalised `forms`. The result gives the rows of any of them, end to end."""
        # A full cache is swapped rather than cut, so that other threads keep what they hold.
        if len(self._rows) > _CACHED_WORDS:
            self._rows = earliest(self._rows, _CACHED_WORDS)
        cache = self._rows
        new = list(dict.fromkeys(filterfalse(cache.__contains__, forms)))
        step = self.backend.batch_words // 4
        for start in range(0, len(new), step):
            some = new[start : start + step]
            (rows,) = self.backend.run("embed", *self.speller.spell(some))
            cache.update(zip(some, map(np.ndarray.tobytes, rows), strict=True))
        dtype = np.float32 if self.description.network.transformer is None else np.int64
        return lambda wanted: np.frombuffer(b"".join(map(cache.__getitem__, wanted)), dtype)


def _open_backend(folder: Path, description: Description, device: str) -> Backend:
    if description.network.transformer is not None:
        require_extra("accurate", f"the model {folder.name}")
    elif device != "cpu":
        require_extra("train", f"device {device}")
    else:
        from parser.runtime.onnx_backend import OnnxBackend

        return OnnxBackend(folder)
    from parser.network.devices import find_device
    from parser.network.weights import load_network
    from parser.runtime.torch_backend import TorchBackend

    return TorchBackend(load_network(folder, description, find_device(device)))
