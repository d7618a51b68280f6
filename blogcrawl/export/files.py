"""A folder for each blog, with each post as .html and .txt, and a log of the method used."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path
from textwrap import indent

from markupsafe import Markup

from blogcrawl.display import comments_html, safe_html, thread, web_address
from blogcrawl.errors import BlogcrawlError
from blogcrawl.export.selection import Selection
from blogcrawl.export.target import STANDARD_OUTPUT
from blogcrawl.model import Post
from blogcrawl.store.database import storage_errors
from blogcrawl.urls import post_id
from blogcrawl.writing import whole_file

LOG_NAME = "methods.log"
_NAME_BYTES = 80
_NOT_IN_A_NAME = re.compile(r"[^\w\u0300-\u036f\u0900-\u0eff]+")
_PLAIN_HOST = re.compile(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)\.)[a-z\d-]{1,63}(?:\.[a-z\d-]+)+")
_PAGE = Markup("""<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src http: https:">
<title>{title}</title>
<article dir="auto">
<h1>{title}</h1>
<p>{byline} <a href="{url}">{url}</a></p>
{body}
</article>
{comments}
</html>
""")


def write(selection: Selection, target: Path) -> int:
    if target in STANDARD_OUTPUT:
        raise BlogcrawlError("the files format needs a folder, not standard output")
    with storage_errors(target):
        target.mkdir(parents=True, exist_ok=True)
        return sum(
            _write_blog(target / _on_disk(_folder_name(key)), posts)
            for key, posts in selection.posts_by_blog()
        )


def _write_blog(folder: Path, posts: Iterable[Post]) -> int:
    if folder.is_symlink():
        raise BlogcrawlError(f"{folder} is a link, which may lead out of the target: remove it")
    count = 0
    with whole_file(folder / LOG_NAME) as log:
        for post in posts:
            name = _file_name(post)
            for ending, content in (("html", _as_page(post)), ("txt", _as_text(post))):
                with whole_file(folder / _on_disk(f"{name}.{ending}"), durable=False) as out:
                    out.write(content.encode())
            fields = (name, post.method or "unknown", post.url)
            log.write("\t".join(" ".join(field.split()) for field in fields).encode() + b"\n")
            count += 1
    return count


def _on_disk(name: str) -> str:
    """In UTF-8, even where the locale's encoding lacks its letters."""
    return os.fsdecode(name.encode())


def _folder_name(key: str) -> str:
    is_plain = len(key) <= _NAME_BYTES and _PLAIN_HOST.fullmatch(key)
    return key if is_plain else f"{_slug(key)}-{post_id(key)[:8]}".lstrip("-")


def _file_name(post: Post) -> str:
    """The same in every export, and distinct even where file names ignore case."""
    day = _slug((post.published or "")[:10]) or "undated"
    return "-".join(filter(None, (day, _slug(post.title or ""), post_id(post.id)[:10])))


def _slug(text: str) -> str:
    words = _NOT_IN_A_NAME.sub("-", text.lower())
    return words.encode()[:_NAME_BYTES].decode(errors="ignore").strip("-")


def _byline(authors: Iterable[str | None], published: str | None) -> str:
    return ", ".join(filter(None, [*authors, published]))


def _as_page(post: Post) -> str:
    return _PAGE.format(
        language=post.language or "",
        title=post.title or "",
        byline=_byline(post.authors, post.published),
        url=web_address(post.url),
        body=safe_html(post),
        comments=comments_html(post),
    )


def _as_text(post: Post) -> str:
    head = filter(None, (post.title, _byline(post.authors, post.published), post.url))
    parts = ["\n".join(head), post.text, *(["Comments"] if post.comments else [])]
    for depth, comment in thread(post.comments):
        byline = _byline([comment.author or "Anonymous"], comment.published)
        parts.append(indent(f"{byline}:\n{comment.text}", "    " * depth))
    return "\n\n".join(parts) + "\n"
