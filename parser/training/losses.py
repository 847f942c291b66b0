"""The loss of one batch, over all tasks."""

import torch
from torch import Tensor
from torch.nn import functional

from parser.network.heads import N_COMPONENT_KINDS
from parser.network.model import Network
from parser.training.batches import TrainingBatch
from parser.training.examples import CONTEXT_SCALE, HEAD, RELATION, SENSE
from parser.training.recipe import TrainingSettings

_EARLIER_LAYER_WEIGHT = 0.3
_SPAN_WEIGHT = 0.5


def batch_loss(network: Network, batch: TrainingBatch, settings: TrainingSettings) -> Tensor:
    """The mean for a word. Where the tree is not given, the network's own best guess stands in."""
    labels, probabilities = batch.labels.long(), batch.probabilities.float()
    (rows,) = network.embed(batch.pieces, batch.characters)
    (rows,) = network.context(functional.embedding(batch.words, rows), batch.word_mask)
    states, vectors, arc_logits = network.encode_padded(rows, batch.word_mask)

    def task_loss(task: int, logits: Tensor) -> Tensor:
        return _cross_entropy(logits, labels[:, :, task], probabilities[:, :, task])

    loss = task_loss(HEAD, arc_logits[-1])
    for logits in arc_logits[:-1]:
        loss = loss + _EARLIER_LAYER_WEIGHT * task_loss(HEAD, logits)
    heads = _given_or_best(batch.tree[:, :, HEAD], arc_logits[-1])
    label_logits = network.label(states, heads)
    for task, logits in enumerate(label_logits, start=RELATION):
        loss = loss + task_loss(task, logits)
    loss = loss + _SPAN_WEIGHT * _span_loss(network.spans(states)[0], batch)
    if len(words := batch.candidates[0]):
        relations = _given_or_best(batch.tree[:, :, RELATION], label_logits[0])
        scores, contexts = network.senses(states, vectors, heads, relations, *batch.candidates)
        ranks = labels[:, :, SENSE].flatten(0, 1)[words].clamp(max=scores.shape[1] - 1)
        sense_loss = _cross_entropy(scores, ranks, probabilities[:, :, SENSE].flatten(0, 1)[words])
        errors = (contexts - batch.contexts / CONTEXT_SCALE).square().mean(dim=1)
        loss = loss + settings.sense_weight * sense_loss
        loss = loss + settings.context_weight * (errors * batch.has_context).sum()
    return loss / batch.word_mask.sum()


def _cross_entropy(logits: Tensor, labels: Tensor, probabilities: Tensor) -> Tensor:
    return -(logits.log_softmax(-1, torch.float32).gather(-1, labels) * probabilities).sum()


def _given_or_best(given: Tensor, logits: Tensor) -> Tensor:
    return torch.where(given >= 0, given, logits.argmax(dim=-1))


def _span_loss(logits: Tensor, batch: TrainingBatch) -> Tensor:
    """Binary cross-entropy for every span of the sentences whose whole tree is known."""
    kinds, firsts, lasts = batch.spans.long().clamp(min=0).unbind(dim=-1)
    n_words = kinds.shape[1]
    targets = logits.new_zeros(len(kinds), 1 + N_COMPONENT_KINDS, n_words, n_words)
    targets.flatten(1).scatter_(1, (kinds * n_words + firsts) * n_words + lasts, 1.0)
    counted = (batch.word_mask & (batch.spans[:, :, 0] >= 0))[:, None, None, :]
    losses = functional.binary_cross_entropy_with_logits(logits, targets[:, 1:], reduction="none")
    return (losses.triu() * counted).sum()
