"""`blogcrawl export`."""

from __future__ import annotations

import signal
from pathlib import Path

import click

from blogcrawl.cli.filters import filter_options
from blogcrawl.cli.options import data_option
from blogcrawl.cli.reading import filled_store
from blogcrawl.export import FORMATS, export
from blogcrawl.export.selection import Selection
from blogcrawl.export.target import STANDARD_OUTPUT
from blogcrawl.search.filters import read_filter
from blogcrawl.wording import counted


@click.command()
@click.argument("name", metavar="FORMAT", type=click.Choice(list(FORMATS), case_sensitive=False))
@click.argument("target", type=click.Path(allow_dash=True, path_type=Path))
@filter_options
@data_option
def command(name: str, target: Path, data: Path, **typed: str) -> None:
    """Write the store to TARGET, or with - to standard output. A name in .gz is compressed.

    \b
    jsonl    the records, one a line
    csv      one row for each post, for spreadsheets
    parquet  the records as a table (needs pyarrow)
    atom     a feed with full text and comments
    opml     the kept blogs, for a feed reader
    gexf     the graph of blogs with its scores, for Gephi
    warc     the cached responses
    files    a folder for each blog, with each post as .html and .txt
    """
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the draft is removed
    with filled_store(data) as store:
        count = export(name, Selection(store, read_filter(store, typed)), target)
    place = "standard output" if target in STANDARD_OUTPUT else target
    click.echo(f"Wrote {counted(count, FORMATS[name][1])} to {place}", err=True)
