"""Child processes, each of which answers messages in the order that they were sent."""

from __future__ import annotations

import os
import subprocess
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from threading import Lock, Thread
from typing import IO, Self

from blogcrawl.errors import BlogcrawlError
from blogcrawl.runner.frames import Answer, Message, frame, read_frame

_MOST_PROCESSES = 8  # the parent cannot keep more of them busy
_QUEUED_FOR_A_CHILD = 8  # enough to last while the parent reads a slow page itself


class ChildError(BlogcrawlError):
    """A child process could not start, or has died."""


def usable_cores() -> int:
    """The default number of processes."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # a container's share
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores, -(-quota // period))
    return min(cores, _MOST_PROCESSES)


def child_environment() -> dict[str, str]:
    """A child must find this blogcrawl, and the user's own components."""
    paths = os.pathsep.join(path or str(Path.cwd()) for path in sys.path)
    return os.environ | {"PYTHONPATH": paths}


class Child:
    """Threads serve its pipes, so that no call waits, and because Windows cannot poll a pipe."""

    def __init__(self, module: str) -> None:
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "blogcrawl.runner.child", module],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=child_environment(),
                # Ctrl-C is for the parent alone, which then ends its children.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            raise _failure(f"cannot be started ({error.strerror})") from error
        self._unsent: SimpleQueue[bytes] = SimpleQueue()
        self._unanswered: deque[Future[Message]] = deque()
        self._lock = Lock()
        self._setup: tuple[Message, Future[Message]] | None = None
        self._error: ChildError | None = None
        self._threads = [
            Thread(target=self._write, args=[self._process.stdin], daemon=True),
            Thread(target=self._read, args=[self._process.stdout], daemon=True),
        ]
        for thread in self._threads:
            thread.start()

    @property
    def load(self) -> int:
        return len(self._unanswered)

    def set_up(self, setup: Message) -> Future[Message]:
        """Sends it unless it is the one in force. The answer comes when the child is ready."""
        if not self._setup or self._setup[0] is not setup:
            self._setup = setup, self.ask(setup)
        return self._setup[1]

    def ask(self, message: Message) -> Future[Message]:
        reply: Future[Message] = Future()
        reply.set_running_or_notify_cancel()  # what is sent cannot be taken back
        with self._lock:
            if self._error:
                reply.set_exception(self._error)
            else:
                self._unanswered.append(reply)
                self._unsent.put(frame(message))
        return reply

    def close(self) -> None:
        self._process.kill()
        self._unsent.put(b"")
        for thread in self._threads:
            thread.join()

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:  # the reader tells of its death
            for data in iter(self._unsent.get, b""):
                pipe.write(data)
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        try:
            with suppress(EOFError), pipe:
                while True:
                    message = read_frame(pipe)
                    self._unanswered.popleft().set_result(message)
        finally:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(1)
            self._process.kill()
            status = self._process.wait()
            cause = f"was ended by signal {-status}" if status < 0 else f"failed (status {status})"
            with self._lock:
                self._error = _failure(cause)
            while self._unanswered:
                self._unanswered.popleft().set_exception(self._error)


def _failure(cause: str) -> ChildError:
    return ChildError(f"a child process {cause}: try again, perhaps with --processes 1")


class Pool:
    """Its children import `module` at once, and may be given one kind of work after another."""

    def __init__(self, module: str) -> None:
        self._module = module
        self.children: list[Child] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def grow(self, size: int) -> None:
        while len(self.children) < size:
            self.children.append(Child(self._module))

    def answers(
        self, setup: Message, messages: Iterable[Message], answer: Answer
    ) -> Iterator[Message]:
        """In order. This process gives the `answer` itself whenever no child is free to."""
        window: deque[Future[Message]] = deque()
        try:
            for message in messages:
                if child := self._free_child(setup):
                    window.append(child.ask(message))
                else:
                    own: Future[Message] = Future()
                    own.set_result(answer(message))
                    window.append(own)
                most = 4 * _QUEUED_FOR_A_CHILD * len(self.children)
                while window and (window[0].done() or len(window) > most):
                    yield window.popleft().result()
        except ChildError:
            raise
        except Exception:  # what came before it is still owed
            yield from (reply.result() for reply in window)
            raise
        yield from (reply.result() for reply in window)

    def close(self) -> None:
        while self.children:
            self.children.pop().close()

    def _free_child(self, setup: Message) -> Child | None:
        for child in sorted(self.children, key=lambda child: child.load):
            if child.set_up(setup).done() and child.load < _QUEUED_FOR_A_CHILD:
                return child
        return None
