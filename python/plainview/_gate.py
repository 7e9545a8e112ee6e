"""The calls, each of which is a request to the process."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, cast

from ._errors import Blocked, Error
from ._pipe import Message, Pipe
from ._requests import AllOptions, Options, as_text, content_of, given, reading
from ._tools import Tools
from ._types import Alert, Crawl, Result

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Gate(Tools):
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
        **options: Unpack[Options],
    ) -> Result:
        """Fetch a page, and return what a person would see of it, scanned.

        This is for programs. As a model's tool use `fetch_url`, since these arguments
        loosen policy and most of the result is not fenced.

        A refusal sets ``blocked`` and a failed fetch sets ``error``; neither raises.
        `max_chars` is 200,000 and `page_block` 3 by default, and 0 turns either off.
        Raises `SetupError` if a detector that was asked for cannot start.
        """
        return self.read_all([url], guard=guard, max_chars=max_chars, page_block=page_block, judge=judge, **options)[0]

    async def aread(self, url: str, **options: Unpack[AllOptions]) -> Result:
        """Do what `read` does, for asyncio."""
        return (await self.aread_all([url], **options))[0]

    def read_all(self, urls: Iterable[str], **options: Unpack[AllOptions]) -> list[Result]:
        """Read several pages concurrently, and return their results in order."""
        return self._pipe.request(self._reads(urls, {**options}))

    async def aread_all(self, urls: Iterable[str], **options: Unpack[AllOptions]) -> list[Result]:
        """Do what `read_all` does, for asyncio."""
        return await self._pipe.arequest(self._reads(urls, {**options}))

    def crawl(self, url: str, *, depth: int = 2, max_pages: int = 20, skip: int = 0, **options: Unpack[AllOptions]) -> Crawl:
        """Read a page and those that it links to on the same site, within robots.txt."""
        request = self._request("crawl", {**options}, url=url, crawl={"depth": depth, "max_pages": max_pages, "skip": skip})
        return cast(Crawl, self._pipe.request([request])[0])

    async def acrawl(
        self, url: str, *, depth: int = 2, max_pages: int = 20, skip: int = 0, **options: Unpack[AllOptions]
    ) -> Crawl:
        """Do what `crawl` does, for asyncio."""
        request = self._request("crawl", {**options}, url=url, crawl={"depth": depth, "max_pages": max_pages, "skip": skip})
        return cast(Crawl, (await self._pipe.arequest([request]))[0])

    def clean(
        self,
        html: str | bytes,
        guard: bool = False,
        max_chars: int | None = None,
        page_block: int | None = None,
        judge: str | None = None,
        *,
        type: str | None = None,
        base_url: str | None = None,
        **options: Unpack[Options],
    ) -> Result:
        """Do what `read` does for content at hand, with no network.

        Bytes are decoded as they declare. Without a `type`, content that shows no sign of another format is HTML.
        """
        keywords = {"guard": guard, "max_chars": max_chars, "page_block": page_block, "judge": judge, **options}
        return cast(
            Result, self._pipe.request([self._request("clean", keywords, type=type, base_url=base_url, **content_of(html))])[0]
        )

    async def aclean(
        self, html: str | bytes, *, type: str | None = None, base_url: str | None = None, **options: Unpack[AllOptions]
    ) -> Result:
        """Do what `clean` does, for asyncio."""
        request = self._request("clean", {**options}, type=type, base_url=base_url, **content_of(html))
        return cast(Result, (await self._pipe.arequest([request]))[0])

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
        event = given(kind="reply" if tool is None else "tool_call", text=as_text(said), tool=tool)
        return cast("list[Alert]", self._ask("observe", events=[event])["alerts"])

    def user_said(self, message: str) -> None:
        """Note the URLs that the user typed, so that ``--urls seen`` admits them."""
        self._ask("observe", events=[{"kind": "user", "text": message}])

    def _clean_whole(self, content: str | bytes, kind: str, *, no_scan: bool) -> Result:
        """Serve the calls that return a bare value, and so must raise what a Result would report."""
        keywords = {"format": "text", "on_injection": "remove", "page_block": 0, "max_chars": 0, "content": "all"}
        request = self._request("clean", keywords, type=kind, **content_of(content))
        request["options"]["no_scan"] = no_scan
        result = cast(Result, self._pipe.request([request])[0])
        if result["blocked"] is not None:
            raise Blocked(result["blocked"], result.get("hint", ""))
        if "error" in result:
            raise Error(result["error"], result.get("hint", ""))
        if "detector-unavailable" in result["notices"]:
            raise Error("a detector failed, so the text was only partly checked")
        return result

    def _reads(self, urls: Iterable[str], keywords: dict[str, Any]) -> list[Message]:
        if isinstance(urls, str):
            raise TypeError("urls is a list of strings, not one string")
        return [self._request("read", keywords, url=url) for url in urls]

    def _request(self, op: str, keywords: dict[str, Any], **fields: object) -> Message:
        return reading(op, keywords, self._patterns() if callable(self._patterns) else self._patterns, **fields)

    def _ask(self, op: str, **fields: object) -> Any:
        return self._pipe.request([{"op": op, **given(**fields)}])[0]
