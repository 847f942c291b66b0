"""Whatever stops ``treesense parse``, no output looks complete and no earlier one is harmed."""

import os
import resource
import signal
import subprocess
import time

import psutil
import pytest

from parser.formats.inputs import CONLLU_PIECE_CHARACTERS

# A whole piece that takes no time to parse.
PIECE = ("#" * CONLLU_PIECE_CHARACTERS + "\n1\tHi" + "\t_" * 8 + "\n\n").encode()


@pytest.fixture
def earlier(tmp_path):
    (path := tmp_path / "out.conllu").write_text("earlier")
    return path


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("stop", "status", "message", "n_files"),
    [
        (lambda pid: os.killpg(pid, signal.SIGINT), 130, b"interrupted\n", 1),
        (lambda pid: os.kill(pid, signal.SIGTERM), 143, b"", 1),
        (lambda pid: os.kill(pid, signal.SIGKILL), -9, b"", 2),
    ],
    ids=["ctrl-c", "term", "kill"],
)
def test_a_signal_in_mid_output(command_line, earlier, stop, status, message, n_files):
    with subprocess.Popen(
        [*command_line, "parse", "--input", "conllu", "--workers", "2", "-o", earlier],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        # A shell ignores Ctrl-C for its background jobs, and these tests may be one.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(PIECE * 8)
        wait_until(lambda: any(path.stat().st_size for path in earlier.parent.glob(".*.partial")))
        workers = psutil.Process(process.pid).children()
        stop(process.pid)
        assert (process.wait(), process.stderr.read()) == (status, message)
    assert len(workers) >= 2
    wait_until(lambda: all(map(has_ended, workers)))
    assert earlier.read_text() == "earlier"
    assert len(list(earlier.parent.iterdir())) == n_files


def limit_file_size():
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(PIECE) // 2,) * 2)


def test_a_full_disk(cli_process, earlier):
    result = cli_process("parse", "-o", earlier, stdin=PIECE, preexec_fn=limit_file_size)
    assert (result.returncode, result.stderr.decode()) == (2, f"{earlier}: File too large\n")
    assert list(earlier.parent.iterdir()) == [earlier]
    assert earlier.read_text() == "earlier"


def test_a_full_disk_behind_unbuffered_standard_output(command_line, tmp_path):
    with (tmp_path / "redirected").open("wb") as file:
        result = subprocess.run(
            [*command_line, "parse"],
            input=PIECE,
            stdout=file,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": "1"},
            preexec_fn=limit_file_size,
        )
    assert (result.returncode, result.stderr) == (2, b"File too large\n")


@pytest.mark.parametrize("n_pieces", [1, 8])
def test_a_closed_pipe_is_silent(command_line, tmp_path, n_pieces):
    (path := tmp_path / "in.conllu").write_bytes(PIECE * n_pieces)
    with subprocess.Popen(
        [*command_line, "parse", path, "--workers", "2"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        assert process.stdout.read(1) == b"#"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)
