"""Reads a blog's archive pages, for the posts that its feed and its paging did not reach."""

from __future__ import annotations

from blogcrawl import urls
from blogcrawl.extract.blog.index import Index
from blogcrawl.extract.blog.reader import BlogReader
from blogcrawl.extract.site import addresses
from blogcrawl.extract.site.archives import ArchiveLink, Kind
from blogcrawl.jobs.harvest.chain import Chain
from blogcrawl.jobs.harvest.collector import Collector
from blogcrawl.jobs.harvest.state import State
from blogcrawl.jobs.steps import Job

# Pages of one kind that may add nothing in a row before the rest of that kind are left.
_PATIENCE = {Kind.BLOG: 2, Kind.ARCHIVE: 3, Kind.PERIOD: 24, Kind.TAXONOMY: 4, Kind.OTHER: 3}
_PATIENCE_ON_REPEAT = 2
_POSTS_TO_KNOW_SHAPES = 15


def read_archives(
    state: State, reader: BlogReader, collector: Collector, covered_since: str | None
) -> Job[None]:
    """`covered_since` is the day down to which every post has been listed already."""
    chain = Chain("archive", state, collector, reader.read_index)
    chain.visited.add(urls.page_key(state.home))
    idle = dict.fromkeys(Kind, 0)
    # Parts of the blog are a last resort, for when no list of the whole has been found.
    has_whole_list = bool(state.sitemaps)
    while not (collector.is_full or state.is_trapped):
        link = state.neighbours.next_archive()
        if link is None:
            break
        patience = _PATIENCE_ON_REPEAT if state.is_repeat else _PATIENCE[link.kind]
        if idle[link.kind] >= patience or link.key in chain.visited:
            continue
        if not (link.kind >= Kind.TAXONOMY and has_whole_list) and _is_wanted(
            state, link, covered_since
        ):
            chain.visited.add(link.key)
            before = collector.count
            yield from _read(state, reader, chain, link)
            idle[link.kind] = 0 if collector.count > before else idle[link.kind] + 1
            has_whole_list |= link.kind in (Kind.ARCHIVE, Kind.PERIOD) and collector.count > before


def _is_wanted(state: State, link: ArchiveLink, covered_since: str | None) -> bool:
    period = addresses.period(link.key)
    if period is None:
        if link.kind == Kind.OTHER and state.shapes.fits(link.key):
            return False
        is_ours = link.kind == Kind.TAXONOMY or state.is_within_blog(link.key)
        return is_ours or not state.ledger.posts
    is_covered = covered_since is not None and period > covered_since[: len(period)]
    return not is_covered and not state.is_before_since(period)


def _read(state: State, reader: BlogReader, chain: Chain, link: ArchiveLink) -> Job[None]:
    index = yield from state.visit.follow(link.url, reader.read_index)
    state.fruitless += 1
    if index is not None and state.may_fetch(index.url) and not _lists_other_pages(state, index):
        yield from chain.follow(index)


def _lists_other_pages(state: State, index: Index) -> bool:
    """A page or two that are addressed like none of many posts, as in a wiki's recent changes."""
    is_short = 0 < len(index.entries) <= 2 and len(state.ledger.posts) >= _POSTS_TO_KNOW_SHAPES
    return is_short and not any(state.shapes.fits(e.key) or not e.has_page for e in index.entries)
