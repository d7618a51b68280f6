"""Whether a crawl's jobs run in child processes, and in how many.

It imports little, so that the children can start while the crawl itself does.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from scrapy.settings import BaseSettings

from blogcrawl.runner.pool import Pool, usable_cores

JOB_SERVER = "blogcrawl.runner.job_server"
_LEAST_BYTES = 2 * 2**20  # less is read before a child would have started
_STARTED_EARLY = 2  # more are started once there are jobs for them


def job_pool() -> Pool:
    return Pool(JOB_SERVER)


def start_early(pool: Pool, settings: BaseSettings, archive: object, render: object) -> None:
    with suppress(ValueError, TypeError):  # the settings have not been checked yet
        pool.grow(min(children_wanted(settings, archive, render), _STARTED_EARLY))


def children_wanted(settings: BaseSettings, archive: object, render: object) -> int:
    """None for a crawl that waits for servers or a browser, and none for a small one."""
    if settings.getbool("BLOGCRAWL_OFFLINE"):
        folder = settings["JOBDIR"] or settings["BLOGCRAWL_DATA"]
        size = _bytes_in(str(Path(folder, "cache.sqlite")))
    else:
        size = _bytes_in(str(archive or ""))
    asked = settings.getint("BLOGCRAWL_PROCESSES")
    count = asked or (usable_cores() if size >= _LEAST_BYTES else 1)
    return count if size and count > 1 and not render else 0


def _bytes_in(names: str) -> int:
    """Of the files and folders that `names` lists, as the argument `archive` does."""
    lines = names.splitlines()
    parts = {*lines, *(part.strip() for line in lines for part in line.split(","))} - {""}
    return sum(size for part in parts for size in _sizes(Path(os.path.expanduser(part))))  # noqa: PTH111


def _sizes(path: Path) -> Iterator[int]:
    with suppress(OSError):
        for file in path.rglob("*") if path.is_dir() else [path]:
            yield file.stat().st_size
