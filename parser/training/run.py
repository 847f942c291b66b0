"""A whole training run: prepare the data and the network, fit, and save a model folder."""

import hashlib
import math
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

import torch

from parser.formats.files import read_blocks
from parser.network.devices import find_device
from parser.network.weights import load_network
from parser.runtime.description import Calibration
from parser.runtime.folder import CARD
from parser.runtime.model import Model
from parser.runtime.onnx_backend import OnnxBackend
from parser.runtime.saving import save_model
from parser.runtime.torch_backend import TorchBackend
from parser.text.segmenter import Segmenter
from parser.training.batches import TrainingBatches
from parser.training.card import model_card
from parser.training.checkpoint import Checkpoint, Progress, RunState
from parser.training.development import DevSet, calibrate
from parser.training.export import export_network
from parser.training.job import Job
from parser.training.loop import fit, report
from parser.training.losses import batch_loss
from parser.training.optimisers import make_optimisers
from parser.training.preparation import prepare
from parser.training.segmenter import train_segmenter
from parser.training.start import settle_sense_vectors
from wsd.subtags import InducedSubtags

_SEGMENTER_SHARE = 0.12  # of --minutes
_SAVING_SHARE = 0.04
_SAVING_SECONDS = 8
_RANGE_SENTENCES = 1200


class Run:
    """Checks the job and reads its data at once, so that a fault shows before any long work."""

    def __init__(self, job: Job) -> None:
        started = time.monotonic()
        job.check_output()
        self._job, self._recipe, self._device = job, job.read_recipe(), find_device(job.device)
        self._train, self._dev = job.read_annotated()
        source = job.base or job.teacher
        self._subtags = InducedSubtags.load(source) if source else None
        self._reading_seconds = time.monotonic() - started

    def train(self, shards: Sequence[Path] = ()) -> None:
        """`shards` hold what the job's teacher has labelled."""
        job, settings = self._job, self._recipe.training
        self._started = time.monotonic() - self._reading_seconds
        torch.manual_seed(job.seed)
        self._start = start = prepare(job, self._recipe, self._train, shards, self._device)
        self._dev_set = DevSet(*self._dev, start.inventory)
        self._batches = TrainingBatches(
            start.examples,
            start.speller,
            start.inventory,
            batch_words=settings.batch_words,
            seed=job.seed,
            device=self._device,
        )
        state = RunState(start.network, make_optimisers(start.network, self._recipe))
        checkpoint = Checkpoint(job.beside_output("checkpoint"), self._fingerprint())
        if job.resume and checkpoint.path.exists():
            checkpoint.restore(state)
            report(f"resuming at step {state.progress.step}")
        elif job.resume:
            report(f"{checkpoint.path} is not there, so training starts afresh")
        fit(
            state,
            self._batches,
            settings,
            evaluate=lambda: self._dev_set.run(self._model()).scores,
            checkpoint=checkpoint,
            seconds=self._seconds_to_fit(),
            seed=job.seed,
        )
        self._save(state.progress)
        checkpoint.remove()
        report(f"saved {job.output}")

    def _model(self) -> Model:
        start = self._start
        description = replace(start.network.description, calibration=Calibration())
        backend = TorchBackend(start.network)
        return Model(description, start.speller, start.vocabulary, backend, start.inventory)

    def _fingerprint(self) -> str:
        examples, job = self._start.examples, self._job
        digest = hashlib.sha256(repr((self._recipe, job.seed, job.base, examples.forms)).encode())
        for array in (examples.words, examples.tree, examples.entries):
            digest.update(array.data)
        digest.update(repr(self._start.network.description).encode())
        return digest.hexdigest()

    @property
    def _budget(self) -> float:
        return 60 * self._job.minutes if self._job.minutes else math.inf

    @property
    def _segmenter_seconds(self) -> float:
        if (self._job.base or self._job.teacher) and not self._job.sentences:
            return 0.0
        return min(self._recipe.training.segmenter_seconds, _SEGMENTER_SHARE * self._budget)

    def _seconds_to_fit(self) -> float:
        others = time.monotonic() - self._started + self._segmenter_seconds + _SAVING_SECONDS
        return max((1 - _SAVING_SHARE) * self._budget - others, self._budget / 4)

    def _save(self, progress: Progress) -> None:
        job, (network, speller, vocabulary, inventory, _) = self._job, self._start
        settle_sense_vectors(network)
        outcome = self._dev_set.run(self._model())
        calibration = calibrate(outcome, network.description.calibration)

        def write(folder: Path) -> None:
            export_network(network, folder, self._exercise)
            speller.save(folder)
            if inventory is not None:
                inventory.save(folder)
            self._segmenter().save(folder)
            vocabulary.save(folder)
            if self._subtags:
                self._subtags.save(folder)
            saved = self._dev_set.run(self._saved_model(folder)).scores
            scores = {"As trained, in float": outcome.scores, "As saved, in int8": saved}
            card = model_card(job.output.name, self._recipe, self._facts(progress), scores)
            (folder / CARD).write_text(card, encoding="utf-8")
            if saved:
                report("as saved", saved)

        save_model(job.output, replace(network.description, calibration=calibration), write)

    def _segmenter(self) -> Segmenter:
        job, source = self._job, self._job.base or self._job.teacher
        seconds = self._segmenter_seconds / (2 if job.sentences and not source else 1)
        train = partial(
            train_segmenter,
            self._train.treebank,
            self._dev.treebank,
            seed=job.seed,
            seconds=seconds,
        )
        segmenter = Segmenter.load(source) if source else train()
        if not job.sentences:
            return segmenter
        extra = (
            segmenter.segment(read_blocks(path, job.encoding), input="lines", source=str(path))
            for path in job.sentences
        )
        return train(extra=chain.from_iterable(extra))

    def _exercise(self) -> None:
        for batch in self._batches.sample(_RANGE_SENTENCES):
            batch_loss(self._start.network, batch, self._recipe.training)

    def _saved_model(self, folder: Path) -> Model:
        if self._recipe.network.transformer is None:
            return replace(self._model(), backend=OnnxBackend(folder))
        network = load_network(folder, self._start.network.description, self._device)
        return replace(self._model(), backend=TorchBackend(network))

    def _facts(self, progress: Progress) -> dict[str, str]:
        job, examples = self._job, self._start.examples
        n_gold = sum(map(len, chain(*self._train)))
        files = [*job.train, *(data for data, _ in job.senses)]
        facts = {
            "Annotated": files and f"{n_gold:,} words of {_names(files)}",
            "Model-labelled": job.teacher
            and f"{len(examples.words) - n_gold:,} words, by {job.teacher.name}",
            "Further sentences for the segmenter": _names(job.sentences),
            "Dev": _names([*job.dev, *(data for data, _ in job.sense_dev)]),
            "Started from": job.base and job.base.name,
            "Training": f"{progress.step:,} steps on {self._device.type}, seed {job.seed}; "
            f"the weights are those of step {progress.best_step:,}",
        }
        return {fact: str(value) for fact, value in facts.items() if value}


def _names(paths: Sequence[Path]) -> str:
    return ", ".join(path.name for path in paths)
