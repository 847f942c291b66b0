"""Save a model folder whole, or leave what was there."""

import json
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from parser.errors import ModelError
from parser.runtime.description import Description
from parser.runtime.folder import (
    CARD,
    FORMAT_VERSION,
    MANIFEST,
    read_description,
    read_manifest,
    reading,
)


def check_replaceable(target: Path) -> None:
    """Refuse a target where saving a model would destroy anything but an earlier model."""
    if not target.exists():
        return
    if not target.is_dir():
        raise ModelError(f"{target}: is a file; a model needs a folder")
    names = {path.name for path in target.iterdir()}
    if MANIFEST in names:
        with reading(target / MANIFEST):
            names -= {MANIFEST, CARD, *read_manifest(target)["files"]}
    if names:
        raise ModelError(
            f"{target}: holds {min(names)}, which is not part of a model; choose another folder"
        )


def save_model(target: Path, description: Description, write: Callable[[Path], None]) -> None:
    """Let `write` fill a scratch folder, which replaces `target` only when it is complete."""
    check_replaceable(target)
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{target.name}.", dir=target.parent) as scratch:
        draft, earlier = Path(scratch, "draft"), Path(scratch, "earlier")
        draft.mkdir()
        write(draft)
        _write_manifest(draft, description)
        try:
            if target.exists():
                target.rename(earlier)
            draft.rename(target)
        finally:
            if earlier.exists() and not target.exists():
                earlier.rename(target)


def copy_with(source: Path, target: Path, add: Callable[[Path], None]) -> None:
    """Save a copy of the model in `source`, to which `add` adds files."""

    def write(draft: Path) -> None:
        for name in [*read_manifest(source)["files"], CARD]:
            if (source / name).exists():
                shutil.copyfile(source / name, draft / name)
        add(draft)

    save_model(target, read_description(source), write)


def _write_manifest(folder: Path, description: Description) -> None:
    files = [path for path in sorted(folder.iterdir()) if path.name != CARD]
    manifest = {
        "format_version": FORMAT_VERSION,
        "files": {path.name: path.stat().st_size for path in files},
        "description": asdict(description),
    }
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")
    for path in files:  # safetensors makes files that only their owner can read
        shutil.copymode(folder / MANIFEST, path)
