"""Fixtures for all tests."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from parser.cli.main import treesense

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def cases():
    """The folder of small awkward inputs."""
    return Path(__file__).parent / "cases"


@pytest.fixture(scope="session")
def cli():
    """Run a command in this process: ``cli("parse", path, stdin="...")``.

    The result has `exit_code`, `stdout` and `stderr`. What would be a traceback is raised.
    """

    def run(*arguments, stdin=None):
        arguments = [str(argument) for argument in arguments]
        return CliRunner().invoke(treesense, arguments, input=stdin, catch_exceptions=False)

    return run


@pytest.fixture(scope="session")
def parse(cli):
    """The output of a ``treesense parse`` that must succeed."""

    def run(*arguments, stdin=None):
        result = cli("parse", *arguments, stdin=stdin)
        assert (result.exit_code, result.stderr) == (0, "")
        return result.stdout_bytes.decode()

    return run


@pytest.fixture(scope="session")
def command_line():
    """The arguments that start treesense as a process of its own."""
    # -B: under a limit on file size, Python would leave truncated bytecode for the next test.
    return [sys.executable, "-B", "-m", "parser"]


@pytest.fixture(scope="session")
def cli_process(command_line):
    """Like `cli`, in a new process. Gives a `CompletedProcess` with bytes."""

    def run(*arguments, stdin=b"", env=None, **options):
        return subprocess.run(
            [*command_line, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            env=os.environ | (env or {}),
            timeout=300,
            **options,
        )

    return run
