"""Read a file as a stream of text, and write one so that it is either whole or untouched."""

import codecs
import errno
import gzip
import io
import os
import re
import stat
import sys
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import TextIO, cast

from parser.errors import InputError

FilePath = str | os.PathLike[str]

BLOCK_BYTES = 1 << 16

# Without its byte order mark, UTF-16 is valid UTF-8, in which every letter would be a word.
_WIDE_TEXT = re.compile(r"(?:[^\0]?\0){6}")


def is_standard_stream(path: FilePath | None) -> bool:
    return path is None or os.fspath(path) == "-"


def source_name(path: FilePath | None) -> str:
    """What messages call the input."""
    if path is None or is_standard_stream(path):
        return "<stdin>"
    return os.fsencode(path).decode("utf-8", "backslashreplace")


def is_gzip(path: FilePath) -> bool:
    return Path(path).suffix.lower() == ".gz"


def file_digest(path: FilePath) -> str:
    import hashlib

    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_blocks(path: FilePath | None, encoding: str | None = None) -> Iterator[str]:
    """Decoded text in pieces, without a byte order mark and with its newlines as they are.

    ``None`` and ``-`` are standard input. The default encoding is UTF-8.
    """
    encoding, source = encoding or "UTF-8", source_name(path)
    try:
        b"?".decode(encoding, "ignore")
    except (LookupError, UnicodeError):
        raise InputError(f"{encoding!r} is not a text encoding; check --encoding") from None
    decoder = codecs.getincrementaldecoder(encoding)()
    line, n_bytes, at_start = 1, 0, True
    advice = "name the file's encoding with --encoding, such as cp1252 or utf-16"
    try:
        for data in _read_bytes(path):
            n_bytes += len(data)
            text = decoder.decode(data, final=not data)
            if text and at_start:
                text, at_start = text.removeprefix("\ufeff"), False
                if _WIDE_TEXT.match(text):
                    raise UnicodeError("it starts with many zero bytes, as UTF-16 does")
            if text:
                line += text.count("\n")
                yield text
    except UnicodeDecodeError as error:
        line += error.object[: error.start].decode(encoding, "replace").count("\n")
        offset = n_bytes - len(error.object) + error.start
        cause = f"byte 0x{error.object[error.start]:02x} at offset {offset} is not {encoding}"
        raise InputError(f"{cause}; {advice}", source, line) from None
    except UnicodeError as error:
        raise InputError(f"not {encoding} ({error}); {advice}", source, line) from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"damaged gzip file: {error}", source, line) from None


def _read_bytes(path: FilePath | None) -> Iterator[bytes]:
    """Blocks as they arrive, then an empty one."""
    with _open_binary(path) as file:
        while data := file.read1(BLOCK_BYTES):
            yield data
    yield b""


def _open_binary(path: FilePath | None) -> AbstractContextManager[io.BufferedIOBase]:
    if path is None or is_standard_stream(path):
        return nullcontext(cast(io.BufferedIOBase, sys.stdin.buffer))
    return gzip.open(path) if is_gzip(path) else Path(path).open("rb")


@contextmanager
def atomic_output(path: FilePath | None) -> Iterator[TextIO]:
    """A UTF-8 stream whose content takes the place of `path` only if the block succeeds.

    ``None`` and ``-`` are standard output. A name that ends in ``.gz`` is compressed.
    """
    if path is None or is_standard_stream(path):
        yield sys.stdout
        sys.stdout.flush()
        return
    try:
        with (
            Path(path).open("ab") if is_device(path) else _replacement(Path(path)) as file,
            # No name or time in the header, so that a second run gives the same bytes.
            gzip.GzipFile("", "wb", 6, file, 0) if is_gzip(path) else nullcontext(file) as binary,
            io.TextIOWrapper(binary, encoding="utf-8", newline="\n") as stream,
        ):
            yield stream
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            error.filename = os.fspath(path)
        raise


def is_device(path: FilePath) -> bool:
    """Whether `path` is a pipe, device or open descriptor, which no file can stand in for."""
    path = Path(path).absolute()
    is_descriptor = path.parent in (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))
    return path.exists() and (is_descriptor or not path.is_file())


@contextmanager
def _replacement(path: Path) -> Iterator[io.BufferedWriter]:
    target = Path(os.path.realpath(path))  # a symbolic link stays a link
    partial = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.partial")
    exists = target.exists()
    if exists and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    try:
        handle = partial.open("xb", buffering=0)
    except OSError as error:
        error.filename = str(path)
        raise
    try:
        with handle:
            if exists:
                partial.chmod(stat.S_IMODE(target.stat().st_mode))
            with open(handle.fileno(), "wb", closefd=False) as file:
                yield file
            os.fsync(handle)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
