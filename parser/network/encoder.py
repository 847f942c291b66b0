"""The BiLSTM stack, with residual connections and layer norm."""

import torch
from torch import Tensor, nn

from parser.runtime.description import NetworkSettings


class BiLstm(nn.Module):
    """``[word, batch, width]`` to the same shape."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, width // 2, bidirectional=True)

    def forward(self, inputs: Tensor) -> Tensor:
        # Under autocast cuDNN may take float16, in which small gradients vanish.
        with torch.autocast("cuda", enabled=False):
            outputs: Tensor = self.lstm(inputs)[0]
        return outputs


class Encoder(nn.Module):
    def __init__(self, settings: NetworkSettings, vector_size: int, dropout: float) -> None:
        super().__init__()
        width, depth = settings.width, settings.lstm_layers
        self.projection = nn.Identity() if vector_size == width else nn.Linear(vector_size, width)
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(depth))
        self.layers = nn.ModuleList(BiLstm(width) for _ in range(depth))
        # An LSTM's outputs are bounded and small beside the word vectors that they are added to.
        self.gains = nn.ParameterList(torch.full((width,), 3.0) for _ in range(depth))
        self.root = nn.Parameter(torch.randn(width))
        self.final_norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(dropout)

    def forward(self, vectors: Tensor, word_mask: Tensor | None) -> Tensor:
        """``[batch, n, size]`` to states ``[batch, 1+n, width]``, the root first."""
        stream = self.read(self.projection(vectors).transpose(0, 1), word_mask)
        stream = torch.cat([self.root.expand_as(stream[:1]), stream])
        states: Tensor = self.dropout(self.final_norm(stream.transpose(0, 1)))
        return states

    def read(self, stream: Tensor, word_mask: Tensor | None) -> Tensor:
        """Pass ``[n, batch, width]`` through the layers."""
        for norm, layer, gain in zip(self.norms, self.layers, self.gains, strict=True):
            inputs = self.dropout(norm(stream))
            if word_mask is not None:
                inputs = inputs * word_mask.T.unsqueeze(-1)
            stream = stream + gain * self.dropout(layer(inputs))
        return stream
