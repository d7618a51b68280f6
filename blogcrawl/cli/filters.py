"""The options that choose posts, for `search` and `export`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import click

_OPTIONS = (
    click.option("--blog", metavar="ADDRESS", help="Only this blog's posts."),
    click.option("--since", metavar="DATE", help="From this day, month or year: 2024-03-01."),
    click.option("--until", metavar="DATE", help="Up to and including this day, month or year."),
    click.option("--language", metavar="CODE", help="Only this language, such as en or pt-BR."),
    click.option("--label", metavar="LABEL", help="Only this label, such as positive."),
)


def filter_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
