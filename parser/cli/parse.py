"""``treesense parse``"""

import os
from pathlib import Path
from typing import Any

import click

from parser.cli.options import input_options, model_options


@click.command("parse")
@input_options
@click.option(
    "-o",
    "--output",
    metavar="FILE|DIR",
    help="Write here, and only on success. A folder gets one output for each input, and a rerun "
    "skips those that are finished.  [default: standard output]",
)
@click.option(
    "--format",
    type=click.Choice(["conllu", "jsonl"]),
    help="JSON Lines adds offsets, confidence, ranked senses and components."
    "  [default: jsonl if the output's name ends so, else conllu]",
)
@click.option("--components", is_flag=True, help="Mark components and the frame in MISC.")
@model_options
@click.option(
    "--workers",
    type=click.IntRange(min=1),
    metavar="N",
    help="Processes that share a large input.  [default: one for each core]",
)
@click.option("--cluster", metavar="ADDRESS", help="Run on the Dask scheduler at this address.")
def command(
    files: tuple[Path, ...],
    input: str | None,
    encoding: str | None,
    output: str | None,
    format: str | None,
    workers: int | None,
    cluster: str | None,
    **settings: Any,
) -> None:
    """Give text or CoNLL-U its tags, lemmas, trees and senses.

    With no FILE, reads standard input. Files that end in .gz are read and written compressed.
    """
    from parser.runtime.corpus import CorpusParser
    from parser.runtime.tasks import Job
    from parser.runtime.workers import available_cores

    if workers and cluster:
        raise click.UsageError("--workers is for this machine; a --cluster has its own workers")
    # Pools of threads would slow every start and crowd other workers. Even a lone process has
    # none, so that torch rounds alike with any number of workers.
    for library in "OPENBLAS", "OMP":
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    is_named_jsonl = (output or "").lower().endswith((".jsonl", ".jsonl.gz"))
    job = Job(format=format or ("jsonl" if is_named_jsonl else "conllu"), **settings)
    workers = workers or (available_cores() if job.device == "cpu" else 1)
    corpus = CorpusParser(job, input, encoding, workers, cluster)
    if output and _names_folder(output, len(files)):
        if n_skipped := len(set(files)) - corpus.to_folder(files, Path(output)):
            click.echo(
                f"skipped {n_skipped} of {len(set(files))} files: already finished", err=True
            )
    else:
        corpus.to_stream(files, Path(output) if output else None)


def _names_folder(output: str, n_files: int) -> bool:
    path = Path(output)
    is_bare_new_name = not (path.suffix or path.exists() or output == "-")
    return path.is_dir() or output.endswith(("/", os.sep)) or (n_files > 1 and is_bare_new_name)
