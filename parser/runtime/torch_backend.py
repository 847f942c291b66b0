"""The torch back end, for GPUs, transformer models and a network in training."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import numpy as np
import torch

from parser.network.int8_layers import Int8Layer
from parser.network.model import Network
from parser.runtime.stages import STAGES

_STAY_ON_DEVICE = ("states", "vectors")


class TorchBackend:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._device = next(network.parameters()).device
        self._is_int8 = any(isinstance(module, Int8Layer) for module in network.modules())
        self.pads = self._device.type != "cpu"
        self.batch_words = 16_384 if self.pads else 1024
        self.chunk_words = 64_000 if self.pads else 32_000

    def run(self, stage: str, *inputs: Any) -> list[Any]:
        tensors = [
            torch.tensor(value, device=self._device) if isinstance(value, np.ndarray) else value
            for value in inputs
        ]
        with torch.no_grad(), _one_thread() if self._is_int8 else nullcontext():
            outputs = getattr(self._network, stage)(*tensors)
        return [
            output if name in _STAY_ON_DEVICE else _to_numpy(output)
            for name, output in zip(STAGES[stage].outputs, outputs, strict=True)
        ]


@contextmanager
def _one_thread() -> Iterator[None]:
    """The int8 products use one core, and torch's idle threads would only spin beside it."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def _to_numpy(tensor: torch.Tensor) -> Any:
    return (tensor.float() if tensor.is_floating_point() else tensor).cpu().numpy()
