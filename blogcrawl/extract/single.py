"""The chain of methods for a page that shows one post."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from blogcrawl.extract.comments import CommentSection, find_comments
from blogcrawl.extract.draft import Draft, Element
from blogcrawl.extract.fields.headlines import is_declared
from blogcrawl.extract.fields.resolver import resolve
from blogcrawl.extract.methods import generator, iepad, structure
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.notices import without_notices
from blogcrawl.extract.page.text import lineage
from blogcrawl.extract.page.url_kind import url_kind

_METHODS = ("generator", "structure", "iepad")
_SHORTEST_BESIDE = 600  # characters; a shorter text may only introduce the list


def find_post(document: Document, methods: Collection[str] | None = None) -> Draft | None:
    """The post with its fields and comments. Raises UnreadableError where a notice stands in."""
    draft = find_body(document, methods)
    return draft and resolve(document, draft, find_comments(document).elements)


def find_post_beside(entries: list[Draft], document: Document) -> Draft | None:
    """The post on a page that also lists others, if its text is plainly apart from theirs."""
    page, blocks = url_kind(document.url), document.index.blocks
    if page.is_front or page.is_archive or not (post := find_post(document)):
        return None
    if post.title and is_declared(document, post.title):  # an entry may hold the post itself
        headline = blocks.number_of(post.sources.get("title", document.root))
        entries = [e for e in entries if headline not in blocks.lines_in(e.body)]
    listed = blocks.lines_in(part for e in entries for part in (*e.body, *e.sources.values()))
    body = blocks.lines_in(post.body) - blocks.lines_in(post.excluded)
    own = sum(len(blocks.lines[n]) - blocks.linked.get(n, 0) for n in body - listed)
    whole = sum(len(blocks.lines[n]) for n in body)
    return post if own > max(_SHORTEST_BESIDE, 0.7 * whole) else None


def find_body(document: Document, methods: Collection[str] | None = None) -> Draft | None:
    """The post before its fields are settled: they are only what its method saw."""
    allowed = _METHODS if methods is None else methods
    section = find_comments(document)
    draft = _marked_post(document) if "generator" in allowed else None
    return finished(document, draft or _unmarked_post(document, allowed, section.elements), section)


def finished(document: Document, draft: Draft | None, section: CommentSection) -> Draft | None:
    """Any method's body, with its comments. Raises UnreadableError where a notice stands in."""
    if draft:
        draft.exclude(section.elements, "comments")
        draft.comments = draft.comments or section.comments
        draft.comments_missing = section.missing
    return without_notices(document, draft)


def _marked_post(document: Document) -> Draft | None:
    drafts = generator.find_posts(document)
    if len(drafts) != 1 or not drafts[0].body:
        document.trace.append("generator: no engine's selectors or standard markup find one body")
        return None
    return replace(drafts[0])


def _unmarked_post(
    document: Document, allowed: Collection[str], comments: list[Element]
) -> Draft | None:
    """Where the model doubts every line, a regular run of paragraphs is the better sign."""
    draft, chance = structure.find_body(document, comments) if "structure" in allowed else (None, 0)
    if chance < structure.SURE and "iepad" in allowed and (run := iepad.paragraph_run(document)):
        if set(lineage(run.body[0])).isdisjoint(comments):
            return run
    return draft
