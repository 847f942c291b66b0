"""What a parsed pattern is made of. `named` says whether a part holds a named node."""

from __future__ import annotations

from dataclasses import dataclass

from parser.search.attributes import Test
from parser.search.relations import Relate


@dataclass(frozen=True, slots=True)
class Braces:
    """``{...}``: a word that passes every test; with `negated`, any other word."""

    tests: tuple[Test, ...] = ()
    negated: bool = False


@dataclass(frozen=True, eq=False, slots=True)
class Node:
    """A word that fits one of `choices` and meets `constraint`. `slot` numbers its name."""

    choices: tuple[Braces, ...]
    slot: int | None
    constraint: Constraint | None = None

    @property
    def named(self) -> bool:
        return self.slot is not None or (self.constraint is not None and self.constraint.named)


@dataclass(frozen=True, eq=False, slots=True)
class Relation:
    relate: Relate
    label: Test | None
    target: Node
    named: bool


@dataclass(frozen=True, eq=False, slots=True)
class Group:
    """``&`` and ``|`` join parts; ``!`` negates a single part and ``?`` makes it optional."""

    operator: str
    parts: tuple[Constraint, ...]
    named: bool

    @classmethod
    def of(cls, operator: str, *parts: Constraint) -> Constraint:
        if len(parts) == 1 and operator in "&|":
            return parts[0]
        return cls(operator, parts, any(part.named for part in parts))


Constraint = Relation | Group


@dataclass(frozen=True, slots=True)
class Pattern:
    """The first node, and the names of the nodes in the order of their slots."""

    node: Node
    names: tuple[str, ...]
