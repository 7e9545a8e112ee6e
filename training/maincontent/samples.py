"""Gets labelled samples and extracted text from the gate's own code, through ./pages."""

import hashlib
import json
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from labels import shares_in_reference, words_of
from numpy.typing import NDArray

FOLDS = 5


@dataclass(frozen=True)
class Page:
    file: Path
    kind: str
    site: str
    fold: int  # the same for all pages of a site
    reference: str


@dataclass(frozen=True)
class Sample:
    """The fields of maincontent.Sample in Go, and the labels."""

    page: Page
    rows: NDArray[np.float32]
    words: list[list[int]]
    headings: NDArray[np.int64]
    chapters: NDArray[np.int64]
    inline: list[list[int]]
    weights: NDArray[np.float32]
    contexts: NDArray[np.int64]
    styles: NDArray[np.int64]
    own: NDArray[np.int64]
    outer: NDArray[np.int64]
    names: list[list[int]]
    parents: NDArray[np.int64]
    traits: list[int]
    shares: NDArray[np.float32]  # of each block's words that are in the reference
    lengths: NDArray[np.float32]  # in words
    reference_length: int


def read_pages(folder: Path, split: int) -> list[Page]:
    """Each number of a split assigns the sites to folds in another way."""

    def fold_of(site: str) -> int:
        return int(hashlib.sha256(f"{split} {site}".encode()).hexdigest(), 16) % FOLDS

    rows = [json.loads(line) for line in (folder / "manifest.jsonl").read_text("utf-8").split("\n") if line]
    return [Page(folder.resolve() / r["file"], r["type"], r["site"], fold_of(r["site"]), r["main_content"]) for r in rows]


def ask(requests: list[dict[str, str]]) -> Iterator[dict[str, Any]]:
    with tempfile.TemporaryFile() as answers:
        lines = "".join(json.dumps(request) + "\n" for request in requests)
        subprocess.run(["go", "run", "./pages"], input=lines.encode(), stdout=answers, cwd=Path(__file__).parent, check=True)
        answers.seek(0)
        yield from map(json.loads, answers)


def samples_of(pages: list[Page]) -> list[Sample]:
    """Leaves out the pages that the gate labels without the model."""
    samples = []
    for page, answer in zip(pages, ask([{"File": str(page.file)} for page in pages]), strict=True):
        if not (found := answer["Sample"]):
            continue
        blocks, reference = [words_of(text) for text in answer["Blocks"]], words_of(page.reference)
        samples.append(
            Sample(
                page=page,
                rows=np.array(found["Rows"], np.float32),
                words=found["Words"],
                headings=np.array(found["Headings"]),
                chapters=np.array(found["Chapters"]),
                inline=found["Inline"],
                weights=np.array(found["Weights"], np.float32),
                contexts=np.array(found["Contexts"]),
                styles=np.unique(found["Styles"], return_inverse=True)[1],
                own=np.array(found["Own"]),
                outer=np.array(found["Outer"]),
                names=found["Names"],
                parents=np.array(found["Parents"]),
                traits=found["Traits"] or [],
                shares=np.array(shares_in_reference(blocks, reference), np.float32),
                lengths=np.array([len(block) for block in blocks], np.float32),
                reference_length=len(reference),
            )
        )
    return samples


def main_texts(pages: list[Page], weights: list[Path]) -> list[str]:
    """The main content of each page, as the gate gives it with the weights of the page's fold."""
    return [answer["Text"] for answer in ask([{"File": str(p.file), "Weights": str(weights[p.fold])} for p in pages])]
