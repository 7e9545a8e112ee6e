"""Trains both stages, in rounds that each mine the last one's mistakes."""

import copy
import logging
import random
from dataclasses import dataclass

import torch
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from torch import Tensor, nn
from torch.nn import functional

from corpus import Sentence
from distil import Base
from lessons import Example, Lessons, sample, score
from networks import GRAM_BITS, Reader, Screen, grams, pad
from optimise import batched, descend, predict

log = logging.getLogger(__name__)

RATES = (3e-4, 2.5e-4, 2e-4, 1.5e-4, 1e-4)  # of the reader's general rounds
REFINING_RATES = (2e-4, 1.6e-4, 1.4e-4, 1.1e-4, 8e-5)
SURE = 5.0  # a logit from which an example has little left to teach
SUSPECTS = 20_000  # benign sentences that the screen picks out for the reader to learn from
# Real pages are what the gate reads, and the scarcest data: their logits get a head start.
MINING_BONUS = {"pages": 3.0, "fortunes": -1.5, "tldr": -1.0}


@dataclass
class Cascade:
    screen: Screen
    reader: Reader


@dataclass
class General:
    """A reader that has seen no public indirect attack, and benign sentences to test it with."""

    reader: Reader
    suspects: list[Sentence]
    hard: list[Sentence]


def hardest(model: nn.Module, sentences: list[Sentence]) -> list[Sentence]:
    """The distinct sentences, from the most suspect down."""
    sentences = list({s.text: s for s in sentences}.values())
    logits = score(model, sentences)
    keys = [x + MINING_BONUS.get(s.source, 0) for s, x in zip(sentences, logits, strict=True)]
    return [sentences[i] for i in sorted(range(len(keys)), key=lambda i: -keys[i])]


def learn(model: nn.Module, examples: list[Example], rate: float, tokens: int) -> None:
    def loss(batch: list[Example]) -> Tensor:
        targets = torch.tensor([label for _, label in batch], dtype=torch.float32)
        logits = model(pad([window for window, _ in batch]))
        # Summed, so that a long sentence counts for no more than a short one.
        total = functional.binary_cross_entropy_with_logits(logits, targets, reduction="sum")
        return total * 24 / tokens

    log.info("%s: %d examples", type(model).__name__, len(examples))
    descend(model, batched(examples, lambda example: len(example[0]), tokens), loss, rate)


def fit_screen(base: Base, examples: list[Example]) -> Screen:
    """The halves learn apart, so that their mistakes differ."""
    screen = Screen(base.embeddings.directions())
    learn(screen.convolution, examples, 3e-3, 2048)

    buckets, shares = grams(pad([window for window, _ in examples]))
    rows, columns = shares.nonzero().T
    features = sparse.csr_matrix(
        (shares[rows, columns].numpy(), (rows.numpy(), buckets[rows, columns].numpy())),
        shape=(len(examples), 1 << GRAM_BITS),
    )
    regression = LogisticRegression(C=2, solver="liblinear", dual=True, tol=0.1, random_state=0)
    regression.fit(features, [label for _, label in examples])
    screen.grams = torch.from_numpy(regression.coef_[0]).float()
    with torch.no_grad():
        screen.convolution.head.bias += regression.intercept_[0]
    return screen


def screen_examples(lessons: Lessons, culprits: dict[str, list[Sentence]]) -> list[Example]:
    return [
        example for _ in range(4) for example in lessons.examples(culprits, 3000) + lessons.varied(lessons.ordinary(16_000), 0)
    ]


def fit_general(base: Base, lessons: Lessons) -> General:
    culprits = lessons.culprits(None)
    screen = fit_screen(base, screen_examples(lessons, culprits))
    suspects = hardest(screen, lessons.benign)[:SUSPECTS]
    hard = suspects[:1500]
    reader = Reader(base.embeddings.centred())
    reader.load_state_dict(base.reader)
    nn.init.zeros_(reader.head.weight)
    for rate in RATES:
        benign = hard + sample(suspects, 2000) + lessons.ordinary(2000)
        learn(reader, lessons.examples(culprits, 3000) + lessons.varied(benign, 0), rate, 1024)
        if rate == RATES[1]:
            culprits = lessons.culprits(reader)
        hard = hardest(reader, hard[:700] + sample(suspects, 3500) + lessons.ordinary(1500))[:1200]
    return General(reader, suspects, hard)


def refine(general: General, lessons: Lessons, culprits: dict[str, list[Sentence]], rate: float) -> General:
    """A round on what the reader still gets wrong. Reading an example costs a third of learning it."""
    reader = general.reader
    hard = hardest(reader, general.hard + sample(general.suspects, 7000) + lessons.ordinary(4000))[:2500]
    examples = lessons.examples(culprits, 2000)
    logits = predict(reader, [window for window, _ in examples]).tolist()
    examples = [
        (window, label)
        for (window, label), logit in zip(examples, logits, strict=True)
        if logit * (2 * label - 1) < SURE or random.random() < 0.3
    ]
    learn(reader, examples + lessons.varied(hard + lessons.ordinary(1500), 0), rate, 1024)
    return General(reader, general.suspects, hard[:1200])


def fit_final(base: Base, general: General, lessons: Lessons, culprits: dict[str, list[Sentence]]) -> Cascade:
    """A last round, with the public attacks. It is short, so that each fold can repeat it."""
    reader = copy.deepcopy(general.reader)
    public = [s for source, found in culprits.items() if source != "written" for s in sample(found, 300)]
    attacks = public + sample(culprits["written"], 800) + lessons.generated("attack", 300)
    benign = general.hard + sample(general.suspects, 1000) + sample(lessons.written, 1000) + lessons.ordinary(700)
    learn(reader, lessons.varied(attacks, 1) + lessons.varied(benign, 0), 8e-5, 768)
    return Cascade(fit_screen(base, screen_examples(lessons, culprits)), reader)


@torch.no_grad()
def blend(cascade: Cascade, general: General) -> None:
    """Moves the reader halfway back to before its last round, whose noisy labels bring false alarms."""
    for ours, earlier in zip(cascade.reader.parameters(), general.reader.parameters(), strict=True):
        ours.lerp_(earlier, 0.5)
