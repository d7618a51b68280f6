"""URLs: the strict form that is fetched, and the loose keys that say what is the same."""

from __future__ import annotations

import re
import socket
from collections.abc import Container
from functools import lru_cache
from hashlib import blake2b
from ipaddress import IPv4Address, IPv6Address
from urllib.parse import unquote, urljoin, urlsplit

# Parameters that track a reader, hold a session, or show the same post another way.
_NOISE_PARAMETER = re.compile(
    r"(?:(?:amp;)?utm_\w+|fbclid|gclid|dclid|msclkid|yclid|igshid|mc_[ce]id|_ga|_gl|ref_src|pk_\w+"
    r"|replytocom|share|like_comment|showcomment|_wpnonce|phpsessid|jsessionid|sessionid"
    r"|session_id|sessid|aspsessionid\w*|cfid|cftoken)(?:=|$)"
    r"|m=[01]$|(?:sid|session|s)=(?!\d+$)[0-9a-f]{20,}$|source=(?:rss|post_page|user_profile)",
    re.I,
)
_PATH_SESSION = re.compile(r";jsessionid=[^/?]*", re.I)
_BLOGSPOT_COUNTRY = re.compile(r"(?<=\.blogspot\.)(?:com?\.)?[a-z]{2}$")
_INDEX_FILE = re.compile(r"/(?:index|default)\.(?:s?html?|php|aspx?)$", re.I)
_DEFAULT_PORTS = {"http": 80, "https": 443}
# Most URLs have nothing to resolve or to clean, and urllib takes ten times as long to say so.
_ORIGIN = re.compile(r"https?://[a-z0-9.-]*[a-z0-9](?=/)")
_PLAIN_PATH = re.compile(r"/(?!/)[\w/.%~+,@-]*")
_PLAIN = re.compile(_ORIGIN.pattern + _PLAIN_PATH.pattern)
_PLAIN_HREF = re.compile(
    rf"(?P<origin>{_ORIGIN.pattern})?(?P<up>(?:\.\./)*)(?P<path>(?:/?[\w%~+,@-][\w.%~+,@-]*)*+/?)"
    r"(?:\?[\w=&%+/.,:-]+)?(?:#[\w-]+)?"
)


def absolute(href: str, base: str) -> str | None:
    """`href` resolved against `base`, or None unless that gives an http or https URL."""
    if (plain := _PLAIN_HREF.fullmatch(href)) and (url := _joined(plain, base)):
        return url
    try:
        url = urljoin(base, href.strip())
    except ValueError:
        return None
    return url if url[:8].lower().startswith(("http://", "https://")) else None


def _joined(href: re.Match[str], base: str) -> str | None:
    origin, up, path = href.groups()
    if origin:
        return href[0]
    if path.startswith("/"):
        return found[0] + href[0] if not up and (found := _ORIGIN.match(base)) else None
    if not (up or path) or not _PLAIN.fullmatch(base) or "/." in base or base.count("//") > 1:
        return None
    segments = base.split("/")[:-1]
    kept = max(len(segments) - up.count("/"), 3)  # the first three are the origin
    return f"{'/'.join(segments[:kept])}/{href[0].removeprefix(up)}"


@lru_cache(maxsize=4096)
def clean(url: str) -> str | None:
    """The URL to fetch and to record: no credentials, fragment, noise or repeated parameter.

    None where `url` is not a web URL.
    """
    if _PLAIN.fullmatch(url) and ".blogspot." not in url:
        return url
    try:
        parts = urlsplit(url.partition("#")[0].strip())
        host, port = (parts.hostname or "").rstrip("."), parts.port
        host = host if host.isascii() else host.encode("idna").decode()
    except ValueError:
        return None
    if parts.scheme not in _DEFAULT_PORTS or not host:
        return None
    # Some of Blogger's country domains have lapsed and may have other owners.
    host = f"[{host}]" if ":" in host else _BLOGSPOT_COUNTRY.sub("com", host)
    netloc = host if port in (None, _DEFAULT_PORTS[parts.scheme]) else f"{host}:{port}"
    pairs = dict.fromkeys(p for p in parts.query.split("&") if p and not _NOISE_PARAMETER.match(p))
    query = f"?{'&'.join(pairs)}" if pairs else ""
    return f"{parts.scheme}://{netloc}{_PATH_SESSION.sub('', parts.path) or '/'}{query}"


@lru_cache(maxsize=4096)
def page_key(url: str) -> str:
    """One spelling for every URL of a page: no scheme, `www.`, index file or final slash."""
    location, _, query = (clean(url) or url).partition("?")
    location = location.partition("://")[2] or location
    location = _INDEX_FILE.sub("", _unquote(location.removeprefix("www."))).rstrip("/")
    return (
        f"{location}?{'&'.join(sorted(_unquote(query).rstrip('/').split('&')))}"
        if query
        else location
    )


def _unquote(text: str) -> str:
    """Escapes in an old code page must stay apart too."""
    return unquote(text, errors="backslashreplace")


def differing_parameters(key: str, other: str) -> list[str]:
    """The names of the query parameters in which two keys differ. Empty unless paths are equal."""
    (path, _, query), (other_path, _, other_query) = key.partition("?"), other.partition("?")
    pairs = {*query.split("&")} ^ {*other_query.split("&")} if path == other_path else set()
    return sorted({pair.partition("=")[0] for pair in pairs if pair})


def without_parameters(key: str, names: Container[str]) -> str:
    path, _, query = key.partition("?")
    kept = "&".join(pair for pair in query.split("&") if pair.partition("=")[0] not in names)
    return f"{path}?{kept}" if kept else path


@lru_cache(maxsize=4096)
def post_id(key: str) -> str:
    """A post's id, from its permalink's `page_key` or from whatever stands in for one."""
    return blake2b(key.encode(errors="replace"), digest_size=10).hexdigest()


@lru_cache(maxsize=4096)
def host_of(url: str) -> str:
    """The host with its port, without `www.`."""
    return page_key(url).partition("?")[0].partition("/")[0]


def literal_address(host: str) -> IPv4Address | IPv6Address | None:
    """The IP address that `host` spells, in any form that a resolver or a proxy would accept."""
    host = host.rstrip(".").lower()
    if host == "localhost" or host.endswith(".localhost"):
        return IPv4Address("127.0.0.1")
    try:
        if ":" in host:
            return IPv6Address(host)
        # inet_aton also reads 2130706433, 0x7f.1 and 0177.0.0.1.
        return IPv4Address(socket.inet_aton(host)) if host[:1].isdigit() else None
    except (OSError, ValueError):
        return None


def url_origin(url: str) -> str:
    """The scheme, host and port of a URL that has a path."""
    return "/".join(url.split("/", 3)[:3])
