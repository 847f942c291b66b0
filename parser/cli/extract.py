"""``treesense extract``"""

import json
from pathlib import Path
from typing import Any

import click

from parser.cli.options import input_options, model_options, output_option, read_analysed


@click.command()
@input_options
@output_option
@click.option(
    "--format",
    type=click.Choice(["tsv", "jsonl", "neo4j"]),
    default="tsv",
    show_default=True,
    help="neo4j writes nodes.csv and relationships.csv into the folder that -o names.",
)
@model_options
def command(output: Path | None, format: str, **options: Any) -> None:
    """List subjects, predicates and objects.

    CoNLL-U that has trees is read as it is; anything else is parsed first.
    """
    from parser.extraction.output import triple_record, write_tsv
    from parser.extraction.triples import triples_of
    from parser.formats.files import atomic_output, is_standard_stream
    from parser.formats.neo4j import write_neo4j

    sentences = read_analysed(**options)
    if format == "neo4j":
        if output is None or is_standard_stream(output):
            raise click.UsageError("--format neo4j writes two files: name their folder with -o")
        write_neo4j(output, sentences)
        return
    with atomic_output(output) as stream:
        if format == "tsv":
            write_tsv(stream, sentences)
        else:
            records = (triple_record(t) for sentence in sentences for t in triples_of(sentence))
            stream.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
