"""Options that ``train`` and ``distill`` share. Each is a field of `parser.training.job.Job`."""

from pathlib import Path

import click

from parser.cli.options import Command, decorate, encoding_option

FILE = click.Path(dir_okay=False, path_type=Path)


def find_named_model(
    context: click.Context, option: click.Parameter, name: str | None
) -> Path | None:
    from parser.runtime.folder import find_model

    return find_model(name) if name else None


def training_options(command: Command) -> Command:
    return decorate(
        command,
        click.option(
            "--dev",
            type=FILE,
            multiple=True,
            help="CoNLL-U that picks the best checkpoint and calibrates probabilities.",
        ),
        click.option(
            "-o",
            "--output",
            type=click.Path(path_type=Path),
            required=True,
            metavar="DIR",
            help="The model folder to write.",
        ),
        click.option(
            "--from",
            "base",
            metavar="MODEL",
            callback=find_named_model,
            help="Fine-tune this model, which itself stays unchanged.",
        ),
        click.option("--recipe", type=FILE, help="Sizes and settings, in TOML."),
        click.option(
            "--minutes",
            type=click.FloatRange(0, min_open=True),
            metavar="N",
            help="Finish within this time, with a schedule to fit.",
        ),
        click.option("--resume", is_flag=True, help="Go on from where the same command stopped."),
        click.option("--seed", type=click.IntRange(0, 2**32), default=0, show_default=True),
        click.option("--device", default="cpu", show_default=True, help="Such as cuda."),
        click.option(
            "--sense-dev",
            type=(FILE, FILE),
            multiple=True,
            metavar="XML KEY",
            help="A sense corpus to use as --dev.",
        ),
        click.option(
            "--sentences",
            type=FILE,
            multiple=True,
            help="Text with one sentence a line, from which the segmenter learns too.",
        ),
        encoding_option,
    )
