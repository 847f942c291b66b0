"""Weights as they are stored: each matrix in int8, with a scale for each row."""

import os
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from parser.errors import ModelError
from parser.extras import require_extra
from parser.network.adapters import merge_adapters
from parser.network.devices import is_pretrained, place
from parser.network.embedder import SpellingEmbedder
from parser.network.int8_layers import WEIGHT_LIMIT, quantise, use_int8
from parser.network.model import Embedder, Network
from parser.network.transformer import TransformerEmbedder
from parser.runtime.description import Description
from parser.runtime.folder import WEIGHTS, reading

SCALE = "_scale"
INPUT_RANGES = ".input_ranges"
BASE_VARIABLE = "TREESENSE_TRANSFORMER"


def stored_weights(network: Network) -> dict[str, Tensor]:
    """Everything but a transformer's own weights."""
    stored = {}
    for name, weights in own_weights(network).items():
        module = network.get_submodule(name.rpartition(".")[0])
        if weights.dim() == 2 and isinstance(module, nn.Embedding | nn.Linear | nn.LSTM):
            # The others go into ONNX Runtime's products as they are.
            fine = isinstance(module, nn.Embedding) or network.description.network.transformer
            limit = 127 if fine else WEIGHT_LIMIT
            stored[name], stored[name + SCALE] = quantise(weights.cpu(), limit)
        else:
            stored[name] = weights.cpu()
    return stored


def own_weights(network: Network) -> dict[str, Tensor]:
    return {
        name: weights.detach()
        for name, weights in network.named_parameters()
        if weights.requires_grad or not is_pretrained(name)
    }


def read_weights(folder: Path) -> dict[str, Tensor]:
    """The stored weights, back in float32."""
    with reading(folder / WEIGHTS):
        stored = load_file(folder / WEIGHTS)
    return {
        name: weights * stored[name + SCALE].unsqueeze(1) if name + SCALE in stored else weights
        for name, weights in stored.items()
        if not name.endswith((SCALE, INPUT_RANGES))
    }


def assign_weights(network: Network, weights: dict[str, Tensor]) -> None:
    """Strict, except that a transformer's own weights stay as they are."""
    own = own_weights(network)
    if own.keys() != weights.keys():
        raise ValueError(f"unexpected or missing weights: {min(own.keys() ^ weights.keys())}")
    network.load_state_dict(weights, strict=False)


def make_embedder(description: Description, dropout: float = 0.0) -> Embedder:
    """An untrained embedder. A transformer must be the one that the model was trained on."""
    settings = description.network
    if settings.transformer is None:
        return SpellingEmbedder(settings, description.n_subwords, dropout)
    require_extra("accurate", f"a model on {settings.transformer}")
    source = os.environ.get(BASE_VARIABLE) or settings.transformer
    embedder = TransformerEmbedder(source, settings, dropout)
    if description.transformer_checksum not in (None, embedder.checksum):
        raise ModelError(f"{source}: not the {settings.transformer} that the model was trained on")
    return embedder


def load_network(folder: Path, description: Description, device: torch.device) -> Network:
    """The network of a model folder, ready to parse."""
    network = Network(description, make_embedder(description))
    with reading(folder / WEIGHTS):
        assign_weights(network, read_weights(folder))
        if isinstance(network.embedder, TransformerEmbedder):
            merge_adapters(network.embedder.base)
            if device.type == "cpu" and description.network.int8_transformer:
                network.embedder.fuse_attention()
                use_int8(network, _read_input_ranges(folder))
    return place(network, device).eval()


def _read_input_ranges(folder: Path) -> dict[str, Tensor]:
    stored = load_file(folder / WEIGHTS)
    names = (name for name in stored if name.endswith(INPUT_RANGES))
    return {name.removesuffix(INPUT_RANGES): stored[name].float() for name in names}
