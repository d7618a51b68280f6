"""A cluster's frontier. Whatever must be atomic is in steps.lua."""

from __future__ import annotations

import logging
import secrets
import threading
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from importlib.resources import files
from itertools import chain
from typing import Any, TypeVar

import orjson
from redis import Redis

from blogcrawl.errors import BlogcrawlError
from blogcrawl.frontier.base import Frontier, Json, Run, Status, Task, new_run_id
from blogcrawl.frontier.connection import key_prefix, redis_errors

logger = logging.getLogger(__name__)

T = TypeVar("T")

FORMAT = 1
_AT_ONCE = 5000
_PLANNED_SECONDS = 3600  # then the tasks of a plan that was never finished are dropped
_SEEDS_GRACE_SECONDS = 10
_WAITING = {
    b"busy": "an earlier run of this job is still going: waiting for it",
    b"seedless": "no run has begun yet: waiting for a worker that has the seeds",
}


class RedisFrontier(Frontier):
    """`own_last_run` is one whose output this worker never completed: it is joined again."""

    def __init__(
        self,
        client: Redis,
        job: str,
        worker: str,
        lease: float,
        start_urls: str = "blogs:start_urls",
        own_last_run: str = "",
    ) -> None:
        self.run = Run("", {})
        self.worker = worker
        self._client: Any = client
        self._job = job
        self._prefix = key_prefix(job)
        self._lease = lease
        self._start_urls = start_urls
        self._own_last_run = own_last_run
        self._session = secrets.token_hex(8)
        self._born = time.monotonic()
        self._waiting_for: bytes | None = None
        self._run_on_arrival: bytes | None = None
        parts = (files(__package__) / name for name in ("queue.lua", "steps.lua"))
        self._script = client.register_script("".join(part.read_text("utf-8") for part in parts))

    def join(self, arguments: Json, seeds: Sequence[str], run: str | None = None) -> Run | None:
        """The first worker's arguments stand, and later workers' seeds are added."""
        if self._run_on_arrival is None:
            self._run_on_arrival = self._latest_run()
        self._check_format()
        self.run = Run(run or "", {})
        given = orjson.dumps(arguments) if arguments or seeds else ""
        # Workers start at about the same time, and the one with the seeds should set the arguments.
        may_start = seeds or self._waited() > min(_SEEDS_GRACE_SECONDS, self._lease / 2)
        runs = (new_run_id() if may_start else "", self._own_last_run, self._run_on_arrival)
        reply = self._step("join", *runs, self._session, given, self._start_urls, *seeds)
        if isinstance(reply, bytes):
            self._wait_or_refuse(reply)
            return None
        self.run = Run(reply[0].decode(), orjson.loads(reply[1] or "{}"))
        return self.run

    def look_on(self, run: str | None = None) -> None:
        """Reads a run, by default the latest, without being one of its workers."""
        self.run = Run(run or self._latest_run().decode(), {})
        if not self._call("EXISTS", self._key("state")):
            raise BlogcrawlError(f"Redis holds no {f'run {run}' if run else 'run'} of {self._job}")

    def leave(self, delivered: bool) -> None:
        self._step("leave")
        if delivered:
            self._call("SADD", f"{self._prefix}delivered", f"{self.run.id} {self.worker}")

    def seeds(self, take_pushed: bool = False) -> list[str]:
        if take_pushed:
            self._step("take_pushed", self._start_urls)
        found = self._call("SMEMBERS", f"{self._prefix}seeds")
        return sorted(seed.decode(errors="replace") for seed in found)

    def lease(self, count: int, suspect: bool = True) -> list[Task]:
        tasks = []
        for name, payload, strikes, receipt in self._step("lease", count, int(suspect)):
            kind, _, key = name.decode().partition(":")
            tasks.append(
                Task(kind, key, orjson.loads(payload), None, int(strikes), receipt.decode())
            )
        return tasks

    def renew(self, holding: Collection[Task], report: Json) -> None:
        receipts = orjson.dumps({task.receipt: True for task in holding})
        if not self._step("renew", self._session, orjson.dumps(report), receipts):
            raise BlogcrawlError(
                f"a second worker has joined as {self.worker}:"
                " give each worker a state folder of its own, not a copy"
            )

    def finish(self, task: Task, result: Json, then: Sequence[Task] = ()) -> bool:
        if then:
            self._put_aside(self._key(f"planned:{task.receipt}"), then)
        outcome = (task.kind, task.key, orjson.dumps(result), len(then))
        return bool(self._step("finish", task.receipt, *outcome))

    def results(self, kind: str) -> Iterator[tuple[str, Json]]:
        return self._scan(self._key(f"results:{kind}"))

    def status(self) -> Status:
        fields = ("stage", "phase", "done", "left", "open")
        stage, phase, done, left, is_open = self._call("HMGET", self._key("state"), *fields)
        if stage is None:
            raise BlogcrawlError(
                f"Redis has lost run {self.run.id}: turn on its appendonly, and start again"
            )
        if is_open == b"0" and int(left):
            raise BlogcrawlError(
                f"run {self.run.id} was left unfinished, and a later one has begun"
            )
        return Status(int(stage), phase.decode(), int(done), int(left), is_open == b"0")

    def workers(self) -> dict[str, Json]:
        """Each worker's last report, and the `tasks` that it holds: None once it has gone."""
        seconds, _ = self._call("TIME")
        present = self._call("ZRANGEBYSCORE", self._key("workers"), seconds * 1000, "+inf")
        loads = dict(self._scan(self._key("loads")))
        return {
            name: report | {"tasks": loads.get(name) if name.encode() in present else None}
            for name, report in sorted(self._scan(self._key("reports")), key=lambda pair: pair[0])
        }

    def claim(self, site: str, ids: Sequence[str]) -> set[str]:
        claimed: set[str] = set()
        for some in _batches(ids):
            owners = self._step("claim", site, *some)
            claimed.update(i for i, owner in zip(some, owners, strict=True) if owner)
        return claimed

    def hold(self, name: str) -> None:
        self._call("HSET", f"{self._prefix}holders", name, self.worker)

    @contextmanager
    def kept_alive(self) -> Iterator[None]:
        is_over = threading.Event()

        def beat() -> None:
            while not is_over.wait(self._lease / 5):
                with suppress(BlogcrawlError):  # the worker's own next call meets it too
                    self._step("beat")

        threading.Thread(target=beat, daemon=True).start()
        try:
            yield
        finally:
            is_over.set()

    def _entries(self, topic: str, keys: Sequence[str] | None) -> Iterator[tuple[str, Json]]:
        if keys is None:
            yield from self._scan(f"{self._prefix}{topic}")
        for some in _batches(keys or ()):
            found = zip(some, self._call("HMGET", f"{self._prefix}{topic}", *some), strict=True)
            yield from ((key, orjson.loads(entry)) for key, entry in found if entry)

    def _set_entries(self, topic: str, entries: Mapping[str, Json]) -> None:
        for some in _batches(list(entries)):
            pairs = ((key, orjson.dumps(entries[key])) for key in some)
            self._call("HSET", f"{self._prefix}{topic}", *chain.from_iterable(pairs))

    def _has_delivered(self, run: str, worker: str) -> bool:
        return bool(self._call("SISMEMBER", f"{self._prefix}delivered", f"{run} {worker}"))

    def _put_aside(self, key: str, tasks: Sequence[Task]) -> None:
        self._call("UNLINK", key)
        for some in _batches(tasks):
            planned = (
                orjson.dumps((task.name, orjson.dumps(task.payload).decode(), task.near or ""))
                for task in some
            )
            self._call("RPUSH", key, *planned)
            self._call("EXPIRE", key, _PLANNED_SECONDS)

    def _latest_run(self) -> bytes:
        return self._call("HGET", f"{self._prefix}job", "run") or b""

    def _check_format(self) -> None:
        self._call("HSETNX", f"{self._prefix}job", "format", FORMAT)
        if (found := int(self._call("HGET", f"{self._prefix}job", "format"))) > FORMAT:
            raise BlogcrawlError(
                f"job {self._job} has format {found} and this version reads {FORMAT}:"
                " upgrade blogcrawl"
            )

    def _wait_or_refuse(self, reason: bytes) -> None:
        if reason == b"expired":
            raise BlogcrawlError(f"run {self.run.id} finished long ago, and its keys have expired")
        if reason == b"seedless" and self._waited() > self._lease:
            raise BlogcrawlError(f"job {self._job} has no seeds: give them to its first worker")
        if reason != self._waiting_for:
            logger.warning(_WAITING[reason])
        self._waiting_for = reason

    def _waited(self) -> float:
        return time.monotonic() - self._born

    def _key(self, name: str) -> str:
        return f"{self._prefix}run:{self.run.id}:{name}"

    def _scan(self, key: str) -> Iterator[tuple[str, Any]]:
        with redis_errors(self._client):
            for field, value in self._client.hscan_iter(key, count=500):
                yield field.decode(), orjson.loads(value)

    def _call(self, *command: object) -> Any:
        with redis_errors(self._client):
            return self._client.execute_command(*command)

    def _step(self, step: str, *arguments: str | bytes | int) -> Any:
        common = (self._prefix, self.run.id, self.worker, round(self._lease * 1000))
        with redis_errors(self._client):
            return self._script(args=(step, *common, *arguments))


def _batches(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[start : start + _AT_ONCE] for start in range(0, len(items), _AT_ONCE))
