"""Write a network's weights, and the weightless int8 graphs that take them at load."""

import io
import warnings
from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from typing import Any

import onnx
import torch
from safetensors.torch import save
from torch import Tensor, nn

from parser.network.adapters import Adapted, open_units
from parser.network.devices import is_pretrained
from parser.network.encoder import BiLstm
from parser.network.model import Network
from parser.network.weights import INPUT_RANGES, stored_weights
from parser.runtime.folder import WEIGHTS
from parser.runtime.speller import MAX_CHARACTERS, MAX_PIECES
from parser.runtime.stages import STAGES
from parser.training.int8 import Int8BiLstm, Int8Embedding, Int8Encoder, Int8Linear

_USUAL_RANGE = torch.tensor([-8.0, 8.0])


def export_network(network: Network, folder: Path, exercise: Callable[[], None]) -> None:
    """`exercise` runs the network on some data, from which each layer's input range is taken."""
    weights, owners = stored_weights(network), {}
    settings = network.description.network
    if settings.transformer is not None:
        if settings.int8_transformer:
            weights |= _stored_ranges(network, _record_ranges(network, exercise))
    else:
        ranges = _record_ranges(network, exercise)
        int8 = _int8_network(network, weights, ranges)
        for stage, inputs in _example_inputs(network).items():
            graph = _graph(int8, stage, inputs)
            owners[stage] = " ".join(_take_weights_out(graph, weights))
            onnx.save(graph, folder / f"{stage}.onnx")
    (folder / WEIGHTS).write_bytes(save(weights, owners))


def _record_ranges(network: Network, exercise: Callable[[], None]) -> dict[str, Tensor]:
    """The lowest and the highest value of each input of each layer, as ``[2, input]``."""
    ranges: dict[str, Tensor] = {}
    names = {module: name for name, module in network.named_modules()}

    def record(module: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        rows = inputs[0].flatten(0, -2).float()
        seen = torch.cat([rows, ranges.get(names[module], rows[:1])])
        ranges[names[module]] = torch.stack(seen.aminmax(dim=0))

    layers = [
        module
        for module, name in names.items()
        if isinstance(module, Adapted if is_pretrained(name) else nn.Linear | BiLstm)
    ]
    hooks = [layer.register_forward_pre_hook(record) for layer in layers]
    with torch.no_grad():
        exercise()
    for hook in hooks:
        hook.remove()
    return ranges


def _stored_ranges(network: Network, ranges: dict[str, Tensor]) -> dict[str, Tensor]:
    """For each linear layer as it will be once its adapter is merged."""
    stored = {}
    for path, own in ranges.items():
        layer = network.get_submodule(path)
        if isinstance(layer, Adapted) and layer.gates is not None:
            own = own[:, open_units(layer.gates)]
        if not isinstance(layer, BiLstm):
            stored[path + INPUT_RANGES] = own.half().cpu().contiguous()
    return stored


def _int8_network(
    network: Network, weights: dict[str, Tensor], ranges: dict[str, Tensor]
) -> Network:
    def weights_of(path: str) -> dict[str, Tensor]:
        parts = ((*name.rpartition("."), tensor) for name, tensor in weights.items())
        return {name: tensor for owner, _, name, tensor in parts if owner == path}

    int8 = deepcopy(network).cpu()
    for path, module in list(int8.named_modules()):
        seen = ranges.get(path, _USUAL_RANGE)
        input_range = seen.min().item(), seen.max().item()
        if isinstance(module, nn.Embedding):
            int8.set_submodule(path, Int8Embedding(weights_of(path)))
        elif isinstance(module, nn.Linear):
            int8.set_submodule(path, Int8Linear(weights_of(path), input_range))
        elif isinstance(module, BiLstm):
            int8.set_submodule(path, Int8BiLstm(weights_of(f"{path}.lstm"), input_range))
    int8.encoder = Int8Encoder(int8.encoder)
    return int8


def _example_inputs(network: Network) -> dict[str, list[Tensor]]:
    def ids(*shape: int) -> Tensor:
        return torch.zeros(shape, dtype=torch.long)

    def floats(n_words: int) -> Tensor:
        return torch.zeros(2, n_words, network.description.network.width)

    inputs = {
        "embed": [ids(3, MAX_PIECES), ids(3, MAX_CHARACTERS)],
        "encode": [floats(3)],
        "label": [floats(4), ids(2, 3)],
        "spans": [floats(4)],
    }
    if network.sense_scorer is not None:
        candidates = [ids(5), ids(7), ids(7), ids(7)]
        inputs["senses"] = [floats(4), floats(4), ids(2, 3), ids(2, 3), *candidates]
    return inputs


def _graph(network: Network, stage: str, inputs: list[Tensor]) -> onnx.ModelProto:
    names, buffer = STAGES[stage], io.BytesIO()
    # The last axis of a float input, and of the embed stage's, is the only fixed one.
    axes = {
        name: range(tensor.dim() - (tensor.is_floating_point() or stage == "embed"))
        for name, tensor in zip(names.inputs, inputs, strict=True)
    }
    network.forward = getattr(network, stage)
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            tuple(inputs),
            buffer,  # type: ignore[arg-type]
            input_names=list(names.inputs),
            output_names=[f"{name}_out" for name in names.outputs],
            dynamic_axes={name: {axis: f"{name}_{axis}" for axis in axes[name]} for name in axes},
            opset_version=18,
            custom_opsets={"com.microsoft": 1},
            dynamo=False,  # the tracing exporter takes operators that torch itself lacks
            do_constant_folding=False,  # weights keep their names; ONNX Runtime folds at load
            keep_initializers_as_inputs=True,  # or equal weights would be merged under one name
        )
    return onnx.load_from_string(buffer.getvalue())


def _take_weights_out(model: onnx.ModelProto, weights: dict[str, Tensor]) -> list[str]:
    graph: Any = model.graph
    names = [initializer.name for initializer in graph.initializer]
    for initializer in graph.initializer:
        onnx.external_data_helper.set_external_data(initializer, WEIGHTS)
        initializer.ClearField("raw_data")
    for weight_input in [value for value in graph.input if value.name in weights]:
        graph.input.remove(weight_input)
    for output in graph.output:
        output.type.tensor_type.ClearField("shape")
    return names
