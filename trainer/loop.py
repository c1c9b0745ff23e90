"""The training loop."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from accelerate.utils import send_to_device
from torch import Tensor, nn
from torch.utils.data import DataLoader

from cijie.core.cores import usable_cores
from cijie.core.networks.base import TAGS, Network, tag_probabilities
from cijie.trainer.checkpoint import RunState, resume, save_checkpoint
from cijie.trainer.data.batches import Batch, BatchMaker
from cijie.trainer.data.sampling import plan_batches
from cijie.trainer.recipes import Recipe

_CHECKPOINT_SECONDS = 120
_GRADIENT_NORM = 1.0


@dataclass(frozen=True)
class TrainingState:
    step: int
    done: float  # share of the run
    seconds: float
    dev_f1: float | None = None


def rate_factor(done: float, recipe: Recipe) -> float:
    """Linear warm-up, then linear decay to nothing."""
    if done < recipe.warmup:
        return done / recipe.warmup
    return (1 - done) / (1 - recipe.warmup) if recipe.decay and recipe.warmup < 1 else 1.0


def batch_loss(
    network: nn.Module, batch: Batch, recipe: Recipe, imitated: Network | None = None
) -> Tensor:
    tag_logits, criterion_logits = network(*batch.inputs)
    tags, corpus = tag_probabilities(batch.gaps), batch.corpus
    if imitated is not None:
        own_row_gold = tags[:, 0]
        with torch.no_grad():
            tags, corpus = (logits.softmax(-1) for logits in imitated(*batch.inputs))
        tags[:, 0].lerp_(own_row_gold, recipe.gold_share)
    targets = tags * (1 - recipe.label_smoothing) + recipe.label_smoothing / len(TAGS)
    by_unit = -(targets * tag_logits.float().log_softmax(-1)).sum(-1)
    tagging: Tensor = (by_unit * batch.weights).sum() / batch.weights.sum()
    classifying = nn.functional.cross_entropy(criterion_logits.float(), corpus)
    return tagging + recipe.classifier_weight * classifying


def optimise(
    network: Network,
    maker: BatchMaker,
    score: Callable[[], float],
    accelerator: Accelerator,
    folder: Path,
    identity: dict[str, Any],
    minutes: float | None,
    report: Callable[[TrainingState], None],
    imitated: Network | None = None,
) -> RunState:
    """Train until the steps or the minutes are used up, keeping the best weights on dev."""
    recipe = maker.recipe
    optimizer = _optimizer(network.to(accelerator.device), recipe)
    peak_rates = [group["lr"] for group in optimizer.param_groups]
    state = resume(folder, identity, network, optimizer)
    parallel, optimizer = accelerator.prepare(network, optimizer)
    learned = [weight for weight in network.parameters() if weight.requires_grad]
    batches = iter(_loader(maker, accelerator, state.step))

    def share_done() -> float:
        by_time = state.seconds / (60 * minutes) if minutes else 0.0
        if minutes and accelerator.num_processes > 1:  # all must stop at the same step
            shares = torch.tensor(by_time, device=accelerator.device)
            by_time = float(accelerator.reduce(shares, "mean"))
        return min(max(state.step / recipe.steps, by_time), 1.0)

    started, saved = time.monotonic() - state.seconds, state.seconds
    done = share_done()
    while state.evaluations < recipe.evaluations:
        torch.manual_seed(hash((recipe.seed, state.step, accelerator.process_index)))
        factor = rate_factor(min(done + 0.5 / recipe.steps, 1), recipe)
        for group, peak in zip(optimizer.param_groups, peak_rates, strict=True):
            group["lr"] = peak * factor
        if not network.training:
            network.train()
        batch = send_to_device(next(batches), accelerator.device, non_blocking=True)
        accelerator.backward(batch_loss(parallel, batch, recipe, imitated))
        accelerator.clip_grad_norm_(learned, _GRADIENT_NORM)
        optimizer.step()
        optimizer.zero_grad()
        state.step += 1
        state.seconds = time.monotonic() - started
        done = share_done()

        dev_f1 = None
        if (due := int(done * recipe.evaluations)) > state.evaluations:
            state.evaluations = due
            if accelerator.is_main_process:
                network.eval()
                dev_f1 = score()
                if dev_f1 > state.best_f1:
                    state.best_f1, state.best_step = dev_f1, state.step
                    weights = network.learned_weights().items()
                    state.best_weights = {name: w.to("cpu", copy=True) for name, w in weights}
        if accelerator.is_main_process:
            if dev_f1 is not None or state.seconds - saved > _CHECKPOINT_SECONDS:
                save_checkpoint(folder, state, network, optimizer)
                saved = state.seconds
            report(TrainingState(state.step, done, state.seconds, dev_f1))
    return state


def _optimizer(network: Network, recipe: Recipe) -> torch.optim.Optimizer:
    groups: dict[float, list[nn.Parameter]] = {}
    for name, weight in network.named_parameters():
        if weight.requires_grad:
            is_added = recipe.head_learning_rate and not name.startswith("bert.")
            rate = recipe.head_learning_rate if is_added else recipe.learning_rate
            groups.setdefault(rate, []).append(weight)
    settings = [{"params": weights, "lr": rate} for rate, weights in groups.items()]
    return torch.optim.AdamW(settings, weight_decay=recipe.weight_decay, fused=True)


def _loader(maker: BatchMaker, accelerator: Accelerator, step: int) -> DataLoader[Batch]:
    """Processes take turns at one plan of batches, so a resumed run skips to its place."""
    processes = accelerator.num_processes
    plan = enumerate(plan_batches(maker.text, maker.recipe))
    mine = islice(plan, step * processes + accelerator.process_index, None, processes)
    on_gpu = accelerator.device.type == "cuda"
    workers = max(usable_cores() // processes - 1, 1) if on_gpu else 0
    return DataLoader(
        maker, batch_size=None, sampler=mine, num_workers=min(workers, 12), pin_memory=on_gpu
    )
