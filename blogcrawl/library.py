"""Crawling, and reading what was crawled, from a script or a notebook."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import orjson

from blogcrawl.errors import BlogcrawlError
from blogcrawl.model import Record
from blogcrawl.runner.pool import child_environment
from blogcrawl.search.filters import FILTERS, FLAGS, read_filter
from blogcrawl.search.index import SearchIndex
from blogcrawl.search.narrow import narrowed
from blogcrawl.search.query import parse
from blogcrawl.store import Store

_Name = str | os.PathLike[str]
_ERROR_PREFIX = "Error: "


class CrawlError(BlogcrawlError):
    """`summary` is that of a run which came to its end, and otherwise None."""

    def __init__(self, message: str, exit_status: int, summary: Record | None) -> None:
        super().__init__(message)
        self.exit_status = exit_status
        self.summary = summary


def run_crawl(
    seeds: _Name | Iterable[_Name],
    data: _Name | None = None,
    *,
    settings: Mapping[str, Any] | None = None,
    quiet: bool = False,
    **options: Any,
) -> Record:
    """Crawls, and returns the summary. `options` are those of `blogcrawl crawl`: `depth=0`.

    The crawl has a process of its own, since Twisted's reactor runs only once in one, and not
    inside another event loop.
    """
    seeds = [seeds] if isinstance(seeds, str | os.PathLike) else seeds
    pairs = [f"{name}={_setting(value)}" for name, value in (settings or {}).items()]
    with TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        arguments = _arguments(dict(data=data, set=pairs, report=report, **options))
        status, message = _run(["crawl", *arguments, "--", *map(str, seeds)], quiet)
        summary = orjson.loads(report.read_bytes()) if report.is_file() else None
    if status or summary is None:
        raise CrawlError(message or f"the crawl ended with status {status}", status, summary)
    return dict(summary)


def read_posts(
    data: _Name | None = None, query: str | None = None, **filters: Any
) -> Iterator[Record]:
    """Yields the stored records, newest first. `filters` are those of `blogcrawl export`."""
    if unknown := filters.keys() - {*FILTERS, *FLAGS}:
        raise TypeError(f"{min(unknown)!r} is none of {', '.join([*FILTERS, *FLAGS])}")
    folder = Path(data or os.environ.get("BLOGCRAWL_DATA") or "blogcrawl-data").expanduser()
    with Store.open(folder, readonly=True) as store:
        if not store.posts.revision() and not store.history(limit=1):
            raise BlogcrawlError(f"{folder} holds no crawl")
        wanted = read_filter(store, filters)
        if query:
            with SearchIndex.open(store) as index:
                index.catch_up()
                wanted = narrowed(index, wanted, parse(query))
        yield from (post.to_dict() for post in store.posts.stream(wanted))


def _setting(value: object) -> str:
    if isinstance(value, str | os.PathLike):
        return str(value)
    return orjson.dumps(value).decode()


def _arguments(options: Mapping[str, Any]) -> Iterator[str]:
    for name, given in options.items():
        option = f"--{name.replace('_', '-')}"
        values = given if isinstance(given, list | tuple | set) else [given]
        for value in [",".join(values)] if name == "topic" and given else values:
            if value is not None and value is not False:
                yield option if value is True else f"{option}={value}"


def _run(arguments: list[str], quiet: bool) -> tuple[int, str]:
    """The command's exit status and error. What it says is passed on, so a notebook shows it."""
    environment = child_environment() | {"PYTHONIOENCODING": "utf-8"}
    command = [sys.executable, "-m", "blogcrawl", *arguments]
    error = ""
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, env=environment, encoding="utf-8", errors="replace"
    ) as child:
        try:
            for line in child.stderr or ():
                if line.startswith(_ERROR_PREFIX):
                    error = line.removeprefix(_ERROR_PREFIX).strip()
                elif not quiet:
                    sys.stderr.write(line)
        except BaseException:  # such as a notebook's stop button
            child.terminate()
            child.communicate()
            raise
    return child.returncode, error
