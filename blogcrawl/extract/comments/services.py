"""The service that a page's scripts load its comments from."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, urlencode, urlsplit

from blogcrawl.extract.draft import Element
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.vocabulary import section

ISSO, REMARK42, GHOST = "isso", "remark42", "ghost"

_LONGEST_SNIPPET = 3000  # characters; a longer script is a library, which names many services
_ISSO_SCRIPT = re.compile(r"js/embed(?:\.min|\.dev)?\.js.*")
_SIGNS = [
    (sign.replace("~", " "), name)
    for name, signs in section("comment_services").items()
    for sign in signs
]


class Service(NamedTuple):
    name: str
    url: str | None = None  # of the post's comments, where the crawler may read them


def service_of(document: Document) -> Service | None:
    texts = {script: script.text or "" for script in document.scripts}
    snippets = [script for script, text in texts.items() if len(text) <= _LONGEST_SNIPPET]
    for script in snippets:
        site = script.get(b"data-ghost-comments")
        if site is not None and (post := script.get("data-post-id")):
            return _ghost(site, post, document)
        if "remark_config" in texts[script] and (service := _remark42(texts[script], document)):
            return service
    index = document.index
    if "isso-thread" in index.all_names and (threads := index.called("isso-thread")):
        return _isso(threads[0], snippets, document)
    loaded = {sign for s in snippets for sign in _signs_in(s.get(b"src") or texts[s])}
    for sign, name in _SIGNS:
        if sign in loaded or (
            sign[0] == "#" and sign[1:] in index.all_names and index.called(sign[1:])
        ):
            return Service(name)
    return None


@lru_cache(maxsize=256)  # a blog's pages have the same scripts
def _signs_in(code: str) -> list[str]:
    return [sign for sign, _ in _SIGNS if sign[0] != "#" and sign in code]


def _ghost(site: str, post: str, document: Document) -> Service:
    path = f"members/api/comments/post/{quote(post, safe='')}/"
    return _at(GHOST, site, path, document, limit="100", page="1")


def _remark42(code: str, document: Document) -> Service | None:
    if not (start := re.search(r"remark_config\s*=", code)):
        return None
    # The settings are JavaScript, of which only plain strings can be read.
    strings = re.findall(r"""(\w+)["']?\s*:\s*["'`]([^"'`]*)["'`]\s*[,}]""", code[start.end() :])
    settings = {name: value.replace("\\/", "/") for name, value in reversed(strings)}
    page = settings.get("url") or urlsplit(document.url)._replace(query="", fragment="").geturl()
    query = {"site": settings.get("site_id") or "remark", "url": page, "format": "tree"}
    return _at(REMARK42, settings.get("host"), "api/v1/find", document, **query)


def _isso(thread: Element, scripts: list[Element], document: Document) -> Service:
    named = [script.get("data-isso") for script in scripts]
    sources = (script.get("src", "") for script in scripts)
    implied = [_ISSO_SCRIPT.sub("", src) for src in sources if _ISSO_SCRIPT.search(src)]
    uri = thread.get("data-isso-id") or urlsplit(document.url).path
    return _at(ISSO, next(filter(None, named + implied), None), "", document, uri=uri)


def _at(name: str, server: str | None, path: str, document: Document, /, **query: str) -> Service:
    root = document.absolute(server or None)
    return Service(name, root and f"{root.rstrip('/')}/{path}?{urlencode(query)}")
