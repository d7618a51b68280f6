"""One chain of redirects: where it goes next, and when to leave it."""

from __future__ import annotations

import re
from collections import Counter
from urllib.parse import urlsplit

from scrapy.http import Response
from scrapy.settings import BaseSettings
from w3lib.html import get_meta_refresh

from blogcrawl.jobs.steps import Failure
from blogcrawl.net.errors import FetchError
from blogcrawl.net.responses import header, location_of
from blogcrawl.urls import absolute, clean, url_origin

NOT_WEB = Failure("not an http or https URL")
_REDIRECTS = frozenset((301, 302, 303, 307, 308))
_MAX_VISITS = 3  # a site may send a visitor round once or twice, to set a cookie
_MAX_STUB_BYTES = 4096  # a page that is larger has something to say, whatever it refreshes to
# A proxy might read `%31` or a backslash in a host otherwise than the address guard does.
_PLAIN_HOST = re.compile(r"https?://[\w.:\[\]-]+/")
_LOGIN = re.compile(r"/(?:wp-login|(?:log|sign)[-_]?in)(?:\.\w+)?/?$|/login_required/", re.I)


class RedirectChain:
    """Cookies last as long as the chain, and go back only to the host that set them."""

    def __init__(self, url: str, settings: BaseSettings) -> None:
        self._settings = settings
        self.url = self._checked(url)
        self._visited = [self.url]
        self._cookies: dict[str, dict[bytes, bytes]] = {}

    @property
    def is_revisit(self) -> bool:
        return self._visited.count(self.url) > 1

    @property
    def has_left_origin(self) -> bool:
        return len(self._visited) > 1 and len(set(map(url_origin, self._visited))) > 1

    @property
    def headers(self) -> dict[str, bytes]:
        cookies = self._cookies and self._cookies.get(urlsplit(self.url).netloc)
        return {"Cookie": b"; ".join(cookies.values())} if cookies else {}

    def follow(self, response: Response) -> bool:
        """Move on to where `response` points, if it does. Raises FetchError at a dead end."""
        target = self._target_of(response)
        if not target:
            return False
        source = urlsplit(self.url)
        for line in response.headers.getlist("Set-Cookie"):
            cookie = line.partition(b";")[0].strip()
            self._cookies.setdefault(source.netloc, {})[cookie.partition(b"=")[0]] = cookie
        self.url = self._checked(absolute(target, self.url) or "")
        self._visited.append(self.url)
        if reason := self._dead_end(source.path):
            raise FetchError(Failure(reason, status=response.status))
        return True

    def _checked(self, url: str) -> str:
        if len(url) > self._settings.getint("URLLENGTH_LIMIT") > 0:
            raise FetchError(Failure("URL longer than URLLENGTH_LIMIT"))
        return _fetchable(url)

    def _target_of(self, response: Response) -> str | None:
        settings = self._settings
        if response.status in _REDIRECTS:
            return location_of(response) if settings.getbool("REDIRECT_ENABLED") else None
        is_stub = response.status == 200 and len(response.body) <= _MAX_STUB_BYTES
        if (
            is_stub
            and b"refresh" in response.body.lower()
            and "html" in header(response, "Content-Type")
        ):
            text = response.body.decode(errors="replace")
            ignored = ("script", *settings.getlist("METAREFRESH_IGNORE_TAGS"))
            delay, target = get_meta_refresh(text, self.url, ignore_tags=ignored)
            is_prompt = delay is not None and delay <= settings.getint("METAREFRESH_MAXDELAY")
            is_elsewhere = target and clean(target) not in (None, clean(self.url))
            if is_prompt and is_elsewhere and settings.getbool("METAREFRESH_ENABLED"):
                return target
        return None

    def _dead_end(self, source_path: str) -> str | None:
        if _LOGIN.search(urlsplit(self.url).path) and not _LOGIN.search(source_path):
            return "needs a login"
        # Cleaned, since a loop may add a parameter or a new session id each time round.
        if max(Counter(map(clean, self._visited)).values()) > _MAX_VISITS:
            return "redirect loop"
        if len(self._visited) > self._settings.getint("REDIRECT_MAX_TIMES") + 1:
            return "too many redirects"
        return None


def _fetchable(url: str) -> str:
    """`url` without credentials or fragment. Its query stays: a server may insist on it."""
    cleaned = clean(url)
    if cleaned is None or not _PLAIN_HOST.match(cleaned):
        raise FetchError(NOT_WEB)
    if cleaned == url:
        return url
    parts = urlsplit(url.strip())
    return parts._replace(
        netloc=urlsplit(cleaned).netloc, path=parts.path or "/", fragment=""
    ).geturl()
