"""A frozen pretrained transformer with low-rank adapters (Hu et al. 2022), as the embedder."""

import hashlib
import os
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from parser.errors import ModelError

_WINDOW = 256  # pieces
_MARGIN = 32  # pieces of context that a window shares with each neighbour


def load_pretrained(name: str) -> tuple[Any, Any]:
    """The encoder and the tokenizer of a hub name or a folder. The hub is asked only if need be."""
    try:
        try:
            return _load(name, local_files_only=True)
        except OSError:
            return _load(name, local_files_only=False)
    except (OSError, ValueError) as error:
        raise ModelError(f"{name}: cannot load this transformer: {error}") from error


def _load(name: str, **options: Any) -> tuple[Any, Any]:
    # Or the hub's client goes online even for files that it has. It reads this at its import.
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    # Sentences are too short for fused attention to pay, and its gradient is slow on a CPU.
    encoder = transformers.AutoModel.from_pretrained(
        name, use_safetensors=True, dtype=torch.float32, attn_implementation="eager", **options
    )
    encoder.pooler = None  # unused, and random where the checkpoint has none
    return encoder.requires_grad_(False), transformers.AutoTokenizer.from_pretrained(
        name, **options
    )


class Adapted(nn.Module):
    """A frozen linear layer plus a trained product of two thin matrices."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Linear(frozen.in_features, rank, bias=False)
        self.up = nn.Linear(rank, frozen.out_features, bias=False)
        nn.init.zeros_(self.up.weight)

    def forward(self, inputs: Tensor) -> Tensor:
        outputs: Tensor = self.frozen(inputs) + self.up(self.down(inputs))
        return outputs

    def merged(self) -> nn.Linear:
        self.frozen.weight.data += self.up.weight.data @ self.down.weight.data
        return self.frozen


class TransformerEmbedder(nn.Module):
    """A word's vector joins two learned mixes of layers: one starts on syntax, one on meaning."""

    def __init__(self, name: str, adapter_rank: int) -> None:
        super().__init__()
        self.base, tokenizer = load_pretrained(name)
        self.tokenizer: Tokenizer = tokenizer.backend_tokenizer
        self.checksum = _checksum(self.base)
        self._opening, self._closing = tokenizer("")["input_ids"]
        self._padding = tokenizer.pad_token_id
        self.size = 2 * self.base.config.hidden_size
        depths = torch.linspace(0, 1, self.base.config.num_hidden_layers)
        self.layer_mixes = nn.Parameter(-6 * (depths - torch.tensor([[0.65], [1.0]])).abs())
        for path, module in list(self.base.named_modules()):
            if isinstance(module, nn.Linear):
                self.base.set_submodule(path, Adapted(module, adapter_rank))

    def merge_adapters(self) -> None:
        for path, module in list(self.base.named_modules()):
            if isinstance(module, Adapted):
                self.base.set_submodule(path, module.merged())

    def forward(self, pieces: Tensor, characters: Tensor) -> Tensor:
        """Nothing can be computed for a word out of context."""
        return pieces

    def in_context(self, rows: Tensor, word_mask: Tensor) -> Tensor:
        """Pieces ``[batch, word, piece]`` to ``[batch, word, size]``, from first and last piece."""
        piece_mask = (rows >= 0) & word_mask.unsqueeze(-1)
        n_pieces = piece_mask.sum(dim=-1)
        ends = n_pieces.cumsum(dim=1)
        filled = torch.arange(int(ends.max()), device=rows.device) < ends[:, -1:]
        sequence = torch.full_like(filled, self._padding, dtype=torch.long)
        states = self._windowed(sequence.masked_scatter(filled, rows[piece_mask]), filled)
        sentences = torch.arange(len(rows), device=rows.device).unsqueeze(1)
        firsts = torch.minimum(ends - n_pieces, ends - 1)  # padding words repeat the last piece
        return (states[sentences, firsts] + states[sentences, ends - 1]) / 2

    def _windowed(self, sequence: Tensor, filled: Tensor) -> Tensor:
        """Windows start at fixed places, so a sentence is cut the same way in any batch."""
        parts = []
        for start in range(0, sequence.shape[1], _WINDOW):
            window = slice(max(0, start - _MARGIN), start + _WINDOW + _MARGIN)
            states = self._states(sequence[:, window], filled[:, window])
            parts.append(states[:, start - window.start :][:, :_WINDOW])
        return torch.cat(parts, dim=1)

    def _states(self, sequence: Tensor, filled: Tensor) -> Tensor:
        closing_at = filled.sum(dim=1, keepdim=True) + 1
        framed = nn.functional.pad(sequence, (1, 1), value=self._padding)
        framed[:, 0] = self._opening
        framed.scatter_(1, closing_at, self._closing)
        attended = torch.arange(framed.shape[1], device=framed.device) <= closing_at
        outputs = self.base(input_ids=framed, attention_mask=attended, output_hidden_states=True)
        mixes = torch.zeros((), device=framed.device)  # becomes [batch, piece, mix, size]
        shares = self.layer_mixes.softmax(dim=1).T.unsqueeze(-1)
        for share, states in zip(shares, outputs.hidden_states[1:], strict=True):
            mixes = mixes.addcmul(share, states.unsqueeze(2))
        return nn.functional.layer_norm(mixes[:, 1:-1], mixes.shape[-1:]).flatten(2)


def _checksum(encoder: nn.Module) -> str:
    """Over the bias and norm vectors: any further training changes them, and they hash at once."""
    digest = hashlib.sha256()
    for _, weights in sorted(encoder.named_parameters()):
        if weights.dim() == 1:
            digest.update(weights.detach().numpy().tobytes())
    return digest.hexdigest()
