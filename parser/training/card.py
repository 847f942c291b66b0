"""The model card: what a model learned from, how, and how well it does on dev."""

import json
from dataclasses import asdict

from parser.training.recipe import Recipe


def model_card(
    name: str, recipe: Recipe, facts: dict[str, str], scores: dict[str, dict[str, float]]
) -> str:
    """`scores` holds the dev scores of the network as trained and as saved."""
    lines = [f"# {recipe.card.title or name}", "", "A treesense model."]
    lines += ["", "## Data", ""]
    if recipe.card.data:
        lines += [recipe.card.data.strip(), ""]
    lines += [f"- {fact}: {value}" for fact, value in facts.items()]
    if measures := list(next(iter(scores.values()))):
        lines += ["", "## Scores on dev", ""]
        lines += ["From gold words. Senses are those of polysemous words, given the lemma.", ""]
        lines += [f"| | {' | '.join(measures)} |", "|---" * (1 + len(measures)) + "|"]
        for label, values in scores.items():
            lines.append(f"| {label} | {' | '.join(f'{v:.2f}' for v in values.values())} |")
    lines += ["", "## Recipe", "", "```toml"]
    for table, settings in asdict(recipe).items():
        if table != "card":
            lines.append(f"[{table}]")
            lines += [f"{k} = {json.dumps(v)}" for k, v in settings.items() if v is not None]
    return "\n".join([*lines, "```", "", "## Licence", "", recipe.card.licence.strip(), ""])
