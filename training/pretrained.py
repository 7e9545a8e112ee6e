"""The starting points: the vocabulary, the embeddings and an encoder."""

import struct
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn

from networks import GROUP_ROWS, TILE_COLUMNS, WIDTH, Encoder, Layer
from sources import Row
from vocabulary import Embeddings, Vocabulary, compress, lower_cased, prune

PRETRAINED = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
# A git object: the weights of plainview's first classifier, whose six layers were distilled from that model.
EARLIER_WEIGHTS = "3cb6b65:internal/classifier/weights.bin"
EARLIER_SECTIONS_BEFORE_ENCODER = 17


@dataclass
class Base:
    """What no step trains."""

    vocabulary: Vocabulary
    embeddings: Embeddings


def make_base(rows: list[Row]) -> Base:
    tokenizer = Path(hf_hub_download(PRETRAINED, "tokenizer.json", revision=REVISION))
    bert = load_file(hf_hub_download(PRETRAINED, "model.safetensors", revision=REVISION))
    vocabulary = prune(lower_cased(tokenizer.read_text("utf-8")), rows)
    return Base(vocabulary, compress(bert["embeddings.word_embeddings.weight"][vocabulary.origins]))


def earlier_encoder(embeddings: Embeddings) -> Encoder:
    """Reads the encoder in EARLIER_WEIGHTS. Embeddings are never trained, so it works with any part of the vocabulary."""
    file = subprocess.run(["git", "show", EARLIER_WEIGHTS], cwd=Path(__file__).parent, stdout=subprocess.PIPE, check=True).stdout
    sections = iter(list(split_sections(file))[EARLIER_SECTIONS_BEFORE_ENCODER:])

    def floats() -> Tensor:
        return torch.frombuffer(next(sections), dtype=torch.float32)

    def load(module: nn.Linear | nn.LayerNorm) -> None:
        if isinstance(module, nn.Linear) and module.out_features > 1:
            strips = torch.frombuffer(next(sections), dtype=torch.int8)
            steps = strips.view(-1, module.in_features // GROUP_ROWS, TILE_COLUMNS, GROUP_ROWS).transpose(1, 2)
            module.weight.data.copy_(steps.reshape(module.weight.shape) * floats()[:, None])
            next(sections)  # the sums of the weights
        else:
            module.weight.data.copy_(floats().view(module.weight.shape))
        module.bias.data.copy_(floats())

    encoder = Encoder(embeddings.centred())
    encoder.positions.data.copy_(floats().view(-1, WIDTH))
    load(encoder.norm)
    load(encoder.head)
    for layer in encoder.layers:
        assert isinstance(layer, Layer)
        for part in layer.parts():
            load(part)
    encoder.eval()
    return encoder


def split_sections(file: bytes) -> Iterator[bytearray]:
    start = 0
    while start < len(file):
        (length,) = struct.unpack_from("<I", file, start)
        yield bytearray(file[start + 4 : start + 4 + length])
        start += 4 + length
