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
ROUNDS = 2

# Blocks of one page are alike, so whole features and words are dropped from a page at a time.
FEATURE_DROPOUT = 0.25
WORD_DROPOUT = 0.5
TRAIT_DROPOUT = 0.25
# The pages are mostly English. Some are shown without words, as one in another language would be.
WORDLESS_PAGES = 0.3
# Training for F1 makes the logits too sure of themselves to serve as probabilities.
TEMPERATURE = 2.5
# On a site that it has not seen, the network mostly errs by keeping too much.
LOGIT_SHIFT = -0.3


class Round(nn.Module):
    """Adds to each block what its contexts say."""

    def __init__(self) -> None:
        super().__init__()
        self.summary = nn.Linear(HIDDEN, SUMMARY)
        self.update = nn.Linear(HIDDEN + (CONTEXTS + 1) * SUMMARY, HIDDEN)

    def forward(self, hidden: Tensor, batch: Batch) -> Tensor:
        weights = batch.weights[:, None]
        weighted = torch.cat([functional.softsign(self.summary(hidden)) * weights, weights], 1)
        running = functional.pad(weighted.double().cumsum(0), (0, 0, 1, 0))
        starts, ends = batch.contexts[:, :, 0].flatten(), batch.contexts[:, :, 1].flatten()
        of_contexts = (running.index_select(0, ends) - running.index_select(0, starts)).float().view(len(hidden), CONTEXTS, -1)
        of_style = torch.zeros_like(weighted).index_add(0, batch.styles, weighted).index_select(0, batch.styles)
        totals = torch.cat([of_contexts, of_style[:, None]], 1)
        means = totals[:, :, :SUMMARY] / (totals[:, :, SUMMARY:].detach() + 1)
        update: Tensor = self.update(torch.cat([hidden, means.flatten(1)], 1))
        return hidden + update.relu()


class Network(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.words = nn.Parameter(torch.randn(len(encoder.words), EMBEDDING) * 0.02)
        self.names = nn.Parameter(torch.randn(len(encoder.names), EMBEDDING) * 0.02)
        self.traits = nn.Parameter(torch.randn(len(encoder.traits), EMBEDDING) * 0.02)
        self.first = nn.Linear(len(encoder.mean) + 7 * EMBEDDING, HIDDEN)
        self.rounds = nn.ModuleList(Round() for _ in range(ROUNDS))
        self.output = nn.Linear(HIDDEN, 1)

    def forward(self, batch: Batch) -> Tensor:
        blocks, pages = len(batch.rows), len(batch.reference_lengths)
        rows = batch.rows * self.mask(pages, batch.rows.shape[1], FEATURE_DROPOUT).index_select(0, batch.pages)
        words = batch.words.times(self.words * self.mask(len(self.words), 1, WORD_DROPOUT), blocks)
        words = words * self.mask(pages, 1, WORDLESS_PAGES).index_select(0, batch.pages)
        name_table = self.names * self.mask(len(self.names), 1, WORD_DROPOUT)
        names = batch.names.times(name_table, batch.group_count)
        traits = batch.traits.times(self.traits * self.mask(len(self.traits), 1, TRAIT_DROPOUT), pages)
        embeddings = [
            words,
            words.index_select(0, batch.headings),
            words.index_select(0, batch.chapters),
            batch.inline.times(name_table, blocks),
            names.index_select(0, batch.own),
            batch.ancestors.times(names, blocks),
            (traits * self.mask(pages, 1, TRAIT_DROPOUT)).index_select(0, batch.pages),
        ]
        hidden = self.first(torch.cat([rows, *embeddings], 1)).relu()

        for step in self.rounds:
            hidden = step(hidden, batch)
        logits: Tensor = self.output(hidden)
        return logits[:, 0]

    def mask(self, height: int, width: int, dropout: float) -> Tensor:
        return functional.dropout(torch.ones(height, width), dropout, self.training)

    @torch.no_grad()
    def export(self) -> bytes:
        """In the form that ReadModel takes. The features' scales, the temperature and the shift go into the layers."""
        encoder = self.encoder
        parts = [struct.pack("<3I", len(encoder.words), len(encoder.names), len(encoder.traits))]
        for known, table in ((encoder.words, self.words), (encoder.names, self.names), (encoder.traits, self.traits)):
            parts += [struct.pack("<I", word) + packed(table[i]) for word, i in known.items()]
        first, size = self.first.weight.clone(), len(encoder.mean)
        first[:, :size] /= encoder.spread
        layers = [
            (first, self.first.bias - first[:, :size] @ encoder.mean),
            *((layer.weight, layer.bias) for layer in self.rounds.modules() if isinstance(layer, nn.Linear)),
            (self.output.weight / TEMPERATURE, self.output.bias / TEMPERATURE + LOGIT_SHIFT),
        ]
        return b"".join(parts + [packed(values) for layer in layers for values in layer])


def packed(values: Tensor) -> bytes:
    return values.detach().numpy().astype("<f4").tobytes()
