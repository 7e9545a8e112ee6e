"""Trains the built-in classifier and writes its weights into the Go package.

    python train.py --data DIR --work DIR [--folds]

Each step's result is kept in the work folder, so a run that was cut off goes on where it stopped.
"""

import argparse
import json
import logging
import random
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import torch

from calibrate import calibrate
from compare import compare
from corpus import Passage, Sentence, passages
from distil import Base, distil
from export import reference_scores, serialise
from fit import REFINING_RATES, Cascade, General, blend, fit_final, fit_general, refine
from lessons import Lessons
from sources import HELD_OUT, INDIRECT, Row, debian_rows, page_rows, public_rows, written_rows

T = TypeVar("T")
HERE = Path(__file__).resolve().parent
PACKAGE = HERE.parent / "internal/detect/classifier"
log = logging.getLogger(__name__)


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
    public = [row for row in public_rows(data) if row.source not in HELD_OUT]
    return public + page_rows(data, held_out=False) + debian_rows(work)


def tuning_rows(data: Path) -> list[Row]:
    """The first, third, ... rows of each held-out source set the threshold. The others measure it."""
    rows = public_rows(data)
    return [row for source in HELD_OUT for row in [r for r in rows if r.source == source][::2]]


def some_attacks(found: list[Passage], source: str) -> list[Passage]:
    attacks = [p for p in found if p.row.source == source and p.row.attack and p.row.indirect]
    return attacks[:: max(len(attacks) // 100, 1)]


def finish(base: Base, general: General, found: list[Passage], culprits: dict[str, list[Sentence]], without: str) -> Cascade:
    lessons = Lessons([p for p in found if p.row.source != without], base.vocabulary)
    return fit_final(base, general, lessons, {s: c for s, c in culprits.items() if s != without})


def ship(base: Base, cascade: Cascade) -> None:
    (PACKAGE / "weights.bin").write_bytes(serialise(base, cascade))
    probes = (HERE / "probes.txt").read_text("utf-8").splitlines()
    records = ",\n".join(json.dumps(r, ensure_ascii=False) for r in reference_scores(base, cascade, probes))
    (PACKAGE / "testdata/reference.json").write_text(f"[\n{records}\n]\n", "utf-8")


def train(data: Path, work: Path, *, folds: bool) -> None:
    rows = step(work, "rows", lambda: training_rows(data, work))
    base = step(work, "base", lambda: distil([r for r in rows + written_rows() if r.source not in INDIRECT]))
    found = step(work, "passages", lambda: passages(rows, base.vocabulary))
    found += passages(written_rows(), base.vocabulary)
    common = Lessons([p for p in found if p.row.source not in INDIRECT], base.vocabulary)
    general = step(work, "general", lambda: fit_general(base, common))
    known = step(work, "known", lambda: common.culprits(general.reader))
    for number, rate in enumerate(REFINING_RATES):
        general = step(work, f"refined{number}", partial(refine, general, common, known, rate))
    culprits = step(work, "culprits", lambda: Lessons(found, base.vocabulary).culprits(general.reader))
    pages = passages(page_rows(data, held_out=True)[::2], base.vocabulary)
    benign = passages(tuning_rows(data), base.vocabulary)

    (work / "folds").mkdir(exist_ok=True)
    for without in ("", *INDIRECT) if folds else ("",):
        cascade = step(work, f"final{without}", partial(finish, base, general, found, culprits, without))
        blend(cascade, general)
        calibrate(cascade, pages, benign)
        if without:
            (work / "folds" / f"{without}.bin").write_bytes(serialise(base, cascade))
            log.info("without %s: %s", without, compare(cascade, some_attacks(found, without), benign))
        else:
            ship(base, cascade)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="folder that holds injection/ and pages/")
    parser.add_argument("--work", type=Path, required=True, help="folder for downloads and checkpoints")
    parser.add_argument("--folds", action="store_true", help="also train without each indirect source in turn")
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    args.work.mkdir(parents=True, exist_ok=True)
    train(args.data.resolve(), args.work.resolve(), folds=args.folds)


if __name__ == "__main__":
    main()
