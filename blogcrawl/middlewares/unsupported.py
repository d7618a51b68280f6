"""Refuses the download settings that would otherwise be ignored, or fail in mid-crawl."""

from __future__ import annotations

import math
from collections.abc import Callable
from fnmatch import fnmatchcase

from scrapy.settings import BaseSettings, default_settings

from blogcrawl.errors import BlogcrawlError
from blogcrawl.politeness.addresses import AddressGuard

_PACING = "hosts are paced by DOWNLOAD_DELAY, DOWNLOAD_DELAY_JITTER and DOWNLOAD_SLOTS"
_CACHE = "the page cache is always on; see BLOGCRAWL_DATA, BLOGCRAWL_CACHE_MB and --offline"
_CLIENT = "blogcrawl's HTTP client has no such option"
_NO_PORT = "blogcrawl opens no listening port"

# name: (the only value that it may have, why)
_FIXED = {
    "HTTPCACHE_ENABLED": (True, _CACHE),
    "AUTOTHROTTLE_ENABLED": (False, _PACING),
    "COOKIES_ENABLED": (False, "cookies are kept only along one chain of redirects"),
    "COMPRESSION_ENABLED": (True, _CLIENT),
    "DOWNLOAD_FAIL_ON_DATALOSS": (True, "half a page would give half a post"),
    "TELNETCONSOLE_ENABLED": (False, _NO_PORT),
    "REMOTE_CONTROL_ENABLED": (False, _NO_PORT),
}
# Settings that must keep Scrapy's default. pattern: why
_REPLACED = {
    "HTTPCACHE_*": _CACHE,
    "HTTPAUTH_*": "put the credentials in the seed, as https://name:password@host/",
    "CONCURRENT_REQUESTS_PER_IP": _PACING,
    "ROBOTSTXT_PARSER": "robots.txt is always read with Protego",
    "RETRY_EXCEPTIONS": "every timeout and broken connection is retried",
    "*_PRIORITY_ADJUST": "retries and redirects are not queued",
    "METAREFRESH_IGNORE_TAGS": _CLIENT,
    "DOWNLOAD_BIND_ADDRESS": _CLIENT,
    "DOWNLOAD_TLS_*": _CLIENT,
    "DOWNLOADER_CLIENT*": _CLIENT,
    "*DNS_RESOLVER": "names are resolved by the address guard",
}
# name: (its type, its least value)
_NUMBERS: dict[str, tuple[Callable[[str], float], float]] = {
    "BLOGCRAWL_CACHE_MB": (float, 0),
    "CONCURRENT_REQUESTS_PER_DOMAIN": (int, 1),
    "DOWNLOAD_DELAY": (float, 0),
    "DOWNLOAD_DELAY_JITTER": (float, 0),
    "DOWNLOAD_MAXSIZE": (int, 0),
    "DOWNLOAD_TIMEOUT": (float, 0),
    "REDIRECT_MAX_TIMES": (int, 0),
    "RETRY_TIMES": (int, 0),
}
_SWITCHES = (
    "BLOGCRAWL_OFFLINE", "DOWNLOAD_VERIFY_CERTIFICATES", "METAREFRESH_ENABLED",
    "REDIRECT_ENABLED", "RETRY_ENABLED", "ROBOTSTXT_OBEY",
)  # fmt: skip


def check_settings(settings: BaseSettings) -> None:
    """Raises BlogcrawlError, naming the first setting that cannot be honoured."""
    for name in settings:
        if settings.getpriority(name):
            try:
                _check_is_honoured(str(name), settings)
                _check_value(str(name), settings)
            except (ValueError, TypeError) as error:
                raise BlogcrawlError(f"the setting {name} cannot be used: {error}") from error


def _check_is_honoured(name: str, settings: BaseSettings) -> None:
    if name in _FIXED:
        value, why = _FIXED[name]
        if settings.getbool(name) != value:
            raise ValueError(why)
    elif name == "RANDOMIZE_DOWNLOAD_DELAY":
        if settings.getbool(name):
            raise ValueError(_PACING)
    else:
        for pattern, why in _REPLACED.items():
            default = vars(default_settings).get(name)
            if fnmatchcase(name, pattern) and str(settings[name]) != str(default):
                raise ValueError(why)


def _check_value(name: str, settings: BaseSettings) -> None:
    value = settings[name]
    if name in _NUMBERS:
        kind, least = _NUMBERS[name]
        if not least <= kind(value) < math.inf:
            raise ValueError(f"it must be {least} or more")
    elif name in _SWITCHES:
        settings.getbool(name)
    elif name == "BLOGCRAWL_ALLOW_NETWORKS":
        AddressGuard(settings.getlist(name))
    elif name == "RETRY_HTTP_CODES":
        list(map(int, settings.getlist(name)))
    elif name == "USER_AGENT" and not value:
        raise ValueError("a crawler must name itself")
    elif name in ("USER_AGENT", "BLOGCRAWL_CONTACT") and not str(value).isprintable():
        raise ValueError("it must be one line of text")
