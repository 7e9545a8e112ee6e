"""The exceptions. No server chose any of their words, so a model may see them."""

from __future__ import annotations


class Error(Exception):
    """The base of all others, and by itself a bad argument or a process that died."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.hint = hint
        """What to do about it, or an empty string."""


class Blocked(Error):
    """A refusal by policy, by a verdict on the page, or by a limit."""


class FetchError(Error, OSError):
    """A request that was allowed, and failed."""


class SetupError(Error, ValueError):
    """A setting or pattern is wrong, or the binary or a requested detector cannot start."""
