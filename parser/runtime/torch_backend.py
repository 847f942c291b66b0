"""The torch back end, for GPUs, transformer models and a network in training."""

from typing import Any

import numpy as np
import torch

from parser.network.model import Network
from parser.runtime.stages import STAGES

_STAY_ON_DEVICE = ("states", "vectors")


class TorchBackend:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._device = next(network.parameters()).device
        self.pads = self._device.type != "cpu"
        self.batch_words = 16_384 if self.pads else 1024
        self.chunk_words = 64_000 if self.pads else 32_000

    def run(self, stage: str, *inputs: Any) -> list[Any]:
        tensors = [
            torch.tensor(value, device=self._device) if isinstance(value, np.ndarray) else value
            for value in inputs
        ]
        with torch.no_grad():
            outputs = getattr(self._network, stage)(*tensors)
        return [
            output if name in _STAY_ON_DEVICE else _to_numpy(output)
            for name, output in zip(STAGES[stage].outputs, outputs, strict=True)
        ]


def _to_numpy(tensor: torch.Tensor) -> Any:
    return (tensor.float() if tensor.is_floating_point() else tensor).cpu().numpy()
