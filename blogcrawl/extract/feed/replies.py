"""The entries of a comment feed as comments."""

from __future__ import annotations

from blogcrawl.extract.feed.model import Feed
from blogcrawl.extract.lines import joined, lines_in
from blogcrawl.extract.reply import Reply, is_pingback
from blogcrawl.model import Comment


def replies_in(feed: Feed) -> list[Reply]:
    """Without pingbacks, and in reverse, since a feed starts with its newest entry."""
    replies = []
    for entry in reversed(feed.entries):
        text = joined(lines_in(entry.body))
        if text and not is_pingback(text):
            comment = Comment(text, next(iter(entry.authors), None), entry.published)
            replies.append(Reply(comment, entry.guid, feed.parents.get(entry.guid or "")))
    return replies
