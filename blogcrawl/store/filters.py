"""Which posts are wanted."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date

from blogcrawl.urls import page_key


@dataclass(frozen=True, slots=True)
class PostFilter:
    """`blog` is a site's key or home address. Both dates are included, as the blog shows them."""

    blog: str | None = None
    since: date | None = None
    until: date | None = None
    language: str | None = None  # "pt" also matches "pt-BR"
    label: str | None = None

    def where(self) -> tuple[str, list[str]]:
        """An SQL condition on the table `posts`, and its parameters."""
        conditions: dict[str, list[str]] = {}
        if self.blog:
            address = self.blog if "://" in self.blog else f"http://{self.blog}"
            conditions["posts.site IN (?, ?)"] = [self.blog, page_key(address)]
        if self.since:
            conditions["posts.published >= ?"] = [self.since.isoformat()]
        if self.until:
            # "U" sorts after the "T" that starts a time of that day.
            conditions["posts.published > '' AND posts.published < ?"] = [f"{self.until}U"]
        if self.language:
            conditions["instr(lower(posts.language) || '-', ?) = 1"] = [f"{self.language.lower()}-"]
        if self.label:
            conditions["posts.label = ?"] = [self.label]
        parameters = [value for values in conditions.values() for value in values]
        return " AND ".join(conditions) or "1", parameters


ALL_POSTS = PostFilter()
