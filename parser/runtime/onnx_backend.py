"""The default back end: int8 graphs in ONNX Runtime, on one core."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, at the import below

import onnxruntime  # noqa: E402
from numpy.typing import NDArray  # noqa: E402
from safetensors import safe_open  # noqa: E402

from parser.runtime.folder import WEIGHTS, reading  # noqa: E402
from parser.runtime.stages import STAGES  # noqa: E402

onnxruntime.disable_telemetry_events()


class OnnxBackend:
    """Opens each stage's graph when it is first needed, and hands it its weights."""

    batch_words = 512  # so that a batch's activations stay in the processor's cache
    chunk_words = 32_000
    pads = False

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._sessions: dict[str, onnxruntime.InferenceSession] = {}
        with reading(folder / WEIGHTS):
            self._owners: dict[str, str] = safe_open(folder / WEIGHTS, "np").metadata()

    def run(self, stage: str, *inputs: Any) -> list[Any]:
        session = self._sessions.get(stage) or self._sessions.setdefault(stage, self._open(stage))
        outputs: list[Any] = session.run(None, dict(zip(STAGES[stage].inputs, inputs, strict=True)))
        return outputs

    def _open(self, stage: str) -> onnxruntime.InferenceSession:
        names = self._owners[stage].split()
        with reading(self._folder / WEIGHTS), safe_open(self._folder / WEIGHTS, "np") as stored:
            weights = {name: stored.get_tensor(name) for name in names}
        graph = self._folder / f"{stage}.onnx"
        with reading(graph):
            return open_session(graph.read_bytes(), weights)


def open_session(
    graph: bytes, weights: Mapping[str, NDArray[Any]] = {}
) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # also what keeps a session usable after a fork
    options.enable_mem_pattern = False  # a plan for each batch shape would only pile up
    options.enable_cpu_mem_arena = False  # or each would keep what its longest sentence took
    # The last level is for convolutions, and would only slow the start.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.log_severity_level = 3
    values = list(map(onnxruntime.OrtValue.ortvalue_from_numpy, weights.values()))
    options.add_external_initializers(list(weights), values)
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
