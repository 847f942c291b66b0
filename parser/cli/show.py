"""``treesense show``"""

from pathlib import Path
from typing import Any

import click

from parser.cli.options import input_options, model_options, output_option, read_analysed


@click.command()
@input_options
@output_option
@click.option(
    "--format",
    type=click.Choice(["text", "svg", "html"]),
    help="[default: svg or html if the output's name ends so, else text]",
)
@model_options
def command(output: Path | None, format: str | None, **options: Any) -> None:
    """Draw trees in the terminal, as SVG or as HTML.

    CoNLL-U that has trees is drawn as it is; anything else is parsed first.
    """
    from parser.formats.files import atomic_output
    from parser.views.html import render_page
    from parser.views.svg import render_svg_stack
    from parser.views.terminal import render_tree

    sentences = read_analysed(**options)
    format = format or (output.suffix[1:].lower() if output else "text")
    with atomic_output(output) as stream:
        if format == "svg":
            stream.write(render_svg_stack(sentences) + "\n")
        elif format in ("html", "htm"):
            stream.writelines(render_page(sentences))
        else:
            stream.writelines(render_tree(sentence) + "\n" for sentence in sentences)
