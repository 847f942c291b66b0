"""``treesense wsd``: predict and score senses, and induce subtags."""

import json
from pathlib import Path
from typing import Any

import click

from parser.cli.options import (
    input_options,
    load_pipeline,
    model_options,
    output_option,
    read_analysed,
)
from parser.errors import InputError
from parser.formats.files import atomic_output
from wsd.settings import InductionSettings

_FILE = click.Path(path_type=Path)
_raw_option = click.option(
    "--raw",
    is_flag=True,
    help="Work from running text, and predict its sentences, tokens, lemmas and tags too.",
)


@click.group("wsd")
def command() -> None:
    """Predict and score word senses, and induce subtags."""


@command.command()
@click.argument("data", metavar="DATA.xml", type=_FILE)
@_raw_option
@output_option
@model_options
def predict(data: Path, raw: bool, output: Path | None, **model: Any) -> None:
    """Print an "instance-id sense-key" line for each instance of a Raganato XML file."""
    from parser.senses import prediction
    from wsd.corpora import read_corpus

    corpus = read_corpus(data)
    n_left = n_instances = sum(len(sentence.instances) for sentence in corpus)
    with atomic_output(output) as stream:
        for name, answer in prediction.predict(corpus, load_pipeline(**model), data, raw=raw):
            print(name, *answer.keys, file=stream)
            n_left -= 1
    if n_left:
        click.echo(f"{n_left:,} of {n_instances:,} instances got no sense", err=True)


@command.command()
@click.argument("data", metavar="DATA.xml", type=_FILE)
@click.argument("gold", metavar="GOLD.key", type=_FILE)
@click.argument("system", metavar="[SYSTEM.key]", type=_FILE, required=False)
@_raw_option
@click.option("--json", "as_json", is_flag=True, help="Print the scores as JSON.")
@model_options
def evaluate(
    data: Path, gold: Path, system: Path | None, raw: bool, as_json: bool, **model: Any
) -> None:
    """Score SYSTEM.key, or else the model, beside the first-sense baseline."""
    from parser.runtime.folder import find_model
    from parser.senses import prediction
    from wsd import scoring
    from wsd.corpora import read_corpus, read_keys
    from wsd.inventory import FILE_NAME, Inventory

    if system and raw:
        raise click.UsageError("--raw says how a model runs, so it does not go with SYSTEM.key")
    corpus = read_corpus(data, gold)
    instances = [instance for sentence in corpus for instance in sentence.instances]
    if system:
        keys = read_keys(system, {instance.id for instance in instances}, data)
        answers = {name: scoring.Answer(found) for name, found in keys.items()}
        folder = find_model(model["model"])
        inventory = Inventory.load(folder) if (folder / FILE_NAME).exists() else None
    else:
        pipeline = load_pipeline(**model)
        answers = dict(prediction.predict(corpus, pipeline, data, raw=raw))
        inventory = pipeline.inventory
    scores = scoring.score(instances, answers)
    baseline = None
    if inventory:
        baseline = scoring.score(instances, scoring.first_senses(instances, inventory))
    if n_left := len(instances) - scores.overall.instances:
        click.echo(f"{gold}: no key for {n_left:,} instances, which are not scored", err=True)
    if as_json:
        click.echo(json.dumps(scoring.as_record(scores, baseline), indent=2))
    else:
        click.echo(scoring.as_table(scores, baseline))


@command.command()
@input_options
@click.option(
    "-o", "--output", required=True, metavar="DIR", type=_FILE, help="The new model's folder."
)
@click.option(
    "--subtags",
    "n_subtags",
    type=click.IntRange(2, 64),
    default=InductionSettings.n_subtags,
    show_default=True,
    metavar="K",
    help="Subtags for each UPOS, before merging.",
)
@click.option(
    "--rounds", type=click.IntRange(2), default=InductionSettings.rounds, show_default=True
)
@click.option("--seed", type=click.IntRange(0), default=InductionSettings.seed, show_default=True)
@model_options
def induce(
    files: tuple[Path, ...],
    input: str | None,
    encoding: str | None,
    output: Path,
    n_subtags: int,
    rounds: int,
    seed: int,
    **model: Any,
) -> None:
    """Learn subtags from text or CoNLL-U, with no sense labels.

    DIR gets a copy of the model that gives them as word.subtag, and their lexicon, subtags.tsv.
    """
    from tqdm import tqdm

    from parser.runtime.folder import find_model, read_description
    from parser.runtime.saving import check_replaceable, copy_with
    from wsd import induction
    from wsd.subtags import LEXICON_NAME

    source = find_model(model["model"])
    read_description(source)  # fail now, and not after the learning
    check_replaceable(output)
    model["senses"] = False  # the learning never sees them
    sentences = read_analysed(files=files, input=input, encoding=encoding, **model)
    parses = (
        (_lemmas(sentence.lemmas, sentence.forms), sentence.upos, sentence.heads, sentence.deprels)
        for sentence in tqdm(sentences, "Reading", unit=" sentences", disable=None, leave=False)
    )
    settings = InductionSettings(n_subtags=n_subtags, rounds=rounds, seed=seed)
    subtags = induction.induce(
        parses, settings, lambda numbers: tqdm(numbers, "Inducing", disable=None, leave=False)
    )
    if not subtags.splits:
        raise InputError("the input has no word with a UPOS tag to learn from")
    copy_with(source, output, subtags.save)
    sizes = (f"{upos} {split.counts.shape[1]}" for upos, split in subtags.splits.items())
    click.echo(f"Subtags: {', '.join(sizes)}\nLexicon: {output / LEXICON_NAME}", err=True)


def _lemmas(lemmas: list[str | None], forms: list[str]) -> list[str]:
    return [lemma or form for lemma, form in zip(lemmas, forms, strict=True)]
