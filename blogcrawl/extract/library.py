"""The library calls: posts from one page or feed, with no blog to learn from."""

from __future__ import annotations

from collections.abc import Collection

from blogcrawl import urls
from blogcrawl.errors import BlogcrawlError, UnreadableError
from blogcrawl.extract import single
from blogcrawl.extract.body import render
from blogcrawl.extract.compose import compose, compose_entry
from blogcrawl.extract.draft import Draft
from blogcrawl.extract.fields.declared import site_name
from blogcrawl.extract.methods import METHODS
from blogcrawl.extract.methods.feed import is_feed, read_feed
from blogcrawl.extract.methods.rule import SharedRules
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page_kind import page_kind
from blogcrawl.extract.site.entries import LINK, Entry, entries_of, permalink_of
from blogcrawl.extract.site.link_candidates import related_links
from blogcrawl.extract.site.reader import BlogReader, PostPage
from blogcrawl.extract.wishes import BlogWishes, is_nofollow
from blogcrawl.model import Post, Resource


def extract_post(content: str | bytes, url: str) -> Post | None:
    """The one post of the page at `url`, or None where it has none."""
    try:
        document = Document(_resource(content, url))
        entries = page_kind(document).entries
        draft = (
            single.find_post_beside(entries, document)
            if entries[1:]
            else single.find_post(document)
        )
        return _single(draft, document)
    except UnreadableError:
        return None


def extract_posts(
    content: str | bytes, url: str, methods: Collection[str] | None = None
) -> list[Post]:
    """The posts of a feed, a listing or a post's page, found by any of `methods`."""
    try:
        return read_posts(_resource(content, url), methods)
    except UnreadableError:
        return []


def read_posts(
    resource: Resource, methods: Collection[str] | None = None, rules: SharedRules | None = None
) -> list[Post]:
    """As `extract_posts`, but raises UnreadableError with the reason where there is no post."""
    return Extraction(resource, methods, rules).posts()


class Extraction:
    """One page or feed being read. What it has found so far is there to be explained."""

    def __init__(
        self,
        resource: Resource,
        methods: Collection[str] | None = None,
        rules: SharedRules | None = None,
    ) -> None:
        if unknown := set(methods or ()) - set(METHODS):
            raise BlogcrawlError(f"{min(unknown)!r} is no method; they are {', '.join(METHODS)}")
        self._resource, self._methods, self._rules = resource, methods, rules or SharedRules()
        self.document: Document | None = None
        self.drafts: list[Draft] = []

    def posts(self) -> list[Post]:
        resource, methods = self._resource, self._methods
        if is_feed(resource):
            if methods is not None and "feed" not in methods:
                raise UnreadableError("a feed, which only the method feed reads")
            return self._of_feed()
        if (methods is None or "rule" in methods) and self._rules.override_for(resource.url):
            return self.as_crawled(BlogReader(resource.url, self._rules))
        document = self.document = Document(resource, user_config=self._rules.user_config)
        if drafts := page_kind(document, methods).entries:
            entries = entries_of(drafts, resource, document.language, document.base_url)
            return self._of_listing(entries, document)
        post = self._of_page(single.find_post(document, methods), document)
        post.related_links = related_links(document, post.links)
        return [post]

    def as_crawled(self, reader: BlogReader, entry: Entry | None = None) -> list[Post]:
        """The page is read as a crawl of its blog reads it, given the `entry` that led to it."""
        document = self.document = reader.document(self._resource)
        found = reader.read_document(entry or Entry.at(document.url, LINK), document)
        if isinstance(found, PostPage):
            return [self._of_page(found.draft, document)]
        return self._of_listing(found.entries, document)

    def _of_page(self, draft: Draft | None, document: Document) -> Post:
        self.drafts = [draft] if draft else []
        return _single(draft, document)

    def _of_listing(self, entries: list[Entry], document: Document) -> list[Post]:
        self.drafts = [entry.draft for entry in entries]
        wishes, posts = BlogWishes(), [_on_page(compose_entry(e), document) for e in entries]
        wishes.see_front(document)
        for post, entry in zip(posts, entries, strict=True):
            wishes.apply(post, entry.draft)
        return posts

    def _of_feed(self) -> list[Post]:
        feed = read_feed(self._resource)
        self.drafts = feed.entries
        entries = entries_of(feed.entries, self._resource, feed.language)
        if not entries:
            raise UnreadableError("a feed without entries")
        posts = [*map(compose_entry, entries)]
        for post, entry in zip(posts, entries, strict=True):
            BlogWishes().apply(post, entry.draft)
            post.blog, post.blog_title, post.engine = feed.home, feed.title, feed.engine
        return posts


def _resource(content: str | bytes, url: str) -> Resource:
    if isinstance(content, bytes):
        return Resource(url, content)
    return Resource(
        url, content.encode(errors="replace"), {"content-type": "text/html; charset=utf-8"}
    )


def _single(draft: Draft | None, document: Document) -> Post:
    nofollow = is_nofollow(document)
    if draft is None or not (body := render(draft, document.base_url, nofollow=nofollow)).html:
        raise UnreadableError("no post on the page")
    url = permalink_of(draft, document.url)
    post = compose(draft, body, urls.page_key(url), url, document.fetched, document.language)
    BlogWishes().apply(post, draft, document)
    return _on_page(post, document)


def _on_page(post: Post, document: Document) -> Post:
    engine = document.engine
    post.blog_title, post.engine = document.once(site_name), engine.name if engine else None
    return post
