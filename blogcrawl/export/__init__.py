"""The store in other formats. Each writer streams, and no file is ever left half written."""

from __future__ import annotations

from gzip import GzipFile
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
_GZIP_LEVEL = 6  # as the gzip command's


def export(name: str, selection: Selection, target: Path) -> int:
    """Returns how many things it wrote."""
    write = import_module(f"{__name__}.{FORMATS[name][0]}").write
    if name == "files":
        return int(write(selection, target))
    with open_target(target, selection.store.folder) as out:
        if target.suffix.lower() != ".gz":
            return int(write(selection, out))
        if name == "warc":  # its readers expect each record to be packed by itself
            return int(write(selection, out, compress=True))
        with GzipFile(target.name, "wb", _GZIP_LEVEL, out) as packed:
            return int(write(selection, packed))
