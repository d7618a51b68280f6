"""A stored post as something to read. It may have been imported, so nothing in it is trusted."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

import nh3
from markupsafe import Markup

from blogcrawl.model import Comment, Post

MAX_NESTING = 5

_cleaner = partial(
    nh3.Cleaner,
    url_schemes={"http", "https", "mailto"},
    url_relative="deny",
    link_rel="noopener noreferrer nofollow",
)
_WITH_IMAGES = _cleaner()
_WITHOUT_IMAGES = _cleaner(attributes={**nh3.ALLOWED_ATTRIBUTES, "img": {"alt"}})


def web_address(url: str | None) -> str:
    """`url` if it is safe to link to, or else nothing."""
    return url if url and url.lower().startswith(("http://", "https://")) else ""


def safe_html(post: Post, images: bool = True) -> Markup:
    cleaner = _WITH_IMAGES if images else _WITHOUT_IMAGES
    return Markup(cleaner.clean(post.html)) if post.html else paragraphs(post.text)


def paragraphs(text: str) -> Markup:
    lines = (Markup("<br>").join(part.split("\n")) for part in text.split("\n\n") if part.strip())
    return Markup().join(Markup("<p>{}</p>").format(paragraph) for paragraph in lines)


def thread(comments: Sequence[Comment]) -> Iterator[tuple[int, Comment]]:
    """Every comment once, after its parent, with its depth up to MAX_NESTING."""
    replies = defaultdict(list)
    for number, comment in enumerate(comments):
        replies[comment.parent].append(number)
    # After the roots come those whose parent is missing, or is one of their own replies.
    pending = [(0, number) for number in reversed([*replies[None], *range(len(comments))])]
    seen = set()
    while pending:
        depth, number = pending.pop()
        if number not in seen:
            seen.add(number)
            yield min(depth, MAX_NESTING), comments[number]
            pending += [(depth + 1, reply) for reply in reversed(replies[number])]


def comments_html(post: Post) -> Markup:
    """With no need of a style sheet: a reply is a quotation inside its parent."""
    if not post.comments:
        return Markup()
    parts, level = [], 0
    for depth, comment in thread(post.comments):
        parts.append(
            Markup("</blockquote>") * (level - depth)
            + Markup("<blockquote><p><b>{}</b> {}</p>{}").format(
                comment.author or "Anonymous",
                (comment.published or "")[:10],
                paragraphs(comment.text),
            )
        )
        level = depth + 1
    body = Markup().join(parts) + Markup("</blockquote>") * level
    return Markup('<section id="comments"><h2>Comments</h2>{}</section>').format(body)
