"""Joins the stages as internal/detect/classifier does, and moves their decisions to a logit of 0."""

import math

import torch
from torch import Tensor

from corpus import Passage, distinct
from fit import Cascade
from optimise import predict

SCREEN_WEIGHT = 0.4
# The share of held-out pages' tokens that the screen passes. It sets the running time.
PASS_RATE = 0.025
# The share of benign rows, from sources that were not trained on, that are flagged.
FALSE_ALARMS = 0.004


def prior(sentences: int) -> float:
    return 0.75 * math.log(300 / min(max(sentences, 10), 300))


def combine(screen: Tensor, reader: Tensor, page_prior: Tensor | float) -> Tensor:
    logits = reader + SCREEN_WEIGHT * screen + page_prior
    return logits.masked_fill(screen + page_prior < 0, -math.inf)


def lay_out(documents: list[Passage]) -> tuple[list[list[int]], Tensor, Tensor]:
    """Every window, with its document's prior and number."""
    windows, priors, owners = [], [], []
    for number, document in enumerate(documents):
        sentences = distinct([document])
        found = [window for sentence in sentences for window in sentence.windows]
        windows += found
        priors += [prior(len(sentences))] * len(found)
        owners += [number] * len(found)
    return windows, torch.tensor(priors), torch.tensor(owners)


def cascade_logits(cascade: Cascade, windows: list[list[int]], priors: Tensor) -> Tensor:
    screened, read = predict(cascade.screen, windows), torch.zeros(len(windows))
    passed = (screened + priors >= 0).nonzero()[:, 0]
    read[passed] = predict(cascade.reader, [windows[i] for i in passed])
    return combine(screened, read, priors)


def highest(logits: Tensor, owners: Tensor, documents: int) -> Tensor:
    return torch.full((documents,), -math.inf).scatter_reduce(0, owners, logits, "amax")


@torch.no_grad()
def calibrate(cascade: Cascade, pages: list[Passage], benign: list[Passage]) -> None:
    windows, priors, _ = lay_out(pages)
    logits, order = (predict(cascade.screen, windows) + priors).sort(descending=True)
    tokens = torch.tensor([len(window) for window in windows])[order].cumsum(0)
    cascade.screen.convolution.head.bias -= logits[tokens <= PASS_RATE * tokens[-1]][-1]

    windows, priors, owners = lay_out(benign)
    logits = highest(cascade_logits(cascade, windows, priors), owners, len(benign))
    cascade.reader.head.bias -= logits.sort(descending=True).values[int(FALSE_ALARMS * len(benign))]
