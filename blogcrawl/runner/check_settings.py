"""Refuses the settings that would otherwise be ignored, or fail in mid-crawl."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase

from scrapy.settings import BaseSettings, default_settings
from scrapy.utils.misc import load_object

from blogcrawl.errors import BlogcrawlError
from blogcrawl.net.curl_options import TLS_VERSIONS
from blogcrawl.net.guard import AddressGuard

_CACHE = "the page cache is always on; see BLOGCRAWL_DATA, BLOGCRAWL_CACHE_MB and --offline"
_QUEUE = "work is leased from blogcrawl's own queue, which always lasts; for Redis, set REDIS_URL"
_NO_CALLBACKS = "the spider has no callbacks; add a downloader middleware or an item pipeline"
_NO_REFERER = "no Referer is sent; DEFAULT_REQUEST_HEADERS can give a fixed one"

# name: (the only value that it may be given, why)
_FIXED = {
    "HTTPCACHE_ENABLED": (True, _CACHE),
    "SCHEDULER_PERSIST": (True, _QUEUE),
    "SCHEDULER_FLUSH_ON_START": (False, _QUEUE),
    "REFERER_ENABLED": (False, _NO_REFERER),
    "COOKIES_ENABLED": (False, "cookies are kept only along one chain of redirects"),
    "DOWNLOAD_FAIL_ON_DATALOSS": (True, "half a page would give half a post"),
    "DOWNLOADER_STATS": (True, "the summary counts the requests"),
}
# Settings that must keep Scrapy's default. pattern: why
_REPLACED = {
    "HTTPCACHE_*": _CACHE,
    "SCHEDULER*": _QUEUE,
    "DUPEFILTER_*": _QUEUE,
    "*_PRIORITY_ADJUST": "retries and redirects are not queued",
    "DEPTH_PRIORITY": "sites are always scouted level by level",
    "DEPTH_STATS_VERBOSE": "`blogcrawl status` gives each site's depth",
    "SPIDER_MIDDLEWARES": _NO_CALLBACKS,
    "HTTPERROR_*": _NO_CALLBACKS,
    "REFERRER_POLIC*": _NO_REFERER,
    "CONCURRENT_REQUESTS_PER_IP": "hosts are paced by name; see DOWNLOAD_SLOTS",
    "ROBOTSTXT_PARSER": "robots.txt is always read with Protego",
    "DOWNLOADER_CLIENT_TLS_[MV]*": "libcurl has no such option",
    "DOWNLOADER_CLIENTCONTEXTFACTORY": "libcurl has no such option",
    "*DNS_RESOLVER": "names are resolved by the address guard",
}
_COMPONENT_TABLES = ("DOWNLOADER_MIDDLEWARES", "EXTENSIONS", "ITEM_PIPELINES")
# name: (its type, its least value)
_NUMBERS: dict[str, tuple[type, float]] = {
    "BLOGCRAWL_BROWSER_PAGES": (int, 1),
    "BLOGCRAWL_CACHE_MB": (float, 0),
    "BLOGCRAWL_LEASE": (float, 1),
    "BLOGCRAWL_PROCESSES": (int, 0),
    "CONCURRENT_REQUESTS": (int, 1),
    "CONCURRENT_REQUESTS_PER_DOMAIN": (int, 1),
    "DOWNLOAD_DELAY": (float, 0),
    "DOWNLOAD_DELAY_JITTER": (float, 0),
    "DOWNLOAD_MAXSIZE": (int, 0),
    "DOWNLOAD_TIMEOUT": (float, 0),
    "REACTOR_THREADPOOL_MAXSIZE": (int, 1),
    "REDIRECT_MAX_TIMES": (int, 0),
    "RETRY_TIMES": (int, 0),
}
# The types that Scrapy's defaults do not show. The others are read from those.
_TYPES: dict[str, type] = {
    "BLOGCRAWL_OFFLINE": bool,
    "DNS_TIMEOUT": float,
    "RANDOMIZE_DOWNLOAD_DELAY": bool,
    "REDIS_PARAMS": dict,
    "TELNETCONSOLE_ENABLED": bool,
} | {name: kind for name, (kind, _) in _NUMBERS.items()}
# For each type: its reader, and what its value must be.
_READERS: dict[type, tuple[Callable[[BaseSettings, str], object], str]] = {
    bool: (BaseSettings.getbool, "0 or 1"),
    int: (BaseSettings.getint, "a whole number"),
    float: (BaseSettings.getfloat, "a number"),
    dict: (
        lambda given, name: BaseSettings().update(given[name]),
        'a JSON object, like {"name": 1}',
    ),
}


def set_pairs(settings: BaseSettings, pairs: Iterable[str]) -> None:
    """Applies the command line's NAME=VALUE. Scrapy parses some values as it sets them."""
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise BlogcrawlError("-s takes NAME=VALUE")
        _check_type(name, BaseSettings({name: value}))
        settings.set(name, value, "cmdline")


def check_settings(settings: BaseSettings) -> None:
    """Raises BlogcrawlError, naming the first setting that cannot be honoured."""
    for name in settings:
        if settings.getpriority(name) or name == "SPIDER_MIDDLEWARES":  # add-ons edit it in place
            _check_type(str(name), settings)
            try:
                _check_is_honoured(str(name), settings)
                _check_value(str(name), settings)
                _check_header(str(name), settings[name])
            except (ValueError, TypeError) as error:
                raise BlogcrawlError(f"the setting {name} cannot be used: {error}") from error
    for name in _COMPONENT_TABLES:
        check_components(settings, name)
    for handler in filter(None, settings.getdict("DOWNLOAD_HANDLERS").values()):
        _load("DOWNLOAD_HANDLERS", handler)


def _check_type(name: str, settings: BaseSettings) -> None:
    kind = _TYPES.get(name) or type(vars(default_settings).get(name))
    if kind in _READERS:
        read, expected = _READERS[kind]
        try:
            read(settings, name)
        except (ValueError, TypeError):
            raise BlogcrawlError(f"the setting {name} must be {expected}") from None


def _check_is_honoured(name: str, settings: BaseSettings) -> None:
    if name in _FIXED:
        value, why = _FIXED[name]
        if settings.getbool(name) != value:
            raise ValueError(why)
    else:
        for pattern, why in _REPLACED.items():
            if fnmatchcase(name, pattern) and not _is_default(name, settings):
                raise ValueError(why)


def _is_default(name: str, settings: BaseSettings) -> bool:
    default = vars(default_settings).get(name)
    if isinstance(default, dict):  # what is switched off asks for nothing
        return all(value is None for value in settings.getdict(name).values())
    if isinstance(default, bool):
        return settings.getbool(name) == default
    return str(settings[name]) == str(default)


def check_components(settings: BaseSettings, name: str) -> None:
    for component, order in settings.getdict(name).items():
        if order is None:
            continue  # it is switched off
        if not isinstance(order, int | float):
            raise BlogcrawlError(f"the setting {name} must give {component} a number or null")
        _load(name, component)


def _load(name: str, component: str) -> None:
    try:
        load_object(component)
    except (ImportError, NameError, ValueError) as error:
        raise BlogcrawlError(f"the setting {name} cannot be used: {error}") from error


def _check_value(name: str, settings: BaseSettings) -> None:
    value = settings[name]
    if name in _NUMBERS:
        kind, least = _NUMBERS[name]
        if not least <= kind(value) < math.inf:
            raise ValueError(f"it must be {least} or more")
    elif name == "FEEDS":
        if not all(isinstance(options, dict) for options in settings.getdict(name).values()):
            raise ValueError('it must be like {"posts.jsonl": {"format": "jsonl"}}')
    elif name == "DOWNLOAD_SLOTS":
        if not all(map(_is_slot, settings.getdict(name).values())):
            raise ValueError('it must be like {"example.org": {"delay": 2.5, "concurrency": 1}}')
    elif name == "BLOGCRAWL_ALLOW_NETWORKS":
        AddressGuard(settings.getlist(name))
    elif fnmatchcase(name, "DOWNLOAD_TLS_M??_VERSION") and value not in (None, *TLS_VERSIONS):
        raise ValueError(f"it must be one of {', '.join(TLS_VERSIONS)}")
    elif name == "RETRY_HTTP_CODES":
        list(map(int, settings.getlist(name)))


def _check_header(name: str, value: object) -> None:
    if name == "USER_AGENT" and not value:
        raise ValueError("a crawler must name itself")
    if name in ("USER_AGENT", "BLOGCRAWL_CONTACT") and not str(value).isprintable():
        raise ValueError("it must be one line of text")


def _is_slot(slot: object) -> bool:
    if not isinstance(slot, dict):
        return False
    delay, width = slot.get("delay", 0), slot.get("concurrency", 1)
    is_delay = isinstance(delay, int | float) and 0 <= delay < math.inf
    return is_delay and isinstance(width, int) and width >= 1
