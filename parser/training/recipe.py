"""Recipes: TOML files that say what network to train and how."""

import tomllib
from dataclasses import dataclass, field, fields, is_dataclass, replace
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

from parser.errors import InputError
from parser.formats.files import read_blocks
from parser.runtime.description import NetworkSettings
from parser.runtime.folder import BUNDLED

Settings = TypeVar("Settings", bound=Any)

_MAY_BE_ZERO = {"lstm_layers", "gnn_layers", "dropout", "weight_decay", "context_weight", "epochs"}
_MAY_BE_ZERO |= {"dropped_layers", "gloss_adapter_rank"}


@dataclass(frozen=True)
class StartSettings:
    """Where a new network's vocabularies and first weights come from."""

    subwords: str | None = None  # an encoder whose table to take; else one is learned
    n_subwords: int = 4000
    n_lemma_rules: int = 1500
    gloss_encoder: str = "sentence-transformers/all-mpnet-base-v2"
    gloss_adapter_rank: int = 0  # 0 leaves that encoder as it is
    sense_graph: bool = True


@dataclass(frozen=True)
class TrainingSettings:
    epochs: float = 60
    min_steps: int = 200
    batch_words: int = 500
    learning_rate: float = 3e-3
    pretrained_learning_rate: float = 8e-4  # of adapters, or of a pretrained subword table
    muon: bool = False  # needs hardware with bf16
    weight_decay: float = 0.05
    dropout: float = 0.3
    treebank_repeats: int = 1  # how often a sentence with a gold tree is seen in an epoch
    sense_weight: float = 1.0
    context_weight: float = 2.0
    evaluations: int = 8
    segmenter_seconds: float = 240


@dataclass(frozen=True)
class CardSettings:
    title: str | None = None
    data: str | None = None
    licence: str = "That of the data it learned from."


@dataclass(frozen=True)
class Recipe:
    network: NetworkSettings = field(default_factory=NetworkSettings)
    start: StartSettings = field(default_factory=StartSettings)
    training: TrainingSettings = field(default_factory=TrainingSettings)
    card: CardSettings = field(default_factory=CardSettings)


def read_recipe(
    path: Path | None, *, base: NetworkSettings | None = None, sense_size: int | None = None
) -> Recipe:
    """The defaults, changed by the file.

    A `base` model brings its network and gentler defaults, and a teacher its `sense_size`.
    """
    recipe = Recipe(network=NetworkSettings(sense_size=sense_size)) if sense_size else Recipe()
    if base is not None:
        recipe = _changed_by(replace(recipe, network=base), BUNDLED / "recipes/fine-tune.toml")
    if path is not None:
        recipe = _changed_by(recipe, path)
    if base not in (None, recipe.network):
        raise InputError("[network] cannot change when training starts from a model", str(path))
    if recipe.network.width % 2 or recipe.training.dropout >= 1:
        raise InputError("width must be even, and dropout below 1", str(path))
    if (share := recipe.network.feed_forward_share) > 1:
        raise InputError(f"feed_forward_share cannot be {share!r}; 1 keeps every unit", str(path))
    return recipe


def _changed_by(recipe: Recipe, path: Path) -> Recipe:
    try:
        return _updated(recipe, tomllib.loads("".join(read_blocks(path))), path)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"not TOML: {error}", str(path)) from None


def _updated(settings: Settings, table: dict[str, Any], path: Path) -> Settings:
    types, changes = get_type_hints(type(settings)), {}
    for key, value in table.items():
        if key not in types:
            known = ", ".join(setting.name for setting in fields(settings))
            raise InputError(f"unknown key {key!r}; the keys here are {known}", str(path))
        if is_dataclass(types[key]) and isinstance(value, dict):
            value = _updated(getattr(settings, key), value, path)
        elif not _fits(key, value, types[key]):
            raise InputError(f"{key} cannot be {value!r}", str(path))
        elif key in ("transformer", "subwords", "gloss_encoder") and (path.parent / value).is_dir():
            value = str((path.parent / value).resolve())
        changes[key] = value
    return replace(settings, **changes)


def _fits(key: str, value: Any, expected: Any) -> bool:
    if expected not in (int, float):
        return isinstance(value, expected)
    is_number = type(value) in (int, expected)
    return is_number and (0 < value < float("inf") or value == 0 and key in _MAY_BE_ZERO)
