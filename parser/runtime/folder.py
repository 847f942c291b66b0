"""Model folders: finding and checking them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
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
        manifest = read_manifest(folder)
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


def read_manifest(folder: Path) -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
    return manifest


def _check_size(path: Path, expected: int) -> None:
    with reading(path):
        size = path.stat().st_size
    if size != expected:
        raise ModelError(f"{path}: truncated or changed ({size} bytes, saved with {expected})")
