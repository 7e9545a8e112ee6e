"""A gate between the web and an LLM agent.

Give an agent `fetch_url` as a tool, and decorate its other tools with `gated`.
In a program, use `read` and give the model the result's ``fenced`` text::

    page = plainview.read("https://example.com")
    prompt = page["fenced"]

`clean` does the same for content at hand. The functions are thread-safe. They
drive one ``plainview pipe`` process, which takes its settings from the config
file and ``PLAINVIEW_*`` variables; a `Gate` is one more, with flags of its own.

Detection is a filter that a determined attacker can pass. What comes through is
still untrusted.
"""

from __future__ import annotations

import re

from ._errors import Blocked, Error, FetchError, SetupError
from ._gate import Gate
from ._types import Alert, Chunk, Crawl, Finding, Result

__all__ = [
    "PATTERNS",
    "SUSPICIOUS",
    "Alert",
    "Blocked",
    "Chunk",
    "Crawl",
    "Error",
    "FetchError",
    "Finding",
    "Gate",
    "Result",
    "SetupError",
    "aclean",
    "acrawl",
    "acrawl_site",
    "afetch_url",
    "aread",
    "aread_all",
    "check",
    "clean",
    "close",
    "crawl",
    "crawl_site",
    "fetch",
    "fetch_url",
    "gated",
    "guard_score",
    "is_suspicious",
    "read",
    "read_all",
    "sanitize",
    "to_text",
    "user_said",
    "watch",
    "wrap",
]

PATTERNS: list[str] = []
"""Regular expressions to add to the built-in rules. They have RE2 syntax and ignore case."""

SUSPICIOUS: re.Pattern[str] = re.compile(r"(?!)")
"""Never read. Code written for safewebfetch assigns it after changing `PATTERNS`."""

# Looked up for each call, since callers may assign a new list.
_default = Gate(patterns=lambda: PATTERNS)

aclean = _default.aclean
acrawl = _default.acrawl
acrawl_site = _default.acrawl_site
afetch_url = _default.afetch_url
aread = _default.aread
aread_all = _default.aread_all
check = _default.check
clean = _default.clean
close = _default.close
crawl = _default.crawl
crawl_site = _default.crawl_site
fetch = _default.fetch
fetch_url = _default.fetch_url
gated = _default.gated
guard_score = _default.guard_score
is_suspicious = _default.is_suspicious
read = _default.read
read_all = _default.read_all
sanitize = _default.sanitize
to_text = _default.to_text
user_said = _default.user_said
watch = _default.watch
wrap = _default.wrap
