"""Reads a blog's sitemaps, for the posts that its listings leave out and for edits."""

from __future__ import annotations

from functools import partial

from blogcrawl import urls
from blogcrawl.extract.blog.entries import SITEMAP, Entry
from blogcrawl.extract.site import addresses
from blogcrawl.extract.site.sitemap import Listed, read_sitemap, sitemaps_in_robots
from blogcrawl.jobs.harvest.collector import Collector
from blogcrawl.jobs.harvest.state import State
from blogcrawl.jobs.leads import site_key
from blogcrawl.jobs.steps import Job

MOST_SITEMAPS = 500
_MOST_WITHOUT_POSTS = 8  # in a row; the rest of a large site has sitemaps too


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
    if "/" in site_key(state.home):  # the host's sitemaps are of everyone's pages
        return [url for url in usual if state.is_within_blog(urls.page_key(url))]
    robots = urls.absolute("/robots.txt", state.home) or state.home
    named = (yield from state.visit.get(robots, sitemaps_in_robots, guess=True)) or []
    return [url for url in named if state.may_fetch(url)] or usual


def _read_tree(
    state: State, collector: Collector, root: str, seen: set[str], is_guess: bool
) -> Job[bool]:
    """Whether there is a sitemap at `root`."""
    pending, exists, idle = [root], False, 0
    while pending and len(seen) < MOST_SITEMAPS and idle < _MOST_WITHOUT_POSTS:
        url = pending.pop()
        if url in seen or not state.may_fetch(url) or state.is_trapped or collector.is_full:
            continue
        seen.add(url)
        get = (
            partial(state.visit.get, guess=True) if is_guess and url == root else state.visit.follow
        )
        sitemap = yield from get(url, read_sitemap)
        pages = _likely_posts(state, sitemap.pages if sitemap else [])
        idle = 0 if pages else idle + 1
        if sitemap is not None:
            exists = True
            parts = sorted(sitemap.sitemaps, key=_promise)
            pending += [part.url for part in parts if _may_have_news(state, part)]
            yield from collector.take(
                SITEMAP, (Entry.at(u, SITEMAP, day or None) for u, day in pages)
            )
    return exists


def _promise(part: Listed) -> tuple[bool, str]:
    name = part.url.rpartition("/")[2]
    return "post" in name or "blog" in name, part.modified


def _may_have_news(state: State, part: Listed) -> bool:
    has_changed = state.ledger.note("sitemaps", Entry.at(part.url, SITEMAP, part.modified), None)
    is_unchanged = state.is_repeat and bool(part.modified) and not has_changed
    return not is_unchanged and not state.is_before_since(part.modified)


def _likely_posts(state: State, pages: list[Listed]) -> list[Listed]:
    """Newest first."""
    found = []
    for page in pages:
        if (url := urls.clean(page.url)) and state.may_fetch(url):
            key = urls.page_key(url)
            if state.ledger.id_at(key) or state.is_likely_post(key):
                found.append(Listed(url, page.modified))
    return sorted(found, key=lambda page: addresses.day_in(page.url) or page.modified, reverse=True)
