"""What the sections share: inputs, the peer, and ways to time a call or a process."""

import gzip
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from benchmarks import corpus
from parser import load
from parser.formats.conllu import read_conllu

TREESENSE = (Path(sys.executable).with_name("treesense"),)
SENTENCE = "The bank approved my loan, so I went fishing on the bank of the river."

# A child of this large process would report this process's peak memory as its own.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Unavailable(Exception):
    """A section lacks a model, a library or data."""


class Usage(NamedTuple):
    seconds: float
    megabytes: float


class Text(NamedTuple):
    """Every system is credited with `n_words`, the number of words that treesense finds."""

    paragraphs: list[str]
    n_words: int
    path: Path
    conllu: Path  # the same words, with no analysis


def require(module):
    if not find_spec(module):
        raise Unavailable(f"{module} is not installed")


def seconds(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def best_seconds(call):
    """For short calls, in one of which Python may search this large process for garbage."""
    return min(seconds(call) for _ in range(3))


def exhaust(items):
    for _ in items:
        pass


def run(*command, repeats=1):
    """Wall time and peak resident memory of the fastest of some runs."""
    usages = []
    for _ in range(repeats):
        launcher = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
        result = subprocess.run(launcher, capture_output=True, text=True)
        if result.returncode:
            raise RuntimeError(result.stderr)
        elapsed, kilobytes = map(float, result.stdout.split())
        usages.append(Usage(elapsed, kilobytes * 1024 / 1e6))
    return min(usages)


def seconds_to_output(command):
    """Wall time until a process prints its first line."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        elapsed = time.perf_counter() - start
        process.stdout.read()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return elapsed


@contextmanager
def pinned(cores):
    """Confine this process, and those it starts, to some cores."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


@dataclass
class Bench:
    folder: Path
    cores: list[int]
    model: str
    accurate_model: str
    ud: Path | None
    wsd: Path | None
    scale: float
    _texts: dict = field(default_factory=dict)
    _parses: dict = field(default_factory=dict)

    @cached_property
    def _paragraphs(self):
        return corpus.read_paragraphs()

    def write_text(self, n_words):
        paragraphs = corpus.take(self._paragraphs, n_words * self.scale)
        path = self.folder / f"{n_words}.txt"
        path.write_text("\n\n".join(paragraphs) + "\n", "utf-8")
        return paragraphs, path

    def text(self, n_words):
        if n_words not in self._texts:
            paragraphs, path = self.write_text(n_words)
            conllu, found = path.with_suffix(".conllu"), 0
            with conllu.open("w", encoding="utf-8") as file:
                for sentence in self.pipeline().segmenter.segment([path.read_text("utf-8")]):
                    file.write(sentence.to_conllu())
                    found += len(sentence)
            self._texts[n_words] = Text(paragraphs, found, path, conllu)
        return self._texts[n_words]

    @property
    def small(self):
        return self.text(25_000)

    @property
    def large(self):
        return self.text(1_000_000)

    def treebank(self, split):
        """A plain copy of a split of UD English-EWT, and its number of words."""
        name = f"en_ewt-ud-{split}.conllu"
        found = sorted(self.ud.glob(name + "*")) if self.ud else []
        if not found:
            raise Unavailable(f"--ud must name a folder that holds {name}")
        data, path = found[0].read_bytes(), self.folder / name
        path.write_bytes(gzip.decompress(data) if found[0].suffix == ".gz" else data)
        return path, sum(map(len, read_conllu(path)))

    def pipeline(self, model=None, **options):
        """Loaded and warm, but new each time, so that it has cached no word of the input."""
        pipeline = load(model or self.model, **options)
        pipeline(SENTENCE)
        return pipeline

    def stream_seconds(self, text, repeats=1, **options):
        def once():
            pipeline = self.pipeline(**options)
            return seconds(lambda: exhaust(pipeline.stream(text.paragraphs)))

        return min(once() for _ in range(repeats))

    def parse(self, path, *options, workers=1, repeats=1):
        """Usage and output of ``treesense parse``, file to file. Sections share a measurement."""
        key = path, options, workers
        if key not in self._parses:
            output = self.folder / f"parsed-{len(self._parses)}"
            command = "parse", path, "-o", output, "--model", self.model, "--workers", workers
            with pinned(self.cores[:workers]):
                self._parses[key] = run(*TREESENSE, *command, *options, repeats=repeats), output
        return self._parses[key]

    def spacy(self, name="en_core_web_sm"):
        require(name)
        import spacy

        nlp = spacy.load(name, exclude=["ner"])
        nlp(SENTENCE)
        return nlp

    def spacy_speed(self, text, batch_sizes, name="en_core_web_sm"):
        """Words a second at the best of some batch sizes, and that size."""

        def speed(size):
            nlp = self.spacy(name)
            elapsed = seconds(lambda: exhaust(nlp.pipe(text.paragraphs, batch_size=size)))
            return text.n_words / elapsed

        return max((speed(size), size) for size in batch_sizes)

    @cached_property
    def spacy_small(self):
        return self.spacy_speed(self.small, (4, 16, 64, 256))

    @cached_property
    def spacy_large(self):
        """From a sample: the whole large text would take spaCy minutes."""
        return self.spacy_speed(self.text(100_000), [self.spacy_small[1]])
