"""Progress through named stages, on standard error."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from blogcrawl.sentiment.examples import Progress

_LOGGED_STEPS = 10


@contextmanager
def shown_progress() -> Iterator[Progress]:
    """A bar on a terminal; elsewhere, a line for each tenth of a stage."""
    if not sys.stderr.isatty():
        yield _logged()
        return
    from rich.console import Console
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Reading", total=None)
        yield lambda stage, done, total: bar.update(
            task, description=stage, completed=done, total=total
        )


def _logged() -> Progress:
    logged: set[tuple[str, int]] = set()

    def log(stage: str, done: int, total: int) -> None:
        if done < total and (step := (stage, done * _LOGGED_STEPS // total)) not in logged:
            logged.add(step)
            click.echo(f"{stage}: {done:,} of {total:,} done" if done else f"{stage}…", err=True)

    return log
