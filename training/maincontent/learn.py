"""Cross-validates the main-content model by site, then trains it on all pages and writes its weights."""

import argparse
import random
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

import torch
from batches import Batch, Encoder, join
from labels import f1
from network import Network
from samples import FOLDS, Page, Sample, main_texts, read_pages, samples_of
from torch import Tensor
from torch.nn import functional

WEIGHTS = Path(__file__).resolve().parents[2] / "internal/extract/maincontent/weights.bin"

EPOCHS = 10
PAGES_IN_BATCH = 8
MOST_BLOCKS = 2000  # a longer page costs many times more, and counts no more
LEARNING_RATE = 8e-3
WEIGHT_DECAY = 0.2
EMBEDDING_PENALTY = 3e-4
ENTROPY_WEIGHT = 0.3
LEAST_FOUND = 0.4  # of a reference's words


def loss_of(logits: Tensor, batch: Batch) -> Tensor:
    """Each page's expected F1, which is the measure, and cross-entropy, which keeps the gradients alive."""

    def by_page(values: Tensor) -> Tensor:
        return torch.zeros(len(batch.reference_lengths)).index_add(0, batch.pages, values)

    kept = logits.sigmoid() * batch.lengths
    expected_f1 = 2 * by_page(kept * batch.shares) / (by_page(kept) + batch.reference_lengths + 1)
    weights = batch.lengths + 2
    entropy = functional.binary_cross_entropy_with_logits(logits, batch.shares, reduction="none")
    return (ENTROPY_WEIGHT * by_page(entropy * weights) / by_page(weights) - expected_f1).mean()


def is_labelled(s: Sample) -> bool:
    """A reference that is empty, or mostly not among the blocks, would teach that content is clutter."""
    return bool(s.shares @ s.lengths > LEAST_FOUND * s.reference_length)


def train(samples: list[Sample]) -> Network:
    torch.manual_seed(0)
    shuffler = random.Random(0)
    encoder = Encoder(samples)
    pages = [encoder.encode(s) for s in samples if len(s.rows) <= MOST_BLOCKS and is_labelled(s)]
    network = Network(encoder)
    starts = range(0, len(pages), PAGES_IN_BATCH)
    optimiser = torch.optim.AdamW(network.parameters(), LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, total_steps=EPOCHS * len(starts), pct_start=0.15)
    for _ in range(EPOCHS):
        shuffler.shuffle(pages)
        for start in starts:
            batch = join(pages[start : start + PAGES_IN_BATCH])
            penalty = EMBEDDING_PENALTY * torch.cat([network.words, network.names, network.traits]).square().sum()
            optimiser.zero_grad()
            torch.autograd.backward(loss_of(network(batch), batch) + penalty)
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimiser.step()
            schedule.step()
    network.eval()
    return network


def cross_validate(pages: list[Page], samples: list[Sample], work: Path) -> None:
    """Scores each page by the gate's own output, with weights that saw no page of its site."""
    weights = [work / f"fold{fold}.bin" for fold in range(FOLDS)]
    for fold, path in enumerate(weights):
        path.write_bytes(train([s for s in samples if s.page.fold != fold]).export())
    report(pages, main_texts(pages, weights))


def report(pages: list[Page], texts: list[str]) -> None:
    scores = defaultdict(list)
    for page, text in zip(pages, texts, strict=True):
        score = f1(text, page.reference)
        scores[page.kind].append(score)
        scores["all"].append(score)
    for kind, found in sorted(scores.items()):
        print(f"{kind:14} {len(found):4} pages  F1 {mean(found):.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, help="folder with manifest.jsonl and the gzipped pages")
    parser.add_argument("--split", type=int, default=0, help="another number assigns the sites to other folds")
    arguments = parser.parse_args()
    pages = read_pages(arguments.pages, arguments.split)
    torch.set_num_threads(1)  # the same weights whatever the number of cores
    torch.set_flush_denormal(True)  # unused weights decay to these, which are slow
    samples = samples_of(pages)
    with tempfile.TemporaryDirectory() as work:
        cross_validate(pages, samples, Path(work))
    WEIGHTS.write_bytes(train(samples).export())


if __name__ == "__main__":
    main()
