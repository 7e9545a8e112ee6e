"""Scores a text of any length with a sequence classifier."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from . import GuardError
from .backends import load_network, load_tokenizer
from .files import CONFIG, Files

ATTACKS = ("INJECTION", "MALICIOUS", "JAILBREAK", "UNSAFE")
NEGATIONS = ("NO", "NON", "NOT")
LABEL_VARIABLE = "PLAINVIEW_GUARD_LABEL"
UNNAMED_LABELS = {"0": "LABEL_0", "1": "LABEL_1"}
PROMPT_GUARD_2 = re.compile(r"prompt[-_ ]?guard[-_ ]?2", re.IGNORECASE)

MAX_WINDOW = 512
"""In tokens. Attention's cost grows with the square, and a short order fades in a long window."""


class Model:
    """A loaded classifier."""

    def __init__(self, name: str) -> None:
        files = Files(name)
        config = read_json(files.folder / CONFIG)
        # Before the weights, so that the wrong model costs no download.
        self._attacks = attack_labels(config.get("id2label") or UNNAMED_LABELS, f"{name} {config.get('_name_or_path')}")
        self._independent = config.get("problem_type") == "multi_label_classification"
        self._tokenizer = load_tokenizer(files)
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # a page's "[SEP]" is text, not a separator
        self._window = window_size(config, read_json(files.folder / "tokenizer_config.json"))
        self._network = load_network(files)

    def score(self, text: str) -> float:
        """Return the highest probability of an attack in any window of text."""
        return max(self._probability(self._network(ids)) for ids in self._windows(text))

    def _windows(self, text: str) -> Iterator[list[int]]:
        """Cover every token. Windows overlap by a quarter, so that a sentence at a cut is whole in one."""
        encoding = self._tokenizer.encode(text)
        ids = encoding.ids
        if len(ids) <= self._window:
            yield ids
            return
        own = [i for i, sequence in enumerate(encoding.sequence_ids) if sequence is not None]
        before, body, after = ids[: own[0]], ids[own[0] : own[-1] + 1], ids[own[-1] + 1 :]
        size = self._window - len(before) - len(after)
        last = len(body) - size
        for start in [*range(0, last, size - size // 4), last]:
            yield before + body[start : start + size] + after

    def _probability(self, logits: list[float]) -> float:
        values = np.array(logits)
        if self._independent or len(values) == 1:
            return float(np.exp(-np.logaddexp(0, -values[self._attacks].max())))
        shares = np.exp(values - values.max())
        return float(np.minimum(shares[self._attacks].sum() / shares.sum(), 1))


def attack_labels(labels: dict[str, str], model: str = "") -> list[int]:
    """Return the labels that mean an attack. Nothing is guessed: a wrong guess would pass every attack."""
    named = os.environ.get(LABEL_VARIABLE)
    if not named and labels == UNNAMED_LABELS and PROMPT_GUARD_2.search(model):
        named = "LABEL_1"
    found = [int(index) for index, label in labels.items() if (label == named if named else is_attack(label))]
    if not found:
        raise GuardError(
            f"its labels are {', '.join(list(labels.values())[:10])}, and none is {named or ' or '.join(ATTACKS)}; "
            f"if another means an attack, name it in {LABEL_VARIABLE}"
        )
    return found


def is_attack(label: str) -> bool:
    words = re.findall("[A-Z]+", label.upper())
    return any(word in ATTACKS for word in words) and not any(word in NEGATIONS for word in words)


def window_size(config: dict[str, Any], tokenizer_config: dict[str, Any]) -> int:
    stated = config.get("max_position_embeddings"), tokenizer_config.get("model_max_length")
    return min([MAX_WINDOW, *(int(size) for size in stated if size and size > 0)])


def read_json(path: Path) -> dict[str, Any]:
    """Read a file of settings, which may be missing."""
    return dict(json.loads(path.read_bytes())) if path.exists() else {}
