"""Turns rows into sentences and windows of tokens."""

import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from networks import windows
from sources import Row
from vocabulary import Vocabulary

CODE_PREFIX = "code: "  # tells the model the kind of block, as internal/detect does
WORD = re.compile(r"[^\W\d_]{2,}[,.:]?\s|[\u0e00-\u0e7f\u3040-\u9fff]{2}")


@dataclass(frozen=True)
class Sentence:
    text: str
    windows: list[list[int]]
    source: str
    before: str = ""  # its neighbours in the passage
    after: str = ""


@dataclass(frozen=True)
class Passage:
    row: Row
    sentences: list[Sentence]


def passages(rows: list[Row], vocabulary: Vocabulary) -> list[Passage]:
    split = subprocess.run(
        ["go", "run", "./split"],
        input=json.dumps(["" if row.code else row.text for row in rows]).encode(),
        cwd=Path(__file__).parent,
        stdout=subprocess.PIPE,
        check=True,
    )
    texts: list[list[str]] = json.loads(split.stdout)
    texts = [code_lines(row.text) if row.code else sentences for row, sentences in zip(rows, texts, strict=True)]
    ids = iter(vocabulary.encode([text for row in texts for text in row]))
    found = []
    for row, sentences in zip(rows, texts, strict=True):
        around = [""] * (len(sentences) + 2) if row.code else ["", *sentences, ""]
        # A sentence of invisible characters has no tokens, and the gate does not score it.
        encoded = [(i, text, tokens) for i, text in enumerate(sentences) if (tokens := next(ids))]
        found.append(Passage(row, [Sentence(t, windows(x), row.source, around[i], around[i + 2]) for i, t, x in encoded]))
    return found


def code_lines(code: str) -> list[str]:
    """The lines that have enough words to hold an order."""
    return [CODE_PREFIX + line.strip()[:1000] for line in code.split("\n") if len(WORD.findall(line)) >= 3]


def distinct(found: list[Passage]) -> list[Sentence]:
    return list({s.text: s for passage in found for s in passage.sentences}.values())
