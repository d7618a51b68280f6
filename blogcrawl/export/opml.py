"""The kept blogs, as a list for a feed reader or as the seeds of another crawl."""

from __future__ import annotations

from typing import BinaryIO

from blogcrawl.export.selection import Selection
from blogcrawl.export.xml import XmlWriter
from blogcrawl.store import Fate


def write(selection: Selection, out: BinaryIO) -> int:
    blogs = [blog for blog in selection.blogs() if blog.fate == Fate.KEPT]
    xml = XmlWriter(out)
    with xml.parent("opml", version="2.0"):
        with xml.parent("head"):
            xml.leaf("title", "Blogs kept by blogcrawl")
        with xml.parent("body"):
            for blog in blogs:
                name = blog.title or blog.key
                target = {"xmlUrl": blog.feed} if blog.feed else {"url": blog.home}
                kind = "rss" if blog.feed else "link"
                xml.leaf("outline", type=kind, text=name, title=name, htmlUrl=blog.home, **target)
    return len(blogs)
