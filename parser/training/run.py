"""A whole training run: prepare the data and the network, fit, and save a model folder."""

import hashlib
import json
import math
import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import torch

from parser.network.devices import find_device
from parser.network.model import Network
from parser.network.weights import assign_weights, own_weights, read_weights
from parser.runtime.description import Calibration
from parser.runtime.folder import CARD, VOCABULARY, save_model
from parser.runtime.model import Model
from parser.runtime.onnx_backend import OnnxBackend
from parser.runtime.torch_backend import TorchBackend
from parser.text.normalise import normalise
from parser.text.segmenter import Segmenter
from parser.training.batches import TrainingBatches
from parser.training.card import model_card
from parser.training.checkpoint import Checkpoint, RunState
from parser.training.development import DevSet, calibrate
from parser.training.export import export_network
from parser.training.job import Annotated, Job
from parser.training.loop import fit, make_optimiser, report
from parser.training.losses import batch_loss
from parser.training.preparation import prepare
from parser.training.recipe import Recipe
from parser.training.segmenter import train_segmenter
from parser.training.start import settle_sense_vectors

_SEGMENTER_SHARE = 0.12  # of --minutes
_SAVING_SHARE = 0.04
_SAVING_SECONDS = 8
_RANGE_WORDS = 20_000


class Run:
    """Checks the job and reads its data at once, so that a fault shows before any long work."""

    def __init__(self, job: Job) -> None:
        started = time.monotonic()
        job.check_output()
        self._job, self._recipe, self._device = job, job.read_recipe(), find_device(job.device)
        self._train, self._dev = job.read_annotated()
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
        state = RunState(start.network, make_optimiser(start.network, self._recipe))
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
        self._save(state.progress.step)
        checkpoint.remove()
        report(f"saved {job.output}")

    def _model(self) -> Model:
        start = self._start
        description = replace(start.network.description, calibration=Calibration())
        return Model(description, start.speller, TorchBackend(start.network), start.inventory)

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
        if self._job.base or self._job.teacher:
            return 0.0
        return min(self._recipe.training.segmenter_seconds, _SEGMENTER_SHARE * self._budget)

    def _seconds_to_fit(self) -> float:
        others = time.monotonic() - self._started + self._segmenter_seconds + _SAVING_SECONDS
        return max((1 - _SAVING_SHARE) * self._budget - others, self._budget / 4)

    def _save(self, n_steps: int) -> None:
        job, (network, speller, inventory, _) = self._job, self._start
        settle_sense_vectors(network)
        outcome = self._dev_set.run(self._model())
        calibration = calibrate(outcome, network.description.calibration)
        source = job.base or job.teacher

        def write(folder: Path) -> None:
            export_network(network, folder, self._exercise)
            speller.save(folder)
            if inventory is not None:
                inventory.save(folder)
            self._segmenter(source).save(folder)
            _write_vocabulary(folder, self._train, source)
            saved = self._dev_set.run(self._saved_model(folder)).scores
            scores = {"As trained, in float": outcome.scores, "As saved, in int8": saved}
            card = model_card(job.output.name, self._recipe, self._facts(n_steps), scores)
            (folder / CARD).write_text(card, encoding="utf-8")
            if saved:
                report("as saved" + "".join(f"  {name} {v:.2f}" for name, v in saved.items()))

        save_model(job.output, replace(network.description, calibration=calibration), write)

    def _segmenter(self, source: Path | None) -> Segmenter:
        if source is not None:
            return Segmenter.load(source)
        train, dev = self._train.treebank, self._dev.treebank
        return train_segmenter(train, dev, seed=self._job.seed, seconds=self._segmenter_seconds)

    def _exercise(self) -> None:
        n_batches = max(12, _RANGE_WORDS // self._recipe.training.batch_words)
        for batch in islice(
            self._batches.from_step(0), min(n_batches, self._batches.steps_per_epoch)
        ):
            batch_loss(self._start.network, batch, self._recipe.training)

    def _saved_model(self, folder: Path) -> Model:
        if self._recipe.network.transformer is None:
            return replace(self._model(), backend=OnnxBackend(folder))
        assign_weights(self._start.network, read_weights(folder))
        return self._model()

    def _facts(self, n_steps: int) -> dict[str, str]:
        job, examples = self._job, self._start.examples
        n_gold = sum(map(len, chain(*self._train)))
        files = [*job.train, *(data for data, _ in job.senses)]
        facts = {
            "Annotated": files and f"{n_gold:,} words of {_names(files)}",
            "Model-labelled": job.teacher
            and f"{len(examples.words) - n_gold:,} words, by {job.teacher.name}",
            "Dev": _names([*job.dev, *(data for data, _ in job.sense_dev)]),
            "Started from": job.base and job.base.name,
            "Training": f"{n_steps:,} steps on {self._device.type}, seed {job.seed}",
        }
        return {fact: str(value) for fact, value in facts.items() if value}


def _names(paths: Sequence[Path]) -> str:
    return ", ".join(path.name for path in paths)


def _write_vocabulary(folder: Path, train: Annotated, source: Path | None) -> None:
    parsed = (sentence for sentence in train.treebank if any(sentence.heads))
    forms = {normalise(form).lower() for sentence in parsed for form in sentence.forms}
    forms.update(json.loads((source / VOCABULARY).read_bytes()) if source else ())
    (folder / VOCABULARY).write_text(json.dumps(sorted(forms)), encoding="utf-8")
