"""`blogcrawl extract`: the records of pages and feeds, without a crawl."""

from __future__ import annotations

import os
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

import click

from blogcrawl import urls
from blogcrawl.cli.options import data_option, processes_option
from blogcrawl.extract.methods import METHODS
from blogcrawl.runner.pool import Pool, usable_cores
from blogcrawl.runner.runtime import starting_up

_FEW_PAGES = 20  # are read before a child would have started
_ARCHIVED_PAGE_BYTES = 100_000


@click.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option("--url", metavar="URL", help="The URL that a file, or a folder, was saved from.")
@click.option(
    "--only", type=click.Choice(METHODS), multiple=True, help="Use this method alone. Repeatable."
)
@click.option("--explain", "explains", is_flag=True, help="Say how each field was chosen.")
@processes_option
@data_option
def command(
    sources: tuple[str, ...],
    url: str | None,
    only: tuple[str, ...],
    explains: bool,
    processes: int,
    data: Path,
) -> None:
    """Print the posts in files, folders, URLs or WARC archives, one record a line.

    "-" reads a page from standard input. Each page that gives no record is named on standard
    error, with the reason. The exit status is 1 where none gave any.

    With --explain, the URL of a stored post is read from the cache, with its blog's rule.
    """
    if url is not None and urls.clean(url) is None:
        raise click.BadParameter("it must start with http:// or https://", param_hint="--url")
    most_children = (processes or usable_cores()) - 1
    with Pool("blogcrawl.cli.page_reader") as pool:

        def expect(pages: int) -> None:
            if pages > _FEW_PAGES:
                pool.grow(min(most_children, pages // _FEW_PAGES))

        expect(_pages_in(sources))
        with starting_up():  # only now, while the children start
            from blogcrawl.cli.extract_output import Printer

        if not Printer(pool, expect, only, explains, data).print(sources, url, processes):
            raise click.ClickException("no posts found")


def _pages_in(names: tuple[str, ...]) -> int:
    """Roughly, and only as far as it matters."""
    inner = (Path(name).rglob("*") for name in names if os.path.isdir(name))  # noqa: PTH112
    files = chain(map(Path, names), islice(chain.from_iterable(inner), 50 * _FEW_PAGES))
    return sum(map(_pages_in_file, files))


def _pages_in_file(path: Path) -> int:
    with suppress(OSError):
        if {".warc", ".wacz"}.intersection(path.suffixes):
            return path.stat().st_size // _ARCHIVED_PAGE_BYTES
    return 1
