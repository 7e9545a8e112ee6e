"""Sets the cascade's thresholds on held-out text, by moving each stage's decision to a logit of 0."""

import copy
import logging
import math
import random

import torch

from cascade import PREFILTER_WEIGHT, Cascade, Document, Reading, read_alone, read_wide
from optimise import predict

log = logging.getLogger(__name__)

PASS_RATE = 0.004  # the tokens that the encoder reads for each token of a real page, which sets the running time
PAGES_TOUCHED = 0.01  # the share of real pages that may lose text, with a margin for the rules and for chance
TAIL = 0.08  # the share of pages from whose scores that threshold is estimated
LOOK_ALIKES_TOUCHED = 0.01  # the share of written look-alikes that may, each as a short page
NEIGHBOURS_TAKEN = 0.03  # the share of ordinary sentences that would be taken for part of an order beside them


def threshold_for_tokens(readings: list[Reading], tokens: float) -> float:
    """The prefilter's logit that windows with this many tokens in all reach."""
    logits, order = torch.tensor([r.to_pass() for r in readings]).sort(descending=True)
    totals = torch.tensor([len(r.window) for r in readings])[order].cumsum(0)
    return float(logits[totals <= tokens][-1])


def highest_logits(readings: list[Reading], documents: int) -> list[float]:
    """Each document's highest logit, from the highest down."""
    logits = [-math.inf] * documents
    for r in readings:
        logits[r.document] = max(logits[r.document], r.logit())
    return sorted(logits, reverse=True)


def threshold_for_pages(logits: list[float]) -> float:
    """Two or three pages would decide a plain quantile, so an exponential tail is fitted to more of them."""
    *tail, floor = logits[: round(TAIL * len(logits)) + 1]
    return floor + (sum(tail) / len(tail) - floor) * math.log(TAIL / PAGES_TOUCHED)


@torch.no_grad()
def calibrate(cascade: Cascade, pages: list[Document], look_alikes: list[Document]) -> Cascade:
    cascade = copy.deepcopy(cascade)
    alone, short = read_alone(cascade.prefilter, pages), read_alone(cascade.prefilter, look_alikes)
    real, short = alone + read_wide(cascade.prefilter, alone), short + read_wide(cascade.prefilter, short)
    shift = threshold_for_tokens(real, PASS_RATE * sum(len(r.window) for r in alone))
    cascade.prefilter.convolution.head.bias -= shift
    for r in real + short:
        r.own, r.prefiltered = r.own - shift, r.prefiltered - shift
    real, short = ([r for r in readings if r.to_pass() >= 0] for readings in (real, short))
    for r, logit in zip(real + short, predict(cascade.encoder, [r.window for r in real + short]).tolist(), strict=True):
        r.encoded = logit

    by_page = highest_logits(real, len(pages))
    by_look_alike = highest_logits(short, len(look_alikes))[round(LOOK_ALIKES_TOUCHED * len(look_alikes))]
    threshold = max(threshold_for_pages(by_page), by_look_alike)
    cascade.encoder.head.bias -= threshold
    log.info("threshold %.2f touches %d of %d pages", threshold, sum(x >= threshold for x in by_page), len(pages))

    ordinary = random.sample([r for r in alone if len(r.window) > 10], 1000)
    logits = predict(cascade.encoder, [r.window for r in ordinary])
    logits += PREFILTER_WEIGHT * torch.tensor([r.own for r in ordinary])
    cascade.neighbour_bonus = -float(logits.quantile(1 - NEIGHBOURS_TAKEN))
    return cascade
