"""Sense-labelled text, and its files in the format of Raganato, Camacho-Collados and Navigli 2017.

A corpus is an XML file of ``text``, ``sentence``, ``wf`` and ``instance`` elements, and a key file
whose lines hold an instance's id and its sense keys.
"""

import gzip
import zlib
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast
from xml.parsers import expat
from xml.sax.saxutils import escape, quoteattr

from wsd.errors import DataError

_UPOS = {"N": "NOUN", "V": "VERB", "A": "ADJ", "S": "ADJ", "J": "ADJ", "R": "ADV"}


class Instance(NamedTuple):
    """A token to disambiguate, with its right keys if they are known."""

    id: str
    position: int
    lemma: str
    pos: str
    keys: tuple[str, ...] = ()


@dataclass(slots=True)
class CorpusSentence:
    """A sentence in its corpus's own tokens, which may hold spaces."""

    document: str
    tokens: list[str] = field(default_factory=list)
    instances: list[Instance] = field(default_factory=list)
    line: int | None = None


def read_corpus(xml_path: Path, key_path: Path | None = None) -> list[CorpusSentence]:
    """The sentences of an XML file. Instances that the key file leaves out have no keys."""
    reader = _XmlReader(xml_path)
    sentences = reader.read()
    if key_path is not None:
        keys = read_keys(key_path, reader.lines, xml_path)
        if not keys:
            raise DataError("no 'instance-id sense-key' line", key_path)
        for sentence in sentences:
            sentence.instances = [
                Instance(*instance[:4], keys.get(instance.id, ()))
                for instance in sentence.instances
            ]
    return sentences


def read_keys(path: Path, ids: Container[str], xml_path: Path) -> dict[str, tuple[str, ...]]:
    """The keys of each instance in a key file, whose ids must be those of `xml_path`."""
    with _opened(path) as file:
        lines = file.read().splitlines()
    keys: dict[str, tuple[str, ...]] = {}
    for number, line in enumerate(lines, start=1):
        try:
            fields = line.decode().removeprefix("\ufeff").split()
        except UnicodeDecodeError:
            raise DataError("not UTF-8; save the file as UTF-8", path, number) from None
        if not fields:
            continue
        name, *found = fields
        if not found:
            cause = f"expected an instance id, a space and a sense key, not {name[:60]!r}"
            raise DataError(cause, path, number)
        if name not in ids:
            raise DataError(f"{xml_path} has no instance {name[:60]!r}", path, number)
        keys[name] = tuple(dict.fromkeys((*keys.get(name, ()), *found)))
    return keys


def write_corpus(sentences: Iterable[CorpusSentence], xml_path: Path, key_path: Path) -> None:
    """Writes the two files, compressed if their names end in ``.gz``."""
    rows, key_rows = ['<?xml version="1.0" encoding="UTF-8" ?>', "<corpus>"], []
    for document, members in groupby(sentences, key=lambda sentence: sentence.document):
        rows.append(f"<text id={quoteattr(document)}>")
        for number, sentence in enumerate(members):
            elements = [f"<wf>{escape(token)}</wf>" for token in sentence.tokens]
            for name, position, lemma, pos, keys in sentence.instances:
                about = f"id={quoteattr(name)} lemma={quoteattr(lemma)} pos={quoteattr(pos)}"
                token = escape(sentence.tokens[position])
                elements[position] = f"<instance {about}>{token}</instance>"
                key_rows += [" ".join([name, *keys])] if keys else []
            rows += [f"<sentence id={quoteattr(f'{document}.s{number:03}')}>", *elements]
            rows.append("</sentence>")
        rows.append("</text>")
    for path, lines in (xml_path, [*rows, "</corpus>"]), (key_path, key_rows):
        data = "\n".join([*lines, ""]).encode()
        path.write_bytes(gzip.compress(data, 6, mtime=0) if _is_gzip(path) else data)


def _is_gzip(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    try:
        with gzip.open(path) if _is_gzip(path) else path.open("rb") as file:
            yield cast(BinaryIO, file)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise DataError(f"damaged gzip file: {error}", path) from None


class _XmlReader:
    """Expat, because it knows the line of each element."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lines: dict[str, int] = {}  # of each instance, by its id
        self._sentences: list[CorpusSentence] = []
        self._sentence: CorpusSentence | None = None
        self._document = ""
        self._in_token = False
        self._text: list[str] = []
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = self._text.append

    def read(self) -> list[CorpusSentence]:
        with _opened(self.path) as file:
            try:
                self._parser.ParseFile(file)
            except expat.ExpatError as error:
                cause = f"not well-formed XML: {expat.ErrorString(error.code)}"
                raise DataError(cause, self.path, error.lineno) from None
            except DataError:
                raise
            except (LookupError, ValueError) as error:
                raise self._error(f"cannot decode the file ({error}); save it as UTF-8") from None
        if not self._sentences:
            raise DataError("no <sentence> with <wf> or <instance> elements", self.path)
        return self._sentences

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if self._in_token:
            raise self._error(f"<{tag}> inside a token")
        if tag in ("wf", "instance"):
            if self._sentence is None:
                raise self._error(f"<{tag}> outside a <sentence>")
            self._in_token = True
            self._text.clear()
            if tag == "instance":
                position = len(self._sentence.tokens)
                self._sentence.instances.append(self._instance(attributes, position))
        elif tag == "sentence":
            if self._sentence is not None:
                raise self._error("<sentence> inside another")
            self._sentence = CorpusSentence(self._document, line=self._parser.CurrentLineNumber)
        elif tag == "text":
            self._document = attributes.get("id") or f"line {self._parser.CurrentLineNumber}"

    def _end(self, tag: str) -> None:
        if self._sentence is None:
            return
        if self._in_token:
            self._in_token = False
            if token := " ".join("".join(self._text).split()):
                self._sentence.tokens.append(token)
            elif tag == "instance":
                raise self._error("<instance> has no text")
        elif tag == "sentence":
            if self._sentence.tokens:
                self._sentences.append(self._sentence)
            self._sentence = None

    def _instance(self, attributes: dict[str, str], position: int) -> Instance:
        values = [attributes.get(name, "").strip() for name in ("id", "lemma", "pos")]
        if not all(values):
            raise self._error(f"<instance> has no {('id', 'lemma', 'pos')[values.index('')]}")
        name, lemma, pos = values
        if name in self.lines:
            raise self._error(f"instance id {name!r} is also on line {self.lines[name]}")
        if len(name.split()) > 1:
            raise self._error(f"instance id {name!r} has a space, which a key file cannot hold")
        self.lines[name] = self._parser.CurrentLineNumber
        pos = pos.upper()
        return Instance(name, position, lemma, _UPOS.get(pos, pos))

    def _error(self, cause: str) -> DataError:
        return DataError(cause, self.path, self._parser.CurrentLineNumber)
