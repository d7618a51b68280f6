"""CSV for spreadsheets: one row for each post, no cell too long for Excel, and no formula."""

from __future__ import annotations

import codecs
import csv
import re
from tempfile import TemporaryFile
from typing import BinaryIO

import orjson

from blogcrawl.export.selection import Selection
from blogcrawl.model import Post

COLUMNS = (
    "id", "url", "blog", "blog_title", "engine", "title", "authors", "tags", "language",
    "published", "updated", "label", "score", "comments", "truncated", "method", "fetched",
    "depth", "authority", "hub", "text",
)  # fmt: skip
# Excel's limit is 32,767 UTF-16 units, and it spills the rest over the rows that follow.
_CELL_UNITS = 32_000
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")


def write(selection: Selection, out: BinaryIO) -> int:
    """A long text goes on in `text_2` and so on. Rows wait on disk until the widest is known."""
    count, width = 0, len(COLUMNS)
    with TemporaryFile() as waiting:
        for post in selection.posts():
            row = _row(post)
            waiting.write(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE))
            count, width = count + 1, max(width, len(row))
        waiting.seek(0)
        # Excel takes a file for UTF-8 only if it starts with the byte order mark.
        writer = csv.writer(codecs.getwriter("utf-8-sig")(out))
        writer.writerow([*COLUMNS, *(f"text_{n + 2}" for n in range(width - len(COLUMNS)))])
        for row in map(orjson.loads, waiting):
            writer.writerow(row + [""] * (width - len(row)))
    return count


def as_text(cell: str) -> str:
    """What a spreadsheet would run as a formula is marked as text."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _row(post: Post) -> list[object]:
    values = post.to_dict() | {
        "authors": "; ".join(post.authors),
        "tags": "; ".join(post.tags),
        "label": post.sentiment and post.sentiment.label,
        "score": post.sentiment and post.sentiment.score,
        "comments": len(post.comments),
    }
    facts = [values[name] for name in COLUMNS[:-1]]
    cells = [_cells(fact)[0] if isinstance(fact, str) else fact for fact in facts]
    return [*cells, *_cells(post.text)]


def _cells(text: str) -> list[str]:
    is_narrow = len(text.encode("utf-16-le")) == 2 * len(text)
    size = _CELL_UNITS if is_narrow else _CELL_UNITS // 2
    pieces = (text[start : start + size] for start in range(0, len(text) or 1, size))
    return list(map(as_text, pieces))
