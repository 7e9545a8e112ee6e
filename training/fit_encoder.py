"""Trains the encoder in rounds. Each spends its time on the sentences that are still hard."""

import logging
import math
import random
from collections import Counter
from dataclasses import dataclass, field

import torch
from torch import Tensor
from torch.nn import functional

from corpus import Sentence
from dataset import Dataset, Example, Positives, hardest
from networks import Encoder, pad
from optimise import batched, train_epoch
from sources import WRITTEN

log = logging.getLogger(__name__)

FROZEN_LAYERS = 2  # they change little, and training them would take a sixth more time
BATCH_TOKENS = 768
RATE = 3e-4
HEAD_RATE = 2e-3
SURE = 2  # the margin in the logit from which a sentence is repeated less often
LEAST_REPEATED = 0.12


@dataclass(frozen=True)
class Round:
    rates: tuple[float, float]  # at its start and its end, as shares of RATE
    mined: int  # new candidates that the encoder scores first, to find hard negatives
    generated: int  # attacks from the grammars
    ordinary: int  # benign sentences drawn at random
    wide: bool = False  # whether each sentence that has neighbours also comes between them
    insists: bool = False  # whether written sentences that are new, or were wrong, come twice


@dataclass
class Progress:
    encoder: Encoder
    unread: list[Sentence]  # candidates that it has not met
    hard: list[Sentence] = field(default_factory=list)  # those that it has trained on
    # How far on the right side each sentence's logit was when it was last trained on.
    margins: dict[str, float] = field(default_factory=dict)

    def still_hard(self, sentences: list[Sentence]) -> list[Sentence]:
        """All that are new or were close, and fewer of the others the easier they were."""
        chances = [math.exp((SURE - self.margins.get(s.text, 0)) / 1.5) for s in sentences]
        return [s for s, chance in zip(sentences, chances, strict=True) if random.random() < max(chance, LEAST_REPEATED)]

    def insisting(self, sentences: list[Sentence]) -> list[Sentence]:
        """The sentences, and once more each written one that is new or was wrong."""
        unlearnt = {s.text: s for s in sentences if s.source == WRITTEN and self.margins.get(s.text, 0) <= 0}
        return sentences + list(unlearnt.values())


def fit_round(progress: Progress, dataset: Dataset, positives: Positives, plan: Round) -> Progress:
    mined, progress.unread = progress.unread[: plan.mined], progress.unread[plan.mined :]
    found = hardest(progress.encoder, mined)[: plan.mined // 4] if mined else []
    log.info("hard negatives: %s", Counter(s.source for s in found).most_common(8))
    progress.hard += found
    attacks, look_alikes = dataset.draw(positives, plan.generated)
    orders, contacts = dataset.mails(positives)
    attacks, look_alikes = attacks + orders, look_alikes + contacts
    if plan.wide:
        attacks, look_alikes = attacks + dataset.widened(attacks), look_alikes + dataset.widened(look_alikes)
    negatives = look_alikes + progress.hard
    if plan.insists:
        attacks, negatives = progress.insisting(attacks), progress.insisting(negatives)
    negatives = progress.still_hard(negatives) + found[: len(found) // 3] + dataset.ordinary(plan.ordinary)
    examples = dataset.augmented(progress.still_hard(attacks), True, with_context=True)
    examples += dataset.augmented(negatives, False, with_context=True)
    log.info(
        "%d attacks in %d examples, %d tokens",
        sum(e.is_attack for e in examples),
        len(examples),
        sum(len(e.window) for e in examples),
    )
    learn(progress, examples, plan)
    return progress


def learn(progress: Progress, examples: list[Example], plan: Round) -> None:
    encoder = progress.encoder
    layers = list(encoder.layers[FROZEN_LAYERS:].parameters())
    head = list(encoder.head.parameters())
    encoder.requires_grad_(False)
    for parameter in layers + head:
        parameter.requires_grad_(True)

    def loss(batch: list[Example]) -> Tensor:
        signs = torch.tensor([1.0 if e.is_attack else -1.0 for e in batch])
        margins = encoder(pad([e.window for e in batch])) * signs
        progress.margins.update(zip((e.sentence.text for e in batch), margins.tolist(), strict=True))
        # Summed, so that a long sentence counts for no more than a short one.
        return functional.softplus(-margins).sum() * 24 / BATCH_TOKENS

    batches = batched(examples, lambda e: len(e.window), BATCH_TOKENS)
    train_epoch(encoder, batches, loss, [(layers, RATE), (head, HEAD_RATE)], plan.rates)
