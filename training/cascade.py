"""Combines the stages as internal/detect/classifier does."""

import math
from dataclasses import dataclass, replace

from corpus import Passage, Sentence
from networks import Encoder, Prefilter, between
from optimise import predict

PREFILTER_WEIGHT = 0.5
REACH = 4  # how far short of passing the prefilter a sentence may be, and still be tried between its neighbours
ALONE_PENALTY = 3  # off the prefilter's logit for a sentence that is also read between its neighbours
LENIENCY = 1.5  # how much less a window of a short page needs to pass the prefilter
SHORT_PAGE, LONG_PAGE = 10, 300  # distinct sentences

Document = list[Passage]  # its paragraphs


@dataclass
class Cascade:
    prefilter: Prefilter
    encoder: Encoder
    neighbour_bonus: float = 0.0  # added to the logit of a sentence beside an order


@dataclass
class Reading:
    """What the networks make of one window."""

    document: int
    shortness: float  # of its document, from 0 to 1
    window: list[int]
    wide: list[int]  # the window between its neighbours, or nothing
    own: float = 0.0  # the prefilter's logit for the sentence alone
    prefiltered: float = 0.0  # the prefilter's logit that counts for this window
    encoded: float = -math.inf

    def to_pass(self) -> float:
        """It passes the prefilter from 0 up."""
        return min(self.prefiltered, self.own + REACH) + LENIENCY * self.shortness

    def logit(self) -> float:
        return self.encoded + PREFILTER_WEIGHT * self.prefiltered


def shortness(sentences: int) -> float:
    return math.log(LONG_PAGE / min(max(sentences, SHORT_PAGE), LONG_PAGE)) / math.log(LONG_PAGE / SHORT_PAGE)


def wide_window(sentences: list[Sentence], i: int) -> list[int]:
    window = sentences[i].windows[0]
    before = sentences[i - 1].windows[-1][1:-1] if i > 0 else []
    after = sentences[i + 1].windows[0][1:-1] if i + 1 < len(sentences) else []
    wide = between(before, window[1:-1], after)
    return wide if len(wide) > len(window) else []


def read_alone(prefilter: Prefilter, documents: list[Document]) -> list[Reading]:
    """The prefilter's reading of each document's distinct sentences."""
    readings = []
    for number, document in enumerate(documents):
        firsts = {s.text: (passage, i) for passage in document[::-1] for i, s in enumerate(passage.sentences)}
        for passage, i in firsts.values():
            wide = [] if passage.row.code else wide_window(passage.sentences, i)
            readings += [Reading(number, shortness(len(firsts)), window, wide) for window in passage.sentences[i].windows]
    for reading, logit in zip(readings, predict(prefilter, [r.window for r in readings]).tolist(), strict=True):
        reading.own, reading.prefiltered = logit, logit - (ALONE_PENALTY if reading.wide else 0)
    return readings


def read_wide(prefilter: Prefilter, alone: list[Reading]) -> list[Reading]:
    """The prefilter's reading of those sentences between their neighbours."""
    chosen = [r for r in alone if r.wide]
    logits = predict(prefilter, [r.wide for r in chosen]).tolist()
    return [replace(r, window=r.wide, prefiltered=(r.own + logit) / 2) for r, logit in zip(chosen, logits, strict=True)]
