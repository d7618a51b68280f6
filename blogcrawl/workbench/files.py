"""A user's files and folders of text, packed or not."""

from __future__ import annotations

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from blogcrawl.decoding import decoded
from blogcrawl.errors import BlogcrawlError

MAX_BYTES = 100 * 2**20
_OPENERS: dict[str, Callable[..., Any]] = {".bz2": bz2.open, ".gz": gzip.open, ".xz": lzma.open}


class InputError(BlogcrawlError):
    """A corpus or a text cannot be read."""


def kind_of(path: Path) -> str:
    """The ending that says what a file holds: `.csv` for `Reviews.CSV.gz`."""
    return (path.with_suffix("") if path.suffix.lower() in _OPENERS else path).suffix.lower()


@contextmanager
def opened(path: Path) -> Iterator[Any]:
    """The file's bytes, unpacked as they are read."""
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
            yield file
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path} cannot be read: {cause}") from error


def read_text(path: Path) -> str:
    with opened(path) as file:
        return decode(file.read(MAX_BYTES + 1), str(path))


def decode(content: bytes, name: str) -> str:
    if len(content) > MAX_BYTES:
        raise InputError(f"{name} is larger than {MAX_BYTES >> 20} MB")
    text = decoded(content)
    if text is None:
        raise InputError(f"{name} is not text: save it as UTF-8 text or CSV, or unpack it")
    return text


def files_in(folder: Path) -> list[Path]:
    """At any depth, in order, without what systems and editors leave behind."""
    return [file for entry in entries_of(folder) for file in _files_at(entry)]


def entries_of(folder: Path) -> list[Path]:
    try:
        return sorted(entry for entry in folder.iterdir() if not _is_litter(entry.name))
    except OSError as error:
        raise InputError(f"{folder} cannot be read: {error.strerror}") from error


def _files_at(entry: Path) -> list[Path]:
    if not entry.is_dir():
        return [entry]
    return [] if entry.is_symlink() else files_in(entry)


def _is_litter(name: str) -> bool:
    return (
        name.startswith((".", "~$"))
        or name.endswith("~")
        or name.lower() in ("__macosx", "desktop.ini", "thumbs.db")
    )
