"""Runs jobs in a child process, each as far as its next fetch. The parent does all the I/O."""

from __future__ import annotations

import logging
from dataclasses import asdict
from typing import Any, NamedTuple

from blogcrawl.jobs.steps import Fetch, Job, Page
from blogcrawl.model import Post, Record
from blogcrawl.runner.frames import Answer, Message, post_fields, resource_in
from blogcrawl.runner.job_orders import ORDERS, Order, failure_from
from blogcrawl.runner.reading import internal_failure, read_page
from blogcrawl.runner.user_files import shared_rules_in, with_learned


def answerer(user_files: dict[str, str], learned_rules: Record) -> Answer:
    return _JobServer(user_files, learned_rules).answer


class _Running(NamedTuple):
    order: Order[Any]
    steps: Job[Any]
    home: str


class _Log(logging.Handler):
    """Keeps what is logged, for the parent's own log."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[tuple[str, int, str]] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.lines.append((record.name, record.levelno, self.format(record)))


class _JobServer:
    def __init__(self, user_files: dict[str, str], learned_rules: Record) -> None:
        self._rules = with_learned(shared_rules_in(user_files), learned_rules)
        self._running: dict[int, _Running] = {}
        self._fetches: dict[int, Fetch[Any]] = {}
        self._log = _Log()
        logging.basicConfig(
            handlers=[self._log], level=logging.INFO, format="%(message)s", force=True
        )

    def answer(self, message: Message) -> Message:
        """Given an order or a page: the job's new posts, and its next fetch or its end."""
        given, page = message.fields, None
        number = given["job"]
        if "order" in given:
            order = ORDERS[given["kind"]].from_dict(given["order"])
            self._running[number] = _Running(order, order.start(self._rules), given["home"])
        else:
            resource = resource_in(message) if "resource" in given else None
            page = Page(self._fetches.pop(number), resource, failure=failure_from(given))
            read_page(page)
        posts: list[Record] = []
        step = self._advance(number, page, posts)
        if "fetch" not in step:
            del self._running[number]
        lines, self._log.lines = self._log.lines, []
        return Message(step | {"posts": posts, "log": lines})

    def _advance(self, number: int, page: Page[Any] | None, posts: list[Record]) -> Record:
        job = self._running[number]
        try:
            step = job.steps.send(page)
            while isinstance(step, Post):
                posts.append(post_fields(step))
                step = next(job.steps)
        except StopIteration as end:
            return {"result": job.order.result_to_dict(end.value)}
        except Exception as error:
            return {"failure": asdict(internal_failure(error, job.home))}
        self._fetches[number] = step
        return {"fetch": {"url": step.url, "revalidate": step.revalidate}}
