"""The entries of a comment feed as comments."""

from __future__ import annotations

from blogcrawl.extract.feed.model import Feed
from blogcrawl.extract.reply import Reply, comment_text, is_pingback
from blogcrawl.model import Comment


def replies_in(feed: Feed) -> list[Reply]:
    """In the feed's order, without pingbacks."""
    replies = []
    for entry in feed.entries:
        text = comment_text(entry.body)
        if text and not is_pingback(text):
            comment = Comment(text, next(iter(entry.authors), None), entry.published)
            replies.append(Reply(comment, entry.guid, feed.parents.get(entry.guid or "")))
    return replies
