"""Turns a page or a feed into records for `blogcrawl extract`, in its own process or a child."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from blogcrawl.errors import UnreadableError
from blogcrawl.extract.fields.declared import canonical_url
from blogcrawl.extract.library import Extraction
from blogcrawl.extract.page.document import Document
from blogcrawl.model import Post, Record, Resource
from blogcrawl.runner.frames import Answer, Message, resource_in
from blogcrawl.runner.user_files import shared_rules_in
from blogcrawl.sentiment import Labeller

_END_OF_HEAD = re.compile(rb"</head\s*>", re.I)


def answerer(user_files: dict[str, str], methods: Sequence[str], explains: bool) -> Answer:
    return PageReader(user_files, methods, explains).answer


def stands_alone(records: list[Record]) -> bool:
    """Whether they are a post's own page, and not entries that such a page may replace."""
    return len(records) == 1 and not records[0]["truncated"]


class PageReader:
    def __init__(self, user_files: dict[str, str], methods: Sequence[str], explains: bool) -> None:
        self.rules = shared_rules_in(user_files)
        self._methods, self._explains = methods or None, explains
        self._labeller = Labeller()

    def answer(self, message: Message) -> Message:
        """Reads a page, or labels `records`. Most entries are never printed, and need no label."""
        given = message.fields
        if "records" in given:
            return Message({"records": self.labelled(given["records"])})
        resource = resource_in(message)
        if given["may_declare_url"]:
            resource = replace(resource, url=_declared_url(resource) or resource.url)
        posts, said = self._read(given["name"], resource)
        records = [post.to_dict() for post in posts]
        return Message(
            {"records": self.labelled(records) if stands_alone(records) else records, "said": said}
        )

    def labelled(self, records: list[Record]) -> list[Record]:
        posts = list(map(Post.from_dict, records))
        self._labeller.label_posts(posts)
        return [post.to_dict() for post in posts]

    def _read(self, name: str, resource: Resource) -> tuple[list[Post], list[str]]:
        extraction, posts, said = Extraction(resource, self._methods, self.rules), [], []
        try:
            posts = extraction.posts()
        except UnreadableError as reason:
            said = [f"{name}: {reason}"]
        if self._explains:
            from blogcrawl.extract.explain import explain

            said[:0] = [name, *explain(extraction.document, extraction.drafts)]
        return posts, said


def _declared_url(resource: Resource) -> str | None:
    """The head is a tenth of the work. The rest is parsed only where it may hold the answer."""
    markup = resource.body
    if end := _END_OF_HEAD.search(markup):
        if all(markup.find(word, end.end()) < 0 for word in (b"canonical", b"og:url")):
            markup = markup[: end.end()]
    with suppress(UnreadableError):
        return canonical_url(Document(Resource("", markup)))
    return None
