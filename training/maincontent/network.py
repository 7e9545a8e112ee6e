"""The network that internal/extract/maincontent/model.go runs, and its file of weights."""

import struct

import torch
from batches import Batch, Encoder
from torch import Tensor, nn
from torch.nn import functional

EMBEDDING = 8
HIDDEN = 32
SUMMARY = 6
CONTEXTS = 7

# Blocks of one page are alike, so whole features and words are dropped from a page at a time.
FEATURE_DROPOUT = 0.25
WORD_DROPOUT = 0.5
TRAIT_DROPOUT = 0.25
# The pages are mostly English. Some are shown without words, as one in another language would be.
WORDLESS_PAGES = 0.3
# Training for F1 makes the logits too sure of themselves to serve as probabilities.
TEMPERATURE = 2.5


class Network(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.words = nn.Parameter(torch.randn(len(encoder.words), EMBEDDING) * 0.02)
        self.names = nn.Parameter(torch.randn(len(encoder.names), EMBEDDING) * 0.02)
        self.traits = nn.Parameter(torch.randn(len(encoder.traits), EMBEDDING) * 0.02)
        self.first = nn.Linear(len(encoder.mean) + 5 * EMBEDDING, HIDDEN)
        self.summary = nn.Linear(HIDDEN, SUMMARY)
        self.second = nn.Linear(HIDDEN + (CONTEXTS + 1) * SUMMARY, HIDDEN)
        self.output = nn.Linear(HIDDEN, 1)

    def forward(self, batch: Batch) -> Tensor:
        blocks, pages = len(batch.rows), len(batch.reference_lengths)
        rows = batch.rows * self.mask(pages, batch.rows.shape[1], FEATURE_DROPOUT).index_select(0, batch.pages)
        words = batch.words.times(self.words * self.mask(len(self.words), 1, WORD_DROPOUT), blocks)
        words = words * self.mask(pages, 1, WORDLESS_PAGES).index_select(0, batch.pages)
        names = batch.names.times(self.names * self.mask(len(self.names), 1, WORD_DROPOUT), batch.group_count)
        traits = batch.traits.times(self.traits * self.mask(len(self.traits), 1, TRAIT_DROPOUT), pages)
        embeddings = [
            words,
            words.index_select(0, batch.headings),
            names.index_select(0, batch.own),
            batch.ancestors.times(names, blocks),
            (traits * self.mask(pages, 1, TRAIT_DROPOUT)).index_select(0, batch.pages),
        ]
        hidden = self.first(torch.cat([rows, *embeddings], 1)).relu()

        weights = batch.weights[:, None]
        weighted = torch.cat([functional.softsign(self.summary(hidden)) * weights, weights], 1)
        running = functional.pad(weighted.double().cumsum(0), (0, 0, 1, 0))
        starts, ends = batch.contexts[:, :, 0].flatten(), batch.contexts[:, :, 1].flatten()
        of_contexts = (running.index_select(0, ends) - running.index_select(0, starts)).float().view(blocks, CONTEXTS, -1)
        of_style = torch.zeros_like(weighted).index_add(0, batch.styles, weighted).index_select(0, batch.styles)
        totals = torch.cat([of_contexts, of_style[:, None]], 1)
        means = totals[:, :, :SUMMARY] / (totals[:, :, SUMMARY:].detach() + 1)
        logits: Tensor = self.output(hidden + self.second(torch.cat([hidden, means.flatten(1)], 1)).relu())
        return logits[:, 0]

    def mask(self, height: int, width: int, dropout: float) -> Tensor:
        return functional.dropout(torch.ones(height, width), dropout, self.training)

    @torch.no_grad()
    def export(self) -> bytes:
        """In the form that ReadModel takes. The features' scales and the temperature go into the layers."""
        encoder = self.encoder
        parts = [struct.pack("<3I", len(encoder.words), len(encoder.names), len(encoder.traits))]
        for known, table in ((encoder.words, self.words), (encoder.names, self.names), (encoder.traits, self.traits)):
            parts += [struct.pack("<I", word) + packed(table[i]) for word, i in known.items()]
        first, size = self.first.weight.clone(), len(encoder.mean)
        first[:, :size] /= encoder.spread
        layers = [
            (first, self.first.bias - first[:, :size] @ encoder.mean),
            (self.summary.weight, self.summary.bias),
            (self.second.weight, self.second.bias),
            (self.output.weight / TEMPERATURE, self.output.bias / TEMPERATURE),
        ]
        return b"".join(parts + [packed(values) for layer in layers for values in layer])


def packed(values: Tensor) -> bytes:
    return values.detach().numpy().astype("<f4").tobytes()
