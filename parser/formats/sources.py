"""What a program may hand to a pipeline besides text: token lists, documents and TokenLists."""

import re
import sys
from collections.abc import Collection, Sequence, Sized
from copy import deepcopy
from typing import Any

from parser.document import Document, Sentence
from parser.errors import InputError

Source = str | Document | Sentence | Sequence[Any]

_NOT_IN_A_FIELD = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_CHARACTERS_IN_A_WORD = 5
_WORDS_FOR_A_DOCUMENT = 8  # so that a stream of empty texts still fills a chunk


def given_document(source: Document | Sentence | Sequence[Any]) -> Document:
    """A fresh document of one sentence or of a list of them, each in any accepted form."""
    if isinstance(source, Document):
        return deepcopy(source)
    return Document([_sentence(item, number) for number, item in enumerate(_items(source), 1)])


def source_words(source: Source) -> int:
    """Roughly how much work a source is."""
    if isinstance(source, str):
        return _WORDS_FOR_A_DOCUMENT + len(source) // _CHARACTERS_IN_A_WORD
    return _WORDS_FOR_A_DOCUMENT + sum(len(one) for one in _items(source) if isinstance(one, Sized))


def _items(source: Document | Sentence | Sequence[Any]) -> Sequence[Any]:
    if isinstance(source, Document):
        return source.sentences
    if isinstance(source, Sentence) or _is_token_list(source):
        return [source]
    if not isinstance(source, Sequence) or isinstance(source, bytes | bytearray):
        raise TypeError(
            f"cannot parse {type(source).__name__}; give text, token lists or a Document"
        )
    return [source] if source and isinstance(source[0], str) else source


def _sentence(item: Any, number: int) -> Sentence:
    if isinstance(item, Sentence):
        return deepcopy(item)
    if _is_token_list(item):
        from parser.formats.conversions import from_token_list

        return from_token_list(item)
    is_list = isinstance(item, Collection) and not isinstance(item, str)
    if not is_list or not all(isinstance(token, str) for token in item):
        raise TypeError(f"sentence {number} is not a list of strings")
    if not item:
        raise InputError(f"sentence {number} has no tokens")
    for token in item:
        if not token.strip() or _NOT_IN_A_FIELD.search(token):
            raise InputError(f"sentence {number}: {token!r} is blank or holds a control character")
    sentence = Sentence.from_forms(item)
    sentence.comments = [f"# sent_id = {number}", f"# text = {' '.join(item)}"]
    return sentence


def _is_token_list(value: object) -> bool:
    # No TokenList can exist before its library is imported, so this need not import it.
    return "conllu" in sys.modules and isinstance(value, sys.modules["conllu"].TokenList)
