"""``treesense evaluate``."""

from pathlib import Path
from typing import Any

import click

from parser.cli.options import encoding_option, load_pipeline, model_options
from parser.evaluation.scores import Comparison
from parser.evaluation.summary import format_json, format_text
from parser.evaluation.treebanks import parse_forms, parse_running_text, read_trees
from parser.formats.files import atomic_output, is_standard_stream, source_name

_FILE = click.Path(allow_dash=True, path_type=Path)


@click.command("evaluate")
@click.argument("gold", type=_FILE)
@click.argument("system", type=_FILE, required=False)
@click.option("--raw", is_flag=True, help="Parse the running text of GOLD, not its words.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--report", type=_FILE, metavar="FILE", help="Also write an HTML error analysis.")
@click.option("--against", type=_FILE, metavar="OTHER", help="Compare with this parse of the text.")
@encoding_option
@model_options
def command(
    gold: Path,
    system: Path | None,
    raw: bool,
    as_json: bool,
    report: Path | None,
    against: Path | None,
    encoding: str | None,
    **model: Any,
) -> None:
    """Score SYSTEM against GOLD, both CoNLL-U. Without SYSTEM, score the model's own parse."""
    if raw and system:
        raise click.UsageError("--raw parses the text itself, so it takes no SYSTEM file")
    inputs = [path for path in (gold, system, against) if path and path.exists()]
    if report and report.exists() and any(map(report.samefile, inputs)):
        raise click.UsageError(f"--report would overwrite the input {report}")

    trees = read_trees(gold, encoding)
    other = Comparison(trees, read_trees(against, encoding)) if against else None
    if system:
        comparison = Comparison(trees, read_trees(system, encoding))
    else:
        pipeline = load_pipeline(**model)
        comparison = Comparison(
            trees, (parse_running_text if raw else parse_forms)(trees, pipeline)
        )

    differences = None
    if other:
        from parser.evaluation.bootstrap import paired_bootstrap

        differences = paired_bootstrap(comparison, other)
    if report:
        from parser.evaluation.analysis import condition_counts
        from parser.evaluation.report import render_report

        pipeline = load_pipeline(**model) if system else pipeline
        own_parse = f"the model, from {'running text' if raw else 'the gold words'}"
        names = {"Gold": source_name(gold), "System": source_name(system) if system else own_parse}
        names |= {"Other": source_name(against)} if against else {}
        names["Model"] = f"{source_name(model['model'])}, which says what is unknown or polysemous"
        conditions = condition_counts(comparison, pipeline.knows, pipeline.inventory)
        with atomic_output(report) as page:
            page.write(render_report(comparison, conditions, names, differences))
    if not (report and is_standard_stream(report)):
        summarise = format_json if as_json else format_text
        click.echo(summarise(comparison.scores(), differences), nl=False)
