"""Everything that an interrupted run needs to go on, in one safetensors file."""

import json
from collections import defaultdict
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save
from torch import Tensor

from parser.errors import TreesenseError
from parser.network.model import Network
from parser.network.weights import assign_weights, own_weights
from parser.runtime.folder import reading


@dataclass
class Progress:
    step: int = 0
    seconds: float = 0.0
    evaluations: int = 0
    best_score: float = -1.0
    best_step: int = 0


@dataclass
class RunState:
    network: Network
    optimisers: list[torch.optim.Optimizer]
    progress: Progress = field(default_factory=Progress)
    best: dict[str, Tensor] = field(default_factory=dict)


@dataclass(frozen=True)
class Checkpoint:
    """`fingerprint` stands for the data and settings, so that no other run resumes from it."""

    path: Path
    fingerprint: str

    @property
    def _partial(self) -> Path:
        return self.path.with_name(self.path.name + ".partial")

    def save(self, state: RunState) -> None:
        groups = {"weights": own_weights(state.network), "best": state.best}
        for index, optimiser in enumerate(state.optimisers):
            moments = optimiser.state_dict()["state"]
            groups |= {f"{index}.{number}": tensors for number, tensors in moments.items()}
        tensors = {f"{group}/{name}": t for group in groups for name, t in groups[group].items()}
        facts = {"fingerprint": self.fingerprint, "progress": json.dumps(asdict(state.progress))}
        try:
            self._partial.write_bytes(save({k: t.cpu() for k, t in tensors.items()}, facts))
            self._partial.replace(self.path)
        finally:
            self._partial.unlink(missing_ok=True)

    def restore(self, state: RunState) -> None:
        groups: dict[str, dict[str, Tensor]] = defaultdict(dict)
        with reading(self.path):
            facts = safe_open(self.path, "pt").metadata()
            for key, tensor in load_file(self.path).items():
                group, name = key.split("/")
                groups[group][name] = tensor.clone()  # the file will be replaced
        if facts["fingerprint"] != self.fingerprint:
            raise TreesenseError(
                f"{self.path}: was saved with other data, another recipe or another seed; "
                "leave out --resume to start afresh"
            )
        assign_weights(state.network, groups.pop("weights"))
        state.best = groups.pop("best", {})
        for index, optimiser in enumerate(state.optimisers):
            prefix = f"{index}."
            moments = {
                int(k.removeprefix(prefix)): groups[k] for k in groups if k.startswith(prefix)
            }
            optimiser.load_state_dict(optimiser.state_dict() | {"state": moments})
        state.progress = Progress(**json.loads(facts["progress"]))

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)
        self._partial.unlink(missing_ok=True)
