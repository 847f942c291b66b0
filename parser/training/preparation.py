"""Bring a job's data and models together: one set of labels, one inventory, one network."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from parser.errors import InputError
from parser.network.devices import place
from parser.network.model import Network
from parser.runtime.folder import read_description, reading
from parser.runtime.model import Model
from parser.runtime.speller import Speller
from parser.text.vocabulary import Vocabulary
from parser.training import start
from parser.training.examples import Examples
from parser.training.gold import Columns, Labels, collect_labels, label_columns, mark_gold
from parser.training.gold_senses import choose_inventory, mark_senses
from parser.training.job import Annotated, Job
from parser.training.loop import report
from parser.training.recipe import Recipe
from parser.training.teaching import taught_examples
from wsd.inventory import Inventory
from wsd.spellings import IRREGULAR

KNOWLEDGE_FILE = "knowledge.npz"


class Start(NamedTuple):
    network: Network
    speller: Speller
    vocabulary: Vocabulary
    inventory: Inventory | None
    examples: Examples


def prepare(
    job: Job, recipe: Recipe, train: Annotated, shards: Sequence[Path], device: torch.device
) -> Start:
    models = {folder: read_description(folder) for folder in (job.base, job.teacher) if folder}
    columns = label_columns(train.treebank)
    inherited_labels = (description.labels for description in models.values())
    labels = collect_labels(columns, inherited_labels, recipe.start.n_lemma_rules)

    with_senses = [folder for folder, description in models.items() if description.has_senses]
    sense_source = job.knowledge or next(reversed(with_senses), None)
    inherited = Inventory.load(sense_source) if sense_source else None
    inventory = choose_inventory(list(chain(*train)), inherited)
    if job.teacher and inherited is not None and inventory is not inherited:
        raise InputError("the senses here are not the teacher's", str(job.train[0]))

    examples = _gold_examples(train, columns, labels, inventory, recipe)
    if job.base and job.base == sense_source and inventory is inherited:
        _rehearse_senses(examples, train, job.base, job.device)
    if job.teacher:
        taught = [_read_shard(path, models[job.teacher].labels, labels) for path in shards]
        examples = Examples.joined([examples, *taught])
    report(f"{len(examples.lengths):,} sentences, {len(examples.words):,} words")

    n_vectors = inventory.n_vectors if inventory else None
    if job.base:
        network, speller = start.grown_network(job.base, recipe, labels, n_vectors)
    else:
        forms = map(examples.forms.__getitem__, examples.words)
        network, speller = start.new_network(recipe, labels, n_vectors, forms)
    if job.knowledge and inventory is inherited:
        start.draw_on_knowledge(network, job.knowledge / KNOWLEDGE_FILE, recipe, device)
    elif sense_source and inventory is inherited:
        start.take_sense_vectors(network, sense_source)
    vocabulary = _vocabulary(job.base or job.teacher, train, inventory)
    return Start(place(network, device), speller, vocabulary, inventory, examples)


def _vocabulary(source: Path | None, train: Annotated, inventory: Inventory | None) -> Vocabulary:
    if source is not None:
        vocabulary = Vocabulary.load(source)
    elif inventory is not None and inventory.is_wordnet:
        vocabulary = Vocabulary({"\t".join(word): lemma for word, lemma in IRREGULAR.items()})
    else:
        vocabulary = Vocabulary()
    entries = map(inventory.lemma_and_pos, range(len(inventory.names))) if inventory else ()
    words = (entry for entry in entries if "_" not in entry[0] and entry[1] != "PROPN")
    return vocabulary.extended(train.treebank, words)


def _gold_examples(
    train: Annotated, columns: Columns, labels: Labels, inventory: Inventory | None, recipe: Recipe
) -> Examples:
    treebank, sense_corpus = (Examples.unlabelled(s, recipe.network.sense_size) for s in train)
    mark_gold(treebank, train.treebank, columns, labels)
    has_tree = np.array([any(h is not None for h in one.heads) for one in train.treebank], bool)
    treebank.repeats[has_tree] = recipe.training.treebank_repeats
    examples = Examples.joined([treebank, sense_corpus])
    if inventory is not None:
        mark_senses(examples, list(chain(*train)), inventory)
    return examples


def _rehearse_senses(examples: Examples, train: Annotated, base: Path, device: str) -> None:
    """With no senses in the data, the base's own keep its sense scorer in step with the encoder."""
    if (examples.entries < 0).all():
        examples.take_senses(taught_examples(Model.load(base, device=device), list(chain(*train))))


def _read_shard(path: Path, teacher_labels: Labels, labels: Labels) -> Examples:
    with reading(path):
        shard = Examples.load(path)
    shard.relabel(teacher_labels, labels)
    return shard
