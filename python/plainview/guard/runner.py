"""The process: a greeting once the model is loaded, then one line of scores for each line of texts."""

from __future__ import annotations

import argparse
import json
import os
import signal
import sys
from collections.abc import Callable, Iterable
from typing import TextIO

from . import GuardError

PROTOCOL = 1


def main() -> int:
    """Serve until standard input closes."""
    parser = argparse.ArgumentParser(prog="plainview-guard", description="Score text for plainview --guard.")
    parser.add_argument("--model", required=True, help="a folder, or a name on the Hugging Face hub, as NAME or NAME@REVISION")
    model = parser.parse_args().model
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C is plainview's to report
    replies = take_stdout()
    try:
        score = load(model)
    except GuardError as error:
        return refuse(replies, str(error))
    except ModuleNotFoundError as error:
        return refuse(replies, f'{error.name} is not installed: run pip install ".[guard]" in a checkout of plainview')
    except Exception as error:  # each library has errors of its own for a bad file
        return refuse(replies, f"{type(error).__name__}: {' '.join(str(error).split())[:500]}")
    send(replies, {"protocol": PROTOCOL})
    return serve(score, sys.stdin.buffer, replies)


def load(model: str) -> Callable[[str], float]:
    """Return the model's scoring function."""
    # The libraries read these as they are imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from .model import Model

    score = Model(model).score
    score("A model that cannot run should say so now.")
    return score


def serve(score: Callable[[str], float], requests: Iterable[bytes], replies: TextIO) -> int:
    """Answer each request. After a failure, plainview starts a fresh process."""
    for line in requests:
        try:
            send(replies, {"scores": [score(text) for text in json.loads(line)["texts"]]})
        except Exception as error:
            return refuse(replies, f"scoring failed with {type(error).__name__}")  # its message may quote the page
    return 0


def take_stdout() -> TextIO:
    """Keep standard output for replies, and send what libraries print to standard error."""
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)
    return replies


def send(replies: TextIO, reply: dict[str, object]) -> None:
    print(json.dumps(reply, allow_nan=False), file=replies, flush=True)


def refuse(replies: TextIO, reason: str) -> int:
    send(replies, {"error": reason})
    return 1
