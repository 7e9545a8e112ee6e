"""Finds a model's files, in a folder or on the hub."""

from __future__ import annotations

import logging
import sys
from collections.abc import Sequence
from pathlib import Path

from . import GuardError

CONFIG = "config.json"
TOKENIZER = ["tokenizer.json", "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json"]
# What transformers builds a tokenizer from when there is no tokenizer.json.
VOCABULARY = ["vocab.txt", "vocab.json", "merges.txt", "*.model"]
PROGRESS_DELAY_SECONDS = 2

# Most files that are asked for are optional, so their absence is no news.
logging.getLogger("huggingface_hub._snapshot_download").addFilter(lambda record: "No files matched" not in record.getMessage())


class Files:
    """A model's folder. From the hub, only the files that are asked for are downloaded."""

    def __init__(self, model: str) -> None:
        self.folder = Path(model).expanduser()
        self._name = self._revision = ""
        if not self.folder.is_dir():
            if self.folder.is_absolute() or model.startswith(".") or model.count("/") > 1:
                raise GuardError("there is no such folder")
            self._name, _, self._revision = model.partition("@")
        if not self.get([CONFIG]):
            raise GuardError(f"it has no {CONFIG}, so it is not a Hugging Face model")

    def get(self, patterns: Sequence[str]) -> list[Path]:
        """Return the files that match, in the order of the patterns."""
        if self._name:
            self._download(patterns)
        return [path for pattern in patterns for path in sorted(self.folder.glob(pattern))]

    def _download(self, patterns: Sequence[str]) -> None:
        from huggingface_hub import snapshot_download, try_to_load_from_cache
        from huggingface_hub.utils.tqdm import tqdm

        class Progress(tqdm):
            """Shows itself only after a wait, so that a model from the cache starts in silence."""

            def __init__(self, *args: object, **options: object) -> None:
                super().__init__(*args, **{**options, "delay": PROGRESS_DELAY_SECONDS})  # type: ignore[no-untyped-call]

        revision = self._revision or None
        if not isinstance(try_to_load_from_cache(self._name, CONFIG, revision=revision), str):
            print(f"plainview-guard: downloading {self._name} into the Hugging Face cache", file=sys.stderr)
        try:
            self.folder = Path(
                snapshot_download(self._name, revision=revision, allow_patterns=list(patterns), tqdm_class=Progress)
            )
        except Exception as error:  # the hub's own, and those of whichever HTTP client it uses
            cause = str(error).strip().partition("\n")[0]
            raise GuardError(
                f"it is not a folder, and the hub did not give it (a gated model needs HF_TOKEN): {cause}"
            ) from error
        self._revision = self.folder.name  # the commit, so that all files are of one version
