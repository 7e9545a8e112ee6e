"""Finds the Go binary."""

from __future__ import annotations

import functools
import os
import shutil
from pathlib import Path

from ._errors import SetupError

_NAME = "plainview.exe" if os.name == "nt" else "plainview"


def find_binary() -> str:
    """Return PLAINVIEW_BINARY, or the binary installed with this package, or the one on PATH."""
    found = os.environ.get("PLAINVIEW_BINARY") or _installed_binary() or shutil.which(_NAME)
    if not found:
        raise SetupError("the plainview binary is missing: install the package with pip, or set PLAINVIEW_BINARY")
    return found


@functools.cache
def _installed_binary() -> str | None:
    from importlib import metadata  # slow to import, and needed once

    # `pip install --target` moves the scripts after it has recorded their place.
    candidates = [Path(__file__).parent.parent / "bin" / _NAME]
    for distribution in metadata.distributions(name="plainview"):
        candidates += [Path(file.locate()) for file in distribution.files or [] if file.name == _NAME]
    return next((str(path.resolve()) for path in candidates if path.is_file()), None)
