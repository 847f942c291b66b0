"""A sentence's components and its frame, derived from its tree."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from parser.document import Sentence, Word
from parser.misc import has_space_after, replace_items
from parser.trees.components import CORE, kind_of, subtrees

FRAME_MARK = "InFrame=Yes"
MISC_ITEMS = ("Component", "InFrame")
"""The names of the MISC items that `mark_components` owns."""


@dataclass(eq=False, repr=False, slots=True)
class Component:
    """The subtree under a core or non-core relation, with the components nested directly in it."""

    kind: Literal["core", "non-core"]
    relation: str
    head: Word
    runs: list[range]  # of word ids; there are several if the subtree is discontinuous
    components: list[Component] = field(default_factory=list)

    @property
    def words(self) -> list[Word]:
        """Every word of the subtree in order, those of nested components too."""
        return [Word(self.head.sentence, word_id) for run in self.runs for word_id in run]

    @property
    def frame(self) -> list[Word]:
        """The words that remain when each nested component is reduced to its head."""
        return fold(self.words, self.components)

    @property
    def text(self) -> str:
        return text_of(self.words)

    def __repr__(self) -> str:
        return f"Component({self.kind}, {self.relation}, {self.text!r})"


def components_of(sentence: Sentence) -> list[Component]:
    """The outermost components, in the order of their heads."""
    heads, members = sentence.heads, subtrees(sentence.heads)
    children: list[list[int]] = [[] for _ in range(len(heads) + 1)]
    for word_id, head in enumerate(heads, start=1):
        children[head or 0].append(word_id)
    outermost: list[Component] = []
    found: dict[int, tuple[Component, list[Component]]] = {}
    pending = [(word_id, outermost) for word_id in children[0]]
    for word_id, siblings in pending:
        relation = sentence.deprels[word_id - 1]
        if relation and heads[word_id - 1] and (kind := kind_of(relation)):
            word, runs = Word(sentence, word_id), _runs(members[word_id - 1])
            component = Component("core" if kind == CORE else "non-core", relation, word, runs)
            found[word_id] = component, siblings
            siblings = component.components
        for child in children[word_id]:
            pending.append((child, siblings))
    for word_id in sorted(found):
        component, siblings = found[word_id]
        siblings.append(component)
    return outermost


def frame_of(sentence: Sentence) -> list[Word]:
    """The words that remain when each component is reduced to its head."""
    return fold(sentence.words, components_of(sentence))


def walk(components: Iterable[Component]) -> Iterator[Component]:
    """Components at every depth, each before those nested in it."""
    pending = list(components)[::-1]
    while pending:
        component = pending.pop()
        yield component
        pending += reversed(component.components)


def text_of(words: list[Word]) -> str:
    """Words of one sentence as its text spells them, with a space wherever some are left out."""
    if not words:
        return ""
    sentence, ids = words[0].sentence, {word.id for word in words}
    pieces = {word.id: (word.form, word.id, word.misc) for word in words}
    for token in sentence.ranges:
        if ids.issuperset(inside := range(token.first, token.last + 1)):
            pieces[token.first] = token.form, token.last, token.misc
            for word_id in inside[1:]:
                pieces.pop(word_id, None)
    parts = [pieces[words[0].id][0]]
    for (_, (_, last, misc)), (first, (form, _, _)) in pairwise(pieces.items()):
        joined = first == last + 1 and not has_space_after(misc)
        parts.append(form if joined else " " + form)
    return "".join(parts)


def mark_components(sentence: Sentence) -> None:
    """Write ``Component=core:1-3,7`` on each head and ``InFrame=Yes`` on the frame's words.

    Earlier marks are replaced, and all other MISC items stay as they are.
    """
    items: list[list[str]] = [[] for _ in sentence.forms]
    outermost = components_of(sentence)
    for component in walk(outermost):
        runs = (f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in component.runs)
        items[component.head.id - 1].append(f"Component={component.kind}:{','.join(runs)}")
    for word in fold(sentence.words, outermost):
        items[word.id - 1].append(FRAME_MARK)
    sentence.misc = [
        replace_items(misc, MISC_ITEMS, "|".join(ours) or None)
        for misc, ours in zip(sentence.misc, items, strict=True)
    ]


def is_marked(sentence: Sentence) -> bool:
    """Whether `mark_components` has been here, as it always marks the root."""
    return any(FRAME_MARK in (misc or "").split("|") for misc in sentence.misc)


def _runs(members: int) -> list[range]:
    lowest = members & -members
    if not (members + lowest) & members:  # a single run, as nearly always
        return [range(lowest.bit_length(), members.bit_length() + 1)]
    bits = f"{members:b}"[::-1]
    return [range(run.start() + 1, run.end() + 1) for run in re.finditer("1+", bits)]


def fold(words: list[Word], components: list[Component]) -> list[Word]:
    """`words` without those that `components` hold below their heads."""
    hidden = {word_id for component in components for run in component.runs for word_id in run}
    hidden -= {component.head.id for component in components}
    return [word for word in words if word.id not in hidden]
