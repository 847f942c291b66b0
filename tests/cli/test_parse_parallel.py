"""Workers, clusters and output folders give what one process gives."""

import multiprocessing
import os
import shutil
import signal

import pytest

from parser.errors import WorkerError
from parser.formats import inputs
from parser.formats.conllu import Piece
from parser.runtime import cluster
from parser.runtime.folder import find_model
from parser.runtime.tasks import Job, run_task
from parser.runtime.workers import TASKS_PER_WORKER, run_locally

JOB = Job("en", "cpu", "mst", False, True, None, 0.0, "conllu", False)
PIECES = [Piece(f"1\t{number}" + "\t_" * 8 + "\n") for number in range(30)]


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(inputs, "TEXT_PIECE_CHARACTERS", 1)
    monkeypatch.setattr(inputs, "CONLLU_PIECE_CHARACTERS", 1)


@pytest.fixture
def files(cases):
    names = ["ok_sentence_per_line.txt", "ok_empty_nodes.conllu", "ok_offsets_bom_crlf_wrapped.txt"]
    return [cases / name for name in names]


@pytest.fixture(scope="module")
def expected():
    return [run_task(JOB, piece) for piece in PIECES]


@pytest.mark.parametrize("format", ["conllu", "jsonl"])
def test_workers_and_pieces_change_nothing(cli, files, request, format):
    whole = cli("parse", *files, "--format", format, "--workers", 1).stdout
    request.getfixturevalue("small_pieces")
    assert "oboe" in whole
    assert cli("parse", *files, "--format", format, "--workers", 2).stdout == whole


def test_workers_report_the_first_fault(cli, cases, small_pieces):
    names = ["eval_gold.conllu", "bad_nine_columns.conllu", "bad_cp1252.txt"]
    alone, shared = (cli("parse", *(cases / n for n in names), "--workers", k) for k in (1, 2))
    assert "bad_nine_columns.conllu:4: " in alone.stderr
    assert (shared.exit_code, shared.stdout, shared.stderr) == (2, alone.stdout, alone.stderr)


def test_reading_stays_close_to_writing_and_a_killed_worker_loses_nothing(expected):
    others, tasks = set(multiprocessing.active_children()), iter(PIECES)
    results = run_locally(JOB, tasks, 2)
    first = next(results)
    assert tasks.__length_hint__() == len(PIECES) - 2 * TASKS_PER_WORKER
    (set(multiprocessing.active_children()) - others).pop().kill()
    assert [first, *results] == expected


def test_the_death_of_every_worker_is_an_error():
    others, results = set(multiprocessing.active_children()), run_locally(JOB, PIECES, 2)
    next(results)
    for worker in set(multiprocessing.active_children()) - others:
        worker.kill()
    with pytest.raises(WorkerError, match="--workers"):
        list(results)


def test_a_cluster_agrees_and_survives_a_killed_worker(cli, files, small_pieces, expected):
    from distributed import Client, LocalCluster

    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as local,
        Client(local, set_as_default=False) as client,
    ):
        result = cli("parse", *files, "--cluster", local.scheduler_address)
        assert result.stdout == cli("parse", *files, "--workers", 1).stdout != ""
        pid, _ = client.run(os.getpid).values()
        results = cluster.run_on_cluster(JOB, PIECES, local.scheduler_address)
        first = next(results)
        os.kill(pid, signal.SIGKILL)
        assert [first, *results] == expected


def test_an_address_that_is_no_scheduler(cli):
    result = cli("parse", "--cluster", "nonsense://x", stdin="Hi.")
    assert result.exit_code == 2
    assert result.stderr.startswith("nonsense://x: cannot reach")


class TestOutputFolder:
    @pytest.fixture(autouse=True)
    def corpus(self, cli, tmp_path, monkeypatch):
        monkeypatch.chdir(tmp_path)
        self.cli, self.root, self.out = cli, tmp_path, tmp_path / "out"
        for name, text in ("a.txt", "Birds sing."), ("b.txt", ""), ("c.txt", "Dogs bark."):
            (tmp_path / name).write_text(text)

    def written(self, *options):
        """Parse the corpus, and name the outputs that this run wrote."""
        for path in self.out.glob("*.conllu"):
            os.utime(path, (0, 0))
        self.result = self.cli(
            "parse", "a.txt", "b.txt", "c.txt", "-o", "out", "--workers", 1, *options
        )
        return "".join(sorted(p.stem for p in self.out.glob("*.conllu") if p.stat().st_mtime))

    def test_each_input_gets_the_output_it_gets_alone(self):
        assert self.written("--workers", 2) == "abc"
        for name in "abc":
            alone = self.cli("parse", f"{name}.txt").stdout
            assert (self.out / f"{name}.conllu").read_text() == alone

    def test_a_rerun_does_only_what_changed(self):
        assert (self.written(), self.written()) == ("abc", "")
        assert "skipped 3 of 3" in self.result.stderr
        before = (self.root / "a.txt").stat()
        (self.root / "a.txt").write_text("Girls sing.")  # of the same size and, next, date
        os.utime("a.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
        assert self.written() == "a"
        (self.out / "b.conllu").unlink()
        (self.out / "c.conllu").write_text("cut short")
        assert self.written() == "bc"
        assert self.written("--input", "tokens") == "abc"
        assert self.written("--input", "tokens", "--decoder", "eisner") == "abc"

    def test_a_changed_model_or_lexicon_is_noticed(self):
        shutil.copytree(find_model("en"), "model")
        options = "--model", "model", "--lexicon", "terms"
        for name in "terms", "terms", "model/README.md":
            with (self.root / name).open("a") as file:
                file.write("hot dog\n")
            assert self.written(*options) == "abc"

    def test_a_bad_file_keeps_the_outputs_before_it(self):
        (self.root / "c.txt").write_bytes(b"\xff")
        assert (self.written("--workers", 2), self.result.exit_code) == ("ab", 2)
        (self.root / "c.txt").write_text("Mended.")
        assert self.written() == "c"

    def test_inputs_of_one_name_keep_their_folders(self):
        for folder in "xy":
            (self.root / folder).mkdir()
            shutil.copy("a.txt", folder)
        self.cli("parse", "x/a.txt", "y/a.txt", "-o", "out/", "--workers", 1)
        outputs = sorted(str(path.relative_to(self.out)) for path in self.out.rglob("*.conllu"))
        assert outputs == ["x/a.txt.conllu", "y/a.txt.conllu"]

    def test_an_input_is_never_replaced(self, cases):
        shutil.copy(cases / "eval_gold.conllu", "gold.conllu")
        result = self.cli("parse", "gold.conllu", "-o", ".")
        assert result.exit_code == 2
        assert "would replace this input" in result.stderr

    def test_standard_input_has_no_name_to_give(self):
        assert "needs input files" in self.cli("parse", "-o", "out/", stdin="Hi.").stderr
