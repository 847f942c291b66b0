"""Where, and in what precision, torch computes."""

import torch

from parser.errors import TreesenseError


def find_device(name: str) -> torch.device:
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError) as error:  # a build without CUDA asserts
        cause = str(error).splitlines()[0]
        raise TreesenseError(f"device {name!r} cannot be used: {cause}") from error


def fast_precision(device: torch.device, *, enabled: bool = True) -> torch.autocast:
    """bf16 for matrix products where the hardware has it; emulated, it is slower than float32."""
    if device.type == "cpu":
        supported = torch.cpu._is_avx512_bf16_supported()
    else:
        supported = device.type == "cuda" and torch.cuda.is_bf16_supported(False)
    return torch.autocast(device.type, torch.bfloat16, enabled=enabled and supported)
