"""The store in other formats. Each writer streams, and no file is ever left half written."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path

from blogcrawl.export.selection import Selection
from blogcrawl.export.target import open_target

# name: (the module of this package whose `write` makes it, what that function counts)
FORMATS = {
    "jsonl": ("jsonl", "post"),
    "csv": ("spreadsheet", "post"),
    "parquet": ("parquet", "post"),
    "atom": ("atom", "post"),
    "opml": ("opml", "blog"),
    "gexf": ("gexf", "blog"),
    "warc": ("warc", "response"),
    "files": ("files", "post"),
}


def export(name: str, selection: Selection, target: Path) -> int:
    """Returns how many things it wrote."""
    write = import_module(f"{__name__}.{FORMATS[name][0]}").write
    if name == "files":
        return int(write(selection, target))
    options = {"compress": target.suffix == ".gz"} if name == "warc" else {}
    with open_target(target, selection.store.folder) as out:
        return int(write(selection, out, **options))
