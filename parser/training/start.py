"""The network that a run starts with: new, or grown from a model to take new labels."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor

from parser.network.embedder import SpellingEmbedder
from parser.network.model import Network
from parser.network.transformer import TransformerEmbedder
from parser.network.weights import make_embedder, own_weights, read_weights
from parser.runtime.description import Description
from parser.runtime.folder import read_description
from parser.runtime.speller import Speller
from parser.training.glosses import GlossEncoder, encode_glosses
from parser.training.gold import Labels
from parser.training.pretrained import learn_subwords, pretrained_subwords
from parser.training.recipe import Recipe
from wsd.knowledge import Knowledge
from wsd.sense_vectors import KnowledgeVectors

_SENSE_TABLE = "sense_scorer.vectors.weight"


def new_network(
    recipe: Recipe, labels: Labels, n_sense_vectors: int | None, forms: Iterable[str]
) -> tuple[Network, Speller]:
    """`n_sense_vectors` is ``None`` for a model without senses."""
    description = _with_senses(Description(recipe.network, labels, 0), n_sense_vectors)
    table = None
    if recipe.network.transformer is None:
        if recipe.start.subwords is None:
            tokenizer = learn_subwords(forms, recipe.start.n_subwords)
        else:
            size = recipe.network.subword_size
            tokenizer, table = pretrained_subwords(recipe.start.subwords, size)
        description = replace(description, n_subwords=tokenizer.get_vocab_size())
    embedder = make_embedder(description, recipe.training.dropout)
    if isinstance(embedder, TransformerEmbedder):
        tokenizer = embedder.tokenizer
        description = replace(description, transformer_checksum=embedder.checksum)
    if isinstance(embedder, SpellingEmbedder) and table is not None:
        _copy_into(embedder.subwords.weight.data, table[: description.n_subwords])
    return Network(description, embedder, recipe.training.dropout), Speller(tokenizer)


def grown_network(
    base: Path, recipe: Recipe, labels: Labels, n_sense_vectors: int | None
) -> tuple[Network, Speller]:
    """The base's labels come first in `labels`, so its weights fill the first rows of each table.

    Sense vectors are left out, since the inventory may be another: see `take_sense_vectors`.
    """
    description = _with_senses(replace(read_description(base), labels=labels), n_sense_vectors)
    dropout = recipe.training.dropout
    network = Network(description, make_embedder(description, dropout), dropout)
    own = own_weights(network)
    for name, weights in read_weights(base).items():
        if name in own and name != _SENSE_TABLE:
            _copy_into(own[name], weights)
    return network, Speller.load(base)


def take_sense_vectors(network: Network, source: Path) -> None:
    """Frozen, so that the senses which the new data never shows stay in their places."""
    if network.sense_scorer is not None:
        weights = read_weights(source)
        own_weights(network)[_SENSE_TABLE].copy_(weights[_SENSE_TABLE])
        network.sense_scorer.rank_bias.data.copy_(weights["sense_scorer.rank_bias"])
        network.sense_scorer.vectors.requires_grad_(False)


def draw_on_knowledge(network: Network, path: Path, recipe: Recipe, device: torch.device) -> None:
    assert network.sense_scorer is not None
    knowledge, settings = Knowledge.load(path), recipe.start
    glosses = encode_glosses(settings.gloss_encoder, knowledge.texts, device)
    tuned = None
    if rank := settings.gloss_adapter_rank:
        tuned = GlossEncoder(settings.gloss_encoder, knowledge.definitions, rank)
    network.sense_scorer.vectors = KnowledgeVectors(
        knowledge, glosses, recipe.network.sense_size, graph=settings.sense_graph, tuned=tuned
    )


def settle_sense_vectors(network: Network) -> None:
    """Swap what made the vectors for the vectors themselves, which hold no gloss."""
    if network.sense_scorer and isinstance(network.sense_scorer.vectors, KnowledgeVectors):
        network.sense_scorer.vectors = network.sense_scorer.vectors.table()


def _with_senses(description: Description, n_vectors: int | None) -> Description:
    return replace(description, has_senses=n_vectors is not None, n_sense_vectors=n_vectors or 0)


def _copy_into(target: Tensor, source: Tensor) -> None:
    target[tuple(map(slice, source.shape))] = source
