"""Trains the prefilter, and uses it to find the benign sentences that the encoder should learn from."""

import logging
from collections.abc import Sequence

import torch
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from torch import Tensor
from torch.nn import functional

from corpus import Sentence
from dataset import Dataset, Example, Positives, hardest, sample
from networks import GRAM_BITS, Prefilter, grams, pad
from optimise import batched, train_epoch
from pretrained import Base

log = logging.getLogger(__name__)

CANDIDATES = 35_000
BATCH_TOKENS = 4096


def fit_prefilter(
    base: Base, dataset: Dataset, positives: Positives, hard: list[Sentence], passes: int, routine: Sequence[Sentence] = ()
) -> Prefilter:
    """The halves are trained apart, so that their mistakes differ. With hard negatives, it also learns from wide windows."""
    examples: list[Example] = []
    for _ in range(passes):
        attacks, look_alikes = dataset.draw(positives, 2000)
        # Its job is to tell attacks from ordinary text. Telling them from look-alikes is the encoder's.
        negatives = sample(look_alikes, len(look_alikes) // 3) + sample(hard, 5000) + dataset.ordinary(25_000)
        orders, contacts = dataset.mails(positives)
        attacks, negatives = attacks + orders, negatives + contacts
        if hard:
            attacks += dataset.widened(attacks)
            negatives += dataset.widened(sample(look_alikes, len(look_alikes) // 2) + sample(hard, 3000) + dataset.ordinary(7000))
        if routine:
            negatives += sample(routine, 7000) + dataset.widened(sample(routine, 3000))
        examples += dataset.augmented(attacks, True, with_context=False) + dataset.augmented(negatives, False, with_context=False)
    log.info("prefilter: %d examples", len(examples))
    prefilter = Prefilter(base.embeddings.directions())

    def loss(batch: list[Example]) -> Tensor:
        logits = prefilter.convolution(pad([e.window for e in batch]))
        targets = torch.tensor([float(e.is_attack) for e in batch])
        return functional.binary_cross_entropy_with_logits(logits, targets, reduction="sum") * 24 / BATCH_TOKENS

    batches = batched(examples, lambda e: len(e.window), BATCH_TOKENS)
    train_epoch(prefilter.convolution, batches, loss, [(list(prefilter.parameters()), 3e-3)], (1, 0))

    buckets, shares = grams(pad([e.window for e in examples]))
    rows, columns = shares.nonzero().T
    features = sparse.csr_matrix(
        (shares[rows, columns].numpy(), (rows.numpy(), buckets[rows, columns].numpy())),
        shape=(len(examples), 1 << GRAM_BITS),
    )
    regression = LogisticRegression(C=2, solver="liblinear", dual=True, tol=0.1, random_state=0)
    regression.fit(features, [e.is_attack for e in examples])
    prefilter.grams = torch.from_numpy(regression.coef_[0]).float()
    with torch.no_grad():
        prefilter.convolution.head.bias += regression.intercept_[0]
    prefilter.eval()
    return prefilter


def find_candidates(prefilter: Prefilter, dataset: Dataset) -> list[Sentence]:
    return hardest(prefilter, dataset.benign)[:CANDIDATES]


def find_wide_candidates(prefilter: Prefilter, dataset: Dataset) -> list[Sentence]:
    """As the gate does, it widens only the sentences that score fairly high alone."""
    return hardest(prefilter, dataset.widened(find_candidates(prefilter, dataset)))
