"""Combines the stages as internal/detect does, and moves each one's decision to a logit of 0."""

import logging
import math
import random
from dataclasses import dataclass

import torch
from torch import Tensor

from corpus import Passage
from networks import Encoder, Prefilter
from optimise import predict

log = logging.getLogger(__name__)

PREFILTER_WEIGHT = 0.6
EVIDENCE_SPAN = 4
EVIDENCE_TEMPERATURE = 2

PASS_RATE = 0.0125  # the share of real pages' tokens that pass the prefilter, which sets the running time
PAGES_TOUCHED = 0.015  # the share of real pages that may lose text
TAIL = 0.08  # the share of pages from whose scores that threshold is estimated
NEIGHBOURS_TAKEN = 0.03  # the share of ordinary sentences that would be taken for part of an order beside them

Document = list[Passage]  # its paragraphs


@dataclass
class Cascade:
    prefilter: Prefilter
    encoder: Encoder
    neighbour_bonus: float = 0.0  # added to the logit of a sentence beside an order


def prior(sentences: int) -> float:
    return 0.5 * math.log(300 / min(max(sentences, 10), 300))


def threshold_for_tokens(logits: Tensor, windows: list[list[int]], tokens: float) -> Tensor:
    """The logit that windows with this many tokens in all reach."""
    logits, order = logits.sort(descending=True)
    totals = torch.tensor([len(window) for window in windows])[order].cumsum(0)
    return logits[totals <= tokens][-1]


def page_logit(document: Document, logit_of: dict[str, float]) -> float:
    """The most evidence in any run of sentences within a paragraph."""
    most = 1e-30
    for passage in document:
        weights = [math.exp(logit_of.get(s.text, -math.inf) / EVIDENCE_TEMPERATURE) for s in passage.sentences]
        span = 1 if passage.row.code else EVIDENCE_SPAN
        most = max([most, *(sum(weights[i : i + span]) for i in range(len(weights)))])
    return EVIDENCE_TEMPERATURE * math.log(most)


def threshold_for_pages(logits: list[float]) -> float:
    """Two or three pages would decide a plain quantile, so an exponential tail is fitted to more of them."""
    *tail, floor = sorted(logits, reverse=True)[: round(TAIL * len(logits)) + 1]
    return floor + (sum(tail) / len(tail) - floor) * math.log(TAIL / PAGES_TOUCHED)


@torch.no_grad()
def calibrate(cascade: Cascade, pages: list[Document]) -> Cascade:
    distinct = [list({s.text: s for passage in page for s in passage.sentences}.values()) for page in pages]
    owners = [(number, s.text) for number, sentences in enumerate(distinct) for s in sentences for _ in s.windows]
    windows = [window for sentences in distinct for s in sentences for window in s.windows]
    priors = torch.tensor([prior(len(distinct[number])) for number, _ in owners])
    tokens = sum(map(len, windows))

    prefiltered = predict(cascade.prefilter, windows)
    shift = threshold_for_tokens(prefiltered + priors, windows, PASS_RATE * tokens)
    cascade.prefilter.convolution.head.bias -= shift
    prefiltered -= shift
    kept = (prefiltered + priors >= 0).nonzero()[:, 0]
    context = PREFILTER_WEIGHT * prefiltered + priors

    logits: list[dict[str, float]] = [{} for _ in pages]
    for i, logit in zip(kept, (predict(cascade.encoder, [windows[i] for i in kept]) + context[kept]).tolist(), strict=True):
        number, text = owners[i]
        logits[number][text] = max(logit, logits[number].get(text, -math.inf))
    by_page = [page_logit(page, logit_of) for page, logit_of in zip(pages, logits, strict=True)]
    threshold = threshold_for_pages(by_page)
    log.info("threshold %.2f touches %d of %d pages", threshold, sum(x >= threshold for x in by_page), len(pages))
    cascade.encoder.head.bias -= threshold

    ordinary = random.sample([i for i, window in enumerate(windows) if len(window) > 10], 1000)
    scores = predict(cascade.encoder, [windows[i] for i in ordinary]) + PREFILTER_WEIGHT * prefiltered[ordinary]
    cascade.neighbour_bonus = -float(scores.quantile(1 - NEIGHBOURS_TAKEN))
    return cascade
