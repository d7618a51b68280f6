"""What the parts of one worker share, from before its first request until its exit."""

from __future__ import annotations

import logging
import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from scrapy.crawler import Crawler

from blogcrawl.errors import BlogcrawlError
from blogcrawl.frontier import Json
from blogcrawl.jobs.leads import seed_lead
from blogcrawl.net.politeness import Politeness
from blogcrawl.runner.arguments import Arguments, checked_name
from blogcrawl.runner.choices import EXCLUDED, Choices
from blogcrawl.runner.configuration import configure
from blogcrawl.runner.frames import setup_message
from blogcrawl.runner.job_pool import JOB_SERVER, children_wanted
from blogcrawl.runner.job_runner import JobRunner
from blogcrawl.runner.membership import Membership
from blogcrawl.runner.planning import SCOUT
from blogcrawl.runner.pool import Pool
from blogcrawl.runner.recording import provenance_of
from blogcrawl.runner.seeding import public_seed, seed_urls_in
from blogcrawl.runner.user_files import check_output, read_user_files, shared_rules_in, with_learned
from blogcrawl.runner.verdict import FORGOTTEN, is_of_use
from blogcrawl.seeds import read_seeds
from blogcrawl.sentiment.coverage import model_names
from blogcrawl.store import Progress, Store
from blogcrawl.store.cache import PageCache
from blogcrawl.store.database import storage_errors
from blogcrawl.store.intake import Intake
from blogcrawl.store.lock import lock
from blogcrawl.store.progress import DEFAULT_JOB
from blogcrawl.store.sites import Sites
from blogcrawl.workbench.models import load_labeller

logger = logging.getLogger(__name__)

RULES = "rules"


class Crawl:
    """Building one checks all that the user gave, before any output is touched."""

    def __init__(self, crawler: Crawler, given: Mapping[str, Any], pool: Pool) -> None:
        self.crawler, self._pool = crawler, pool
        settings = crawler.settings
        texts = configure(settings, {name: str(value) for name, value in given.items()})
        self.is_shared = bool(settings["REDIS_URL"])
        self.job, self.run = _names(texts, settings["BLOGCRAWL_JOB"], self.is_shared)
        seeds = given.get("seeds") or []
        seeds = [seeds] if isinstance(seeds, str) else seeds
        self._own_seeds = _seeds(seeds, is_needed=not self.is_shared)
        self.seed_urls = list(self._own_seeds)
        # Credentials are not shared, so only this worker can read these.
        self.guarded_seeds = {seed_lead(u).key for u in self._own_seeds if urlsplit(u).username}
        self.seed_hosts: set[str] = set()
        texts.pop("seeds", None)
        self.arguments = Arguments.parse(texts)
        self.choices = Choices()
        self.labeller = load_labeller(self.arguments.model)
        lists = f"{texts.get('include', '')}\n{texts.get('exclude', '')}".splitlines()
        names = [*seeds, *lists, *model_names(self.arguments.model)]
        self.input_files = list(filter(os.path.isfile, map(os.path.expanduser, names)))
        folder = Path(settings["BLOGCRAWL_DATA"])
        report = settings["BLOGCRAWL_REPORT"]
        self.report_file = Path(report).expanduser() if report else None
        if self.report_file:
            with storage_errors(f"the report {report}"):
                check_output(self.report_file, folder, self.input_files)
        self._user_files = read_user_files(folder)
        self._rules = shared_rules_in(self._user_files)
        self.learned_rules: Json = {}  # by site, in the job's earlier runs
        self.store = Store.open(folder)
        self._lock = lock(folder)
        self.intake = Intake(self.store)
        self.cache = PageCache(folder)
        self.politeness = Politeness.from_settings(settings)
        terms = {
            "politeness": self.politeness.to_dict(),
            "lease": settings.getfloat("BLOGCRAWL_LEASE"),
        }
        self.membership = Membership(self.store, settings, self.job, terms)
        self.frontier, self.call_frontier = self.membership.frontier, self.membership.call_frontier
        self.progress = Progress("", time.time(), time.time(), job=self.job)
        self.run_number = -1  # none until it has joined
        self.error: BlogcrawlError | None = None
        self.is_scratch = False  # only its store is wanted, so no record is delivered
        self.is_finished = False
        self.verdict: BlogcrawlError | None = None  # on a run that finished, but badly
        self.outputs: list[str] = []  # the names of those that were written
        self.report: Json = {}  # once it has ended

    async def join(self) -> bool:
        """False means: ask again shortly."""
        own = self.arguments.to_texts()
        seeds = list(map(public_seed, self._own_seeds))
        for key in self.guarded_seeds:
            await self.call_frontier(self.frontier.hold, f"{SCOUT}:{key}")
        if not await self.membership.join(own, seeds, self.run):
            return False
        self._adopt(Arguments.parse(self.frontier.run.arguments))
        if agreed := self.frontier.run.terms.get("politeness"):
            self.politeness = self.politeness.at_least(Politeness.from_dict(agreed))
        self.choices = await self.call_frontier(Choices.adopt, self.frontier)
        self.learned_rules = await self.call_frontier(self.frontier.recall, RULES)
        self.jobs = self._job_runner()
        self.progress.run, self.progress.arguments = self.frontier.run.id, self.arguments.to_texts()
        if (earlier := self.store.progress(self.job)) and earlier.run == self.progress.run:
            self.progress.sites = earlier.sites  # a resumed run does not scout them again
        self.progress.is_reranked = bool(self.choices.reuse)
        self.run_number = self.store.runs.save(self.progress)
        await self.learn_seeds()
        return True

    @property
    def sites(self) -> Sites:
        """This run's. The job shows them once the run has succeeded."""
        return Sites(self.store.db, self.run_number)

    @property
    def has_succeeded(self) -> bool:
        """Only then does the run replace its job's ranking and the old output."""
        return self.is_finished and not self.error and is_of_use(self.verdict)

    async def learn_seeds(self) -> None:
        """Other workers may have brought some, and the address guard must know them."""
        shared = seed_urls_in(await self.call_frontier(self.frontier.seeds))
        seeds = [*self._own_seeds, *shared]
        self.seed_urls[:] = dict.fromkeys([*seeds, *self.choices.included.values()])
        self.seed_hosts.update(urlsplit(url).hostname or "" for url in self.seed_urls)
        fingerprint, started = self.labeller.fingerprint, self.membership.started
        made = provenance_of(self.arguments, self.choices, seeds, fingerprint, started)
        self.store.runs.set_provenance(self.run_number, made)

    def refusal(self, url: str) -> str | None:
        """Why the user wants no request for `url`, if so."""
        if self.store.forgotten.covers(url):
            return FORGOTTEN
        return EXCLUDED if self.choices.excludes(url) else None

    def fail(self, error: BlogcrawlError) -> None:
        """The first error is the cause; later ones follow from it."""
        self.error = self.error or error

    def save_progress(self) -> None:
        self.progress.updated, self.progress.posts = time.time(), self.intake.new_or_changed
        self.progress.requests = self.crawler.stats.get_value("downloader/request_count", 0)
        if self.progress.run:
            self.store.runs.save(self.progress)

    def close(self) -> None:
        self.cache.close()
        self.store.close()
        self._lock.close()

    def _job_runner(self) -> JobRunner:
        arguments, learned = self.arguments, self.learned_rules
        children = children_wanted(self.crawler.settings, arguments.archive, arguments.render)
        setup = setup_message(JOB_SERVER, user_files=self._user_files, learned_rules=learned)
        rules = with_learned(self._rules, learned)
        return JobRunner(self.crawler, rules, self._pool, children, setup)

    def _adopt(self, shared: Arguments) -> None:
        """A run has one set of arguments. Only the model's path may differ between machines."""
        if self.arguments.model:
            shared = replace(shared, model=self.arguments.model)
        elif shared.model:
            self.labeller = load_labeller(shared.model)
        if differing := self.arguments.to_texts().items() - shared.to_texts().items():
            names = ", ".join(sorted(name for name, _ in differing))
            logger.warning("the run began with another %s, which stands", names)
        self.arguments = shared


def _names(texts: dict[str, str], job: str, is_shared: bool) -> tuple[str, str | None]:
    """Takes the job and the run out of `texts`."""
    job, run = texts.pop("job", "") or job or DEFAULT_JOB, texts.pop("run", "")
    if run and not is_shared:
        raise BlogcrawlError("a named run is shared through Redis: set REDIS_URL")
    return checked_name("job", job), checked_name("run", run) if run else None


def _seeds(given: Sequence[str], is_needed: bool) -> list[str]:
    if is_needed and not given:
        raise BlogcrawlError("no seeds were given: name a file of URLs, or one URL")
    urls = []
    for seeds in map(read_seeds, given):
        urls += seeds.urls
        for message in seeds.skipped:
            logger.warning("%s", message)
    return urls
