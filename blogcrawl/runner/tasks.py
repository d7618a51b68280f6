"""The three kinds of task. A task is acknowledged only once what it found is stored."""

from __future__ import annotations

from collections import deque
from dataclasses import asdict, replace

from blogcrawl.frontier import PLAN, Json, Task
from blogcrawl.runner.context import RULES, Crawl
from blogcrawl.runner.delivery import Delivery
from blogcrawl.runner.harvesting import Harvester
from blogcrawl.runner.planner import Planner
from blogcrawl.runner.planning import HARVEST, SCOUT
from blogcrawl.runner.recording import record_state
from blogcrawl.runner.reports import blog_from, harvested_links
from blogcrawl.runner.scouting import scout_site
from blogcrawl.runner.shipping import Shipper
from blogcrawl.store import Blog, Fate


class Tasks:
    def __init__(self, crawl: Crawl, delivery: Delivery, shipper: Shipper | None) -> None:
        self._crawl = crawl
        self._delivery = delivery
        self._shipper = shipper
        self._harvester = Harvester(crawl)
        self.done: list[tuple[Task, Json]] = []  # with their results, and still leased
        self._new_rules: Json = {}  # by site
        self.sure_blogs: deque[Blog] = deque()

    async def run(self, task: Task) -> None:
        if task.kind == PLAN:
            await self._plan(task)
        else:
            result = await (self._scout if task.kind == SCOUT else self._harvest)(task)
            self.done.append((task, result))

    async def acknowledge(self) -> None:
        """Hands in the results of all that are done, in one call."""
        crawl, done = self._crawl, list(self.done)
        rules, self._new_rules = self._new_rules, {}
        if rules:
            await crawl.call_frontier(crawl.frontier.remember, RULES, rules)
        accepted = await crawl.call_frontier(crawl.frontier.finish_all, done) if done else []
        crawl.progress.sites += sum(task.kind == SCOUT for task in accepted)
        del self.done[: len(done)]

    async def harvest_early(self, blog: Blog) -> None:
        """A seed is sure to be kept, so a slow site that delays the ranking need not delay it.

        Its task will find the work done. In a cluster that task may go to another worker.
        """
        await self._harvester.harvest(blog)

    async def _plan(self, task: Task) -> None:
        crawl = self._crawl
        if self._shipper:
            await self._shipper.recover_lost_blogs()
        if (state := await Planner(crawl).plan(task)).is_ranked:
            record_state(crawl.store, crawl.sites, state)

    async def _scout(self, task: Task) -> Json:
        crawl = self._crawl
        report = await scout_site(crawl, task)
        if task.key in crawl.guarded_seeds:
            await crawl.call_frontier(crawl.frontier.hold, f"{HARVEST}:{report['key']}")
        is_sure = report["is_seed"] and not (report["failure"] or crawl.refusal(report["home"]))
        if is_sure and not crawl.is_shared and "reuse" not in task.payload:
            self.sure_blogs.append(replace(blog_from(report, 0, is_seed=True), fate=Fate.KEPT))
        return report

    async def _harvest(self, task: Task) -> Json:
        crawl, payload = self._crawl, dict(task.payload)
        reuse, blog = payload.pop("reuse", None), Blog.from_dict(payload)
        crawl.sites.put([blog])
        outcome = await self._harvester.harvest(blog, task.strikes, reuse)
        blog = self._harvester.after(blog, outcome)
        if crawl.arguments.images:
            from blogcrawl.runner.images import store_images  # slow to import

            blog.images = await store_images(crawl, blog)
        crawl.sites.put([blog])
        if outcome["rules"] and outcome["rules"] != crawl.learned_rules.get(blog.key):
            self._new_rules[blog.key] = outcome["rules"]
        await self._delivery.deliver(blog)
        if self._shipper:
            await self._shipper.ship(blog)
        return self._result(blog)

    def _result(self, blog: Blog) -> Json:
        store, arguments = self._crawl.store, self._crawl.arguments
        return {
            "blog": asdict(blog),
            "worker": self._crawl.frontier.worker,
            "links": harvested_links(store, blog.key) if arguments.depth else {},
            # With `since`, a blog that has no newer post has none in the store.
            "is_empty": not (arguments.since or store.posts.listed(blog.key, limit=1)),
        }
