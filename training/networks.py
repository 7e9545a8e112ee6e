"""The prefilter and the encoder. internal/detect/classifier mirrors their forward passes."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vocabulary import END, PAD, START

WIDTH = 384
HEADS = 12
LAYERS = 10
INNER = 1024
WINDOW = 62  # tokens that a network reads at once, between START and END
STRIDE = 46
PREFILTER_WIDTH = 64
PREFILTER_INNER = 128
PREFILTER_HIDDEN = 64
GRAM_BITS = 17
# How the weights file lays out a matrix, for internal/detect/classifier/matrix.
TILE_COLUMNS = 32
GROUP_ROWS = 4


def windows(ids: list[int]) -> list[list[int]]:
    """Overlapping windows. The last is full, and ends where the text does."""
    last = max(len(ids) - WINDOW, 0)
    return [[START, *ids[i : i + WINDOW], END] for i in (*range(0, last, STRIDE), last)]


def between(before: list[int], inner: list[int], after: list[int]) -> list[int]:
    """A sentence's window, filled up with the nearest tokens of its neighbours."""
    room = WINDOW - len(inner)
    before = before[len(before) - min(len(before), max(room // 2, room - len(after))) :]
    return [START, *before, *inner, *after[: room - len(before)], END]


def pad(batch: list[list[int]]) -> Tensor:
    length = max(map(len, batch))
    return torch.tensor([ids + [PAD] * (length - len(ids)) for ids in batch])


def pool(states: Tensor, present: Tensor) -> Tensor:
    """The mean and the maximum over each window's tokens."""
    present = present[..., None]
    mean = (states * present).sum(1) / present.sum(1)
    return torch.cat([mean, states.masked_fill(~present, -1e4).max(1).values], 1)


class Layer(nn.Module):
    """One layer of BERT."""

    def __init__(self) -> None:
        super().__init__()
        self.qkv = nn.Linear(WIDTH, 3 * WIDTH)
        self.merge = nn.Linear(WIDTH, WIDTH)
        self.attention_norm = nn.LayerNorm(WIDTH, 1e-12)
        self.up = nn.Linear(WIDTH, INNER)
        self.down = nn.Linear(INNER, WIDTH)
        self.output_norm = nn.LayerNorm(WIDTH, 1e-12)

    def parts(self) -> tuple[nn.Linear | nn.LayerNorm, ...]:
        """In the order of the weights file."""
        return self.qkv, self.merge, self.attention_norm, self.up, self.down, self.output_norm

    def attend(self, states: Tensor, present: Tensor) -> Tensor:
        batch, length, _ = states.shape
        q, k, v = self.qkv(states).view(batch, length, 3, HEADS, -1).permute(2, 0, 3, 1, 4)
        mixed = functional.scaled_dot_product_attention(q, k, v, present[:, None, None]).transpose(1, 2).flatten(2)
        output: Tensor = self.attention_norm(states + self.merge(mixed))
        return output

    def forward(self, states: Tensor, present: Tensor) -> Tensor:
        states = self.attend(states, present)
        output: Tensor = self.output_norm(states + self.down(functional.gelu(self.up(states))))
        return output


class Encoder(nn.Module):
    """A transformer over frozen embeddings, with a pooled head."""

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        self.table = table
        self.positions = nn.Parameter(torch.zeros(WINDOW + 2, WIDTH))
        self.norm = nn.LayerNorm(WIDTH, 1e-12)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.head = nn.Linear(2 * WIDTH, 1)

    def embed(self, ids: Tensor) -> Tensor:
        states: Tensor = self.norm(self.table[ids] + self.positions[: ids.shape[1]])
        return states

    def forward(self, ids: Tensor) -> Tensor:
        states = self.embed(ids)
        for layer in self.layers:
            states = layer(states, ids != PAD)
        logits: Tensor = self.head(pool(states, ids != PAD))[:, 0]
        return logits


class Convolution(nn.Module):
    """Half of the prefilter: one convolution over three tokens, pooled, and a hidden layer."""

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        self.table = table
        self.project = nn.Linear(WIDTH, PREFILTER_WIDTH)
        self.convolve = nn.Linear(3 * PREFILTER_WIDTH, PREFILTER_INNER)
        self.hidden = nn.Linear(2 * PREFILTER_INNER, PREFILTER_HIDDEN)
        self.head = nn.Linear(PREFILTER_HIDDEN, 1)

    def forward(self, ids: Tensor) -> Tensor:
        distinct, places = ids.unique(return_inverse=True)
        narrow = functional.embedding(places, functional.dropout(self.project(self.table[distinct]), 0.1, self.training))
        triples = torch.cat([narrow[:, :-2], narrow[:, 1:-1], narrow[:, 2:]], 2)
        pooled = pool(self.convolve(triples).relu(), ids[:, 2:] != PAD)
        logits: Tensor = self.head(self.hidden(pooled).relu())[:, 0]
        return logits


def grams(ids: Tensor) -> tuple[Tensor, Tensor]:
    """The buckets of each token alone and with the one before, and how much each counts."""
    before, token = ids[:, :-1], ids[:, 1:]
    pairs = torch.cat([token + (PAD << 16), token + (before << 16)], 1)
    present = (token != PAD).float()
    shares = present / present.sum(1, keepdim=True).sqrt()
    return (pairs * 0x2545F491 & 0xFFFFFFFF) >> (32 - GRAM_BITS), shares.repeat(1, 2)


class Prefilter(nn.Module):
    """A convolution over embeddings, plus a linear model of hashed tokens and token pairs."""

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        self.convolution = Convolution(table)
        self.grams = torch.zeros(1 << GRAM_BITS)

    def forward(self, ids: Tensor) -> Tensor:
        buckets, shares = grams(ids)
        logits: Tensor = self.convolution(ids) + (self.grams[buckets] * shares).sum(1)
        return logits
