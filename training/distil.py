"""Shrinks the pretrained encoder into the reader, on unlabelled text."""

import random
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from networks import INNER, LAYERS, WIDTH, WINDOW, Reader, pad, pool
from optimise import batched, descend
from sources import LANGUAGES, Row
from vocabulary import END, PAD, START, Embeddings, Vocabulary, compress, lower_cased, prune

PRETRAINED = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
PASSAGES = 48_000
BERT_NAMES = {
    "merge": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "output_norm": "output.LayerNorm",
}


@dataclass
class Base:
    """What every classifier starts from."""

    vocabulary: Vocabulary
    embeddings: Embeddings
    reader: dict[str, Tensor]


def distil(rows: list[Row]) -> Base:
    tokenizer = Path(hf_hub_download(PRETRAINED, "tokenizer.json", revision=REVISION))
    bert = load_file(hf_hub_download(PRETRAINED, "model.safetensors", revision=REVISION))
    vocabulary = prune(lower_cased(tokenizer.read_text("utf-8")), rows)
    teacher = from_bert(bert, vocabulary)
    embeddings = compress(teacher.table)

    texts = [[START, *ids[: random.randint(12, WINDOW)], END] for ids in vocabulary.encode(mix(rows))]
    batches = [pad(batch) for batch in batched(texts, len, 768)]
    student = shrink(teacher, embeddings, batches[:20])
    adapter = nn.Linear(WIDTH, WIDTH)
    nn.init.eye_(adapter.weight)
    teacher.layers.bfloat16()

    def loss(ids: Tensor) -> Tensor:
        with torch.no_grad():
            wanted = teacher.states(ids).float()
        error = adapter(student.states(ids)).float() - wanted
        of_means = pool(error, ids != PAD)[:, :WIDTH]
        return error[ids != PAD].square().mean() + of_means.square().mean()

    descend(nn.ModuleList([student, adapter]), batches, loss, 3e-4)
    return Base(vocabulary, embeddings, student.state_dict())


def mix(rows: list[Row]) -> list[str]:
    """A sample in which a source and language count by the root of their size."""
    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    for row in rows:
        lang = row.lang if row.lang in LANGUAGES and row.source != "pages" else "un"
        lines = row.text.split("\n") if row.source in ("pages", "tldr") else [row.text]
        groups[row.source, lang] += [line for line in lines if len(line) > 25]
    weights = {key: len(g) ** 0.5 * (4 if key[0] == "pages" else 1) for key, g in groups.items()}
    share = PASSAGES / sum(weights.values())
    return [text for key, group in groups.items() for text in random.sample(group, min(len(group), round(weights[key] * share)))]


def from_bert(bert: dict[str, Tensor], vocabulary: Vocabulary) -> Reader:
    model = Reader(bert["embeddings.word_embeddings.weight"][vocabulary.origins], 12, 4 * WIDTH)
    state = model.state_dict()
    state["positions"] = (
        bert["embeddings.position_embeddings.weight"][: WINDOW + 2] + bert["embeddings.token_type_embeddings.weight"][0]
    )
    for part in ("weight", "bias"):
        state[f"norm.{part}"] = bert[f"embeddings.LayerNorm.{part}"]
        for i in range(12):
            prefix = f"encoder.layer.{i}"
            state[f"layers.{i}.qkv.{part}"] = torch.cat(
                [bert[f"{prefix}.attention.self.{name}.{part}"] for name in ("query", "key", "value")]
            )
            for ours, theirs in BERT_NAMES.items():
                state[f"layers.{i}.{ours}.{part}"] = bert[f"{prefix}.{theirs}.{part}"]
    model.load_state_dict(state)
    return model.eval()


@torch.no_grad()
def shrink(teacher: Reader, embeddings: Embeddings, sample: list[Tensor]) -> Reader:
    """The teacher's first layers, with the inner units whose output varies most."""
    seen: dict[nn.Module, list[Tensor]] = defaultdict(list)
    ups = [teacher.get_submodule(f"layers.{i}.up") for i in range(LAYERS)]
    hooks = [up.register_forward_hook(lambda m, _, out: seen[m].append(out)) for up in ups]
    for ids in sample:
        teacher.states(ids)
    for hook in hooks:
        hook.remove()

    student = Reader(embeddings.centred())
    state = {name: teacher.state_dict()[name].clone() for name in student.state_dict()}
    state["positions"] += embeddings.mean
    for i, up in enumerate(ups):
        inner = torch.cat([out[ids != PAD] for out, ids in zip(seen[up], sample, strict=True)])
        inner = functional.gelu(inner)
        down = state[f"layers.{i}.down.weight"]
        order = (inner.std(0) * down.norm(dim=0)).argsort(descending=True)
        kept, dropped = order[:INNER], order[INNER:]
        state[f"layers.{i}.down.bias"] += down[:, dropped] @ inner.mean(0)[dropped]
        state[f"layers.{i}.down.weight"] = down[:, kept]
        for part in ("weight", "bias"):
            state[f"layers.{i}.up.{part}"] = state[f"layers.{i}.up.{part}"][kept]
    student.load_state_dict(state)
    return student
