"""A client of ``plainview pipe`` (docs/pipe.md)."""

from __future__ import annotations

import contextlib
import io
import itertools
import json
import os
import queue
import subprocess
import sys
import threading
import weakref
from collections.abc import Sequence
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
        self._waiting: dict[int, queue.SimpleQueue[Message]] = {}
        self._failure: Message | None = None
        self._lines_read = 0
        for loop in self._write, self._read:
            threading.Thread(target=loop, name="plainview", daemon=True).start()

    def is_running(self) -> bool:
        return self._failure is None and self.process.poll() is None

    def submit(self, request: Message) -> tuple[int, queue.SimpleQueue[Message]]:
        """Send a request, and return its id and where its reply will arrive."""
        inbox: queue.SimpleQueue[Message] = queue.SimpleQueue()
        with self._lock:
            request_id = next(self._ids)
            self._send({"id": request_id, **request})
            self._waiting[request_id] = inbox
            if self._failure:
                inbox.put(self._failure)
        return request_id, inbox

    def wait(self, request_id: int, inbox: queue.SimpleQueue[Message]) -> Message:
        """Return a request's reply, or cancel it if the caller is interrupted."""
        read_at_ping = None
        try:
            while True:
                with contextlib.suppress(queue.Empty):
                    return inbox.get(timeout=PATIENCE)
                if read_at_ping == self._lines_read:
                    self._fail("the plainview process stopped answering")
                    self.process.kill()
                read_at_ping = self._lines_read
                self._send({"id": 0, "op": "ping"})
        except BaseException:
            self._send({"op": "cancel", "target": request_id})
            raise
        finally:
            with self._lock:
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
        elif inbox := self._waiting.get(reply.get("id", 0)):
            inbox.put(reply)

    def _fail(self, message: str, kind: str = "ended") -> None:
        with self._lock:
            self._failure = self._failure or {"error": {"kind": kind, "message": message}}
            for inbox in self._waiting.values():
                inbox.put(self._failure)
        self.retire()


class Pipe:
    """Starts the process when first needed, and again after it has died or Python has forked."""

    def __init__(self, args: Sequence[str]) -> None:
        self._args = list(args)
        self._lock = threading.Lock()
        self._child: Child | None = None
        _pipes.add(self)

    def request(self, request: Message) -> Any:
        """Return a request's result, or raise its error."""
        with self._lock:
            child = self._current_child()
            ticket = child.submit(request)
        reply = child.wait(*ticket)
        if error := reply.get("error"):
            raise _ERRORS.get(error["kind"], Error)(error["message"], error.get("hint", ""))
        return reply["result"]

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
