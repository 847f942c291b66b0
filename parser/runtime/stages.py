"""The stages of the network, which both back ends offer under these names.

From `encode` on, a batch holds sentences of one length, n. Position 0 of `states`, `vectors` and
of the head axis stands for the root.

=======  ===================================================================================
embed    pieces, characters [word, ...] -> rows [word, ...], one for each distinct word
context  rows [batch, word, ...], word_mask -> new rows; only a transformer has this stage
encode   rows [batch, n, ...] -> states, vectors [batch, 1+n, ...], arcs [batch, n, 1+n]
label    states, heads [batch, n] -> scores [batch, n, label] for relations and each tag
spans    states -> logits [batch, kind, first, last] of components
senses   states, vectors, the tree and `Candidates` -> scores [word, rank], contexts [word, ...]
=======  ===================================================================================
"""

from typing import Any, NamedTuple, Protocol

from parser.runtime.description import TAGS


class Stage(NamedTuple):
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]


STAGES = {
    "embed": Stage(("pieces", "characters"), ("rows",)),
    "context": Stage(("rows", "word_mask"), ("rows",)),
    "encode": Stage(("rows",), ("states", "vectors", "arcs")),
    "label": Stage(("states", "heads"), ("relation", *TAGS)),
    "spans": Stage(("states",), ("spans",)),
    "senses": Stage(
        ("states", "vectors", "heads", "relations", "words", "owners", "ranks", "sense_rows"),
        ("scores", "contexts"),
    ),
}


class Backend(Protocol):
    batch_words: int  # in one call
    chunk_words: int  # to sort by length at a time
    pads: bool  # whether fewer calls are worth the rounding that padding brings

    def run(self, stage: str, *inputs: Any) -> list[Any]:
        """Arrays in and out, except that `states` and `vectors` may stay on the device."""
