"""Options that several commands share."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from parser.runtime.description import DECODERS

if TYPE_CHECKING:
    from parser.document import Sentence
    from parser.pipeline import Pipeline

Command = TypeVar("Command", bound=Callable[..., Any])


def model_options(command: Command) -> Command:
    """Adds the keyword arguments of `load_pipeline`."""
    return decorate(
        command,
        click.option(
            "--model",
            default="en",
            show_default=True,
            metavar="NAME|DIR",
            help="A bundled model or a model folder.",
        ),
        click.option(
            "--device",
            default="cpu",
            show_default=True,
            help="cpu, or a torch device such as cuda.",
        ),
        click.option(
            "--decoder",
            type=click.Choice(DECODERS),
            default="mst",
            show_default=True,
            help="Any tree, a projective tree, or components first.",
        ),
        click.option("--keep", is_flag=True, help="Keep given values and fill in only the rest."),
        click.option("--senses/--no-senses", default=True, help="Add word senses (the default)."),
        click.option(
            "--lexicon",
            type=click.Path(path_type=Path),
            metavar="FILE",
            help="Terms that stay whole, one a line, each with an optional tab and UPOS.",
        ),
        click.option(
            "--min-sense-probability",
            type=click.FloatRange(0, 1),
            default=0.0,
            metavar="P",
            help="Give no sense where the best is less likely than this.",
        ),
    )


def load_pipeline(*, model: str = "en", **options: Any) -> Pipeline:
    from parser import load

    return load(model, **options)


def read_analysed(
    *, files: Sequence[Path], input: str | None, encoding: str | None, **model: Any
) -> Iterator[Sentence]:
    """Sentences with trees, from the keyword arguments of `input_options` and `model_options`."""
    from parser.formats.inputs import analysed_sentences

    return analysed_sentences(
        files, input=input, encoding=encoding, pipeline=lambda: load_pipeline(**model)
    )


def input_options(command: Command) -> Command:
    """Adds `files`, `input` and `encoding`, for `parser.formats.inputs`."""
    return decorate(
        command,
        click.argument(
            "files", nargs=-1, metavar="[FILE]...", type=click.Path(allow_dash=True, path_type=Path)
        ),
        input_kind_option,
        encoding_option,
    )


def input_kind_option(command: Command) -> Command:
    return click.option(
        "--input",
        type=click.Choice(["conllu", "text", "lines", "tokens"]),
        help="CoNLL-U, running text, a sentence a line, or that with spaces between tokens."
        "  [default: conllu by extension or first row, else text]",
    )(command)


def encoding_option(command: Command) -> Command:
    option = click.option("--encoding", metavar="E", help="Of the input.  [default: UTF-8]")
    return option(command)


def output_option(command: Command) -> Command:
    """Adds `output`, for `parser.formats.files.atomic_output`."""
    return click.option(
        "-o",
        "--output",
        type=click.Path(allow_dash=True, readable=False, path_type=Path),
        metavar="FILE",
        help="Write here, and only on success.  [default: standard output]",
    )(command)


def decorate(command: Command, *decorators: Callable[[Command], Command]) -> Command:
    for decorator in reversed(decorators):
        command = decorator(command)
    return command
