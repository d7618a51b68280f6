"""`blogcrawl label`: label texts, records or the store."""

from __future__ import annotations

import io
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
import orjson

from blogcrawl.cli.options import data_option
from blogcrawl.cli.progress import shown_progress
from blogcrawl.model import Record
from blogcrawl.sentiment import Labeller
from blogcrawl.wording import counted
from blogcrawl.workbench.models import load_labeller
from blogcrawl.workbench.texts import Text, read_stream, read_texts


@click.command("label")
@click.argument("files", nargs=-1, type=click.Path(exists=True, allow_dash=True, path_type=Path))
@click.option(
    "-m",
    "--model",
    "models",
    multiple=True,
    metavar="MODEL",
    help="A trained model; give one for each language. English has a built-in one.",
)
@click.option("--explain", is_flag=True, help="Add the words that decided.")
@click.option("--text-column", metavar="NAME", help="The column or JSON field with the text.")
@click.option("--store", "of_store", is_flag=True, help="Relabel the stored posts and comments.")
@data_option
def command(
    files: tuple[Path, ...],
    models: tuple[str, ...],
    explain: bool,
    text_column: str | None,
    of_store: bool,
    data: Path,
) -> None:
    """Label texts, records or the store with a model.

    FILES are text files, folders, CSV or JSON lines; - reads a pipe. Each text gives one line of
    JSON: its row, or its file's name, with `sentiment` added.
    """
    if bool(files) == of_store:
        raise click.UsageError("give either files to label, or --store")
    labeller = load_labeller(",".join(models))
    if of_store:
        _relabel(data, labeller)
    for text in _texts(files, text_column):
        click.echo(orjson.dumps(_labelled(text, labeller, explain)))


def _texts(files: tuple[Path, ...], column: str | None) -> Iterator[Text]:
    for path in files:
        if str(path) == "-":
            pipe: Any = sys.stdin.buffer
            yield from read_stream(io.BufferedReader(pipe), "standard input", column)
        else:
            yield from read_texts(path, column)


def _labelled(found: Text, labeller: Labeller, explain: bool) -> Record:
    """A crawled record is labelled as a crawl would, comments and all."""
    text, row = found
    if "schema" in row and "comments" in row:
        from blogcrawl.store.merge import checked_post

        post = checked_post(row)
        labeller.label_post(post)
        row |= {name: post.to_dict()[name] for name in ("comments", "sentiment")}
        explanation = labeller.explain_post(post) if explain else None
    else:
        declared = language if isinstance(language := row.get("language"), str) else None
        if row.get("sentiment") and not isinstance(row["sentiment"], dict):
            row["given_sentiment"] = row["sentiment"]
        sentiment = labeller.label(text, declared)
        row["sentiment"] = sentiment and sentiment.to_dict()
        explanation = labeller.explain(text, declared) if explain else None
    if explain:
        row["deciding_words"] = dict(explanation.words) if explanation else {}
    return row


def _relabel(data: Path, labeller: Labeller) -> None:
    from blogcrawl.cli.reading import filled_store
    from blogcrawl.store import Store
    from blogcrawl.workbench.relabel import relabel

    with filled_store(data), Store.open(data) as store, shown_progress() as progress:
        labels = relabel(store, labeller, progress)
    told = ", ".join(
        f"{count:,} {label or 'without a model'}" for label, count in labels.most_common()
    )
    click.echo(f"Labelled {counted(labels.total(), 'post')}: {told}.", err=True)
