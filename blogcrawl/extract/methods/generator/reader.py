"""Reads the fields of the posts on one page with one engine's selectors."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import chain, islice, takewhile

from blogcrawl import urls
from blogcrawl.extract.draft import Draft, Element
from blogcrawl.extract.fields.selected import Match, field_value, text_in
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.engines import Engine, standards
from blogcrawl.extract.page.selectors import Selector, first_match
from blogcrawl.extract.page.text import HEADINGS, contains, is_hidden, names_of
from blogcrawl.extract.page.url_kind import url_kind

METHOD = "generator"

_ASIDE = re.compile(
    r"(?:^|\s)(?:comments?(?:[-_]?(?:list|area|body|content|wrapper))?(?:-\d+)?|p-comment|h-cite"
    r"|sidebar|secondary|(?:[a-z]+-)?related(?:[-_]?(?:posts?|articles))?|read-next)(?:\s|$)"
)
_ASIDE_TAGS = ("aside", "nav")
_MOST_MATCHES = 30


@lru_cache(maxsize=2048)
def _is_aside(names: str) -> bool:
    return _ASIDE.search(names) is not None


def _outermost(elements: list[Element]) -> list[Element]:
    inner: set[Element] = set()
    for element in elements if len(elements) > 1 else ():
        if element not in inner:
            inner.update(element.iterdescendants())
    return [element for element in elements if element not in inner]


class PostReader:
    def __init__(self, rules: Engine, document: Document) -> None:
        self._rules = rules
        self._flow: dict[Element, bool] = {}
        self._document = document
        self._index = document.index
        self._selectors: dict[str, list[Selector]] = {}
        self._permalinks: dict[Element, str | None] = {document.root: None}
        self._bodies: dict[Element, list[Element]] = {}
        self._titles: dict[Element, tuple[Element, str] | None] = {}

    def boxes(self) -> list[Element]:
        """The elements that each hold one post or its teaser."""
        for selector in self._rules.post:
            matches = selector.select(self._document.root, self._index)
            if containers := _outermost(
                [
                    container
                    for container in matches
                    if container.tag != "body" and self.in_main_flow(container)
                ]
            ):
                return containers
        return []

    def body(self, container: Element) -> list[Element]:
        if container not in self._bodies:
            choices = (selector.select(container, self._index) for selector in self._rules.body)
            shown = ([part for part in parts if self._is_shown(part)] for parts in choices)
            self._bodies[container] = _outermost(next(filter(None, shown), []))
        return self._bodies[container]

    def permalink(self, container: Element) -> str | None:
        if container not in self._permalinks:
            hrefs = (link.get("href") or None for link in self._permalink_candidates(container))
            found, host = map(self._document.absolute, hrefs), urls.host_of(self._document.url)
            url = next((url for url in found if url and urls.host_of(url) == host), None)
            # Early blogs give a post no page, only an anchor in its month's.
            self._permalinks[container] = url and (url if url_kind(url).period else urls.clean(url))
        return self._permalinks[container]

    def draft(self, container: Element, body: list[Element]) -> Draft:
        post = Draft(METHOD, url=self.permalink(container), body=body)
        for selector in self._rules.exclude:
            post.exclude(
                selector.select(container, self._index), f"{self._rules.name}: {selector.css}"
            )
        if title := self._title(container):
            post.sources["title"], post.title = title
        if date := self._date(container):
            post.sources["published"], post.published = date
        if people := self._first("author", container):
            post.sources["authors"] = people[0][0]
            post.authors = field_value("authors", [match for _, match in people], self._document)
        if tags := self._first("tags", container):
            post.sources["tags"] = tags[0][0]
            post.tags = field_value("tags", [match for _, match in tags], self._document)
        return post

    def in_main_flow(self, element: Element) -> bool:
        """Whether it lies outside comments, sidebars and lists of related posts."""
        unjudged, verdict = [], True
        for holder in chain((element,), element.iterancestors()):
            if holder in self._flow or holder.tag in ("body", "main"):
                verdict = self._flow.get(holder, True)
                break
            unjudged.append(holder)
        for holder in reversed(unjudged):
            verdict = verdict and holder.tag not in _ASIDE_TAGS and not _is_aside(names_of(holder))
            self._flow[holder] = verdict
        return verdict

    def _is_shown(self, part: Element) -> bool:
        return part.tag != "meta" and not is_hidden(part) and self.in_main_flow(part)

    def _choices(self, key: str) -> list[Selector]:
        """The engine's and then the standards', without those that match nothing on the page."""
        if key not in self._selectors:
            every = (s for rules in (self._rules, *standards()) for s in getattr(rules, key))
            self._selectors[key] = [s for s in dict.fromkeys(every) if s.may_match(self._index)]
        return self._selectors[key]

    def _first(self, key: str, container: Element) -> list[tuple[Element, Match]]:
        """The matches of the first selector that finds a value, each with its element."""
        for selector in self._choices(key):
            matches = [
                (found, found.get(selector.attribute, "") if selector.attribute else found)
                for found in islice(selector.select(container, self._index), _MOST_MATCHES)
                if self.in_main_flow(found)
                or self._is_in_posts_menu(found, selector, key, container)
            ]
            if matches := [(e, match) for e, match in matches if text_in(match) or e.tag == "time"]:
                return matches
        return []

    def _is_in_posts_menu(
        self, found: Element, selector: Selector, key: str, container: Element
    ) -> bool:
        """A theme may set a post's own details in a <nav>, which its engine's selectors know."""
        if container is self._document.root or selector not in getattr(self._rules, key):
            return False
        within = [*takewhile(lambda above: above is not container, found.iterancestors())]
        return not any(e.tag == "aside" or _is_aside(names_of(e)) for e in within)

    def _title(self, container: Element) -> tuple[Element, str] | None:
        if container not in self._titles:
            found = self._first("title", container)
            titles = [(e, field_value("title", [match], self._document)) for e, match in found]
            is_one = container is not self._document.root or len({text for _, text in titles}) == 1
            self._titles[container] = titles[0] if titles and is_one else None
        return self._titles[container]

    def _permalink_candidates(self, container: Element) -> Iterator[Element]:
        yield from first_match(self._rules.link, container, self._index)[:1]
        if title := self._title(container):
            yield from title[0].iter("a")
            yield from title[0].iterancestors("a")
            if title[0].tag in HEADINGS[:1]:
                return  # an unlinked h1 heads the page's own post
        body = self.body(container)
        for selector in self._choices("link"):
            for link in selector.select(container, self._index)[:_MOST_MATCHES]:
                if self.in_main_flow(link) and not any(contains(part, link) for part in body):
                    yield link

    def _date(self, container: Element) -> tuple[Element, str] | None:
        headings = ((heading, heading) for heading in self._heading_over(container))
        for element, match in chain(self._first("published", container), headings):
            if iso := field_value("published", [match], self._document):
                return element, iso
        return None

    def _heading_over(self, container: Element) -> list[Element]:
        """The last date heading that stands before the post's body."""
        if not (headings := self._date_headings):
            return []
        order = self._index.position
        start = order[next(iter(self.body(container)), container)]
        before = bisect_left(headings, start, key=order.__getitem__)
        return headings[max(before - 1, 0) : before]

    @cached_property
    def _date_headings(self) -> list[Element]:
        return first_match(self._rules.date_heading, self._document.root, self._index)
