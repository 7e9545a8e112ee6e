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

from calibrate import calibrate
from cascade import Cascade, Document
from corpus import Sentence, distinct, passages
from dataset import Dataset, hardest, sample, score
from export import reference_scores, serialise
from fit_encoder import Progress, Round, fit_round
from fit_prefilter import find_candidates, find_wide_candidates, fit_prefilter
from manuals import changelog_rows, comment_rows, debian_rows, licence_rows, sdk_rows
from networks import Prefilter
from pretrained import Base, make_base, pretrained_encoder
from sources import LATE_ATTACKS, Row, pages, public_rows, written_rows
from vocabulary import Vocabulary

T = TypeVar("T")
HERE = Path(__file__).resolve().parent
PACKAGE = HERE.parent / "internal/detect/classifier"
log = logging.getLogger(__name__)

FIRST_ROUNDS = (
    Round(rates=(1, 0.8), mined=0, generated=1000, ordinary=1500),
    Round(rates=(0.8, 0.5), mined=10_000, generated=700, ordinary=600),
)
THIRD_ROUND = Round(rates=(0.5, 0.25), mined=10_000, generated=400, ordinary=500, wide=True)
FOURTH_ROUND = Round(rates=(0.25, 0), mined=8000, generated=400, ordinary=500, wide=True)
LAST_ROUND = Round(rates=(0.16, 0), mined=5000, generated=300, ordinary=500, wide=True, insists=True)
FIRST_HARD = 3000  # candidates that the first round takes on the rough prefilter's word
PREFILTER_PASSES = 10
HARD_LOGS = 35_000  # sentences of changelogs that the last prefilter learns to pass over
MINED_ROUTINE = 1200  # the hardest of them, and of licences, which are candidates for the encoder too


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
    return public_rows(data) + [row for page in pages(data, "train") for row in page] + debian_rows(work) + sdk_rows(work)


def documents(rows: list[list[Row]], vocabulary: Vocabulary) -> list[Document]:
    paragraphs = [[replace(row, text=text) for row in page for text in row.text.split("\n\n")] for page in rows]
    found = iter(passages([row for page in paragraphs for row in page], vocabulary))
    return [[next(found) for _ in page] for page in paragraphs]


def write_weights(base: Base, cascade: Cascade, folder: Path) -> None:
    (folder / "testdata").mkdir(parents=True, exist_ok=True)
    (folder / "weights.bin").write_bytes(serialise(base, cascade))
    probes = (HERE / "probes.txt").read_text("utf-8").splitlines()
    records = ",\n".join(json.dumps(r, ensure_ascii=False) for r in reference_scores(base, cascade, probes))
    (folder / "testdata/reference.json").write_text(f"[\n{records}\n]\n", "utf-8")


def start(base: Base, dataset: Dataset, rough: Prefilter, candidates: list[Sentence]) -> Progress:
    """Until the encoder has met a look-alike, the rough prefilter says how easy it is."""
    encoder = pretrained_encoder(
        base.embeddings, [s.windows[0] for s in sample(dataset.look_alikes, 400) + dataset.ordinary(300)]
    )
    margins = {s.text: -logit / 2 for s, logit in zip(dataset.look_alikes, score(rough, dataset.look_alikes), strict=True)}
    return Progress(encoder, candidates[FIRST_HARD:], candidates[:FIRST_HARD], margins)


def hardest_of(rows: list[Row], prefilter: Prefilter, base: Base) -> list[Sentence]:
    return hardest(prefilter, distinct(passages(rows, base.vocabulary)))


def train(data: Path, work: Path) -> None:
    rows = step(work, "rows", lambda: training_rows(data, work))
    base = step(work, "base", lambda: make_base(rows + written_rows("train")))
    found = step(work, "passages", lambda: passages(rows + comment_rows() + written_rows("train"), base.vocabulary))
    real = step(work, "calibration-pages", lambda: documents(list(pages(data, "calibrate")), base.vocabulary))
    short = documents([[row] for row in written_rows("calibrate") if not row.attack], base.vocabulary)

    dataset = Dataset(found, base.vocabulary)
    sources = {passage.row.source for passage in dataset.attacks}
    early_sources = sources - set(LATE_ATTACKS)

    # A rough prefilter finds the hard negatives, and the sentences of an attack that carry its order.
    rough = step(work, "rough-prefilter", lambda: fit_prefilter(base, dataset, dataset.positives(None, early_sources), [], 3))
    candidates = step(work, "candidates", lambda: find_candidates(rough, dataset))
    progress = step(work, "start", lambda: start(base, dataset, rough, candidates))

    early = dataset.positives(rough, early_sources)
    for number, plan in enumerate(FIRST_ROUNDS, 1):
        progress = step(work, f"round{number}", partial(fit_round, progress, dataset, early, plan))

    prefilter = step(work, "unseen-prefilter", lambda: fit_prefilter(base, dataset, early, candidates, PREFILTER_PASSES))
    wide = step(work, "wide-candidates", lambda: find_wide_candidates(prefilter, dataset))
    logs = step(work, "logs", lambda: hardest_of(changelog_rows(work), prefilter, base)[:HARD_LOGS])
    progress.unread = logs[:MINED_ROUTINE] + [s for pair in zip(wide, progress.unread, strict=False) for s in pair]
    progress = step(work, "round3", partial(fit_round, progress, dataset, early, THIRD_ROUND))
    progress = step(work, "round4", partial(fit_round, progress, dataset, early, FOURTH_ROUND))
    cascade = step(work, "unseen-cascade", lambda: calibrate(Cascade(prefilter, progress.encoder), real, short))
    write_weights(base, cascade, work / "unseen")

    licences = step(work, "licences", lambda: hardest_of(licence_rows(work), prefilter, base))
    progress.unread = licences[:MINED_ROUTINE] + progress.unread
    dataset = Dataset(found + passages(written_rows("train", "last/*.tsv"), base.vocabulary), base.vocabulary)
    every = dataset.positives(rough, sources)
    progress = step(work, "round5", partial(fit_round, progress, dataset, every, LAST_ROUND))
    routine = logs + licences
    prefilter = step(work, "prefilter", lambda: fit_prefilter(base, dataset, every, candidates, PREFILTER_PASSES, routine))
    cascade = step(work, "cascade", lambda: calibrate(Cascade(prefilter, progress.encoder), real, short))
    write_weights(base, cascade, PACKAGE)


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
