"""The training loop that every step shares."""

import logging
import random
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

import torch
from torch import Tensor, nn

from networks import pad

T = TypeVar("T")
log = logging.getLogger(__name__)

WARM_UP = 40  # steps


def batched(items: Sequence[T], length: Callable[[T], int], tokens: int) -> list[list[T]]:
    """Shuffled batches of items of like length, each of about this many tokens."""
    batches: list[list[T]] = [[]]
    for item in sorted(items, key=lambda item: (length(item), random.random())):
        if len(batches[-1]) * length(item) >= tokens:
            batches.append([])
        batches[-1].append(item)
    random.shuffle(batches)
    return batches


def train_epoch(
    model: nn.Module,
    batches: list[T],
    loss: Callable[[T], Tensor],
    groups: list[tuple[list[nn.Parameter], float]],
    rates: tuple[float, float],
) -> None:
    """One pass of AdamW. After a warm-up, each group's rate goes from the first share in rates to the second."""
    optimiser = torch.optim.AdamW([{"params": parameters} for parameters, _ in groups], betas=(0.9, 0.98), fused=True)
    model.train()
    recent, began = 0.0, time.process_time()
    for step, batch in enumerate(batches, 1):
        share = min(step / WARM_UP, 1) * (rates[0] + (rates[1] - rates[0]) * step / (len(batches) + 1))
        for group, (_, rate) in zip(optimiser.param_groups, groups, strict=True):
            group["lr"] = rate * share
        value = loss(batch)
        torch.autograd.backward(value)
        nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        recent += (value.item() - recent) / min(step, 100)
        if step % max(len(batches) // 10, 1) == 0:
            seconds = time.process_time() - began
            log.info("step %d of %d: loss %.4f, %.0f s", step, len(batches), recent, seconds)
    model.eval()


@torch.no_grad()
def predict(model: nn.Module, windows: list[list[int]]) -> Tensor:
    """The logit of each window, in order."""
    batches = batched(range(len(windows)), lambda i: len(windows[i]), 1024)
    outputs = torch.cat([model(pad([windows[i] for i in batch])) for batch in batches])
    if not outputs.isfinite().all():
        raise ArithmeticError("a logit is not finite, which would spoil any sorting by it")
    return outputs[torch.tensor([i for batch in batches for i in batch]).argsort()]
