"""Turns the arguments of calls into requests of the pipe protocol."""

from __future__ import annotations

import base64
import dataclasses
import json
import re
from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict

from ._pipe import Message


class Query(TypedDict, total=False):
    """Which part of a page to return. A model may be trusted with these."""

    start: int
    content: Literal["all", "main"] | None
    outline: bool
    outline_depth: int
    section: str | None
    find: str | None
    no_links: bool
    chunk_chars: int
    """Also divide the text into ``chunks`` of about this many characters."""


class Options(Query, total=False):
    """The keywords of the calls that read. Never let a model choose those below."""

    format: Literal["markdown", "text"] | None
    images: Literal["none", "alt", "same-site", "all"] | None
    strict: bool | None
    on_injection: Literal["remove", "flag"] | None
    timeout: float | None


class AllOptions(Options, total=False):
    """`Options`, with those that `read` also takes by position."""

    guard: bool
    max_chars: int | None
    page_block: int | None
    judge: str | None


def reading(op: str, keywords: Mapping[str, object], patterns: Sequence[str], **fields: object) -> Message:
    """Sort keywords into the request's query and options."""
    if unknown := keywords.keys() - AllOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    options = given(**keywords)
    query = {name: options.pop(name) for name in (*Query.__annotations__, "max_chars") if name in options}
    if options.pop("guard", False):  # False leaves on a guard that the operator turned on
        options["guard"] = True
    if "timeout" in options:
        options["timeout_ms"] = round(options.pop("timeout") * 1000)
    options["patterns"] = [_source(pattern) for pattern in patterns]
    return {"op": op, "options": options, "query": query, **given(**fields)}


def content_of(content: str | bytes) -> Message:
    return {"content": content} if isinstance(content, str) else {"content_base64": base64.b64encode(content).decode()}


def as_text(value: object) -> str:
    """Return a string as it is, and anything else as JSON."""
    return value if isinstance(value, str) else json.dumps(value, default=_as_json, ensure_ascii=False)


def _as_json(value: object) -> object:
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    if dump := getattr(value, "model_dump", None):  # a pydantic model
        return dump()
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def given(**fields: object) -> Message:
    return {name: value for name, value in fields.items() if value is not None}


def _source(pattern: str | re.Pattern[str]) -> str:
    if isinstance(pattern, str):
        return pattern
    # RE2 has no verbose mode, and says so. Without the flag it would quietly match something else.
    return f"(?x){pattern.pattern}" if pattern.flags & re.VERBOSE else pattern.pattern
