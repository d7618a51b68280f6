"""A user's file as text, whatever it was saved with."""

from __future__ import annotations

import bz2
import gzip
import json
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from blogcrawl.errors import BlogcrawlError

MAX_BYTES = 100 * 2**20
_OPENERS: dict[str, Callable[..., Any]] = {".bz2": bz2.open, ".gz": gzip.open, ".xz": lzma.open}
_WINDOWS_ENCODINGS = ["cp1252", "cp1251", "cp1253", "cp932", "cp949", "gb18030"]
_OFFICE_OR_ZIP = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-")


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
    text = _text_of(content)
    if text is None or text.count("\0") > len(text) / 100 or content.startswith(_OFFICE_OR_ZIP):
        raise InputError(f"{name} is not text: save it as UTF-8 text or CSV, or unpack it")
    return text.replace("\ufeff", "")


def _text_of(content: bytes) -> str | None:
    """Valid Unicode is never guessed at: the detector takes some UTF-8 for Japanese."""
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeDecodeError:
        guess = from_bytes(content, cp_isolation=_WINDOWS_ENCODINGS, threshold=1.0).best()
        return str(guess) if guess else None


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
