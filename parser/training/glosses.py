"""Encode WordNet's glosses with a sentence encoder, frozen or tuned along with the senses."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from parser.extras import require_extra
from parser.network.adapters import add_adapters
from parser.network.devices import place
from parser.network.transformer import load_pretrained, run_encoder

_GLOSS_PIECES = 96
_TUNED_PIECES = 48
_LENGTH_STEP = 16  # few lengths make few calls, and a GPU pays for each call


class GlossEncoder(nn.Module):
    """Gives the mean-pooled, unit-length vectors of some of its texts."""

    pieces: Tensor
    lengths: Tensor

    def __init__(self, name: str, texts: Sequence[str], adapter_rank: int = 0) -> None:
        super().__init__()
        require_extra("accurate", "encoding glosses")
        self.base, tokenizer = load_pretrained(name)
        limit = _TUNED_PIECES if adapter_rank else _GLOSS_PIECES
        inputs = tokenizer(list(texts), padding=True, truncation=True, max_length=limit)
        self.register_buffer("pieces", torch.tensor(inputs["input_ids"]))
        self.register_buffer("lengths", torch.tensor(list(map(sum, inputs["attention_mask"]))))
        if adapter_rank:
            # A step reads thousands of glosses, whose gradients must fit into memory.
            add_adapters(self.base, adapter_rank, upper_half=True)

    def forward(self, rows: Tensor) -> Tensor:
        lengths, order = self.lengths[rows].sort()
        _, counts = ((lengths - 1) // _LENGTH_STEP).unique_consecutive(return_counts=True)
        vectors = [self._encode(some) for some in rows[order].split(counts.tolist())]
        return nn.functional.normalize(torch.cat(vectors).index_select(0, order.argsort()))

    def _encode(self, rows: Tensor) -> Tensor:
        lengths = self.lengths[rows].unsqueeze(1)
        mask = torch.arange(int(lengths.max()), device=rows.device) < lengths
        states = run_encoder(self.base, self.pieces[rows, : mask.shape[1]], mask).last_hidden_state
        pooled: Tensor = (states * mask.unsqueeze(-1)).sum(dim=1, dtype=torch.float32)
        return pooled


@torch.no_grad()
def encode_glosses(name: str, texts: Sequence[str], device: torch.device) -> Tensor:
    encoder = place(GlossEncoder(name, texts), device).eval()
    order = encoder.lengths.argsort()
    return torch.cat([encoder(some) for some in order.split(512)])[order.argsort()]
