"""A blog's pages that are no posts, such as About, for the exports that save a whole site."""

from __future__ import annotations

from functools import partial

from blogcrawl import urls
from blogcrawl.extract.body import render
from blogcrawl.extract.compose import compose
from blogcrawl.extract.site.archives import other_page_links
from blogcrawl.extract.site.entries import LINK, Entry
from blogcrawl.extract.site.reader import PostPage
from blogcrawl.jobs.harvest.state import HarvestState
from blogcrawl.jobs.steps import Job
from blogcrawl.model import Post

MOST_OTHER_PAGES = 20


def read_other_pages(state: HarvestState) -> Job[list[Post]]:
    front = state.front
    links = other_page_links(front.document) if front.document is not None else []
    listed = {entry.key for entry in front.entries}
    entries = [Entry.at(url, LINK) for url in links]
    entries = [e for e in entries if e.key not in listed and not state.known.id_at(e.key)]
    pages: dict[str, Post] = {}
    for entry in entries[:MOST_OTHER_PAGES]:
        read = partial(state.reader.read_other_page, entry)
        page = yield from state.visit.attempt(entry.url, read)
        if isinstance(page, PostPage) and state.is_own_page(url := page.document.url):
            document, key = page.document, urls.page_key(url)
            body = render(page.draft, document.base_url)
            post = compose(page.draft, body, key, url, document.fetched, document.language)
            post.blog, post.blog_title, post.engine = state.home, state.title, state.engine
            state.wishes.apply(post, page.draft, document)
            if post.html and not state.known.id_at(key):
                pages[key] = post
    return [*pages.values()]
