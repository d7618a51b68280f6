"""Rebuilds the built-in opinion model.

    python scripts/build_model.py FOLDER

Each file or folder in FOLDER is a corpus that `blogcrawl train` could read, labelled positive,
negative or neutral. The examples in scripts/blog_prose/ are always added. docs/model-card.md lists
the corpora of the released model.
"""

from __future__ import annotations

from pathlib import Path

import click

from blogcrawl.cli.progress import shown_progress
from blogcrawl.errors import BlogcrawlError
from blogcrawl.sentiment.labeller import BUILT_IN_FILE
from blogcrawl.sentiment.training.built_in import build
from blogcrawl.workbench.corpus import read_corpus
from blogcrawl.workbench.files import entries_of
from blogcrawl.workbench.models import save_model

SCRIPTS = Path(__file__).resolve().parent
MODEL = SCRIPTS.parent / "blogcrawl" / "sentiment" / BUILT_IN_FILE


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), default=MODEL)
def main(folder: Path, output: Path) -> None:
    paths = [*entries_of(folder), SCRIPTS / "blog_prose"]
    try:
        with shown_progress() as progress:
            corpora = {path.name.partition(".")[0]: read_corpus([path]).examples for path in paths}
            save_model(build(corpora, progress), output)
    except BlogcrawlError as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"Wrote {output} ({output.stat().st_size / 2**20:.1f} MB).", err=True)


if __name__ == "__main__":
    main()
