"""``treesense search``"""

from pathlib import Path
from typing import Any

import click

from parser.cli.options import input_options, model_options, output_option, read_analysed


@click.command()
@click.argument("pattern")
@input_options
@output_option
@click.option(
    "--format",
    type=click.Choice(["concordance", "tsv", "conllu"]),
    default="concordance",
    show_default=True,
    help="A line or a row for each match, or the sentences that have one.",
)
@model_options
def command(pattern: str, output: Path | None, format: str, **options: Any) -> None:
    """Find a dependency pattern, written in Semgrex syntax.

    CoNLL-U that has trees is searched as it is; anything else is parsed first.

    \b
    '{lemma:open} >obj {subtag:NOUN.artifact}=thing'    artifacts that are opened
    '{upos:VERB} !>/nsubj.*/ {}'                        verbs with no subject
    '{}=verb >obl ({} >case {lemma:/in|at/})'           brackets continue from a dependent
    """
    from parser.formats.files import atomic_output
    from parser.search.matching import search
    from parser.search.output import write_concordance, write_sentences, write_tsv
    from parser.search.syntax import parse_pattern

    parsed = parse_pattern(pattern)
    sentences = read_analysed(**options)
    matches = search(parsed, sentences)
    with atomic_output(output) as stream:
        if format == "tsv":
            write_tsv(stream, matches, parsed.names)
        elif format == "conllu":
            write_sentences(stream, matches)
        else:
            write_concordance(stream, matches)
