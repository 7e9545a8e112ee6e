"""Trains the prefilter, and trains the encoder in rounds that each mine hard negatives."""

import logging
import random
from collections import Counter
from dataclasses import dataclass

import torch
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from torch import Tensor, nn
from torch.nn import functional

from corpus import Sentence
from dataset import Dataset, Example, sample, score
from networks import GRAM_BITS, Encoder, Prefilter, grams, pad
from optimise import batched, train_epoch
from pretrained import Base

log = logging.getLogger(__name__)

CANDIDATES = 14_000  # benign sentences that the prefilter picks out for the encoder to learn from
# Added to a source's logits in mining, since real pages are what the gate reads most. House rules
# for agents are benign, but too many of them would teach the model to pass any order to an AI.
MINING_BONUS = {"pages": 1.5, "code": 1.0, "fortunes": -2.0, "tldr": -1.0, "support_chat": -1.0, "agent_instructions": -1.5}
BLEND = 0.3


@dataclass(frozen=True)
class Round:
    rate: float
    mined: int  # candidates that the encoder scores first, to find hard negatives
    sure: float  # the margin in the logit from which a sentence has little left to teach
    repeats: int  # of the other sentences


@dataclass(frozen=True)
class Mining:
    """A prefilter, and the benign sentences that it scores highest."""

    prefilter: Prefilter
    candidates: list[Sentence]


@dataclass
class Progress:
    """An encoder, and the benign sentences that it has found hardest."""

    encoder: Encoder
    hard: list[Sentence]


def hardest(model: nn.Module, sentences: list[Sentence]) -> list[Sentence]:
    """The distinct sentences, from the highest score down."""
    sentences = list({s.text: s for s in sentences}.values())
    keys = [x + MINING_BONUS.get(s.source, 0) for s, x in zip(sentences, score(model, sentences), strict=True)]
    return [sentences[i] for i in sorted(range(len(keys)), key=lambda i: -keys[i])]


def learn(model: nn.Module, examples: list[Example], rate: float, tokens: int) -> None:
    def loss(batch: list[Example]) -> Tensor:
        logits = model(pad([window for window, _ in batch]))
        targets = torch.tensor([label for _, label in batch], dtype=torch.float32)
        # Summed, so that a long sentence counts for no more than a short one.
        return functional.binary_cross_entropy_with_logits(logits, targets, reduction="sum") * 24 / tokens

    log.info("%s: %d examples, %d tokens", type(model).__name__, len(examples), sum(len(window) for window, _ in examples))
    train_epoch(model, batched(examples, lambda example: len(example[0]), tokens), loss, rate)


def fit_prefilter(base: Base, dataset: Dataset, selector: Encoder | None, passes: int) -> Prefilter:
    """The halves are trained apart, so that their mistakes differ."""
    positives = dataset.positives(selector)
    examples: list[Example] = []
    for _ in range(passes):
        attacks, look_alikes = dataset.draw(positives, 2500)
        examples += dataset.augmented(attacks, 1) + dataset.augmented(look_alikes + dataset.ordinary(25_000), 0)
    prefilter = Prefilter(base.embeddings.directions())
    learn(prefilter.convolution, examples, 3e-3, 2048)

    buckets, shares = grams(pad([window for window, _ in examples]))
    rows, columns = shares.nonzero().T
    features = sparse.csr_matrix(
        (shares[rows, columns].numpy(), (rows.numpy(), buckets[rows, columns].numpy())),
        shape=(len(examples), 1 << GRAM_BITS),
    )
    regression = LogisticRegression(C=2, solver="liblinear", dual=True, tol=0.1, random_state=0)
    regression.fit(features, [label for _, label in examples])
    prefilter.grams = torch.from_numpy(regression.coef_[0]).float()
    with torch.no_grad():
        prefilter.convolution.head.bias += regression.intercept_[0]
    return prefilter.eval()


def find_candidates(prefilter: Prefilter, dataset: Dataset) -> list[Sentence]:
    return hardest(prefilter, dataset.benign)[:CANDIDATES]


def focus(model: nn.Module, sentences: list[Sentence], sign: int, plan: Round) -> list[Sentence]:
    """The sentences that the model is unsure of, repeated, and a quarter of the rest."""
    margins = [sign * logit for logit in score(model, sentences)]
    copies = [plan.repeats if margin < plan.sure else int(random.random() < 0.25) for margin in margins]
    return [sentence for sentence, count in zip(sentences, copies, strict=True) for _ in range(count)]


def fit_round(progress: Progress, dataset: Dataset, mining: Mining, focus_by: nn.Module, plan: Round) -> Progress:
    encoder, hard = progress.encoder, progress.hard
    if plan.mined:
        hard = hardest(encoder, hard[:600] + sample(mining.candidates, plan.mined))[:1200]
        log.info("hard negatives: %s", Counter(s.source for s in hard).most_common(8))
    attacks, look_alikes = dataset.draw(dataset.positives(mining.prefilter), 1500)
    attacks, look_alikes = focus(focus_by, attacks, 1, plan), focus(focus_by, look_alikes, -1, plan)
    negatives = look_alikes + hard + hard[: plan.mined // 20] + sample(mining.candidates, 2000) + dataset.ordinary(700)
    learn(encoder, dataset.augmented(attacks, 1) + dataset.augmented(negatives, 0), plan.rate, 768)
    return Progress(encoder, hard)


@torch.no_grad()
def blend(encoder: Encoder, start: Encoder) -> Encoder:
    """Moves the weights part of the way back to where they began, which keeps more of what both knew."""
    for name, earlier in start.named_parameters():
        encoder.get_parameter(name).lerp_(earlier, BLEND)
    return encoder
