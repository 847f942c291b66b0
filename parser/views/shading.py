"""The boxes that shade a sentence's components."""

from typing import NamedTuple

from parser.components import components_of, walk
from parser.document import Sentence


class Box(NamedTuple):
    """A box round the word positions `first` to `last`, with `nesting` layers of boxes in it."""

    first: int
    last: int
    core: bool
    name: str
    nesting: int


def boxes_of(sentence: Sentence) -> list[Box]:
    """A box for each unbroken run of each component, outer ones before those inside them."""
    layers = [0] * len(sentence)
    boxes = []
    for component in reversed(list(walk(components_of(sentence)))):
        name = f"{component.kind} component: {component.relation}"
        for run in reversed(component.runs):
            first, last = run[0] - 1, run[-1] - 1
            nesting = max(layers[first : last + 1])
            layers[first : last + 1] = [nesting + 1] * len(run)
            boxes.append(Box(first, last, component.kind == "core", name, nesting))
    return boxes[::-1]
