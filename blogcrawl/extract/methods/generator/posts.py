"""Applies an engine's selectors to a page, and decides whether it shows one post or lists some."""

from __future__ import annotations

from blogcrawl import urls
from blogcrawl.extract.draft import Draft, Element
from blogcrawl.extract.fields.resolver import fill_entry
from blogcrawl.extract.methods.generator.reader import PostReader
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.engines import Engine, standards
from blogcrawl.extract.page.text import names_of
from blogcrawl.extract.page.vocabulary import entries, name_test
from blogcrawl.extract.records.excerpts import WHOLE_POST, body_length, mark_excerpts, read_links
from blogcrawl.extract.records.own_post import texts_outside

_is_summary_name = name_test("listings.summary")
_SINGLE_PAGE = frozenset(entries("listings.single_page"))


def find_posts(document: Document) -> list[Draft]:
    """One draft for a post's page, several for a listing, and none where there is any doubt."""
    return document.once(_posts)


def _posts(document: Document) -> list[Draft]:
    known = [document.engine] if document.engine else []
    return next(filter(None, (_by_rules(rules, document) for rules in (*known, *standards()))), [])


def _by_rules(rules: Engine, document: Document) -> list[Draft]:
    reader = PostReader(rules, document)
    containers = reader.boxes()
    own = [
        container
        for container in containers
        if len(containers) == 1 or _is_the_pages_own(container, reader, document)
    ]
    if len(own) == 1 and (post := _single(own[0], reader, document)):
        return [post]
    if len(containers) > 1 and len(own) != 1 and not _says_single(document):
        return _listing(containers, reader, document)
    post = _single(document.root, reader, document)
    return [post] if post else []


def _is_the_pages_own(container: Element, reader: PostReader, document: Document) -> bool:
    if url := reader.permalink(container):
        return urls.page_key(url) == urls.page_key(document.url) and bool(reader.body(container))
    return bool(reader.body(container))


def _says_single(document: Document) -> bool:
    body = document.root.find("body")
    return body is not None and not _SINGLE_PAGE.isdisjoint(body.get("class", "").split())


def _single(container: Element, reader: PostReader, document: Document) -> Draft | None:
    body = reader.body(container)
    if not body or _is_summary(body) or _is_outweighed(body, reader, document):
        return None
    if container is document.root and len({part.getparent() for part in body}) > 1:
        return None
    post = reader.draft(container, body)
    if post.url and urls.page_key(post.url) != urls.page_key(document.url):
        read_links(post, [container], document)
    return post


def _listing(containers: list[Element], reader: PostReader, document: Document) -> list[Draft]:
    drafts = {
        container: reader.draft(container, reader.body(container)) for container in containers
    }
    posts = {container: p for container, p in drafts.items() if p.url or (p.body and p.published)}
    found, links = list(posts.values()), {post.url for post in posts.values()}
    if len(found) < 2 or 2 * sum(bool(post.title or post.body) for post in found) < len(containers):
        return []
    # Teasers may stand beside a post that the selectors miss.
    may_be_teasers = not any(p.published for p in found) or not all(p.body for p in found)
    if (len(links) == 1 and None not in links) or (
        may_be_teasers and _is_outweighed(containers, reader, document)
    ):
        return []
    for container, post in posts.items():
        if not (post.published and post.authors):
            fill_entry(post, document, _beside(post.body, container), post.sources.get("published"))
        post.truncated = not post.body or _is_summary(post.body)
        read_links(post, [container], document)
    mark_excerpts(found)
    return list({post.url or id(post): post for post in found}.values())


def _beside(body: list[Element], container: Element) -> list[Element]:
    """The entry's header and footer."""
    holders = {holder for part in body for holder in (part, *part.iterancestors())}
    inside = (e for e in container.iter() if e not in holders and e.getparent() in holders)
    return [e for e in inside if e.getparent() not in body] if body else [container]


def _is_summary(body: list[Element]) -> bool:
    return all(_is_summary_name(names_of(part)) for part in body)


def _is_outweighed(parts: list[Element], reader: PostReader, document: Document) -> bool:
    """Whether some other element holds a far longer text than all of `parts`."""
    if (length := body_length(parts)) >= WHOLE_POST:
        return False
    inside = {place for part in parts for place in range(*document.index.span([part]))}
    limit = max(2 * length, WHOLE_POST / 3)
    others = texts_outside(inside, document).most_common(20)
    return any(reader.in_main_flow(holder) for holder, other in others if other > limit)
