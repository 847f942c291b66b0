"""A teacher labels unlabelled text once, into shards that a rerun finds finished."""

import hashlib
from collections.abc import Iterable, Sequence
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import torch
from tqdm import tqdm

from parser.errors import InputError
from parser.formats.conllu import Piece
from parser.formats.files import source_name
from parser.formats.inputs import TextPiece, read_pieces, sentences_of
from parser.pipeline import Pipeline
from parser.runtime.folder import MANIFEST, WEIGHTS
from parser.runtime.processes import ProcessPool
from parser.training.teaching import taught_examples

# A few minutes of a transformer's work, which is the most that an interruption loses.
_SHARD_CHARACTERS = 600_000


class Shard(NamedTuple):
    path: Path
    piece: Piece | TextPiece


def label_text(
    files: Sequence[Path],
    folder: Path,
    teacher: Path,
    *,
    input: str | None,
    encoding: str | None,
    device: str,
    workers: int,
) -> list[Path]:
    """The shards for `files`. Their names hash text and teacher, so none is ever stale."""
    digest = hashlib.sha256((input or "text").encode())
    for name in (MANIFEST, WEIGHTS):
        digest.update((teacher / name).read_bytes())
    pieces = read_pieces(files, input=input, encoding=encoding, text_characters=_SHARD_CHARACTERS)
    shards = [Shard(folder / _name(piece, digest.hexdigest()), piece) for piece in pieces]
    if not shards:
        raise InputError("holds no text", source_name(files[0]))
    folder.mkdir(parents=True, exist_ok=True)
    missing = list({shard.path: shard for shard in shards if not shard.path.exists()}.values())
    label = partial(_label, teacher=teacher, device=device, shares_cores=workers > 1)
    if workers == 1:
        _follow(map(label, missing), len(missing))
        _teacher.cache_clear()
    else:
        with closing(ProcessPool(label, workers)) as pool:
            pending = [pool.submit(shard) for shard in missing]
            _follow((future.result() for future in pending), len(missing))
    return [shard.path for shard in shards]


def _name(piece: Piece | TextPiece, salt: str) -> str:
    texts = [piece.text] if isinstance(piece, Piece) else [one.text for one in piece.passages]
    return hashlib.sha256("\0".join([salt, *texts]).encode()).hexdigest()[:24] + ".safetensors"


def _follow(work: Iterable[None], total: int) -> None:
    for _ in tqdm(work, "labelling", total, unit="shard", disable=None):
        pass


def _label(shard: Shard, *, teacher: Path, device: str, shares_cores: bool) -> None:
    if shares_cores:
        torch.set_num_threads(1)
    pipeline = _teacher(teacher, device)
    sentences = sentences_of(shard.piece, lambda: pipeline, sent_ids=str)
    taught_examples(pipeline.model, sentences).save(shard.path)


@cache
def _teacher(folder: Path, device: str) -> Pipeline:
    return Pipeline(folder, device=device)
