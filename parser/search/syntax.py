"""The parser of patterns, by recursive descent.

term        = operand [either]
operand     = node | "(" term ")"
either      = both {"|" both}
both        = modified {["&"] modified}
modified    = ["!" | "?"] (RELATION [label] operand | "[" either "]")
node        = (braces | "[" braces {"|" braces} "]") ["=" NAME] | "=" NAME
braces      = ["!"] "{" [test {";" test}] "}"
test        = "$" | NAME (":" | "!:") value | NAME ":" "{" items "}"
"""

import re
import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from parser.errors import InputError
from parser.search.attributes import COLUMNS, MAPS, MISC_ITEMS, ROOT, Test, acceptor
from parser.search.pattern import Braces, Constraint, Group, Node, Pattern, Relation
from parser.search.relations import ARC_RELATIONS, RELATIONS
from parser.views.glyphs import cell_width, printable

MAX_NESTING = 30

Parsed = TypeVar("Parsed")

_NAME = re.compile(r"[^\W\d]\w*")
_ITEM = re.compile(r"[\w\[\]-]+")
_LABEL = re.compile(r"\w[\w:-]*")
_RELATION = re.compile(r"[<>]+[+-]*|\$[+-]*|\.+|-+|==")
_REGEX = re.compile(r"/((?:[^/\\]|\\.)*)/", re.DOTALL)
_QUOTED = re.compile(r"""["“]([^"”{}]+)["”]""")
_BARE = re.compile(r"[^\s;{}]+")
_MISTAKE = re.compile(r".([|]).|.([,&])\w+:")
_ANYTHING = re.compile(".*", re.DOTALL)


class PatternError(InputError):
    """A pattern that cannot be parsed. `position` is the offset of the fault in `pattern`."""

    def __init__(self, reason: str, pattern: str, position: int) -> None:
        pointer = " " * cell_width(printable(pattern[:position])) + "^"
        super().__init__(
            f"bad pattern at column {position + 1}: {reason}\n  {printable(pattern)}\n  {pointer}"
        )
        self.args = (reason, pattern, position)  # what pickle passes to __init__
        self.pattern, self.position = pattern, position


def parse_pattern(text: str) -> Pattern:
    """The pattern that `text` spells, or a PatternError that points at its first fault."""
    reader = _Reader(text)
    node = reader.term()
    if reader.position < len(text):
        raise reader.expected("a relation such as >obj, or the end of the pattern")
    return Pattern(node, tuple(reader.names))


class _Reader:
    """`position` always rests on the next character that is not white space."""

    def __init__(self, text: str) -> None:
        self.text, self.position = text, 0
        self.names: list[str] = []
        self.nesting, self.negated = 0, False
        self.advance(0)

    def term(self) -> Node:
        node = self.operand()
        if not self.at_relation():
            return node
        earlier = [node.constraint] if node.constraint else []
        return replace(node, constraint=Group.of("&", *earlier, self.either()))

    def operand(self) -> Node:
        return self.bracketed(self.term, ")") if self.at("(") else self.node()

    def either(self) -> Constraint:
        parts = [self.both()]
        while self.skip("|"):
            parts.append(self.both())
        return Group.of("|", *parts)

    def both(self) -> Constraint:
        parts = [self.modified()]
        while self.skip("&") or self.at_relation():
            parts.append(self.modified())
        return Group.of("&", *parts)

    def modified(self) -> Constraint:
        modifier = "!" if self.skip("!") else "?" if self.skip("?") else None
        outside, self.negated = self.negated, self.negated or modifier == "!"
        part = self.bracketed(self.either, "]") if self.at("[") else self.relation()
        self.negated = outside
        return Group.of(modifier, part) if modifier else part

    def relation(self) -> Relation:
        start = self.position
        symbol = self.take(_RELATION)
        if symbol is None:
            raise self.expected("a relation such as >obj")
        if symbol[0] not in RELATIONS:
            raise self.error(f"unknown relation {symbol[0]}; use {' '.join(RELATIONS)}", start)
        label = None
        if symbol[0] in ARC_RELATIONS and not self.skip("%"):
            if self.at("/"):
                label = Test(COLUMNS["deprel"], acceptor(self.regex()))
            elif name := self.take(_LABEL):
                label = Test(COLUMNS["deprel"], acceptor(name[0]))
        if self.at("=") and not self.text[self.position - 1].isspace():
            raise self.error("only nodes can be named, as in >obj {}=name")
        target = self.operand()
        return Relation(RELATIONS[symbol[0]], label, target, target.named)

    def node(self) -> Node:
        if self.at("="):
            return Node((Braces(),), self.slot(new=False))
        choices = self.bracketed(self.choices, "]") if self.at("[") else (self.braces(),)
        named = self.at("=") and not self.at("==")
        return Node(choices, self.slot(new=True) if named else None)

    def slot(self, *, new: bool) -> int:
        self.skip("=")
        start = self.position
        name = self.take(_NAME)
        if name is None:
            raise self.expected("a name after =")
        if name[0] not in self.names:
            if not new:
                raise self.error(f"no earlier node is called {name[0]}", start)
            if self.negated:
                raise self.error("a node under ! matches nothing, so it cannot be named", start)
            self.names.append(name[0])
        return self.names.index(name[0])

    def choices(self) -> tuple[Braces, ...]:
        choices = [self.braces()]
        while self.skip("|"):
            choices.append(self.braces())
        return tuple(choices)

    def braces(self) -> Braces:
        negated = self.skip("!")
        if not self.skip("{"):
            raise self.expected("a node such as {} or {lemma:open}")
        return Braces(tuple(self.tests(self.attribute)), negated)

    def tests(self, read: Callable[[], list[Test]]) -> list[Test]:
        """The tests up to and including the closing brace."""
        tests: list[Test] = []
        while not self.skip("}"):
            tests += read()
            if not self.skip(";") and not self.at("}"):
                raise self.expected("; or }")
        return tests

    def attribute(self) -> list[Test]:
        if self.skip("$"):
            return [ROOT]
        start = self.position
        found = self.take(_NAME)
        if found is None:
            raise self.expected("an attribute such as lemma:open, or }")
        name = found[0].lower()
        if name not in COLUMNS:
            raise self.error(f"unknown attribute {found[0]}; use {', '.join(COLUMNS)}", start)
        negated = self.colon()
        if name in MAPS and not negated and self.skip("{"):
            return self.tests(lambda: self.item(name))
        return [Test(COLUMNS[name], acceptor(self.value(), MISC_ITEMS.get(name)), negated)]

    def item(self, column: str) -> list[Test]:
        name = self.take(_ITEM)
        if name is None:
            raise self.expected("an item such as Tense:Past, or }")
        negated = self.colon()
        return [Test(COLUMNS[column], acceptor(self.value(), name[0]), negated)]

    def colon(self) -> bool:
        """Whether the colon is the negated one."""
        if self.skip("!:"):
            return True
        if self.skip(":"):
            return False
        raise self.expected(": and a value")

    def value(self) -> str | re.Pattern[str]:
        if self.at("/"):
            return self.regex()
        if quoted := self.take(_QUOTED):
            return quoted[1]
        bare = self.take(_BARE)
        if bare is None:
            raise self.expected("a value or a /regular expression/")
        # These would be read as one long value, and silently match nothing.
        if mistake := _MISTAKE.search(bare[0]):
            advice = "write alternatives as /a|b/" if mistake[1] else "put ; between attributes"
            raise self.error(
                f'{advice}, or put "quotes" round the value', bare.start() + mistake.start() + 1
            )
        return _ANYTHING if bare[0] == "__" else bare[0]

    def regex(self) -> re.Pattern[str]:
        start = self.position
        found = self.take(_REGEX)
        if found is None:
            raise self.error("this regular expression has no closing /")
        try:
            # Python only warns of Java's [[a-z]&&[^e]], and then reads it in another way.
            with warnings.catch_warnings(action="error"):
                return re.compile(found[1])
        except (re.error, OverflowError, RecursionError, ValueError, Warning) as error:
            reason, offset = getattr(error, "msg", error), getattr(error, "pos", None) or 0
            raise self.error(f"{reason} in the regular expression", start + 1 + offset) from None

    def bracketed(self, read: Callable[[], Parsed], closer: str) -> Parsed:
        if self.nesting == MAX_NESTING:
            raise self.error(f"brackets nest at most {MAX_NESTING} deep")
        opener = self.position
        self.skip(self.text[opener])
        self.nesting += 1
        inside = read()
        self.nesting -= 1
        if not self.skip(closer):
            raise self.expected(f"{closer} to close the {self.text[opener]} at column {opener + 1}")
        return inside

    def at(self, symbol: str) -> bool:
        return self.text.startswith(symbol, self.position)

    def at_relation(self) -> bool:
        return any(map(self.at, "!?[")) or bool(_RELATION.match(self.text, self.position))

    def skip(self, symbol: str) -> bool:
        found = self.at(symbol)
        if found:
            self.advance(self.position + len(symbol))
        return found

    def take(self, token: re.Pattern[str]) -> re.Match[str] | None:
        found = token.match(self.text, self.position)
        if found:
            self.advance(found.end())
        return found

    def advance(self, position: int) -> None:
        while self.text[position : position + 1].isspace():
            position += 1
        self.position = position

    def error(self, reason: str, position: int | None = None) -> PatternError:
        return PatternError(
            printable(reason), self.text, self.position if position is None else position
        )

    def expected(self, what: str) -> PatternError:
        return self.error(f"expected {what}")
