"""The three kinds of task. Each ends by acknowledging itself, once its results are stored."""

from __future__ import annotations

from dataclasses import asdict, replace

from blogcrawl.crawl.community import blog_from, report_of
from blogcrawl.crawl.context import RULES, Crawl
from blogcrawl.crawl.delivery import Delivery
from blogcrawl.crawl.driver import run_job, through_pipelines
from blogcrawl.crawl.planning import HARVEST, HARVESTING, SCOUT, Stage, Survey
from blogcrawl.frontier import PLAN, Json, Task
from blogcrawl.jobs.harvest import harvest
from blogcrawl.jobs.scout import scout
from blogcrawl.jobs.steps import Failure, Harvested, Lead, Limits, Memory, Scouted
from blogcrawl.pipelines.items import Flush, Graph
from blogcrawl.store import Blog, Fate

_SET_ASIDE_STRIKES = 4
_SET_ASIDE = Failure(f"set aside: {_SET_ASIDE_STRIKES} workers died while they held it")


class Tasks:
    def __init__(self, crawl: Crawl, delivery: Delivery) -> None:
        self._crawl = crawl
        self._store = crawl.store
        self._delivery = delivery

    async def run(self, task: Task) -> None:
        await {PLAN: self._plan, SCOUT: self._scout, HARVEST: self._harvest}[task.kind](task)

    def record(self, survey: Survey) -> None:
        """Puts the whole run's sites and links into this worker's store."""
        with self._store.transaction():
            self._store.sites.put(survey.blogs())
            self._store.sites.replace_edges(survey.community.edges())

    async def _plan(self, task: Task) -> None:
        crawl = self._crawl
        await crawl.ask(crawl.frontier.seeds, True)
        survey = await crawl.ask(Survey.of, crawl.frontier)
        stage, tasks = survey.next_scouts(crawl.arguments)
        if not tasks:
            if not survey.is_ranked:
                survey = replace(survey, stage=await self._rank(survey))
                self.record(survey)
            tasks = survey.next_harvests()
            stage = survey.stage if tasks else replace(survey.stage, phase="finished")
        await crawl.ask(crawl.frontier.finish, task, asdict(stage), tasks)

    async def _rank(self, survey: Survey) -> Stage:
        blogs = survey.community.blogs
        seeds = {name for name, site in blogs.items() if site.is_seed}
        graph = Graph(survey.community.edges(), blogs.keys(), seeds)
        await through_pipelines(self._crawl.crawler, graph)
        scores = {name: list(pair) for name, pair in graph.scores.items()}
        depth = self._crawl.arguments.depth
        return Stage(HARVESTING, depth, len(survey.seeds), scores, sorted(graph.kept))

    async def _scout(self, task: Task) -> None:
        crawl, depth = self._crawl, task.payload["depth"]
        memory, report = self._recall(task)
        if report is None:
            scouted = await self._run_scout(task, memory)
            report = report_of(scouted, is_seed=depth == 0)
            blog = replace(blog_from(report, depth, depth == 0), run=crawl.frontier.run.id)
            if known := self._store.sites.get(blog.key):
                blog.authority, blog.hub = known.authority, known.hub  # until the new ranking
            with self._store.transaction():
                self._store.sites.put([blog])
                self._note(task, scouted.memory or memory, report)
        crawl.progress.sites += await crawl.ask(crawl.frontier.finish, task, report)

    async def _run_scout(self, task: Task, memory: Memory) -> Scouted:
        crawl, lead = self._crawl, Lead(task.key, task.payload["url"])
        is_seed = task.payload["depth"] == 0
        job = scout(
            lead,
            memory,
            is_seed=is_seed,
            follow_links=crawl.arguments.depth > 0,
            book=crawl.rules,
        )
        unranked = Blog(lead.key, lead.url, Fate.SCOUTED)
        is_set_aside = task.strikes >= _SET_ASIDE_STRIKES
        scouted = _SET_ASIDE if is_set_aside else await run_job(crawl.crawler, job, unranked)
        if isinstance(scouted, Failure):
            scouted = Scouted(lead.key, lead.url, failure=scouted)
        if scouted.failure and self._store.posts.listed(scouted.key, limit=1):
            scouted.is_blog = True
        return scouted

    async def _harvest(self, task: Task) -> None:
        crawl, blog = self._crawl, Blog.from_dict(task.payload)
        self._store.sites.put([blog])
        memory, outcome = self._recall(task)
        if outcome is None:
            harvested = await self._run_harvest(task, blog, memory)
            await through_pipelines(crawl.crawler, Flush())
            # A cluster's acknowledgement is in another database, and must not outlive the posts.
            with self._store.durable_transaction() if crawl.job else self._store.transaction():
                self._store.posts.remove(blog.key, harvested.gone)
                outcome = {"blog": asdict(self._after(harvested, blog)), "rules": harvested.rules}
                self._note(task, harvested.memory or memory, outcome)
        blog = Blog.from_dict(outcome["blog"])
        self._store.sites.put([blog])
        if outcome["rules"]:
            await crawl.ask(crawl.frontier.remember, RULES, blog.key, outcome["rules"])
        await self._delivery.deliver(blog)
        result = {"blog": outcome["blog"], "worker": crawl.frontier.worker}
        await crawl.ask(crawl.frontier.finish, task, result)

    async def _run_harvest(self, task: Task, blog: Blog, memory: Memory) -> Harvested:
        if blog.fate is Fate.FAILED:  # it is down today, and its stored posts stand
            return Harvested()
        if task.strikes >= _SET_ASIDE_STRIKES:
            return Harvested(failure=_SET_ASIDE)
        job = harvest(blog.home, self._limits(blog.is_seed), memory, self._crawl.rules, blog.feed)
        harvested = await run_job(self._crawl.crawler, job, blog)
        return Harvested(failure=harvested) if isinstance(harvested, Failure) else harvested

    def _after(self, harvested: Harvested, blog: Blog) -> Blog:
        blog = replace(
            blog, partial=harvested.partial, cap=harvested.cap, problems=harvested.problems
        )
        if harvested.failure:
            return replace(blog, fate=Fate.FAILED, reason=harvested.failure.reason)
        if blog.fate is Fate.FAILED:
            return blog
        if blog.reason and not self._store.posts.listed(blog.key, limit=1):
            return replace(blog, fate=Fate.NOT_A_BLOG)  # scouting was right to doubt this seed
        return replace(blog, reason=None)

    def _limits(self, is_seed: bool) -> Limits:
        arguments = self._crawl.arguments
        refresh = arguments.refresh or arguments.offline
        return Limits(0 if is_seed else arguments.max_posts, arguments.since, refresh)

    def _recall(self, task: Task) -> tuple[Memory, Json | None]:
        """The job's memory, and its outcome where it has already ended here in this run."""
        noted = self._store.note(task.name) or {"memory": {}, "run": None}
        return noted["memory"], noted["outcome"] if noted["run"] == self._run() else None

    def _note(self, task: Task, memory: Memory, outcome: Json) -> None:
        self._store.set_note(task.name, {"run": self._run(), "memory": memory, "outcome": outcome})

    def _run(self) -> list[str | None]:
        return [self._crawl.job, self._crawl.frontier.run.id]
