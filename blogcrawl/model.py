"""What every source converts to: posts, their comments, and the responses they came in."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from operator import attrgetter
from typing import Any

from blogcrawl.errors import BlogcrawlError

SCHEMA = 1
RECORD_FIELDS = (
    "schema", "id", "url", "blog", "blog_title", "engine", "title", "authors", "tags", "language",
    "published", "updated", "text", "html", "links", "truncated", "comments", "method", "fetched",
    "depth", "authority", "hub", "sentiment", "community", "removed", "duplicate_of", "license",
    "opt_outs", "comments_missing",
)  # fmt: skip
COMMENT_FIELDS = ("author", "published", "text", "parent", "sentiment", "id", "author_url", "html")
_post_values = attrgetter(*RECORD_FIELDS[1:])

Record = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Resource:
    """One answer from a server, or a file. `url` is where it ended, after redirects."""

    url: str
    body: bytes
    headers: Mapping[str, str] = field(default_factory=dict)  # names in lower case
    fetched: datetime = field(default_factory=lambda: datetime.now(UTC))
    status: int = 200


@dataclass(frozen=True, slots=True)
class Sentiment:
    label: str
    score: float

    def to_dict(self) -> Record:
        return {"label": self.label, "score": self.score}


@dataclass(slots=True)
class Comment:
    text: str
    author: str | None = None
    published: str | None = None
    parent: int | None = None
    sentiment: Sentiment | None = None
    id: str | None = None  # the blog's own
    author_url: str | None = None
    html: str | None = None
    extra: Record = field(default_factory=dict)  # the fields that a user's pipeline added

    def to_dict(self) -> Record:
        record = {name: getattr(self, name) for name in COMMENT_FIELDS}
        record["sentiment"] = self.sentiment and self.sentiment.to_dict()
        return record | _others(self.extra, COMMENT_FIELDS)

    @classmethod
    def from_dict(cls, record: Record) -> Comment:
        return cls(
            record["text"],
            record.get("author"),
            record.get("published"),
            record.get("parent"),
            _sentiment_of(record),
            record.get("id"),
            record.get("author_url"),
            record.get("html"),
            _others(record, COMMENT_FIELDS),
        )


@dataclass(slots=True)
class Post:
    """The fields are those of docs/record.md. Dates are ISO 8601 strings."""

    id: str
    url: str
    blog: str | None = None
    blog_title: str | None = None
    engine: str | None = None
    title: str | None = None
    authors: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    language: str | None = None
    published: str | None = None
    updated: str | None = None
    text: str = ""
    html: str = ""
    links: list[str] = field(default_factory=list)
    truncated: bool = False
    comments: list[Comment] = field(default_factory=list)
    method: str | None = None
    fetched: str | None = None
    depth: int | None = None
    authority: float | None = None
    hub: float | None = None
    sentiment: Sentiment | None = None
    community: int | None = None
    removed: str | None = None
    duplicate_of: str | None = None
    license: str | None = None
    opt_outs: list[str] = field(default_factory=list)
    comments_missing: str | None = None
    # The page's own related-articles box. It is stored for `related`, and is not in the record.
    related_links: list[str] = field(default_factory=list)
    extra: Record = field(default_factory=dict)  # the fields that a user's pipeline added

    def to_dict(self) -> Record:
        record = dict(zip(RECORD_FIELDS, (SCHEMA, *_post_values(self)), strict=True))
        record["comments"] = [comment.to_dict() for comment in self.comments]
        record["sentiment"] = self.sentiment and self.sentiment.to_dict()
        return record | _others(self.extra, RECORD_FIELDS)

    @classmethod
    def from_dict(cls, record: Record) -> Post:
        if record.get("schema") != SCHEMA:
            raise BlogcrawlError(
                f"a record has schema {record.get('schema')!r}; this version reads {SCHEMA}"
            )
        fields = {name: record[name] for name in RECORD_FIELDS[1:] if name in record}
        fields["comments"] = [Comment.from_dict(found) for found in record.get("comments") or []]
        fields["sentiment"] = _sentiment_of(record)
        return cls(**fields, extra=_others(record, RECORD_FIELDS))


def _others(record: Record, known: tuple[str, ...]) -> Record:
    if not record or tuple(record) == known:
        return {}
    return {name: value for name, value in record.items() if name not in known}


def _sentiment_of(record: Record) -> Sentiment | None:
    found = record.get("sentiment")
    return Sentiment(found["label"], found["score"]) if found else None
