"""The ``treesense`` command: finds subcommands, and turns failures into one line and a status."""

import gc
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

import click

from parser.errors import TreesenseError
from wsd.errors import WsdError

# The summaries are here so that --help imports no command.
COMMANDS = {
    "parse": "Give text or CoNLL-U its tags, lemmas, trees and senses.",
    "evaluate": "Score a parse or a model against a treebank.",
    "show": "Draw trees in the terminal, as SVG or as HTML.",
    "search": "Find dependency patterns.",
    "extract": "List subjects, predicates and objects.",
    "serve": "Run a web page and a JSON API.",
    "train": "Train or fine-tune a model on a treebank.",
    "distill": "Teach a fast model from an accurate one.",
    "wsd": "Predict and score word senses, and induce subtags.",
}

BAD_INPUT, INTERRUPTED, CLOSED_PIPE = 2, 130, 141


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"parser.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:
            _leave(CLOSED_PIPE)
        except KeyboardInterrupt:
            _leave(INTERRUPTED, "interrupted")
        except (TreesenseError, WsdError) as error:
            _leave(BAD_INPUT, str(error))
        except OSError as error:
            cause = error.strerror or str(error)
            _leave(BAD_INPUT, f"{error.filename}: {cause}" if error.filename else cause)
        return result


def _leave(status: int, message: str | None = None) -> NoReturn:
    if message:
        click.echo(message, err=True)
    try:
        sys.stdout.flush()
    except OSError:
        # Or Python would flush again on its way out, and print that failure.
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="treesense")
def treesense() -> None:
    """Dependency parsing and word-sense disambiguation."""


def main() -> None:
    # Buffered even under PYTHONUNBUFFERED, where a write cut short by a full disk goes unnoticed.
    sys.stdout = open(1, "w", encoding="utf-8", newline="\n", closefd=False)  # noqa: SIM115
    # Unwind on `kill` as on Ctrl-C, so that partial files are removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    # Sentences are many lists and no cycles, so Python's frequent searches for cycles find nothing.
    gc.set_threshold(200_000)
    try:
        treesense(prog_name="treesense")
    finally:
        gc.freeze()  # or there would be one more search on the way out
