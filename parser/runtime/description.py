"""What ``model.json`` says about a model: its sizes, its labels and its calibration."""

from dataclasses import dataclass, field

TAGS = ("upos", "xpos", "feats", "lemma")
"""What is predicted for a word from its own state. A lemma's label is an edit rule."""

ROOT = "root"
"""Always relation 0."""

NO_LABEL = "_"

DECODERS = ("mst", "eisner", "components")
"""Every model offers these."""


@dataclass(frozen=True)
class NetworkSettings:
    """The shape of the network: the ``[network]`` table of a recipe."""

    transformer: str | None = None
    adapter_rank: int = 16
    dropped_layers: int = 0  # from the transformer's top
    feed_forward_share: float = 1.0  # of its hidden units, left after pruning
    int8_transformer: bool = False  # on the CPU; some encoders lose accuracy by it
    subword_size: int = 96
    character_size: int = 128
    width: int = 220  # half of it, plus the int8 LSTM's two pinned units, fills whole registers
    lstm_layers: int = 3
    gnn_layers: int = 1
    arc_size: int = 96
    relation_size: int = 96
    tag_size: int = 128
    span_size: int = 64
    sense_hidden_size: int = 384
    sense_neighbour_size: int = 64
    sense_size: int = 128
    sense_parse_context: bool = True


@dataclass(frozen=True)
class Calibration:
    """Fitted on dev data, so that probabilities match how often the model is right."""

    confidence_slope: float = 1.0
    confidence_shift: float = 0.0
    sense_temperature: float = 1.0


@dataclass(frozen=True)
class Description:
    network: NetworkSettings
    labels: dict[str, list[str]]  # for "relation" and each of TAGS
    n_subwords: int
    has_senses: bool = False
    n_sense_vectors: int = 0  # none if no word has two senses
    transformer_checksum: str | None = None
    calibration: Calibration = field(default_factory=Calibration)
