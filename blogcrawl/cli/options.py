"""Options that several subcommands share."""

from __future__ import annotations

from pathlib import Path

import click

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    default="blogcrawl-data",
    callback=lambda _context, _option, folder: folder.expanduser(),
    envvar="BLOGCRAWL_DATA",
    show_default=True,
    metavar="DIR",
    help="The state folder.",
)
processes_option = click.option(
    "--processes",
    type=click.IntRange(0),
    default=0,
    metavar="N",
    help="For reading saved pages.  [default: one for each core]",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
