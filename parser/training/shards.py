"""A teacher labels unlabelled text once, into shards that a rerun finds finished."""

import hashlib
import multiprocessing
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import torch
from tqdm import tqdm

from parser.errors import InputError
from parser.formats.files import read_blocks, source_name
from parser.pipeline import Pipeline
from parser.runtime.folder import MANIFEST, WEIGHTS
from parser.text.passages import Passage, batches, read_passages
from parser.training.teaching import taught_examples

# A few minutes of a transformer's work, which is the most that an interruption loses.
_SHARD_CHARACTERS = 600_000


class Shard(NamedTuple):
    path: Path
    passages: list[Passage]
    source: str


def label_text(
    files: Sequence[Path],
    folder: Path,
    teacher: Path,
    *,
    input: str,
    encoding: str | None,
    device: str,
    workers: int,
) -> list[Path]:
    """The shards for `files`. Their names hash text and teacher, so none is ever stale."""
    digest = hashlib.sha256(input.encode())
    for name in (MANIFEST, WEIGHTS):
        digest.update((teacher / name).read_bytes())
    shards = list(_plan(files, folder, digest.hexdigest(), input, encoding))
    if not shards:
        raise InputError("holds no text", source_name(files[0]))
    folder.mkdir(parents=True, exist_ok=True)
    missing = list({shard.path: shard for shard in shards if not shard.path.exists()}.values())
    label = partial(_label, teacher=teacher, input=input, device=device)
    if workers == 1:
        _follow(map(label, missing), len(missing))
        _teacher.cache_clear()
    else:
        spawn = multiprocessing.get_context("spawn")  # CUDA does not survive a fork
        with ProcessPoolExecutor(workers, spawn, torch.set_num_threads, (1,)) as pool:
            _follow(pool.map(label, missing), len(missing))
    return [shard.path for shard in shards]


def _plan(
    files: Sequence[Path], folder: Path, salt: str, input: str, encoding: str | None
) -> Iterator[Shard]:
    for file in files:
        source = source_name(file)
        passages = read_passages(read_blocks(file, encoding), input=input, source=source)
        for some in batches(passages, _SHARD_CHARACTERS):
            text = "\0".join([salt, *(passage.text for passage in some)])
            name = hashlib.sha256(text.encode()).hexdigest()[:24]
            yield Shard(folder / f"{name}.safetensors", some, source)


def _follow(work: Iterable[None], total: int) -> None:
    for _ in tqdm(work, "labelling", total, unit="shard", disable=None):
        pass


def _label(shard: Shard, *, teacher: Path, input: str, device: str) -> None:
    pipeline = _teacher(teacher, device)
    sentences = pipeline.segmenter.segment_passages(
        shard.passages, input=input, source=shard.source
    )
    taught_examples(pipeline.model, sentences).save(shard.path)


@cache
def _teacher(folder: Path, device: str) -> Pipeline:
    return Pipeline(folder, device=device)
