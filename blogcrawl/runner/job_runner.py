"""Runs a job here, or in a child process. Either way its pages and posts pass through Scrapy."""

from __future__ import annotations

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict
from itertools import count
from typing import TypeVar

from scrapy.crawler import Crawler

from blogcrawl.extract.methods.rule import SharedRules
from blogcrawl.jobs.steps import Failure, Fetch
from blogcrawl.model import Record
from blogcrawl.runner.driver import fetch_page, or_failure, run_job, through_pipelines
from blogcrawl.runner.frames import Message, post_from, resource_message
from blogcrawl.runner.items import BlogPost
from blogcrawl.runner.job_orders import Order
from blogcrawl.runner.pool import Child, Pool
from blogcrawl.store import Blog

T = TypeVar("T")

_JOBS_FOR_A_CHILD = 6  # their pages last it while the parent labels and stores a batch


class JobRunner:
    def __init__(
        self, crawler: Crawler, rules: SharedRules, pool: Pool, children: int, setup: Message
    ) -> None:
        """`setup` gives a child the same `rules`. With no `children`, the jobs run here."""
        self._crawler, self._rules = crawler, rules
        self._pool, self._most_children, self._setup = pool, children, setup
        self._places = asyncio.Semaphore(children * _JOBS_FOR_A_CHILD)
        self._jobs: Counter[Child] = Counter()
        self._numbers = count()

    async def run(self, order: Order[T], blog: Blog) -> T | Failure:
        """Whatever goes wrong within the job is its Failure, and the crawl goes on."""
        if not self._most_children:
            return await run_job(self._crawler, order.start(self._rules), blog)
        async with self._place() as child:
            return await or_failure(self._drive(child, order, blog), blog)

    @asynccontextmanager
    async def _place(self) -> AsyncIterator[Child]:
        async with self._places:
            self._pool.grow(min(self._jobs.total() + 1, self._most_children))
            child = min(self._pool.children, key=self._jobs.__getitem__)
            child.set_up(self._setup)
            self._jobs[child] += 1
            try:
                yield child
            finally:
                self._jobs[child] -= 1

    async def _drive(self, child: Child, order: Order[T], blog: Blog) -> T | Failure:
        job = next(self._numbers)
        start = {"job": job, "kind": type(order).__name__, "order": order.to_dict()}
        reply = child.ask(Message(start | {"home": blog.home}))
        while True:
            step = (await asyncio.wrap_future(reply)).fields
            for name, level, line in step["log"]:
                logging.getLogger(name).log(level, "%s", line)
            if "fetch" in step:  # first, so that the child has work while the posts are stored
                reply = child.ask(await self._fetched(job, step["fetch"]))
            for post in map(post_from, step["posts"]):
                await through_pipelines(self._crawler, BlogPost(blog, post))
            if "result" in step:
                return order.result_from_dict(step["result"])
            if "failure" in step:
                return Failure(**step["failure"])

    async def _fetched(self, job: int, wanted: Record) -> Message:
        page = await fetch_page(self._crawler, Fetch(read=lambda _: None, **wanted))
        if page.resource:
            return resource_message(page.resource, job=job)
        return Message({"job": job, "failure": page.failure and asdict(page.failure)})
