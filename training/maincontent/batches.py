"""Turns samples into tensors, and joins the tensors of several pages."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import torch
from samples import Sample
from torch import Tensor

NAME_DECAY = 0.7  # nameDecay in Go
# A word or name is learned only if this many sites have it, or it would stand for a site.
LEAST_SITES_WITH_WORD = 10
LEAST_SITES_WITH_NAME = 6


@dataclass(frozen=True)
class Sparse:
    rows: Tensor
    columns: Tensor
    values: Tensor

    def times(self, matrix: Tensor, height: int) -> Tensor:
        products = matrix.index_select(0, self.columns) * self.values[:, None]
        return torch.zeros(height, matrix.shape[1]).index_add(0, self.rows, products)


@dataclass(frozen=True)
class Batch:
    """The blocks of one or more pages."""

    rows: Tensor
    weights: Tensor
    shares: Tensor
    lengths: Tensor
    reference_lengths: Tensor  # of each page
    pages: Tensor
    contexts: Tensor
    styles: Tensor
    words: Sparse  # blocks by words
    headings: Tensor
    chapters: Tensor
    inline: Sparse  # blocks by names
    names: Sparse  # groups by names
    own: Tensor
    ancestors: Sparse  # blocks by groups
    group_count: int
    traits: Sparse  # pages by traits


class Encoder:
    """The vocabularies and the scale of each feature, from the training pages alone."""

    def __init__(self, samples: list[Sample]) -> None:
        self.words = vocabulary(samples, lambda s: s.words, LEAST_SITES_WITH_WORD)
        self.names = vocabulary(samples, lambda s: s.names + s.inline, LEAST_SITES_WITH_NAME)
        self.traits = vocabulary(samples, lambda s: [s.traits], LEAST_SITES_WITH_NAME)
        rows = np.vstack([s.rows for s in samples])
        self.mean, self.spread = torch.tensor(rows.mean(0)), torch.tensor(rows.std(0) + 0.07)

    def encode(self, s: Sample) -> Batch:
        return Batch(
            rows=(torch.tensor(s.rows) - self.mean) / self.spread,
            weights=torch.tensor(s.weights),
            shares=torch.tensor(s.shares),
            lengths=torch.tensor(s.lengths),
            reference_lengths=torch.tensor([float(s.reference_length)]),
            pages=torch.zeros(len(s.rows), dtype=torch.long),
            contexts=torch.tensor(s.contexts),
            styles=torch.tensor(s.styles),
            words=bags(s.words, self.words),
            names=bags(s.names, self.names),
            headings=torch.tensor(s.headings),
            chapters=torch.tensor(s.chapters),
            inline=bags(s.inline, self.names),
            own=torch.tensor(s.own),
            ancestors=ancestors(s),
            group_count=len(s.parents),
            traits=bags([s.traits], self.traits),
        )


def vocabulary(samples: list[Sample], bags_of: Callable[[Sample], list[list[int]]], least: int) -> dict[int, int]:
    counts = Counter(word for word, _ in {(word, s.page.site) for s in samples for bag in bags_of(s) for word in bag})
    return {word: i for i, word in enumerate(sorted(word for word, count in counts.items() if count >= least))}


def bags(texts: list[list[int]], known: dict[int, int]) -> Sparse:
    found = [(i, known[word], len(text) ** -0.5) for i, text in enumerate(texts) for word in text if word in known]
    entries = torch.from_numpy(np.array(found).reshape(-1, 3))
    return Sparse(entries[:, 0].long(), entries[:, 1].long(), entries[:, 2].float())


def ancestors(s: Sample) -> Sparse:
    rows, columns, values = [], [], []
    blocks, groups, weight = np.arange(len(s.outer)), s.outer, 1.0
    while len(blocks):
        rows.append(blocks)
        columns.append(groups)
        values.append(np.full(len(blocks), weight, np.float32))
        has_parent = s.parents[groups] > 0
        blocks, groups, weight = blocks[has_parent], s.parents[groups[has_parent]], weight * NAME_DECAY
    return Sparse(*(torch.from_numpy(np.concatenate(parts)) for parts in (rows, columns, values)))


def join(pages: list[Batch]) -> Batch:
    blocks = [0, *accumulate(len(p.rows) for p in pages)]
    groups = [0, *accumulate(p.group_count for p in pages)]
    unmoved = [0] * len(pages)

    def moved(parts: list[Tensor], offsets: list[int]) -> Tensor:
        return torch.cat([part + offset for part, offset in zip(parts, offsets, strict=False)])

    def stacked(parts: list[Sparse], rows: list[int], columns: list[int]) -> Sparse:
        values = torch.cat([p.values for p in parts])
        return Sparse(moved([p.rows for p in parts], rows), moved([p.columns for p in parts], columns), values)

    return Batch(
        rows=torch.cat([p.rows for p in pages]),
        weights=torch.cat([p.weights for p in pages]),
        shares=torch.cat([p.shares for p in pages]),
        lengths=torch.cat([p.lengths for p in pages]),
        reference_lengths=torch.cat([p.reference_lengths for p in pages]),
        pages=moved([p.pages for p in pages], list(range(len(pages)))),
        contexts=moved([p.contexts for p in pages], blocks),
        styles=moved([p.styles for p in pages], blocks),
        words=stacked([p.words for p in pages], blocks, unmoved),
        names=stacked([p.names for p in pages], groups, unmoved),
        headings=moved([p.headings for p in pages], blocks),
        chapters=moved([p.chapters for p in pages], blocks),
        inline=stacked([p.inline for p in pages], blocks, unmoved),
        own=moved([p.own for p in pages], groups),
        traits=stacked([p.traits for p in pages], list(range(len(pages))), unmoved),
        ancestors=stacked([p.ancestors for p in pages], blocks, groups),
        group_count=groups[-1],
    )
