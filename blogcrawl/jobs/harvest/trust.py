"""Whether a blog's feed entries are as good as its pages, judged by the first few of them."""

from __future__ import annotations

from dataclasses import dataclass

from blogcrawl.extract.blog.entries import Entry
from blogcrawl.extract.blog.reader import PostPage
from blogcrawl.extract.blog.reconcile import are_days_apart
from blogcrawl.extract.rule.learning import body_length

PROBES = 3
_LONGER_BY = 1.15
_LONGER_BY_LETTERS = 120


@dataclass(slots=True)
class FeedTrust:
    probes: int = 0
    pages_say_more: bool = False
    pages_have_comments: bool = False

    def needs_page(self, entry: Entry) -> bool:
        if not (entry.is_from_feed and entry.is_whole and entry.draft.published):
            return True
        if self.probes < PROBES or self.pages_say_more:
            return True
        draft = entry.draft
        return self.pages_have_comments if draft.comment_count is None else draft.comment_count > len(draft.comments)  # fmt: skip

    def compare(self, page: PostPage) -> None:
        shown, read = page.entry.draft, page.draft
        self.pages_have_comments |= page.section.is_open
        if page.entry.is_from_feed and page.entry.is_whole:
            self.probes += 1
            self.pages_say_more |= (
                is_excerpt(page)
                or are_days_apart(shown.published, read.published)
                or bool(read.authors and not shown.authors)
                or bool(read.comments and shown.comment_count == 0)
            )


def is_excerpt(page: PostPage) -> bool:
    """Whether the page has clearly more text than its entry, which showed no sign of a cut."""
    shown = body_length(page.entry.draft)
    return body_length(page.draft) > shown * _LONGER_BY + _LONGER_BY_LETTERS
