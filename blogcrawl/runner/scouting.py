"""Scouts a site on this worker, and stores what was found."""

from __future__ import annotations

from dataclasses import replace

from blogcrawl.frontier import Json, Task
from blogcrawl.jobs.scout import Findings
from blogcrawl.jobs.steps import Failure, Lead, Memory
from blogcrawl.runner.context import Crawl
from blogcrawl.runner.job_orders import ScoutOrder
from blogcrawl.runner.outcomes import SET_ASIDE, SET_ASIDE_STRIKES, Outcomes
from blogcrawl.runner.planning import SCOUT
from blogcrawl.runner.reports import blog_from, report_of
from blogcrawl.store import Blog, Fate


async def scout_site(crawl: Crawl, task: Task) -> Json:
    """Returns the site's report."""
    store, outcomes = crawl.store, Outcomes(crawl, SCOUT)
    if (report := outcomes.get(task.key, task.payload.get("reuse"))) is not None:
        return report
    depth = task.payload["depth"]
    found = await _findings(crawl, task, outcomes.memory(task.key))
    report = report_of(found, is_seed=depth == 0)
    if not store.forgotten.covers_key(found.key):
        with store.transaction():
            blog = blog_from(report, depth, depth == 0)
            crawl.sites.put([replace(blog, run=crawl.frontier.run.id)])
            if not found.failure:
                store.memories.note_destination(task.key, found.key)
            outcomes.put(task.key, found.memory, report)
    return report


async def _findings(crawl: Crawl, task: Task, memory: Memory) -> Findings:
    lead, arguments = Lead(task.key, task.payload["url"]), crawl.arguments
    found: Findings | Failure = SET_ASIDE
    if task.strikes < SET_ASIDE_STRIKES:
        is_seed, follow_links = task.payload["depth"] == 0, arguments.depth > 0
        order = ScoutOrder(lead, memory, is_seed, follow_links, arguments.topic)
        found = await crawl.jobs.run(order, Blog(lead.key, lead.url, Fate.SCOUTED))
    if isinstance(found, Failure):
        found = Findings(lead.key, lead.url, failure=found)
    if found.failure and crawl.store.posts.listed(found.key, limit=1):
        found.is_blog = True
    return found
