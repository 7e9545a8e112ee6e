"""Trains the built-in classifier and writes its weights into the Go package.

    python train.py --data DIR --work DIR

Each step's result is kept in the work folder, so a run that was cut off goes on where it stopped.
"""

import argparse
import gc
import json
import logging
import random
import zlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

import torch

from calibrate import Cascade, Document, calibrate
from corpus import passages
from dataset import Dataset
from export import reference_scores, serialise
from fit import Mining, Progress, Round, blend, find_candidates, fit_prefilter, fit_round
from pretrained import Base, earlier_encoder, make_base
from sources import Row, comment_rows, debian_rows, pages, public_rows, written_rows
from vocabulary import Vocabulary

T = TypeVar("T")
HERE = Path(__file__).resolve().parent
PACKAGE = HERE.parent / "internal/detect/classifier"
log = logging.getLogger(__name__)

# The first round goes by what the encoder gets wrong. The later ones go by the rough prefilter, which costs far less to ask.
FIRST_ROUND = Round(rate=1.5e-4, mined=0, sure=2, repeats=2)
LATER_ROUNDS = (Round(rate=1.1e-4, mined=10_000, sure=0.5, repeats=1), Round(rate=8e-5, mined=8000, sure=0.5, repeats=1))


def step(work: Path, name: str, make: Callable[[], T]) -> T:
    """Runs a step with a seed of its own, unless its result is already there."""
    path = work / f"{name}.pt"
    if not path.exists():
        log.info("%s", name)
        seed = zlib.crc32(name.encode())
        random.seed(seed)
        torch.manual_seed(seed)
        torch.save(make(), path.with_suffix(".part"))
        path.with_suffix(".part").rename(path)
    result: T = torch.load(path, weights_only=False)
    return result


def training_rows(data: Path, work: Path) -> list[Row]:
    return public_rows(data) + [row for page in pages(data, "train") for row in page] + debian_rows(work)


def calibration_pages(data: Path, vocabulary: Vocabulary) -> list[Document]:
    paragraphs = [
        [replace(row, text=text) for row in page for text in row.text.split("\n\n")] for page in pages(data, "calibrate")
    ]
    found = iter(passages([row for page in paragraphs for row in page], vocabulary))
    return [[next(found) for _ in page] for page in paragraphs]


def ship(base: Base, cascade: Cascade) -> None:
    (PACKAGE / "weights.bin").write_bytes(serialise(base, cascade))
    probes = (HERE / "probes.txt").read_text("utf-8").splitlines()
    records = ",\n".join(json.dumps(r, ensure_ascii=False) for r in reference_scores(base, cascade, probes))
    (PACKAGE / "testdata/reference.json").write_text(f"[\n{records}\n]\n", "utf-8")


def train(data: Path, work: Path) -> None:
    rows = step(work, "rows", lambda: training_rows(data, work))
    base = step(work, "base", lambda: make_base(rows + written_rows()))
    found = step(work, "passages", lambda: passages(rows, base.vocabulary))
    found += step(work, "comments", lambda: passages(comment_rows(), base.vocabulary))
    dataset = Dataset(found + passages(written_rows(), base.vocabulary), base.vocabulary)

    # A rough prefilter finds the first hard negatives, and the sentences of an attack that carry its order.
    rough = step(work, "rough-prefilter", lambda: fit_prefilter(base, dataset, None, 2))
    mining = Mining(rough, step(work, "candidates", lambda: find_candidates(rough, dataset)))
    start = Progress(earlier_encoder(base.embeddings), mining.candidates[:600])
    progress = step(work, "early0", partial(fit_round, start, dataset, mining, start.encoder, FIRST_ROUND))

    prefilter = step(work, "prefilter", partial(fit_prefilter, base, dataset, progress.encoder, 5))
    mining = Mining(prefilter, step(work, "more-candidates", lambda: find_candidates(prefilter, dataset)))
    for number, plan in enumerate(LATER_ROUNDS):
        progress = step(work, f"late{number}", partial(fit_round, progress, dataset, mining, rough, plan))

    encoder = blend(progress.encoder, earlier_encoder(base.embeddings))
    held_out = step(work, "calibration-pages", lambda: calibration_pages(data, base.vocabulary))
    ship(base, step(work, "cascade", lambda: calibrate(Cascade(prefilter, encoder), held_out)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="folder that holds injection/, pages/ and main-content/")
    parser.add_argument("--work", type=Path, required=True, help="folder for downloads and checkpoints")
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    gc.disable()  # millions of lists, and no cycles among them
    args.work.mkdir(parents=True, exist_ok=True)
    train(args.data.resolve(), args.work.resolve())


if __name__ == "__main__":
    main()
