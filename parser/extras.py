"""Check that an optional extra is installed before a feature imports it."""

from importlib.util import find_spec

from parser.errors import MissingExtraError

_MODULES = {
    "train": ("torch", "onnx"),
    "accurate": ("torch", "transformers", "onnx"),
    "serve": ("fastapi", "uvicorn"),
    "cluster": ("distributed",),
    "spacy": ("spacy",),
}


def require_extra(extra: str, feature: str) -> None:
    """Raise a one-line error that says what to install, if `feature` cannot run."""
    missing = [module for module in _MODULES[extra] if find_spec(module) is None]
    if missing:
        raise MissingExtraError(
            f"{feature} needs {' and '.join(missing)}: install the '{extra}' extra "
            f'(pip install ".[{extra}]" in the treesense folder)'
        )
