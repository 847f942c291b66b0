"""Labels and examples from annotated sentences, which may be annotated only in part."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from parser.document import Sentence
from parser.runtime.description import NO_LABEL, ROOT, TAGS
from parser.text.lemmas import edit_rule
from parser.text.normalise import normalise
from parser.training.examples import HEAD, RELATION, TASKS, Examples

Labels = dict[str, list[str]]
Columns = dict[str, list[str | None]]

# What a model says when its data never showed it anything else.
_LAST_RESORTS = {"relation": "dep", "lemma": edit_rule("Word", "Word")}


def label_columns(sentences: Sequence[Sentence]) -> Columns:
    """Each word's label for the relation and every tag, or ``None`` where it is not known."""

    def column(name: str) -> list[str | None]:
        return list(chain.from_iterable(getattr(sentence, name) for sentence in sentences))

    upos, feats = column("upos"), column("feats")
    if any(feats):  # then a tagged word with "_" is known to have none
        feats = [given or (tag and NO_LABEL) for given, tag in zip(feats, upos, strict=True)]
    forms = chain.from_iterable(sentence.forms for sentence in sentences)
    heads = chain.from_iterable(sentence.heads for sentence in sentences)
    return {
        "relation": [
            ROOT if head == 0 else deprel
            for head, deprel in zip(heads, column("deprels"), strict=True)
        ],
        "upos": upos,
        "xpos": column("xpos"),
        "feats": feats,
        "lemma": [
            lemma and edit_rule(normalise(form), normalise(lemma))
            for form, lemma in zip(forms, column("lemmas"), strict=True)
        ],
    }


def collect_labels(columns: Columns, inherited: Iterable[Labels], n_lemma_rules: int) -> Labels:
    """The labels of earlier models, in their order, and then new ones, the commonest first."""
    labels: Labels = {"relation": [ROOT]} | {tag: [] for tag in TAGS}
    for earlier in inherited:
        labels = {task: [*names, *earlier[task]] for task, names in labels.items()}
    for task, names in labels.items():
        limit = n_lemma_rules if task == "lemma" else None
        names += [name for name, _ in Counter(filter(None, columns[task])).most_common(limit)]
        if set(names) <= ({ROOT} if task == "relation" else set()):
            names.append(_LAST_RESORTS.get(task, NO_LABEL))
    return {task: list(dict.fromkeys(names)) for task, names in labels.items()}


def mark_gold(
    examples: Examples, sentences: Sequence[Sentence], columns: Columns, labels: Labels
) -> None:
    """Give `examples` the trees and tags of its `sentences`."""
    heads = chain.from_iterable(sentence.heads for sentence in sentences)
    known = np.full((len(examples.words), len(TASKS)), -1)
    known[:, HEAD] = [-1 if head is None else head for head in heads]
    for task, names in labels.items():
        numbers: dict[str | None, int] = {name: number for number, name in enumerate(names)}
        known[:, TASKS.index(task)] = [numbers.get(name, -1) for name in columns[task]]
    examples.labels[:, :, 0], examples.probabilities[:, :, 0] = known.clip(min=0), known >= 0
    examples.tree[:] = known[:, [HEAD, RELATION]]
    examples.mark_spans(sentences)
