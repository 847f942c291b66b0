"""Turn a treebank back into the text that it was made from."""

from collections.abc import Iterable

from parser.document import Sentence


def running_text(sentences: Iterable[Sentence]) -> str:
    """The text that the tokens spell, with a blank line at each ``newpar`` or ``newdoc``."""
    pieces: list[str] = []
    for sentence in sentences:
        if pieces and opens_paragraph(sentence):
            pieces[-1] = "\n\n"
        for token in sentence.tokens:
            pieces += token.form, " " * token.space_after
    return "".join(pieces[:-1])


def opens_paragraph(sentence: Sentence) -> bool:
    return any(line[1:].lstrip().startswith(("newpar", "newdoc")) for line in sentence.comments)
