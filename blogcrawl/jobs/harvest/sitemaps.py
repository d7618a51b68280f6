"""Reads a blog's sitemaps, for the posts that its listings leave out and for edits."""

from __future__ import annotations

from collections.abc import Iterator

from blogcrawl import urls
from blogcrawl.extract.blog.entries import SITEMAP, Entry
from blogcrawl.extract.site import addresses
from blogcrawl.extract.site.sitemap import Listed, read_sitemap, sitemaps_in_robots
from blogcrawl.jobs.harvest.collector import Collector
from blogcrawl.jobs.harvest.state import State
from blogcrawl.jobs.steps import Job

MOST_SITEMAPS = 500


def read_sitemaps(state: State, collector: Collector, usual: list[str]) -> Job[None]:
    """`usual` are the addresses to try where robots.txt names none."""
    roots = state.sitemaps if state.is_repeat else (yield from _addresses(state, usual))
    state.sitemaps = []
    seen: set[str] = set()
    for root in roots:
        is_guess = not state.is_repeat and root in usual
        if not (is_guess and state.sitemaps) and root not in seen:
            exists = yield from _read_tree(state, collector, root, seen, is_guess)
            if exists or (state.is_repeat and not state.visit.found_it_gone):
                state.sitemaps.append(root)


def _addresses(state: State, usual: list[str]) -> Job[list[str]]:
    robots = urls.absolute("/robots.txt", state.home) or state.home
    named = (yield from state.visit.get(robots, sitemaps_in_robots, guess=True)) or []
    return [url for url in named if state.may_fetch(url)] or usual


def _read_tree(
    state: State, collector: Collector, root: str, seen: set[str], is_guess: bool
) -> Job[bool]:
    """Whether there is a sitemap at `root`."""
    pending, exists = [root], False
    while pending and len(seen) < MOST_SITEMAPS and not state.is_trapped:
        url = pending.pop()
        if url in seen or not state.may_fetch(url):
            continue
        seen.add(url)
        if is_guess and url == root:
            sitemap = yield from state.visit.get(url, read_sitemap, guess=True)
        else:
            sitemap = yield from state.visit.follow(url, read_sitemap)
        if sitemap is None:
            continue
        exists = True
        parts = sorted(sitemap.sitemaps, key=lambda part: part.modified)
        pending += [part.url for part in parts if _may_have_news(state, part)]
        yield from collector.take(SITEMAP, _entries(state, sitemap.pages))
    return exists


def _may_have_news(state: State, part: Listed) -> bool:
    has_changed = state.ledger.note("sitemaps", Entry.at(part.url, SITEMAP, part.modified), None)
    is_unchanged = state.is_repeat and bool(part.modified) and not has_changed
    return not is_unchanged and not state.is_before_since(part.modified)


def _entries(state: State, pages: list[Listed]) -> Iterator[Entry]:
    for page in sorted(pages, key=lambda p: addresses.day_in(p.url) or p.modified, reverse=True):
        url = urls.clean(page.url)
        if url is not None and state.may_fetch(url):
            entry = Entry.at(url, SITEMAP, page.modified or None)
            if state.ledger.id_at(entry.key) or state.is_likely_post(entry.key):
                yield entry
