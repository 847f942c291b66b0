"""The measurements. Each section takes a `Bench` and yields rows."""

import json
import statistics
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

from benchmarks.bench import (
    SENTENCE,
    TREESENSE,
    Unavailable,
    best_seconds,
    exhaust,
    pinned,
    require,
    run,
    seconds,
    seconds_to_output,
)
from benchmarks.report import Row
from parser import Document
from parser.chunking import chunks
from parser.evaluation.scores import evaluate as score
from parser.evaluation.treebanks import parse_forms
from parser.formats.conllu import format_conllu, read_conllu
from parser.runtime.folder import find_model
from parser.search.matching import search as find
from parser.views.html import render_page

PATTERN = "{upos:VERB} >nsubj {}=subject >obj {upos:NOUN}=object"

# spaCy imports torch and every plug-in that is installed, which its users need not wait for.
_SPACY_START = f"""
import sys
sys.modules["torch"] = None
import spacy
spacy.util.registry._entry_point_factories.get_all = dict
print(spacy.load("en_core_web_sm", exclude=["ner"])({SENTENCE!r}), flush=True)
"""


def rate(name, n_words, elapsed, *comparison):
    return Row(name, n_words, n_words / elapsed, "words/s", *comparison)


def _spacy_small(bench):
    speed, batch_size = bench.spacy_small
    return f"spaCy, batch {batch_size}", speed


def _spacy_large(bench):
    speed, batch_size = bench.spacy_large
    return f"spaCy, batch {batch_size}, first tenth", speed


def text(bench):
    """Raw text to tags, lemmas and trees. CLI times include start-up; spaCy's never do."""
    small, large = bench.small, bench.large
    for label, senses, target in ("no senses", False, 3), ("senses", True, 2.5):
        flags = () if senses else ("--no-senses",)
        elapsed = bench.stream_seconds(small, 3, senses=senses)
        yield rate(f"Text, {label}, API", small.n_words, elapsed, *_spacy_small(bench), target)
        usage, _ = bench.parse(small.path, *flags, repeats=3)
        yield rate(f"Text, {label}, CLI", small.n_words, usage.seconds, *_spacy_small(bench))
        peer = *_spacy_large(bench), target
        if not senses:
            elapsed = bench.stream_seconds(large, senses=senses)
            yield rate(f"Text, {label}, API", large.n_words, elapsed, *peer)
        usage, _ = bench.parse(large.path, *flags)
        yield rate(f"Text, {label}, CLI", large.n_words, usage.seconds, *peer)
    usage, _ = bench.parse(small.path, "--format", "jsonl", repeats=2)
    yield rate("Text to JSON Lines, senses, CLI", small.n_words, usage.seconds)
    segmenter = bench.pipeline().segmenter
    elapsed = seconds(lambda: exhaust(segmenter.segment([large.path.read_text("utf-8")])))
    yield rate("Segmenting alone, API", large.n_words, elapsed)


def conllu(bench):
    """Given tokens, file to file."""
    small, name = bench.small, "CoNLL-U, no senses"
    pipeline = bench.pipeline(senses=False)
    elapsed = seconds(lambda: format_conllu(pipeline.annotate_stream(read_conllu(small.conllu))))
    yield rate(f"{name}, API", small.n_words, elapsed, *_spacy_small(bench))
    for text, repeats, peer in (small, 3, _spacy_small), (bench.large, 1, _spacy_large):
        usage, output = bench.parse(text.conllu, "--no-senses", repeats=repeats)
        yield rate(f"{name}, CLI", text.n_words, usage.seconds, *peer(bench), 2)
    yield rate("Reading CoNLL-U, API", text.n_words, seconds(lambda: exhaust(read_conllu(output))))
    sentences = list(read_conllu(output))
    yield rate("Writing CoNLL-U, API", text.n_words, seconds(lambda: format_conllu(sentences)))


def sentence(bench):
    """One sentence a call, warm: the median over different sentences.

    The systems take turns of 50 sentences, so that a slow spell of the machine hits them alike.
    """
    sentences = list(read_conllu(bench.small.conllu))[:1000]
    n_words = round(statistics.median(map(len, sentences)))
    in_service = bench.pipeline()
    exhaust(in_service.stream(bench.text(100_000).paragraphs[len(bench.small.paragraphs) :]))
    peer, own, in_network = bench.spacy(), bench.pipeline(), bench.pipeline()
    timers = {
        "spaCy": partial(_call_seconds, peer),
        "senses": partial(_call_seconds, own),
        "no senses": partial(_call_seconds, bench.pipeline(senses=False)),
        "senses, after 75,000 other words": partial(_call_seconds, in_service),
        "senses, the network's share": partial(_network_seconds, in_network),
        "spaCy again": lambda _: _call_seconds(peer, SENTENCE),
        "again": lambda _: _call_seconds(own, SENTENCE),
    }
    times = {name: [] for name in timers}
    for turn in chunks((sentence.text for sentence in sentences), lambda _: 1, 50):
        for name, timer in timers.items():
            times[name] += map(timer, turn)
    medians = {name: 1000 * statistics.median(found) for name, found in times.items()}
    again = medians.pop("again"), "ms", "spaCy", medians.pop("spaCy again")
    compared = "spaCy", medians.pop("spaCy")
    for name, median in medians.items():
        target = 3 if name == "senses" else None
        yield Row(f"One sentence, {name}, API", n_words, median, "ms", *compared, target)
    yield Row("The same sentence each time, senses, API", len(own(SENTENCE).words), *again)


def _call_seconds(parse, text):
    return seconds(partial(parse, text))


def _network_seconds(pipeline, text):
    """The part of a call that is spent in the back end."""
    backend, spent = pipeline.model.backend, []

    def timed(*arguments):
        start = time.perf_counter()
        outputs = type(backend).run(backend, *arguments)
        spent.append(time.perf_counter() - start)
        return outputs

    backend.run = timed
    pipeline(text)
    return sum(spent)


def start(bench):
    """From a new process to its first result: the best of five, with the systems taking turns."""
    require("en_core_web_sm")
    (path := bench.folder / "sentence.txt").write_text(SENTENCE)
    script = f"import parser; print(parser.load({bench.model!r})({SENTENCE!r}).words, flush=True)"
    commands = [
        (sys.executable, "-c", _SPACY_START),
        (*TREESENSE, "parse", path, "--model", bench.model),
        (sys.executable, "-c", script),
    ]
    turns = [list(map(seconds_to_output, commands)) for _ in range(5)]
    peer, cli, api = map(min, zip(*turns, strict=True))
    yield Row("Start, CLI", None, cli, "s", "spaCy", peer, 3)
    yield Row("Start, API", None, api, "s", "spaCy", peer, 3)
    yield Row("`--help`", None, run(*TREESENSE, "--help", repeats=5).seconds, "s", limit=0.2)


def workers(bench):
    if len(bench.cores) < 2:
        raise Unavailable("there is one core")
    large = bench.large
    (one, alone), (two, shared) = (bench.parse(large.path, workers=n) for n in (1, 2))
    if alone.read_bytes() != shared.read_bytes():
        raise RuntimeError("two workers wrote other bytes than one")
    peer = "one worker", large.n_words / one.seconds, 1.8
    yield rate("Two workers, senses, CLI", large.n_words, two.seconds, *peer)


def memory(bench):
    usage, _ = bench.parse(bench.large.path)
    yield Row("Peak memory, senses, CLI", bench.large.n_words, usage.megabytes, "MB", limit=300)


def growth(bench):
    """Memory at ten times the large text. The corpora are shorter, so their text repeats."""
    before, _ = bench.parse(bench.large.path)
    usage, output = bench.parse(bench.write_text(10_000_000)[1])
    n_words, name = sum(map(len, read_conllu(output))), "Ten times the text"
    yield Row(f"{name}, memory", n_words, usage.megabytes, "MB", "a tenth", before.megabytes, 1)
    speed_before = bench.large.n_words / before.seconds
    yield rate(f"{name}, speed", n_words, usage.seconds, "a tenth", speed_before)


def decoders(bench):
    small = bench.small
    for decoder in "mst", "eisner", "components":
        elapsed = bench.stream_seconds(small, 2, senses=False, decoder=decoder)
        yield rate(f"Decoder {decoder}, no senses, API", small.n_words, elapsed)
        usage, _ = bench.parse(small.path, "--no-senses", "--decoder", decoder)
        yield rate(f"Decoder {decoder}, no senses, CLI", small.n_words, usage.seconds)


def evaluate(bench):
    require("udtools")
    gold, n_words = bench.treebank("test")
    _, system = bench.parse(gold, "--no-senses")
    udeval = run(Path(sys.executable).with_name("udeval"), "-v", gold, system, repeats=3)
    ours = run(*TREESENSE, "evaluate", gold, system, repeats=3)
    yield rate("Evaluate, CLI", n_words, ours.seconds, "udeval", n_words / udeval.seconds, 2)
    elapsed = best_seconds(lambda: score(list(read_conllu(gold)), list(read_conllu(system))))
    yield rate("Evaluate, API", n_words, elapsed)


def search(bench):
    """Search, extraction and drawing, on parsed input."""
    for text in bench.small, bench.large:
        _, parsed = bench.parse(text.path)
        yield rate("Search, CLI", text.n_words, run(*TREESENSE, "search", PATTERN, parsed).seconds)
    elapsed = seconds(lambda: exhaust(find(PATTERN, read_conllu(parsed))))
    yield rate("Search, API", text.n_words, elapsed)
    n_words, (_, parsed) = bench.small.n_words, bench.parse(bench.small.path)
    document = Document(list(read_conllu(parsed)))
    yield rate("Extract, CLI", n_words, run(*TREESENSE, "extract", parsed).seconds)
    yield rate("Extract, API", n_words, best_seconds(lambda: [each.triples() for each in document]))
    yield rate(
        "Components, API", n_words, best_seconds(lambda: [each.components for each in document])
    )
    usage = run(*TREESENSE, "show", parsed, "--format", "html")
    yield rate("Show as HTML, CLI", n_words, usage.seconds)
    yield rate("Show as HTML, API", n_words, seconds(lambda: exhaust(render_page(document))))


def wsd(bench):
    if not bench.pipeline().inventory:
        raise Unavailable("the model has no senses, so the rows that name them are without")
    _, parsed = bench.parse(bench.small.path)
    options = "--model", bench.model
    usage = run(*TREESENSE, "wsd", "induce", parsed, "-o", bench.folder / "induced", *options)
    yield rate("Induce subtags, CLI", bench.small.n_words, usage.seconds)
    if not bench.wsd:
        raise Unavailable("--wsd must name a folder that holds ALL.data.xml")
    data = min(bench.wsd.glob("ALL.data.xml*"))
    yield Row("Senses of ALL, CLI", None, run(*TREESENSE, "wsd", "predict", data, *options)[0], "s")


def serve(bench):
    """Clients and server share two cores. A request is one paragraph."""
    require("fastapi")
    (requests := bench.folder / "requests.txt").write_text(
        "\n".join(bench.small.paragraphs), "utf-8"
    )
    script = Path(__file__).parent.with_name("load-test")
    options = "--model", bench.model, "--clients", "32", "--seconds", "10"
    with pinned(bench.cores[:2]):
        result = json.loads(subprocess.check_output([sys.executable, script, requests, *options]))
    yield Row("Serve, 32 clients", None, result["words_per_second"], "words/s")
    yield Row("Serve, 32 clients, median wait", None, result["median_ms"], "ms")


def train(bench):
    """What half a minute buys, with the default recipe."""
    require("torch")
    (training, n_words), (dev, n_dev_words) = bench.treebank("train"), bench.treebank("dev")
    model = bench.folder / "trained"
    usage = run(*TREESENSE, "train", training, "--dev", dev, "-o", model, "--minutes", 0.5)
    yield Row("Train `--minutes 0.5`, start to export", n_words, usage.seconds, "s")
    gold = list(read_conllu(dev))
    system = parse_forms(gold, bench.pipeline(model))
    yield Row("Train `--minutes 0.5`, dev", n_dev_words, score(gold, system)["LAS"].f1, "LAS")


def accurate(bench):
    require("spacy_curated_transformers")
    find_model(bench.accurate_model)
    model, sample, small = bench.accurate_model, bench.text(3_000), bench.small
    speed, batch_size = bench.spacy_speed(sample, (4, 32), "en_core_web_trf")
    name, peer = f"Text, `{model}`, senses", f"spaCy trf, batch {batch_size}"
    elapsed = bench.stream_seconds(sample, model=model)
    yield rate(f"{name}, API", sample.n_words, elapsed, peer, speed)
    speed, _ = bench.spacy_speed(small, [batch_size], "en_core_web_trf")
    elapsed = bench.stream_seconds(small, model=model)
    yield rate(f"{name}, API", small.n_words, elapsed, peer, speed, 4)
    usage = run(*TREESENSE, "parse", small.path, "--model", model, "--workers", 1)
    yield rate(f"{name}, CLI", small.n_words, usage.seconds, peer, speed)
    yield Row(f"Peak memory, `{model}`, CLI", small.n_words, usage.megabytes, "MB")


def matrix(bench):
    """The ceiling: ONNX Runtime's rate on one large int8 product, as multiplications and sums."""
    require("onnx")
    import numpy as np
    import onnx.parser

    from parser.runtime.onnx_backend import onnxruntime  # imported there with telemetry off

    size = 1024
    model = onnx.parser.parse_model(
        f'<ir_version: 8, opset_import: ["": 17]> product (uint8[{size},{size}] a)'
        f" => (int32[{size},{size}] c) {{ c = MatMulInteger(a, b) }}"
    )
    weights = np.ones((size, size), np.int8)
    model.graph.initializer.append(onnx.numpy_helper.from_array(weights, "b"))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    feed = {"a": weights.astype(np.uint8)}
    elapsed = min(seconds(lambda: session.run(None, feed)) for _ in range(30))
    yield Row("The core's int8 matrix rate", None, 2 * size**3 / elapsed / 1e9, "Gop/s")


DEFAULT = (text, conllu, sentence, start, workers, memory, decoders, evaluate, search, wsd, serve)
DEFAULT += (train, accurate, matrix)
SECTIONS = {section.__name__: section for section in (*DEFAULT, growth)}
