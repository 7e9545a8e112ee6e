"""The starting points, from a pretrained model: the vocabulary, the embeddings and the encoder."""

from dataclasses import dataclass
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from networks import INNER, WINDOW, Encoder, Layer, pad
from optimise import batched
from sources import Row
from vocabulary import PAD, Embeddings, Vocabulary, compress, lower_cased, prune

PRETRAINED = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
BERT_NAMES = {
    "merge": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "output_norm": "output.LayerNorm",
}


@dataclass
class Base:
    """What no step trains."""

    vocabulary: Vocabulary
    embeddings: Embeddings


def pretrained_weights() -> dict[str, Tensor]:
    return load_file(hf_hub_download(PRETRAINED, "model.safetensors", revision=REVISION))


def make_base(rows: list[Row]) -> Base:
    tokenizer = Path(hf_hub_download(PRETRAINED, "tokenizer.json", revision=REVISION))
    vocabulary = prune(lower_cased(tokenizer.read_text("utf-8")), rows)
    return Base(vocabulary, compress(pretrained_weights()["embeddings.word_embeddings.weight"][vocabulary.origins]))


@torch.no_grad()
def pretrained_encoder(embeddings: Embeddings, sample: list[list[int]]) -> Encoder:
    """The pretrained model's first layers, narrowed so that they change least on a sample of windows."""
    bert = pretrained_weights()

    def part(name: str) -> dict[str, Tensor]:
        return {kind: bert[f"{name}.{kind}"] for kind in ("weight", "bias")}

    encoder = Encoder(embeddings.centred())
    positions = bert["embeddings.position_embeddings.weight"][: WINDOW + 2]
    encoder.positions.copy_(positions + bert["embeddings.token_type_embeddings.weight"][0] + embeddings.mean)
    encoder.norm.load_state_dict(part("embeddings.LayerNorm"))
    nn.init.zeros_(encoder.head.weight)

    batches = [(encoder.embed(ids), ids != PAD) for ids in map(pad, batched(sample, len, 1024))]
    for number, layer in enumerate(encoder.layers):
        assert isinstance(layer, Layer)
        prefix = f"encoder.layer.{number}."
        qkv = [part(f"{prefix}attention.self.{name}") for name in ("query", "key", "value")]
        layer.qkv.load_state_dict({kind: torch.cat([each[kind] for each in qkv]) for kind in qkv[0]})
        for ours, theirs in BERT_NAMES.items():
            layer.get_submodule(ours).load_state_dict(part(prefix + theirs))
        inputs = torch.cat([layer.attend(states, present)[present] for states, present in batches])
        narrow(layer, part(prefix + "intermediate.dense"), part(prefix + "output.dense"), inputs)
        batches = [(layer(states, present), present) for states, present in batches]
    return encoder.eval()


def narrow(layer: Layer, up: dict[str, Tensor], down: dict[str, Tensor], inputs: Tensor) -> None:
    """Keeps the inner units that the others predict worst, and has them stand in for the rest by least squares."""
    inner = functional.gelu(functional.linear(inputs, up["weight"], up["bias"]))
    mean, covariance = inner.mean(0), inner.T.cov().double()
    covariance += 0.01 * covariance.diag().mean() * torch.eye(len(covariance))
    kept = (down["weight"].square().sum(0) / covariance.inverse().diag()).topk(INNER).indices
    weight = torch.linalg.solve(covariance[kept][:, kept], covariance[kept] @ down["weight"].T.double()).T.float()
    layer.up.load_state_dict({kind: values[kept] for kind, values in up.items()})
    layer.down.load_state_dict({"weight": weight, "bias": down["bias"] + down["weight"] @ mean - weight @ mean[kept]})
