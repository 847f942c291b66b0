"""Examples that a model labels: its top few answers for each word, with their probabilities."""

from collections.abc import Sequence

import numpy as np
import torch

from parser.document import Sentence
from parser.runtime.annotator import Annotator, Choices
from parser.runtime.model import Model
from parser.training.examples import CONTEXT_SCALE, HEAD, SENSE, TASKS, TOP, Examples
from parser.trees.arrays import Floats, Ints


def taught_examples(teacher: Model, sentences: Sequence[Sentence]) -> Examples:
    """Reads only the sentences' forms."""
    sentences = [Sentence.from_forms(sentence.forms) for sentence in sentences]
    examples = Examples.unlabelled(sentences, teacher.description.network.sense_size)
    starts, contexts, context_places = examples.starts, [examples.contexts], [np.empty(0, int)]
    for analysis in Annotator(teacher, Choices()).analyse(sentences):
        places = (starts[analysis.batch.places, None] + np.arange(analysis.heads.shape[1])).ravel()
        examples.tree[places] = np.stack([analysis.heads.ravel(), analysis.relations.ravel()], 1)
        _keep_top(examples, places, HEAD, analysis.arcs)
        for task, scores in analysis.scores.items():
            _keep_top(examples, places, TASKS.index(task), scores)
        if senses := analysis.senses:
            examples.entries[places] = senses.entries
            context_places.append(places[senses.polysemous.words])
            logits = np.log(senses.polysemous.probabilities + 1e-30)
            _keep_top(examples, context_places[-1], SENSE, logits)
            contexts.append(
                np.rint(senses.contexts * CONTEXT_SCALE).clip(-127, 127).astype(np.int8)
            )
    places = np.concatenate(context_places)
    examples.has_context[places] = True
    examples.contexts = np.concatenate(contexts)[places.argsort()]
    examples.mark_spans(sentences)
    return examples


def _keep_top(examples: Examples, places: Ints, task: int, scores: Floats) -> None:
    logits, labels = torch.from_numpy(scores).flatten(0, -2).topk(min(TOP, scores.shape[-1]))
    examples.labels[places, task, : labels.shape[1]] = labels.numpy()
    examples.probabilities[places, task, : labels.shape[1]] = logits.softmax(dim=1).numpy()
