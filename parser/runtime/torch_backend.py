"""The torch back end, for GPUs, transformer models and a network in training."""

from typing import Any

import numpy as np
import torch

from parser.network.devices import fast_precision
from parser.network.model import Network
from parser.runtime.stages import STAGES

_STAY_ON_DEVICE = ("states", "vectors")


class TorchBackend:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._device = next(network.parameters()).device
        self.batch_words = 1024 if self._device.type == "cpu" else 16384
        self.chunk_words = 16_000 if self._device.type == "cpu" else 64_000

    def run(self, stage: str, *inputs: Any) -> list[Any]:
        tensors = [
            torch.tensor(value, device=self._device) if isinstance(value, np.ndarray) else value
            for value in inputs
        ]
        # Only a transformer is slow enough to be worth bf16's rounding.
        rounded = self._network.description.network.transformer is not None
        with torch.no_grad(), fast_precision(self._device, enabled=rounded):
            outputs = getattr(self._network, stage)(*tensors)
        return [
            output if name in _STAY_ON_DEVICE else _to_numpy(output)
            for name, output in zip(STAGES[stage].outputs, outputs, strict=True)
        ]


def _to_numpy(tensor: torch.Tensor) -> Any:
    return (tensor.float() if tensor.is_floating_point() else tensor).cpu().numpy()
