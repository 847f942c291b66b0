"""The one training loop."""

import math
import sys
import time
from collections.abc import Callable

import torch
from tqdm import tqdm

from parser.errors import TreesenseError
from parser.network.devices import fast_precision
from parser.network.weights import assign_weights, own_weights
from parser.training.batches import TrainingBatch, TrainingBatches
from parser.training.checkpoint import Checkpoint, RunState
from parser.training.losses import batch_loss
from parser.training.pruning import prune
from parser.training.recipe import TrainingSettings

_WARM_UP = 0.04
_PRUNING = 0.3
_STEPS_BETWEEN_CHECKS = 20  # reading the loss makes a GPU wait
_MIN_SECONDS_BETWEEN_CHECKPOINTS = 10
_CHECKPOINT_SHARE = 0.02  # of the time
# Under a time limit, scoring dev must not use up what training was given.
_SECONDS_BEFORE_EVALUATING = 30.0
_EVALUATION_SHARE = 0.1


def report(message: str, scores: dict[str, float] | None = None) -> None:
    listed = "".join(f"  {name} {value:.2f}" for name, value in (scores or {}).items())
    tqdm.write(message + listed, file=sys.stderr)


def fit(
    state: RunState,
    batches: TrainingBatches,
    settings: TrainingSettings,
    *,
    evaluate: Callable[[], dict[str, float]],
    checkpoint: Checkpoint,
    seconds: float,
    seed: int,
) -> None:
    """Train until the steps or the `seconds` run out, and leave the best weights in the network.

    The learning rate follows whichever of the two is further spent, so it always ends at zero.
    """
    progress = state.progress
    n_steps = max(settings.min_steps, round(settings.epochs * batches.steps_per_epoch))
    started = time.monotonic() - progress.seconds
    next_checkpoint = progress.seconds + _MIN_SECONDS_BETWEEN_CHECKPOINTS
    next_evaluation = _SECONDS_BEFORE_EVALUATING if seconds < math.inf else 0.0
    pruning_share = min(_PRUNING, 1 / settings.evaluations)  # over before any weights are kept
    coming = batches.from_step(progress.step)

    def share_done() -> float:
        return min(1.0, max(progress.step / n_steps, progress.seconds / seconds))

    shape = "training {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    with tqdm(total=1.0, initial=share_done(), bar_format=shape, disable=None) as bar:
        while progress.evaluations < settings.evaluations:
            done = max(share_done(), 0.5 / n_steps)
            rate = min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            torch.manual_seed(hash((seed, progress.step)))  # a resumed run drops the same units
            loss = _step(state, next(coming), settings, rate)
            progress.step, progress.seconds = progress.step + 1, time.monotonic() - started
            prune(state, share_done() / pruning_share)
            if progress.step % _STEPS_BETWEEN_CHECKS == 1:
                _check_finite(loss.item())
            bar.update(share_done() - bar.n)
            if (due := int(share_done() * settings.evaluations)) > progress.evaluations:
                progress.evaluations = due
                if due == settings.evaluations or progress.seconds >= next_evaluation:
                    epoch = progress.step / batches.steps_per_epoch
                    _keep_if_best(state, loss.item(), evaluate, epoch)
                    if seconds < math.inf:
                        taken = time.monotonic() - started - progress.seconds
                        next_evaluation = progress.seconds + taken / _EVALUATION_SHARE
            if progress.seconds >= next_checkpoint:
                before = time.monotonic()
                checkpoint.save(state)
                pause = (time.monotonic() - before) / _CHECKPOINT_SHARE
                next_checkpoint = progress.seconds + max(pause, _MIN_SECONDS_BETWEEN_CHECKPOINTS)
    checkpoint.save(state)
    assign_weights(state.network, state.best)
    state.network.eval()


def _step(
    state: RunState, batch: TrainingBatch, settings: TrainingSettings, rate: float
) -> torch.Tensor:
    if not state.network.training:
        state.network.train()
    groups = [group for optimiser in state.optimisers for group in optimiser.param_groups]
    for group in groups:
        group["lr"] = group["peak"] * rate
    with fast_precision(batch.words.device):
        loss = batch_loss(state.network, batch, settings)
    torch.autograd.backward(loss)
    torch.nn.utils.clip_grad_norm_(
        [weights for group in groups for weights in group["params"]], 1.0
    )
    for optimiser in state.optimisers:
        optimiser.step()
        optimiser.zero_grad()
    return loss.detach()


def _check_finite(loss: float) -> None:
    if not math.isfinite(loss):
        raise TreesenseError("training diverged; lower learning_rate in the recipe")


def _keep_if_best(
    state: RunState, loss: float, evaluate: Callable[[], dict[str, float]], epoch: float
) -> None:
    """The best by LAS plus sense accuracy; with nothing to score, the latest."""
    _check_finite(loss)
    state.network.eval()
    progress, scores = state.progress, evaluate()
    place = f"step {progress.step}  epoch {epoch:.1f}  {progress.seconds:.0f} s"
    report(f"{place}  loss {loss:.3f}", scores)
    score = scores.get("LAS", 0.0) + scores.get("Senses", 0.0) / 2
    if score >= progress.best_score:
        progress.best_score, progress.best_step = score, progress.step
        state.best = {name: weights.clone() for name, weights in own_weights(state.network).items()}
