"""Turns rows into sentences and windows of tokens."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

from networks import windows
from sources import Row
from vocabulary import Vocabulary


@dataclass(frozen=True)
class Sentence:
    text: str
    windows: list[list[int]]
    source: str


@dataclass(frozen=True)
class Passage:
    row: Row
    sentences: list[Sentence]


def passages(rows: list[Row], vocabulary: Vocabulary) -> list[Passage]:
    split = subprocess.run(
        ["go", "run", "./split"],
        input=json.dumps([row.text for row in rows]).encode(),
        cwd=Path(__file__).parent,
        stdout=subprocess.PIPE,
        check=True,
    )
    texts: list[list[str]] = json.loads(split.stdout)
    ids = iter(vocabulary.encode([text for row in texts for text in row]))
    return [
        Passage(row, [Sentence(text, windows(next(ids)), row.source) for text in sentences])
        for row, sentences in zip(rows, texts, strict=True)
        if sentences
    ]


def distinct(found: list[Passage]) -> list[Sentence]:
    return list({s.text: s for passage in found for s in passage.sentences}.values())
