"""Cuts the pretrained vocabulary down, and compresses its embeddings."""

import json
import math
import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache, cached_property

import torch
from sklearn.cluster import KMeans
from tokenizers import Tokenizer, models, pre_tokenizers
from torch import Tensor

from sources import LANGUAGES, Row

START, PAD, END, UNKNOWN = range(4)
SIZE = 65_000
LONGEST_PIECE = 48  # bytes
GROUP = 4  # embedding dimensions that one byte stands for
EAST_ASIAN = re.compile("[\u3040-\u9fff\uac00-\ud7af]")


@cache
def fold(char: str) -> str:
    category = unicodedata.category(char)
    if char.isspace() or category == "Cc" or char == "▁":
        return " "
    return "" if category == "Cf" else char.lower()[0]


def normalise(text: str) -> str:
    """Mirrors internal/detect/classifier/tokenizer.go."""
    return "".join(map(fold, unicodedata.normalize("NFKC", text)))


@dataclass
class Vocabulary:
    """Lower-case pieces with log probabilities, and each one's id in the pretrained model."""

    pieces: list[str]
    scores: list[float]
    origins: list[int]

    @cached_property
    def tokenizer(self) -> Tokenizer:
        # The special pieces get names that normalised text cannot hold.
        pieces = ["START", "PAD", "END", "UNKNOWN", *self.pieces[UNKNOWN + 1 :]]
        tokenizer = Tokenizer(models.Unigram(list(zip(pieces, self.scores, strict=True)), UNKNOWN))
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()])
        return tokenizer

    def encode(self, texts: list[str]) -> list[list[int]]:
        return [e.ids for e in self.tokenizer.encode_batch_fast([normalise(t) for t in texts])]


def lower_cased(tokenizer_json: str) -> Vocabulary:
    """Merges the pieces that differ only in case. The lower-case one lends its embedding."""
    original = json.loads(tokenizer_json)["model"]["vocab"]
    variants: dict[str, list[int]] = defaultdict(list)
    for i, (piece, _) in list(enumerate(original))[UNKNOWN + 1 : -1]:
        if len(piece.encode()) <= LONGEST_PIECE:
            variants["".join(c.lower()[0] for c in piece)].append(i)
    merged = Vocabulary([""] * 4, [0.0] * 4, [START, PAD, END, UNKNOWN])
    for piece, ids in variants.items():
        score = math.log(sum(math.exp(original[i][1]) for i in ids))
        merged.pieces.append(piece)
        merged.scores.append(round(score * 1024) / 1024)  # sums are then exact in float32
        merged.origins.append(next((i for i in ids if original[i][0] == piece), ids[0]))
    return merged


def prune(full: Vocabulary, rows: list[Row]) -> Vocabulary:
    """Keeps the pieces that the rows use most, then those likeliest in pretraining.

    A language counts by the root of its size, so that those with few rows get pieces too.
    """
    shares: dict[int, float] = defaultdict(float)
    for lang in (*LANGUAGES, "un"):
        counts = Counter(i for ids in full.encode([r.text for r in rows if r.lang == lang]) for i in ids)
        root = counts.total() ** 0.5
        for i, count in counts.items():
            shares[i] += count / root
    total = sum(shares.values())

    def usefulness(i: int) -> float:
        piece = full.pieces[i]
        prior = 0.3 if EAST_ASIAN.search(piece) else 0.04
        use = shares[i] / total + prior * math.exp(full.scores[i])
        return use * (20 if len(piece) == 1 else 1)

    ranked = sorted(range(UNKNOWN + 1, len(full.pieces)), key=usefulness, reverse=True)
    kept = [START, PAD, END, UNKNOWN, *ranked][:SIZE]
    return Vocabulary(
        [full.pieces[i] for i in kept],
        [full.scores[i] for i in kept],
        [full.origins[i] for i in kept],
    )


@dataclass
class Embeddings:
    """Product-quantised vectors: mean + scale * the codebook entries that the codes name."""

    mean: Tensor
    scales: Tensor
    codes: Tensor
    codebook: Tensor

    def directions(self) -> Tensor:
        return self.codebook[self.codes.long()].flatten(1)

    def centred(self) -> Tensor:
        return self.directions() * self.scales[:, None]


def compress(vectors: Tensor) -> Embeddings:
    mean = vectors.mean(0)
    centred = vectors - mean
    groups = (centred / centred.std(1, keepdim=True)).reshape(-1, GROUP).numpy()
    clusters = KMeans(256, n_init=1, max_iter=40, random_state=0).fit(groups[::53])
    codes = torch.from_numpy(clusters.predict(groups)).to(torch.uint8).view(len(vectors), -1)
    codebook = torch.from_numpy(clusters.cluster_centers_).float()
    scales = centred.norm(dim=1) / codebook[codes.long()].flatten(1).norm(dim=1)
    return Embeddings(mean, scales, codes, codebook)
