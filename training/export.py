"""Writes the file that internal/detect/classifier/weights.go reads."""

import copy
import struct
from collections import defaultdict
from collections.abc import Iterator

import torch
from torch import Tensor, nn

from cascade import Cascade
from networks import GROUP_ROWS, TILE_COLUMNS, Layer, windows
from optimise import predict
from pretrained import Base
from vocabulary import PAD, UNKNOWN, Vocabulary

NO_LABEL = 0xFF  # not a byte of UTF-8


def quantise(weight: Tensor) -> tuple[Tensor, Tensor]:
    scales = weight.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
    return (weight / scales).round(), scales


@torch.no_grad()
def rounded(cascade: Cascade) -> Cascade:
    """The cascade with exactly the weights that Go computes with."""
    cascade = copy.deepcopy(cascade)
    for module in (*cascade.prefilter.modules(), *cascade.encoder.modules()):
        if isinstance(module, nn.Linear) and module.out_features > 1:
            steps, scales = quantise(module.weight)
            module.weight.copy_(steps * scales)
    cascade.prefilter.grams = torch.mul(*quantise(cascade.prefilter.grams[None]))[0]
    return cascade


def reference_scores(base: Base, cascade: Cascade, texts: list[str]) -> list[dict[str, object]]:
    """What Go must reproduce."""
    cascade = rounded(cascade)
    records: list[dict[str, object]] = []
    for text, ids in zip(texts, base.vocabulary.encode(texts), strict=True):
        stages = {"prefilter": cascade.prefilter, "encoder": cascade.encoder}
        logits = {name: [round(x, 4) for x in predict(model, windows(ids)).tolist()] for name, model in stages.items()}
        records.append({"text": text, "tokens": ids, **logits})
    return records


def serialise(base: Base, cascade: Cascade) -> bytes:
    return b"".join(struct.pack("<I", len(s)) + s for s in sections(base, cascade))


def sections(base: Base, cascade: Cascade) -> Iterator[bytes]:
    prefilter, encoder = cascade.prefilter, cascade.encoder
    yield trie(base.vocabulary)
    yield floats(torch.tensor(base.vocabulary.scores))
    yield base.embeddings.codes.numpy().tobytes()
    yield from map(floats, (base.embeddings.scales, base.embeddings.codebook))
    convolution = prefilter.convolution
    for module in (convolution.project, convolution.convolve, convolution.hidden, convolution.head):
        yield from parameters(module)
    steps, scale = quantise(prefilter.grams[None])
    yield steps.to(torch.int8).numpy().tobytes()
    yield floats(scale)
    yield floats(torch.tensor([cascade.neighbour_bonus]))
    yield floats(encoder.positions)
    yield from parameters(encoder.norm)
    yield from parameters(encoder.head)
    for layer in encoder.layers:
        assert isinstance(layer, Layer)
        for part in layer.parts():
            yield from parameters(part)


def floats(values: Tensor) -> bytes:
    return values.detach().numpy().astype("<f4").tobytes()


def parameters(module: nn.Linear | nn.LayerNorm) -> Iterator[bytes]:
    if isinstance(module, nn.Linear) and module.out_features > 1:
        steps, scales = quantise(module.weight.detach())
        strips = steps.view(-1, TILE_COLUMNS, module.in_features // GROUP_ROWS, GROUP_ROWS).transpose(1, 2)
        yield strips.to(torch.int8).numpy().tobytes()
        yield floats(scales)
        yield floats((steps * scales).sum(1))
    else:
        yield floats(module.weight)
    yield floats(module.bias)


def trie(vocabulary: Vocabulary) -> bytes:
    """A double array: a node's child lies at the node's base plus the child's label."""
    tokens = {piece.encode(): i for i, piece in enumerate(vocabulary.pieces) if i > UNKNOWN}
    nodes = sorted({piece[:end] for piece in tokens for end in range(1, len(piece) + 1)})
    labels = defaultdict(list)
    for node in nodes:
        labels[node[:-1]].append(node[-1])

    bases: dict[bytes, int] = {}
    taken, used_bases, top = bytearray(2 * len(nodes)), {0}, 256
    for parent, wanted in labels.items():
        # Only gaps near the top are tried, which keeps a word's nodes close together.
        cell = max(top - 512, 256)
        while (base := cell - wanted[0]) in used_bases or any(taken[base + label] for label in wanted):
            cell = taken.index(0, cell + 1)
        for label in wanted:
            taken[base + label] = 1
        bases[parent], top = base, max(top, base + wanted[-1])
        used_bases.add(base)

    def pack(label: int, node: bytes) -> bytes:
        return struct.pack("<IH", bases.get(node, 0) << 8 | label, tokens.get(node, PAD))

    cells = [pack(NO_LABEL, b"")] * (top + 258)  # cell 0 is the root, and no label leads past the end
    for node in nodes:
        cells[bases[node[:-1]] + node[-1]] = pack(node[-1], node)
    return b"".join(cells)
