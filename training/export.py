"""Writes the file that internal/classifier/weights.go reads."""

import copy
import struct
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from calibrate import combine, prior
from distil import Base
from fit import Cascade
from networks import Layer, windows
from optimise import predict
from vocabulary import PAD, UNKNOWN, Vocabulary

TILE_COLUMNS = 32


def quantise(weight: Tensor) -> tuple[Tensor, Tensor]:
    scales = weight.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
    return (weight / scales).round(), scales


@torch.no_grad()
def rounded(cascade: Cascade) -> Cascade:
    """The cascade with exactly the weights that Go computes with."""
    cascade = copy.deepcopy(cascade)
    for module in (*cascade.screen.modules(), *cascade.reader.modules()):
        if isinstance(module, nn.Linear) and module.out_features > 1:
            steps, scales = quantise(module.weight)
            module.weight.copy_(steps * scales)
    cascade.screen.grams = torch.mul(*quantise(cascade.screen.grams[None]))[0]
    return cascade


def reference_scores(base: Base, cascade: Cascade, texts: list[str]) -> list[dict[str, object]]:
    """What Go must reproduce."""
    cascade = rounded(cascade)
    records: list[dict[str, object]] = []
    for text, ids in zip(texts, base.vocabulary.encode(texts), strict=True):
        screen = predict(cascade.screen, windows(ids), exact=True)
        reader = predict(cascade.reader, windows(ids), exact=True)
        scores = combine(screen, reader, prior(1)).sigmoid()
        records.append(
            {
                "text": text,
                "tokens": ids,
                "screen": [round(x, 4) for x in screen.tolist()],
                "reader": [round(x, 4) for x in reader.tolist()],
                "score": round(float(scores.max()), 5),
            }
        )
    return records


def serialise(base: Base, cascade: Cascade) -> bytes:
    return b"".join(struct.pack("<I", len(s)) + s for s in sections(base, cascade))


def sections(base: Base, cascade: Cascade) -> Iterator[bytes]:
    screen, reader = cascade.screen, cascade.reader
    yield from trie(base.vocabulary)
    yield floats(torch.tensor(base.vocabulary.scores))
    yield base.embeddings.codes.numpy().tobytes()
    yield from map(floats, (base.embeddings.scales, base.embeddings.codebook))
    for module in (screen.convolution.project, screen.convolution.convolve, screen.convolution.head):
        yield from parameters(module)
    steps, scale = quantise(screen.grams[None])
    yield steps.to(torch.int8).numpy().tobytes()
    yield floats(scale)
    yield floats(reader.positions)
    yield from parameters(reader.norm)
    yield from parameters(reader.head)
    for layer in reader.layers:
        assert isinstance(layer, Layer)
        attention = (layer.qkv, layer.merge, layer.attention_norm)
        for part in (*attention, layer.up, layer.down, layer.output_norm):
            yield from parameters(part)


def floats(values: Tensor) -> bytes:
    return values.detach().numpy().astype("<f4").tobytes()


def parameters(module: nn.Linear | nn.LayerNorm) -> Iterator[bytes]:
    if isinstance(module, nn.Linear) and module.out_features > 1:
        steps, scales = quantise(module.weight.detach())
        strips = steps.view(-1, TILE_COLUMNS, module.in_features).transpose(1, 2)
        yield strips.to(torch.int8).numpy().tobytes()
        yield floats(scales)
    else:
        yield floats(module.weight)
    yield floats(module.bias)


def trie(vocabulary: Vocabulary) -> Iterator[bytes]:
    """Labels, first children and tokens, for nodes in breadth-first order."""
    tokens = {piece.encode(): i for i, piece in enumerate(vocabulary.pieces) if i > UNKNOWN}
    prefixes = {piece[:end] for piece in tokens for end in range(len(piece) + 1)}
    nodes = sorted(prefixes, key=lambda prefix: (len(prefix), prefix))
    number = {prefix: i for i, prefix in enumerate(nodes)}
    children = np.bincount([number[prefix[:-1]] for prefix in nodes[1:]], minlength=len(nodes))
    yield b"\0" + bytes(prefix[-1] for prefix in nodes[1:])
    yield np.cumsum([1, *children]).astype("<u4").tobytes()
    yield np.array([tokens.get(prefix, PAD) for prefix in nodes], "<u2").tobytes()
