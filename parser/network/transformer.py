"""A frozen pretrained transformer with adapters, as the embedder."""

import hashlib
import os
from contextlib import suppress
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from parser.errors import ModelError
from parser.network.adapters import add_adapters, add_gates
from parser.runtime.description import NetworkSettings

_WINDOW = 256  # pieces
_MARGIN = 32  # pieces of context that a window shares with each neighbour


def load_pretrained(name: str, dropped_layers: int = 0) -> tuple[Any, Any]:
    """The encoder and the tokenizer of a hub name or a folder. The hub is asked only if need be."""
    try:
        try:
            return _load(name, dropped_layers, local_files_only=True)
        except OSError:
            return _load(name, dropped_layers, local_files_only=False)
    except (OSError, ValueError) as error:
        raise ModelError(f"{name}: cannot load this transformer: {error}") from error


def _load(name: str, dropped_layers: int, **options: Any) -> tuple[Any, Any]:
    # Or the hub's client goes online even for files that it has. It reads this at its import.
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    config = transformers.AutoConfig.from_pretrained(name, **options)
    if dropped_layers >= config.num_hidden_layers:
        raise ValueError(f"it has {config.num_hidden_layers} layers; lower dropped_layers")
    config.num_hidden_layers -= dropped_layers
    # Fused attention does not pay on a GPU for mere sentences, and its gradient is slow on a CPU.
    encoder = transformers.AutoModel.from_pretrained(
        name,
        config=config,
        use_safetensors=True,
        dtype=torch.float32,
        attn_implementation="eager",
        **options,
    )
    encoder.pooler = None  # unused, and random where the checkpoint has none
    return encoder.requires_grad_(False), transformers.AutoTokenizer.from_pretrained(
        name, **options
    )


def run_encoder(encoder: nn.Module, pieces: Tensor, attended: Tensor, **options: Any) -> Any:
    # Autocast would turn a bf16 encoder's states into float32 and back at every norm.
    with torch.autocast("cuda", enabled=False):
        return encoder(input_ids=pieces, attention_mask=attended, **options)


class TransformerEmbedder(nn.Module):
    """A word's vector joins two learned mixes of layers: one starts on syntax, one on meaning."""

    def __init__(self, name: str, settings: NetworkSettings, dropout: float = 0.0) -> None:
        super().__init__()
        self.base, tokenizer = load_pretrained(name, settings.dropped_layers)
        self.tokenizer: Tokenizer = tokenizer.backend_tokenizer
        self.checksum = _checksum(self.base)
        self._opening, self._closing = tokenizer("")["input_ids"]
        self._padding = tokenizer.pad_token_id
        self.size = 2 * self.base.config.hidden_size
        depths = torch.linspace(0, 1, self.base.config.num_hidden_layers)
        self.layer_mixes = nn.Parameter(-6 * (depths - torch.tensor([[0.65], [1.0]])).abs())
        for module in self.base.modules():
            if isinstance(module, nn.Dropout):
                module.p = min(module.p, dropout)
        add_adapters(self.base, settings.adapter_rank)
        if settings.feed_forward_share < 1 and not add_gates(self.base):
            raise ModelError(f"{name}: cannot be pruned; leave feed_forward_share at 1")

    def fuse_attention(self) -> None:
        """Plain attention rounds otherwise for one sentence than for several. Fused does not."""
        with suppress(ValueError):  # some encoders have only the plain kind
            self.base.set_attn_implementation("sdpa")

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
        outputs = run_encoder(self.base, framed, attended, output_hidden_states=True)
        mixes = torch.zeros(1, device=framed.device)  # becomes [batch, piece, mix, size]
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
