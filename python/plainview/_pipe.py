"""A client of ``plainview pipe`` (docs/pipe.md)."""

from __future__ import annotations

import asyncio
import contextlib
import functools
import io
import itertools
import json
import os
import queue
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ._binary import find_binary
from ._errors import Blocked, Error, FetchError, SetupError

PROTOCOL = 1

PATIENCE = 15.0
"""A process that owes a reply, and is silent for this many seconds after a ping, is killed."""

GRACE = 5.0
"""The seconds that a process has to clean up before it is killed."""

Message = dict[str, Any]

_ERRORS = {"blocked": Blocked, "failed": FetchError, "setup": SetupError}


class Child:
    """One run of the process. Threads do its I/O, so an interrupted caller cannot cut a line short."""

    def __init__(self, args: Sequence[str], environment: dict[str, str]) -> None:
        self.environment = environment
        binary = find_binary()
        try:
            # Unbuffered files hold no lock that a fork could inherit. A session of its
            # own keeps Ctrl-C, which cancels one call, from ending the others.
            self.process = subprocess.Popen(
                [binary, "pipe", *args],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                bufsize=0,
                env=environment,
                start_new_session=True,
            )
        except OSError as error:
            raise SetupError(f"cannot run {binary}: {error.strerror}") from error
        assert self.process.stdin and self.process.stdout
        self._stdin, self._stdout = self.process.stdin, self.process.stdout
        self._ids = itertools.count(1)
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._waiting: dict[int, Callable[[Message], object]] = {}
        self._failure: Message | None = None
        self._lines_read = 0
        for loop in self._write, self._read:
            threading.Thread(target=loop, name="plainview", daemon=True).start()

    def is_running(self) -> bool:
        return self._failure is None and self.process.poll() is None

    def submit(self, request: Message, deliver: Callable[[Message], object]) -> int:
        """Send a request, and return its id. Another thread gives its reply to `deliver`."""
        with self._lock:
            request_id = next(self._ids)
            self._send({"id": request_id, **request})
            self._waiting[request_id] = deliver
            if self._failure:
                deliver(self._failure)
        return request_id

    @contextlib.contextmanager
    def awaiting(self, request_ids: Sequence[int]) -> Iterator[Callable[[], None]]:
        """Cancel the requests if the caller is interrupted. Yields what to call after each `PATIENCE` without a reply."""
        read_at_ping = None

        def prod() -> None:
            nonlocal read_at_ping
            if read_at_ping == self._lines_read:
                self._fail("the plainview process stopped answering")
                self.process.kill()
            read_at_ping = self._lines_read
            self._send({"id": 0, "op": "ping"})

        try:
            yield prod
        except BaseException:
            for request_id in request_ids:
                self._send({"op": "cancel", "target": request_id})
            raise
        finally:
            with self._lock:
                for request_id in request_ids:
                    del self._waiting[request_id]

    def retire(self) -> None:
        """Let the process answer what it was asked, and end."""
        self._outbox.put(None)

    def stop(self) -> None:
        """End the process, which first ends its browser and its guard."""
        self._fail("the gate was closed")
        self.process.terminate()
        try:
            self.process.wait(GRACE)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()

    def disown(self) -> None:
        """In a forked child, let go of the parent's process, so that it still ends with the parent."""
        self._stdin.close()
        self._stdout.close()
        self.process.returncode = 0

    def _send(self, request: Message) -> None:
        # A lone surrogate becomes the JSON escape for itself.
        self._outbox.put(json.dumps(request, ensure_ascii=False).encode("utf-8", "backslashreplace") + b"\n")

    def _write(self) -> None:
        # A broken pipe means that the process has ended, which the reader reports.
        with contextlib.suppress(OSError), self._stdin:
            for line in iter(self._outbox.get, None):
                rest = memoryview(line)
                while rest:
                    rest = rest[self._stdin.write(rest) :]

    def _read(self) -> None:
        with self._stdout:
            try:
                for line in io.BufferedReader(io.FileIO(self._stdout.fileno(), closefd=False)):
                    self._receive(json.loads(line))
            except (ValueError, LookupError, AttributeError):
                self._fail("the plainview process wrote something other than a reply")
                self.process.kill()
        self._fail(f"the plainview process ended with status {self.process.wait()}")

    def _receive(self, reply: Message) -> None:
        self._lines_read += 1
        if reply.get("protocol", PROTOCOL) != PROTOCOL:
            self._fail(f"the binary speaks protocol {reply['protocol']} and this package {PROTOCOL}: reinstall it", "setup")
        elif "id" in reply and reply["id"] is None:  # what stopped the process from starting
            self._fail(reply["error"]["message"], "setup")
        elif deliver := self._waiting.get(reply.get("id", 0)):
            deliver(reply)

    def _fail(self, message: str, kind: str = "ended") -> None:
        with self._lock:
            self._failure = self._failure or {"error": {"kind": kind, "message": message}}
            for deliver in self._waiting.values():
                deliver(self._failure)
        self.retire()


def _result_of(reply: Message) -> Any:
    if error := reply.get("error"):
        raise _ERRORS.get(error["kind"], Error)(error["message"], error.get("hint", ""))
    return reply["result"]


def _resolve(future: asyncio.Future[Message], reply: Message) -> None:
    def resolve() -> None:
        if not future.done():
            future.set_result(reply)

    with contextlib.suppress(RuntimeError):  # its loop has closed
        future.get_loop().call_soon_threadsafe(resolve)


class Pipe:
    """Starts the process when first needed, and again after it has died or Python has forked."""

    def __init__(self, args: Sequence[str]) -> None:
        self._args = list(args)
        self._lock = threading.Lock()
        self._child: Child | None = None
        _pipes.add(self)

    def request(self, requests: Sequence[Message]) -> list[Any]:
        """Run requests concurrently. Return their results in order, or raise the first error."""
        inboxes: list[queue.SimpleQueue[Message]] = [queue.SimpleQueue() for _ in requests]
        results: list[Any] = []
        with self._submit(requests, [inbox.put for inbox in inboxes]) as prod:
            while len(results) < len(requests):
                try:
                    results.append(_result_of(inboxes[len(results)].get(timeout=PATIENCE)))
                except queue.Empty:
                    prod()
        return results

    async def arequest(self, requests: Sequence[Message]) -> list[Any]:
        """Do what `request` does, without holding a thread. Cancelling the task cancels the work."""
        replies: list[asyncio.Future[Message]] = [asyncio.get_running_loop().create_future() for _ in requests]
        with self._submit(requests, [functools.partial(_resolve, reply) for reply in replies]) as prod:
            while replies and (await asyncio.wait(replies, timeout=PATIENCE))[1]:
                prod()
        return [_result_of(reply.result()) for reply in replies]

    def _submit(
        self, requests: Sequence[Message], deliverers: Sequence[Callable[[Message], object]]
    ) -> contextlib.AbstractContextManager[Callable[[], None]]:
        with self._lock:
            child = self._current_child()
            return child.awaiting([child.submit(request, deliver) for request, deliver in zip(requests, deliverers)])

    def close(self) -> None:
        with self._lock:
            child, self._child = self._child, None
        if child:
            child.stop()

    def __del__(self) -> None:
        if self._child and not sys.is_finalizing():
            self._child.retire()

    def _current_child(self) -> Child:
        # The process reads its settings from the environment, and the secrets
        # that no URL may carry. Those that were set after it began count too.
        environment = dict(os.environ)
        if self._child and not (self._child.is_running() and self._child.environment == environment):
            self._child.retire()
            self._child = None
        self._child = self._child or Child(self._args, environment)
        return self._child

    def _after_fork(self) -> None:
        self._lock = threading.Lock()
        if self._child:
            self._child.disown()
            self._child = None


_pipes: weakref.WeakSet[Pipe] = weakref.WeakSet()


def _after_fork() -> None:
    for pipe in _pipes:
        pipe._after_fork()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_after_fork)
