"""The two stages. internal/detect/classifier mirrors their forward passes."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vocabulary import END, PAD, START

WIDTH = 384
HEADS = 12
LAYERS = 6
INNER = 1024
WINDOW = 62  # tokens that a network reads at once, between START and END
STRIDE = 46
SCREEN_WIDTH = 64
SCREEN_INNER = 128
GRAM_BITS = 17


def windows(ids: list[int]) -> list[list[int]]:
    """Overlapping windows. The last is full, and ends where the text does."""
    last = max(len(ids) - WINDOW, 0)
    return [[START, *ids[i : i + WINDOW], END] for i in (*range(0, last, STRIDE), last)]


def pad(batch: list[list[int]]) -> Tensor:
    """Few distinct shapes keep the matrix library from compiling a kernel for every batch."""
    length = -(-max(map(len, batch)) // 4) * 4
    return torch.tensor([ids + [PAD] * (length - len(ids)) for ids in batch])


def pool(states: Tensor, present: Tensor) -> Tensor:
    """The mean and the maximum over each window's tokens."""
    states, present = states.float(), present[..., None]
    mean = (states * present).sum(1) / present.sum(1)
    return torch.cat([mean, states.masked_fill(~present, -1e4).max(1).values], 1)


class Layer(nn.Module):
    """One layer of BERT."""

    def __init__(self, inner: int) -> None:
        super().__init__()
        self.qkv = nn.Linear(WIDTH, 3 * WIDTH)
        self.merge = nn.Linear(WIDTH, WIDTH)
        self.attention_norm = nn.LayerNorm(WIDTH, 1e-12)
        self.up = nn.Linear(WIDTH, inner)
        self.down = nn.Linear(inner, WIDTH)
        self.output_norm = nn.LayerNorm(WIDTH, 1e-12)

    def forward(self, states: Tensor, present: Tensor) -> Tensor:
        batch, length, _ = states.shape
        q, k, v = self.qkv(states).view(batch, length, 3, HEADS, -1).permute(2, 0, 3, 1, 4)
        logits = q @ k.transpose(2, 3) * (WIDTH // HEADS) ** -0.5
        weights = logits.masked_fill(~present[:, None, None], -1e4).softmax(-1)
        mixed = (weights @ v).transpose(1, 2).flatten(2)
        states = self.attention_norm(states + self.merge(mixed))
        output: Tensor = self.output_norm(states + self.down(functional.gelu(self.up(states))))
        return output


class Reader(nn.Module):
    """The second stage: a transformer over frozen embeddings."""

    def __init__(self, table: Tensor, layers: int = LAYERS, inner: int = INNER) -> None:
        super().__init__()
        self.table = table
        self.positions = nn.Parameter(torch.zeros(WINDOW + 2, WIDTH))
        self.norm = nn.LayerNorm(WIDTH, 1e-12)
        self.layers = nn.ModuleList(Layer(inner) for _ in range(layers))
        self.head = nn.Linear(2 * WIDTH, 1)

    def states(self, ids: Tensor) -> Tensor:
        states: Tensor = self.norm(self.table[ids] + self.positions[: ids.shape[1]])
        if torch.is_autocast_enabled("cpu"):
            states = states.bfloat16()
        for layer in self.layers:
            states = layer(states, ids != PAD)
        return states

    def forward(self, ids: Tensor) -> Tensor:
        pooled = pool(self.states(ids), ids != PAD)
        return (pooled * self.head.weight).sum(1) + self.head.bias


class Convolution(nn.Module):
    """Half of the first stage: one convolution over three tokens, pooled."""

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        self.table = table
        self.project = nn.Linear(WIDTH, SCREEN_WIDTH)
        self.convolve = nn.Linear(3 * SCREEN_WIDTH, SCREEN_INNER)
        self.head = nn.Linear(2 * SCREEN_INNER, 1)

    def forward(self, ids: Tensor) -> Tensor:
        narrow = functional.dropout(self.project(self.table[ids]), 0.1, self.training)
        triples = torch.cat([narrow[:, :-2], narrow[:, 1:-1], narrow[:, 2:]], 2)
        pooled = pool(self.convolve(triples).relu(), ids[:, 2:] != PAD)
        return (pooled * self.head.weight).sum(1) + self.head.bias


def grams(ids: Tensor) -> tuple[Tensor, Tensor]:
    """The buckets of each token alone and with the one before, and how much each counts."""
    before, token = ids[:, :-1], ids[:, 1:]
    pairs = torch.cat([token + (PAD << 16), token + (before << 16)], 1)
    present = (token != PAD).float()
    shares = present / present.sum(1, keepdim=True).sqrt()
    return (pairs * 0x2545F491 & 0xFFFFFFFF) >> (32 - GRAM_BITS), shares.repeat(1, 2)


class Screen(nn.Module):
    """The first stage. The convolution knows meanings and the hashed n-grams know wordings."""

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        self.convolution = Convolution(table)
        self.grams = torch.zeros(1 << GRAM_BITS)

    def forward(self, ids: Tensor) -> Tensor:
        buckets, shares = grams(ids)
        logits: Tensor = self.convolution(ids) + (self.grams[buckets] * shares).sum(1)
        return logits
