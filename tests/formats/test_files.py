import gzip
import os
import stat

import pytest

from parser.errors import InputError
from parser.formats import files
from parser.formats.files import atomic_output, read_blocks
from parser.formats.inputs import analysed_sentences, open_source


@pytest.fixture
def path(tmp_path):
    return tmp_path / "file"


@pytest.mark.parametrize("encoding", [None, "utf-8", "utf-16", "utf-16-le"])
def test_characters_may_straddle_blocks(path, monkeypatch, encoding):
    monkeypatch.setattr(files, "BLOCK_BYTES", 1)
    mark = "" if encoding == "utf-16" else "\ufeff"
    path.write_bytes(f"{mark}é\r\n語\ufeff".encode(encoding or "utf-8"))
    assert "".join(read_blocks(path, encoding)) == "é\r\n語\ufeff"


@pytest.mark.parametrize("block_bytes", [1, 4, 100])
@pytest.mark.parametrize("ending", [b"\xe9 d", b"\xe9"])
def test_a_bad_byte_is_placed_and_the_option_named(path, monkeypatch, block_bytes, ending):
    monkeypatch.setattr(files, "BLOCK_BYTES", block_bytes)
    path.write_bytes("\ufeffé\n\nc".encode() + ending)
    with pytest.raises(InputError, match="file:3: byte 0xe9 at offset 8 is not UTF-8.*--encoding"):
        list(read_blocks(path))


@pytest.mark.parametrize("encoding", ["klingon", "hex", "utf-16"])
def test_an_encoding_that_cannot_read_the_file(path, encoding):
    path.write_bytes(b"ab")
    with pytest.raises(InputError, match="--encoding"):
        list(read_blocks(path, encoding))


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
def test_wide_text_without_its_mark_is_refused_until_it_is_named(path, encoding):
    path.write_bytes("Birds sing.".encode(encoding))
    with pytest.raises(InputError, match="file:1: not UTF-8.*UTF-16.*--encoding"):
        list(read_blocks(path))
    assert "".join(read_blocks(path, encoding)) == "Birds sing."


@pytest.mark.parametrize("data", [b"plain text", gzip.compress(b"text " * 100)[:-9]], ids=len)
def test_damaged_gzip(tmp_path, data):
    (path := tmp_path / "a.gz").write_bytes(data)
    with pytest.raises(InputError, match="a.gz:1: damaged gzip"):
        list(read_blocks(path))


def test_a_failure_leaves_the_earlier_file_and_nothing_else(path):
    path.write_text("earlier")
    with pytest.raises(KeyboardInterrupt), atomic_output(path) as stream:
        stream.write("x" * 100_000)
        raise KeyboardInterrupt
    assert list(path.parent.iterdir()) == [path]
    assert path.read_text() == "earlier"


def test_a_link_and_its_target_s_permissions_stay(path):
    path.write_text("earlier")
    path.chmod(0o640)
    (link := path.with_name("link")).symlink_to(path.name)
    with atomic_output(link) as stream:
        stream.write("é\n")
    assert link.is_symlink()
    assert path.read_bytes() == "é\n".encode()
    assert stat.S_IMODE(path.stat().st_mode) == 0o640


def test_a_named_pipe_is_written_to_and_not_replaced(path):
    os.mkfifo(path)
    reader = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    with atomic_output(path) as stream:
        stream.write("hello")
    assert os.read(reader, 10) == b"hello"
    os.close(reader)


def test_compressed_output_holds_no_name_or_time(tmp_path):
    with atomic_output(path := tmp_path / "a.gz") as stream:
        stream.write("hello")
    assert gzip.decompress(path.read_bytes()) == b"hello"
    assert path.read_bytes()[3:8] == bytes(5)


ROW = "1\tHi\t_\t_\t_\t_\t0\troot\t_\t_"


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("a.CoNLL", "anything", "conllu"),
        ("a.txt", ROW, "conllu"),
        ("a", "\n# comment\r" * 20_000 + ROW + "\r", "conllu"),
        ("a", ROW.replace("\t", "  "), "conllu"),
        ("a", "# global.columns = ID FORM\n1\tHi\n", "conllu"),
        ("a", "# of visitors\n1\tcup of flour\n", "text"),
        ("a", "1 man and 2 dogs went to mow a very large meadow\n", "text"),
        ("a", "A row looks like this:\n" + ROW, "text"),
        ("a", "", "text"),
    ],
    ids=lambda value: value[:12],
)
def test_conllu_is_told_from_text(tmp_path, name, text, kind):
    (tmp_path / name).write_bytes(text.encode())
    source = open_source(tmp_path / name, None, None)
    assert (source.kind, "".join(source.blocks)) == (kind, text)


def test_given_trees_need_no_model_but_must_be_trees(cases):
    def read(name):
        return list(analysed_sentences([cases / name], pipeline=pytest.fail))

    assert read("ok_empty_nodes.conllu")[1].heads == [0, 1, 1]
    with pytest.raises(InputError, match="cycle"):
        read("bad_tree_cycle.conllu")
