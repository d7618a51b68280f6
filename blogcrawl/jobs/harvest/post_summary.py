"""What a harvest remembers of one post: enough to know it again, and to see what has changed."""

from __future__ import annotations

import re
from typing import NamedTuple
from zlib import crc32

from blogcrawl.extract.page.text import letters, words
from blogcrawl.extract.site.entries import LINK, Entry
from blogcrawl.model import Post

_OPENING = 300  # characters in which two posts of one day and title differ
_LONGEST_TITLE = 60  # letters
_LONGEST_NOTICE = 600  # characters
_NUMBER = re.compile(r"\d+")


class PostSummary(NamedTuple):
    """The fields with defaults are unknown in migrated memory."""

    url: str
    day: str
    has_page: bool
    from_feed: bool
    truncated: bool
    # Digests:
    opening: int  # of its first words
    text: int
    wording: int  # of its text without numbers, which a counter of visits would change
    content: int  # of all that an author or a commenter can change
    first_line: int = 0
    last_line: int = 0
    title: str = ""  # its letters, or those of the first words where there is none
    title_is_date: bool = False
    length: int = 0
    comments: int = 0

    @classmethod
    def of(cls, post: Post, entry: Entry) -> PostSummary:
        unspaced = _unspaced(post.text)
        text = unspaced or f"{post.title} {post.html}"
        comments = _unspaced("".join(comment.text for comment in post.comments))
        # A calendar's empty pages differ only in their numbers.
        may_be_calendar = entry.draft.method == LINK and len(text) <= _OPENING
        gist = _NUMBER.sub("", f"{post.title} {text}") if may_be_calendar else text
        wishes = "".join([post.license or "", *post.opt_outs])
        day = (post.published or "")[:10]
        return cls(
            post.url,
            day,
            entry.has_page,
            entry.is_from_feed,
            post.truncated,
            opening=_digest(text[:_OPENING]),
            text=_digest(gist),
            wording=crc32(text.encode(errors="replace").translate(None, b"0123456789")),
            content=_digest(f"{_unspaced(post.title or '')} {text} {comments}{wishes}"),
            first_line=_digest(post.text.partition("\n")[0]),
            last_line=_digest(post.text.rpartition("\n")[2]),
            title=title_letters(post.title or post.text.partition("\n")[0]),
            title_is_date=_spells_day(post.title, day),
            length=len(unspaced),
            comments=len(post.comments),
        )

    def is_cut_from(self, before: PostSummary) -> bool:
        """Whether this is a preview or a notice in place of a whole text, marked so or not."""
        is_start_or_notice = self.opening == before.opening or self.length < _LONGEST_NOTICE
        has_shrunk = 2 * self.length < before.length and is_start_or_notice
        return not before.truncated and (self.truncated or has_shrunk)

    def is_unlike(self, before: PostSummary) -> bool:
        """Whether it has neither the title nor the first words of the other."""
        return self.opening != before.opening and self.title != before.title


def title_letters(title: str) -> str:
    return letters(title[: 4 * _LONGEST_TITLE])[:_LONGEST_TITLE]


def _spells_day(title: str | None, day: str) -> bool:
    """Whether the title has the day's numbers, and no more words than a weekday and a month."""
    numbers = {number.lstrip("0") for number in _NUMBER.findall(title or "")}
    has_numbers = bool(day) and numbers >= {day[:4], day[8:].lstrip("0")}
    return has_numbers and sum(len(word) > 2 and word.isalpha() for word in words(title)) <= 2


def _unspaced(text: str) -> str:
    return "".join(text.replace(" ", "").split())  # far fewer pieces than with the spaces in


def _digest(text: str) -> int:
    return crc32(text.encode(errors="replace"))
