"""The posts whose pages failed, with what was known of them, for the next run to ask again."""

from __future__ import annotations

from typing import Any

from blogcrawl.extract.blog.entries import Entry
from blogcrawl.extract.draft import Draft

MOST_REFUSALS = 3  # runs in which a page is asked for, where its failure may be for good
_FIELDS = ("method", "title", "published", "updated", "authors", "tags", "guid")


class Retries:
    def __init__(self, stored: dict[str, dict[str, Any]]) -> None:
        self._due = stored
        self._next: dict[str, dict[str, Any]] = {}

    def to_dict(self) -> dict[str, dict[str, Any]]:
        return self._next

    def is_due(self, entry: Entry) -> bool:
        return entry.key in self._due

    def due(self) -> list[Entry]:
        return [
            Entry(post["url"], key, Draft(**post["shown"], truncated=True))
            for key, post in self._due.items()
        ]

    def add(self, entry: Entry, *, is_refusal: bool = False) -> bool:
        """Whether it will be retried: for as long as a failure lasts, a refusal a few times."""
        refusals = self._due.get(entry.key, {}).get("refusals", 0) + is_refusal
        if entry.has_page and refusals < MOST_REFUSALS:
            shown = {name: getattr(entry.draft, name) for name in _FIELDS}
            self._next[entry.key] = {"url": entry.url, "shown": shown, "refusals": refusals}
        return entry.key in self._next
