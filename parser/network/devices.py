"""Where, and in what precision, torch computes."""

from typing import TypeVar

import torch

from parser.errors import TreesenseError

Module = TypeVar("Module", bound=torch.nn.Module)


def find_device(name: str) -> torch.device:
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError) as error:  # a build without CUDA asserts
        cause = str(error).splitlines()[0]
        raise TreesenseError(f"device {name!r} cannot be used: {cause}") from error


def fast_precision(device: torch.device) -> torch.autocast:
    """bf16 for matrix products where the hardware has it; emulated, it is slower than float32."""
    return torch.autocast(device.type, torch.bfloat16, enabled=_has_bf16(device))


def place(network: Module, device: torch.device) -> Module:
    """Move a network. On a GPU, its pretrained encoders then compute in bf16 throughout."""
    network.to(device)
    if device.type == "cuda" and _has_bf16(device):
        for name, weights in network.named_parameters():
            if is_pretrained(name) and not weights.requires_grad:
                weights.data = weights.bfloat16()
    return network


def is_pretrained(name: str) -> bool:
    """Whether the weights of this name lie inside a pretrained encoder, as its adapters do too."""
    return "base" in name.split(".")


def _has_bf16(device: torch.device) -> bool:
    if device.type == "cpu":
        return torch.cpu._is_avx512_bf16_supported()
    return device.type == "cuda" and torch.cuda.is_bf16_supported(False)
