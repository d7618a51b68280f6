"""The records, one a line, as a crawl writes them."""

from __future__ import annotations

from typing import BinaryIO

import orjson

from blogcrawl.export.selection import Selection


def write(selection: Selection, out: BinaryIO) -> int:
    count = 0
    for post in selection.posts():
        out.write(orjson.dumps(post.to_dict(), option=orjson.OPT_APPEND_NEWLINE))
        count += 1
    return count
