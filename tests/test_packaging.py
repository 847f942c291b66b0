"""An editable install hides what a wheel would lack, so compare setup.cfg with the tree."""

from configparser import ConfigParser
from pathlib import Path

import pytest

from parser import extras
from parser.errors import MissingExtraError

ROOT = Path(__file__).parent.parent
SETUP = ConfigParser()
SETUP.read(ROOT / "setup.cfg")
FILES = [
    path
    for top in ("parser", "wsd")
    for path in (ROOT / top).rglob("*")
    if path.is_file() and path.suffix != ".pyc" and not path.name.startswith(".")
]


def test_every_package_is_listed():
    folders = {path.parent.relative_to(ROOT) for path in FILES if path.suffix == ".py"}
    packages = {".".join(folder.parts) for folder in folders} | {"treesense_data"}
    assert set(SETUP["options"]["packages"].split()) == packages


def test_every_resource_is_listed():
    listed = {
        path
        for package, patterns in SETUP["options.package_data"].items()
        for pattern in patterns.split(", ")
        for path in ROOT.glob(f"{package.replace('.', '/')}/{pattern}")
    }
    assert {path for path in FILES if path.suffix != ".py"} <= listed


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    with pytest.raises(MissingExtraError, match=r'--cluster needs distributed.*"\.\[cluster\]"'):
        extras.require_extra("cluster", "--cluster")
