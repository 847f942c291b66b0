"""``treesense distill``."""

from pathlib import Path
from typing import Any

import click

from parser.cli.options import input_kind_option
from parser.cli.training_options import FILE, find_named_model, training_options
from parser.extras import require_extra


@click.command()
@click.argument("texts", nargs=-1, required=True, type=FILE, metavar="TEXT...")
@click.option(
    "--teacher",
    default="en-accurate",
    show_default=True,
    metavar="MODEL",
    callback=find_named_model,
    help="The model that labels the text.",
)
@click.option("--train", type=FILE, multiple=True, help="Gold CoNLL-U to learn from as well.")
@training_options
@input_kind_option
@click.option(
    "--shards",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where the teacher's labels are kept.  [default: the output's name plus .shards]",
)
@click.option(
    "--workers",
    type=click.IntRange(1),
    default=1,
    metavar="N",
    help="Processes that label, each with its own copy of the teacher.",
)
def command(
    texts: tuple[Path, ...], input: str | None, shards: Path | None, workers: int, **options: Any
) -> None:
    """Let a teacher label TEXT, and train a model on those labels.

    Of CoNLL-U given as TEXT it reads only the words; --train takes annotation to learn from.
    --minutes limits the training; the labelling before it takes as long as it needs.
    """
    require_extra("train", "distilling")
    from parser.training.job import Job
    from parser.training.run import Run
    from parser.training.shards import label_text

    job = Job(**options)
    run = Run(job)
    labelled = label_text(
        texts,
        shards or job.beside_output("shards"),
        options["teacher"],
        input=input,
        encoding=job.encoding,
        device=job.device,
        workers=workers,
    )
    run.train(labelled)
