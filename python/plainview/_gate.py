"""The calls, each of which is one request to the process."""

from __future__ import annotations

import base64
import json
import re
from collections.abc import Callable, Sequence
from typing import Any, Literal, cast

from ._errors import Blocked, Error
from ._pipe import Message, Pipe
from ._types import Alert, Result

Format = Literal["markdown", "text"]
Content = Literal["all", "main"]


class Gate:
    """One ``plainview pipe`` process. It is safe to share between threads.

    `args` are its flags, such as ``["--allow-host", "*.example.com"]``. `patterns`
    are regular expressions to add to the rules, or a function that returns them.
    An argument left as None takes its value from the process's settings.
    """

    def __init__(self, args: Sequence[str] = (), *, patterns: Sequence[str] | Callable[[], Sequence[str]] = ()) -> None:
        if isinstance(args, str) or isinstance(patterns, str):
            raise TypeError("args and patterns are lists of strings, not one string")
        self._pipe = Pipe(args)
        self._patterns = patterns

    def __enter__(self) -> Gate:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """End the process, and fail the calls that wait for it. A later call starts another."""
        self._pipe.close()

    def read(
        self,
        url: str,
        guard: bool = False,
        max_chars: int | None = None,
        page_block: int | None = None,
        judge: str | None = None,
        *,
        start: int = 0,
        format: Format | None = None,
        content: Content | None = None,
        outline: bool = False,
        section: str | None = None,
        find: str | None = None,
    ) -> Result:
        """Fetch a page, and return what a person would see of it, scanned.

        A refusal sets ``blocked`` and a failed fetch sets ``error``; neither raises.
        `max_chars` is 200,000 and `page_block` 3 by default, and 0 turns either off.
        Raises `SetupError` if a detector that was asked for cannot start.
        """
        query, options = _reading(guard, max_chars, page_block, judge, start, format, content, outline, section, find)
        return cast(Result, self._ask("read", options=self._options(options), url=url, query=query))

    def clean(
        self,
        html: str | bytes,
        guard: bool = False,
        max_chars: int | None = None,
        page_block: int | None = None,
        judge: str | None = None,
        *,
        type: Literal["html", "markdown", "text", "json", "xml"] = "html",
        base_url: str | None = None,
        start: int = 0,
        format: Format | None = None,
        content: Content | None = None,
        outline: bool = False,
        section: str | None = None,
        find: str | None = None,
    ) -> Result:
        """Do what `read` does for content at hand, with no network. Bytes are decoded as they declare."""
        query, options = _reading(guard, max_chars, page_block, judge, start, format, content, outline, section, find)
        return self._clean(html, options, type=type, base_url=base_url, query=query)

    def wrap(self, text: str, url: str) -> str:
        """Fence text that came from `url`, with a new canary. This does not scan it."""
        return cast(str, self._ask("wrap", text=text, url=url)["fenced"])

    def check(self, url: str) -> None:
        """Raise `Blocked` if policy refuses `url`, or `FetchError` if its name is unknown. It never connects."""
        self._ask("check", url=url)

    def fetch(self, url: str) -> tuple[str, str]:
        """Return the final URL and the raw page, hidden text and all: not for a model.

        Network policy applies. Raises `Blocked` or `FetchError`.
        """
        page = self._ask("fetch_unscanned", url=url)
        return page["url"], page["content"]

    def to_text(self, html: str | bytes) -> str:
        """Return all the text that a person would see, unscanned. Raises `Blocked` past a limit."""
        return self._clean_whole(html, "html", no_scan=True)["text"]

    def sanitize(self, text: str) -> tuple[str, int]:
        """Return plain text with a marker in place of each suspected sentence, and their number."""
        result = self._clean_whole(text, "text", no_scan=False)
        return result["text"], result["removed"]

    def is_suspicious(self, sentence: str) -> bool:
        """Tell whether a detector takes any of `sentence` for an injection."""
        return bool(self._clean_whole(sentence, "text", no_scan=False)["findings"])

    def guard_score(self, text: str) -> float:
        """Return the guard's highest score, from 0 to 1, for any part of `text`."""
        return float(self._ask("guard_score", text=text)["score"])

    def watch(self, said: object, *, tool: str | None = None) -> list[Alert]:
        """Look for canaries in an agent's reply or, with `tool`, in a call's arguments.

        Do not run a call that raises an alert. It is a tripwire: silence proves nothing.
        """
        text = said if isinstance(said, str) else json.dumps(said, default=str)
        event = _given(kind="reply" if tool is None else "tool_call", text=text, tool=tool)
        return cast("list[Alert]", self._ask("observe", events=[event])["alerts"])

    def user_said(self, message: str) -> None:
        """Note the URLs that the user typed, so that ``--urls seen`` admits them."""
        self._ask("observe", events=[{"kind": "user", "text": message}])

    def _clean_whole(self, content: str | bytes, kind: str, *, no_scan: bool) -> Result:
        """Serve the calls that return a bare value, and so must raise what a Result would report."""
        options = {"format": "text", "on_injection": "remove", "page_block": 0, "no_scan": no_scan}
        result = self._clean(content, options, type=kind, query={"max_chars": 0, "content": "all"})
        if result["blocked"] is not None:
            raise Blocked(result["blocked"], result.get("hint", ""))
        if "error" in result:
            raise Error(result["error"], result.get("hint", ""))
        if "detector-unavailable" in result["notices"]:
            raise Error("a detector failed, so the text was only partly checked")
        return result

    def _clean(self, content: str | bytes, options: Message, /, **fields: object) -> Result:
        if isinstance(content, str):
            fields["content"] = content
        else:
            fields["content_base64"] = base64.b64encode(content).decode()
        return cast(Result, self._ask("clean", options=self._options(options), **fields))

    def _options(self, options: Message) -> Message:
        patterns = self._patterns() if callable(self._patterns) else self._patterns
        return {**options, "patterns": [_source(pattern) for pattern in patterns]}

    def _ask(self, op: str, **fields: object) -> Any:
        return self._pipe.request({"op": op, **_given(**fields)})


def _reading(
    guard: bool,
    max_chars: int | None,
    page_block: int | None,
    judge: str | None,
    start: int,
    format: Format | None,
    content: Content | None,
    outline: bool,
    section: str | None,
    find: str | None,
) -> tuple[Message, Message]:
    """Sort the arguments of `read` and `clean` into the pipe's query and options."""
    query = _given(start=start, max_chars=max_chars, content=content, outline=outline, section=section, find=find)
    options = _given(guard=bool(guard) or None, page_block=page_block, judge=judge, format=format)
    return query, options


def _given(**fields: object) -> Message:
    return {name: value for name, value in fields.items() if value is not None}


def _source(pattern: str | re.Pattern[str]) -> str:
    if isinstance(pattern, str):
        return pattern
    # RE2 has no verbose mode, and says so. Without the flag it would quietly match something else.
    return f"(?x){pattern.pattern}" if pattern.flags & re.VERBOSE else pattern.pattern
