"""The pages and feeds in files, folders, WARC archives and at URLs."""

from __future__ import annotations

import gzip
import sys
import zlib
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import BinaryIO, NamedTuple
from urllib.parse import quote, urljoin

from blogcrawl import urls
from blogcrawl.cli.archive_harvest import Harvest
from blogcrawl.errors import BlogcrawlError
from blogcrawl.extract.page.parsing import MAX_BYTES
from blogcrawl.model import Post, Resource
from blogcrawl.net.archives.captures import ArchiveError
from blogcrawl.net.archives.files import SUFFIXES
from blogcrawl.seeds import parse_url

# Links are resolved against URLs only, so a file of unknown origin borrows this one.
FILE_ORIGIN = "http://file.invalid"
_PAGE_SUFFIXES = frozenset(
    {"", ".html", ".htm", ".xhtml", ".shtml", ".php", ".xml", ".rss", ".atom", ".rdf", ".json"}
)


class Source(NamedTuple):
    name: str
    content: Resource | Post | str  # or why there is none
    may_declare_url: bool = False  # its URL only stands in for one that it may name itself


def read_sources(
    names: Sequence[str], url: str | None, harvest: Harvest | None = None
) -> Iterator[Source]:
    """`url` is the URL of the files, or the one that a folder's files lie under.

    With `harvest`, the blogs in an archive come as posts.
    """
    for name in names:
        if not _is_url(name) and name != "-" and not Path(name).exists():
            raise BlogcrawlError(f"{name}: no such file or folder; an address starts with https://")
        if _is_url(name) and "@" in name and not parse_url(name):
            shown = name.rpartition("@")[2]  # without what may be a password
            raise BlogcrawlError(f"…@{shown} is no web address: percent-encode its password")
    for are_urls, group in groupby(names, key=_is_url):
        if are_urls:
            yield from _fetched(list(group))
        else:
            for name in group:
                yield from _local(name, url, harvest)


def _is_url(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


def _fetched(given: list[str]) -> Iterator[Source]:
    from blogcrawl.runner.standalone import fetch_all  # imports Scrapy

    for url, result in zip(given, fetch_all(given), strict=True):
        name = urls.clean(url) or url  # without any password
        yield Source(name, result if isinstance(result, Resource) else result.reason)


def _local(name: str, url: str | None, harvest: Harvest | None) -> Iterator[Source]:
    path = Path(name)
    if name == "-":
        yield _saved("standard input", sys.stdin.buffer, Path("-"), url)
    elif not path.is_dir():
        yield from _file(path, url, harvest)
    else:
        for inner in sorted(filter(_may_hold_pages, path.rglob("*"))):
            place = inner.relative_to(path).as_posix()
            if not any(part.startswith(".") for part in place.split("/")):
                own_url = url and urljoin(f"{url.rstrip('/')}/", _as_path(place))
                yield from _file(inner, own_url, harvest)


def _as_path(place: str) -> str:
    folder, slash, name = place.rpartition("/")
    return quote(folder + slash if name == "index.html" else place, errors="replace")


def _may_hold_pages(path: Path) -> bool:
    name = path.name.lower()
    return path.is_file() and (
        Path(name.removesuffix(".gz")).suffix in _PAGE_SUFFIXES or name.endswith(SUFFIXES)
    )


def _file(path: Path, url: str | None, harvest: Harvest | None) -> Iterator[Source]:
    name = path.name.lower()
    if name.endswith(SUFFIXES):
        yield from _archived(path, harvest)
        return
    try:
        with (gzip.open if name.endswith(".gz") else open)(path, "rb") as file:
            yield _saved(str(path), file, path, url)
    except (OSError, EOFError, zlib.error) as error:
        yield Source(str(path), getattr(error, "strerror", None) or f"damaged: {error}")


def _saved(name: str, file: BinaryIO | gzip.GzipFile, path: Path, url: str | None) -> Source:
    """Its URL is the given one, else the one that it declares, else its path."""
    stand_in = FILE_ORIGIN + path.resolve().as_uri().removeprefix("file://")
    return Source(name, Resource(url or stand_in, file.read(MAX_BYTES + 1)), url is None)


def _archived(path: Path, harvest: Harvest | None) -> Iterator[Source]:
    from blogcrawl.cli.archive_sources import read_archive  # imports Scrapy

    try:
        for name, content in read_archive(path, harvest):
            yield Source(name, content)
    except ArchiveError as error:
        yield Source(str(path), str(error))
