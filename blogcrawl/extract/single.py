"""The chain of methods for a page that shows one post."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from blogcrawl.errors import UnreadableError
from blogcrawl.extract import generator, iepad, structure
from blogcrawl.extract.comments import find_comments
from blogcrawl.extract.document import Document
from blogcrawl.extract.draft import Draft
from blogcrawl.extract.fields import find_fields
from blogcrawl.extract.notices import refusal


def find_post(document: Document, methods: Collection[str] | None = None) -> Draft | None:
    """The post with its fields and comments. Raises UnreadableError where a notice stands in."""
    section = find_comments(document)
    draft = None
    if methods is None or "generator" in methods:
        draft = _marked_post(document)
    if draft is None and (methods is None or "structure" in methods):
        draft = structure.find_body(document, section.elements)
    if draft is None and (methods is None or "iepad" in methods):
        draft = iepad.paragraph_run(document)
    if draft:
        draft.excluded = draft.excluded | set(section.elements)
    if reason := refusal(document, draft):
        raise UnreadableError(reason)
    if draft:
        draft.fill_from(find_fields(document, draft.body, draft.excluded, section.elements))
        draft.comments = draft.comments or section.comments
    return draft


def _marked_post(document: Document) -> Draft | None:
    drafts = generator.find_posts(document)
    if len(drafts) != 1 or not drafts[0].body:
        return None
    return replace(drafts[0], sources=dict(drafts[0].sources))
