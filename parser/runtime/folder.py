"""Model folders: finding, checking and saving them whole."""

import json
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import treesense_data
from parser.errors import ModelError
from parser.runtime.description import Calibration, Description, NetworkSettings

FORMAT_VERSION = 1
MANIFEST = "model.json"
WEIGHTS = "weights.safetensors"
TOKENIZER = "tokenizer.json"
CARD = "README.md"

BUNDLED = Path(treesense_data.__file__).parent


def find_model(name: str | Path) -> Path:
    """The folder of a bundled name or of a path. ``./en`` is a path; ``en`` is the bundled one."""
    bundled = {path.parent.name: path.parent for path in BUNDLED.glob(f"models/*/{MANIFEST}")}
    folder = bundled.get(name, Path(name)) if isinstance(name, str) else name
    if not folder.is_dir():
        names = ", ".join(sorted(bundled))
        raise ModelError(f"{name}: no such model; give a model folder or one of: {names}")
    return folder.resolve()


def read_description(folder: Path) -> Description:
    """Describe the model, once every file that it was saved with is there in full."""
    with reading(folder / MANIFEST):
        manifest = _read_manifest(folder)
        if manifest["format_version"] > FORMAT_VERSION:
            raise ModelError(
                f"{folder / MANIFEST}: format version {manifest['format_version']} is newer than "
                f"this treesense reads ({FORMAT_VERSION}); upgrade treesense"
            )
        for name, size in manifest["files"].items():
            _check_size(folder / name, size)
        fields = manifest["description"]
        fields["network"] = NetworkSettings(**fields["network"])
        fields["calibration"] = Calibration(**fields["calibration"])
        return Description(**fields)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Blame `path` for whatever goes wrong while a library reads it."""
    try:
        yield
    except ModelError:
        raise
    except FileNotFoundError as error:
        raise ModelError(f"{path}: missing from the model folder") from error
    except Exception as error:  # tokenizers and onnxruntime raise nothing narrower
        raise ModelError(f"{path}: damaged model file ({error})") from error


def check_replaceable(target: Path) -> None:
    """Refuse a target where saving a model would destroy anything but an earlier model."""
    if not target.exists():
        return
    if not target.is_dir():
        raise ModelError(f"{target}: is a file; a model needs a folder")
    names = {path.name for path in target.iterdir()}
    if MANIFEST in names:
        with reading(target / MANIFEST):
            names -= {MANIFEST, CARD, *_read_manifest(target)["files"]}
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
        for name in [*_read_manifest(source)["files"], CARD]:
            if (source / name).exists():
                shutil.copyfile(source / name, draft / name)
        add(draft)

    save_model(target, read_description(source), write)


def _read_manifest(folder: Path) -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
    return manifest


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


def _check_size(path: Path, expected: int) -> None:
    with reading(path):
        size = path.stat().st_size
    if size != expected:
        raise ModelError(f"{path}: truncated or changed ({size} bytes, saved with {expected})")
