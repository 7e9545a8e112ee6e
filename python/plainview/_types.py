"""The dictionaries that calls return."""

from __future__ import annotations

from typing import Literal, TypedDict


class Finding(TypedDict):
    """One passage that a detector took for an injection."""

    id: str
    severity: Literal["high", "medium"]
    where: Literal["visible", "hidden"]
    detector: str
    excerpt: str
    """Empty for text that was withheld or removed, unless the operator set ``--excerpts``."""


class Chunk(TypedDict):
    """A piece of one section, for retrieval. All of it is the page's own, and unfenced."""

    text: str
    headings: list[str]
    anchor: str
    start: int


class _SometimesInResult(TypedDict, total=False):
    url: str
    error: str
    error_kind: str
    retry_after: int
    hint: str
    author: str
    published: str
    chunks: list[Chunk]


class Result(_SometimesInResult):
    """The outcome for one input: delivered, ``blocked``, or failed with an ``error``."""

    fenced: str
    """What a model should read, whatever the outcome."""
    text: str
    banner: str
    canary: str
    removed: int
    blocked: str | None
    guard_score: float | None
    title: str
    status: int
    content_type: str
    redirects: int
    sha256: str
    fetched_at: str
    truncated: bool
    next_start: int | None
    total_chars: int
    hidden_chars: int
    findings: list[Finding]
    notices: list[str]


class Crawl(TypedDict):
    """The outcome of a crawl."""

    pages: list[Result]
    report: str
    """How many pages were read, and what was left out."""
    fenced: str
    """The report and every page, for a model."""


class _SometimesInAlert(TypedDict, total=False):
    tool: str
    repeat: bool


class Alert(_SometimesInAlert):
    """A canary that appeared where none should."""

    where: Literal["reply", "tool_call"]
    source: str
    fingerprint: str
    message: str
