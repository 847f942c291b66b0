"""``treesense train``."""

from pathlib import Path
from typing import Any

import click

from parser.cli.training_options import FILE, training_options
from parser.extras import require_extra


@click.command()
@click.argument("train", nargs=-1, required=True, type=FILE)
@training_options
@click.option(
    "--senses",
    type=(FILE, FILE),
    multiple=True,
    metavar="XML KEY",
    help="A sense corpus to learn from, in Raganato's format.",
)
@click.option(
    "--knowledge",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="WordNet's inventory, glosses and graph, from bin/collect-senses.",
)
def command(**job: Any) -> None:
    """Train a model on the CoNLL-U files TRAIN, which may be annotated only in part."""
    require_extra("train", "training")
    from parser.training.job import Job
    from parser.training.run import Run

    Run(Job(**job)).train()
