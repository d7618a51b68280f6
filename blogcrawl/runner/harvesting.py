"""Harvests a blog on this worker, and stores what the harvest says about it."""

from __future__ import annotations

import asyncio
import time
from dataclasses import asdict, replace
from itertools import filterfalse
from urllib.parse import urljoin
from weakref import WeakValueDictionary

from blogcrawl.extract.wishes import RobotsWishes
from blogcrawl.frontier import Json
from blogcrawl.jobs.steps import Failure, Harvested, Limits
from blogcrawl.net.archives.base import page_list_url
from blogcrawl.net.download import download
from blogcrawl.runner.context import Crawl
from blogcrawl.runner.forgetting import without_forgotten
from blogcrawl.runner.job_orders import HarvestOrder
from blogcrawl.runner.outcomes import SET_ASIDE, SET_ASIDE_STRIKES, Outcomes
from blogcrawl.runner.planning import HARVEST
from blogcrawl.runner.report import iso_time
from blogcrawl.runner.reports import without_posts
from blogcrawl.runner.succession import settle_succession, succession_warnings
from blogcrawl.store import Blog, Fate
from blogcrawl.store.memories import NOT_POSTS

_FACTS = ("title", "engine", "feed", "partial", "cap", "problems", "warnings")


class Harvester:
    def __init__(self, crawl: Crawl) -> None:
        self._crawl = crawl
        self._store = crawl.store
        self._outcomes = Outcomes(crawl, HARVEST)
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def harvest(self, blog: Blog, strikes: int = 0, reuse: str | None = None) -> Json:
        """Returns the outcome, once the blog's posts are stored."""
        async with self._locks.setdefault(blog.key, asyncio.Lock()):
            if (outcome := self._outcomes.get(blog.key, reuse)) is not None:
                return outcome
            former = self._store.memories.former_site(blog.key)
            harvested = await self._run(blog, former, strikes)
            wishes = await self._robots_wishes(blog)
            self._crawl.intake.flush()
            # A cluster's acknowledgement is in another database, and must not outlive the posts.
            store = self._store
            with store.durable_transaction() if self._crawl.is_shared else store.transaction():
                if former and harvested.memory and not harvested.failure:
                    named = replace(blog, title=harvested.title or blog.title)
                    settle_succession(store, former, named, harvested.moved)
                if wishes:
                    store.posts.set_robots_opt_outs(blog.key, wishes.opt_outs)
                return self._store_outcome(blog.key, harvested)

    def after(self, blog: Blog, outcome: Json) -> Blog:
        """The blog as its harvest has found it."""
        blog = replace(blog, **{name: outcome[name] for name in _FACTS if outcome[name]})
        blog.warnings = [*blog.warnings, *succession_warnings(self._store, blog.key)]
        blog.removed = self._store.posts.count_removed(blog.key)
        if outcome["run"] == self._crawl.frontier.run.id:
            blog.newly_removed = outcome["removed"]
        if blog.fate is Fate.FAILED:
            return blog
        if outcome["failure"]:
            return replace(blog, fate=Fate.FAILED, reason=outcome["failure"]["reason"])
        if blog.doubt and not self._store.posts.listed(blog.key, limit=1):
            return without_posts(blog)
        return blog

    async def _run(self, blog: Blog, former: str | None, strikes: int) -> Harvested:
        memory = self._outcomes.memory(blog.key)
        if blog.fate is Fate.FAILED and (blog.is_down or not memory):
            return Harvested()  # its stored posts stand
        if strikes >= SET_ASIDE_STRIKES:
            return Harvested(failure=SET_ASIDE)
        crawl, arguments = self._crawl, self._crawl.arguments
        limits = Limits(
            max_posts=0 if blog.is_seed else arguments.max_posts,
            since=arguments.since,
            refresh=arguments.refresh or arguments.offline,
            offline=arguments.offline or bool(arguments.archive),
            with_pages=blog.is_seed,
            render=arguments.render,
        )
        former_memory = self._outcomes.memory(former) if former else {}
        sitemaps = [page_list_url(blog.home)] if arguments.archive else []
        order = HarvestOrder(blog.home, limits, memory, blog.feed, former_memory, sitemaps)
        harvested = await crawl.jobs.run(order, blog)
        return Harvested(failure=harvested) if isinstance(harvested, Failure) else harvested

    async def _robots_wishes(self, blog: Blog) -> RobotsWishes | None:
        """None where today's robots.txt is not known. This run has cached it, if it was there."""
        crawl, agent = self._crawl, self._crawl.politeness.robots_agent
        if blog.is_down or crawl.arguments.archive or not crawl.politeness.obeys_robots:
            return None
        found = await download(crawl.crawler, urljoin(blog.home, "/robots.txt"))
        if not isinstance(found, Failure):
            return RobotsWishes(found.body, agent)
        return RobotsWishes(b"", agent) if found.status and not found.temporary else None

    def _store_outcome(self, site: str, harvested: Harvested) -> Json:
        store = self._store
        store.pages.put(site, filterfalse(store.forgotten.has_post, harvested.pages))
        store.posts.unlist(site, harvested.not_posts)
        if harvested.not_posts and self._crawl.is_shared:  # the collector must delete them too
            ids = {*store.memories.get(NOT_POSTS, site).get("ids", ()), *harvested.not_posts}
            store.memories.put(NOT_POSTS, site, {"ids": sorted(ids)})
        outcome = {name: getattr(harvested, name) for name in (*_FACTS, "rules")} | {
            "run": self._crawl.frontier.run.id,
            "failure": harvested.failure and asdict(harvested.failure),
            "removed": store.posts.mark_removed(site, harvested.removed, iso_time(time.time())),
        }
        self._outcomes.put(site, without_forgotten(store, site, harvested.memory), outcome)
        return outcome
