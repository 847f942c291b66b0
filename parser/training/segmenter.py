"""Train a segmenter on a treebank."""

import time
from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch.nn import functional

from parser.document import Sentence
from parser.errors import InputError
from parser.text.boundaries import ACTIVATION_UNIT, DILATIONS, ENDS_SENTENCE, BoundaryNetwork
from parser.text.segmenter import Segmenter
from parser.training.segmenter_corpus import EPOCHS, Corpus
from parser.training.segmenter_examples import (
    TAG,
    UNKNOWN,
    Example,
    label,
    paragraphs_of,
    read_examples,
)
from parser.training.segmenter_expansions import learn_expansions
from parser.training.segmenter_network import TrainableNetwork

_MIN_STEPS = 120
_STEP_ATOMS = 2000
_STEPS_PER_EPOCH = 40  # at least: a small treebank gets small steps
_LEARNING_RATE = 8e-3
_TAG_WEIGHT = 0.15


def train_segmenter(
    train: Sequence[Sentence],
    dev: Sequence[Sentence],
    *,
    seed: int,
    seconds: float,
    extra: Iterable[Sentence] = (),
) -> Segmenter:
    """Learn from `train`; `dev` sets how readily a sentence ends.

    `extra` is further text with true sentence ends and a model's tokens, as an earlier segmenter
    makes of one sentence a line. The same seed gives the same segmenter, unless `seconds` cuts
    the training short.
    """
    started = time.monotonic()
    examples = read_examples(train)
    if not examples:
        raise InputError("there is no text to train the segmenter on")
    corpus = Corpus(examples, read_examples(extra), seed)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        network = TrainableNetwork(len(corpus.features.keys) + 1)
    _fit(network, corpus, seconds - (time.monotonic() - started))
    tensors = network.rounded()
    tensors.update(features=corpus.features.keys, vocabulary=corpus.vocabulary.keys)
    if dev_examples := read_examples(dev):
        threshold = _sentence_threshold(BoundaryNetwork(tensors), dev_examples)
        tensors[f"biases.{len(DILATIONS)}"][ENDS_SENTENCE] -= threshold
    forms = (token.form for example in examples for token in example.tokens)
    return Segmenter(
        BoundaryNetwork(tensors),
        learn_expansions(examples),
        tokens_hold_spaces=any(" " in form for form in forms),
    )


def _fit(network: TrainableNetwork, corpus: Corpus, seconds: float) -> None:
    started = time.monotonic()
    size = int(np.clip(corpus.n_atoms // _STEPS_PER_EPOCH, 200, _STEP_ATOMS))
    n_steps = max((EPOCHS * corpus.n_atoms + corpus.n_extra_atoms) // size, _MIN_STEPS)
    optimiser = torch.optim.AdamW(
        network.parameters(), betas=(0.9, 0.99), weight_decay=0.05, fused=True
    )
    for step, arrays in enumerate(corpus.steps(size)):
        # The clock takes over the schedule only if half the time is gone and the steps lag.
        late = 2 * (time.monotonic() - started) / max(seconds, 1e-3) - 1
        progress = max(step / n_steps, late)
        if progress >= 1:
            break
        optimiser.param_groups[0]["lr"] = _LEARNING_RATE * min((step + 1) / 30, 1 - progress)
        rows, targets = map(torch.from_numpy, arrays)
        boundaries, tags = network(rows, targets[:, -2], targets[:, -1], corpus.noise)
        answers = targets[:, :TAG]
        loss = functional.binary_cross_entropy_with_logits(
            boundaries, answers.float(), (answers != UNKNOWN).float(), reduction="sum"
        ) + _TAG_WEIGHT * functional.cross_entropy(
            tags, targets[:, TAG], ignore_index=UNKNOWN, reduction="sum"
        )
        optimiser.zero_grad()
        torch.autograd.backward(loss / len(rows))
        optimiser.step()
        network.keep_in_range()


def _sentence_threshold(network: BoundaryNetwork, dev: list[Example]) -> int:
    """The threshold that makes the fewest mistakes, but near 0 unless the gain is clear."""
    atoms, labels = label(paragraphs_of(dev))
    is_asked = labels[:, ENDS_SENTENCE] != UNKNOWN
    scores = network.score(atoms)[is_asked, ENDS_SENTENCE] / ACTIVATION_UNIT
    thresholds = np.linspace(-1, 1, 9)
    mistakes = ((scores > thresholds[:, None]) != labels[is_asked, ENDS_SENTENCE]).sum(axis=1)
    best = (mistakes + np.abs(thresholds) * (1 + mistakes.min() ** 0.5)).argmin()
    return int(thresholds[best] * ACTIVATION_UNIT)
