"""The graph of blogs with their scores, for Gephi. `fate` tells the kept from the pruned."""

from __future__ import annotations

from typing import BinaryIO

from blogcrawl.export.selection import Selection
from blogcrawl.export.xml import XmlWriter
from blogcrawl.store import Blog

_ATTRIBUTES = {
    "url": "string",
    "fate": "string",
    "engine": "string",
    "seed": "boolean",
    "depth": "integer",
    "authority": "double",
    "hub": "double",
    "posts": "integer",
}


def write(selection: Selection, out: BinaryIO) -> int:
    blogs = {blog.key: blog for blog in selection.blogs()}
    posts = selection.store.posts.counts("site", "label", selection.wanted)
    edges = (edge for edge in selection.store.sites.edges() if all(end in blogs for end in edge))
    xml = XmlWriter(out)
    with (
        xml.parent("gexf", xmlns="http://www.gexf.net/1.2draft", version="1.2"),
        xml.parent("graph", defaultedgetype="directed", mode="static"),
    ):
        with xml.parent("attributes", **{"class": "node"}):
            for name, kind in _ATTRIBUTES.items():
                xml.leaf("attribute", id=name, title=name, type=kind)
        with xml.parent("nodes"):
            for key, blog in blogs.items():
                _node(xml, blog, posts[key].total() if key in posts else 0)
        with xml.parent("edges"):
            for number, (source, target) in enumerate(edges):
                xml.leaf("edge", id=number, source=source, target=target)
    return len(blogs)


def _node(xml: XmlWriter, blog: Blog, posts: int) -> None:
    seed = "true" if blog.is_seed else "false"
    values = (blog.home, blog.fate, blog.engine, seed, blog.depth, blog.authority, blog.hub, posts)
    with xml.parent("node", id=blog.key, label=blog.title or blog.key), xml.parent("attvalues"):
        for name, value in zip(_ATTRIBUTES, values, strict=True):
            if value is not None:
                xml.leaf("attvalue", **{"for": name, "value": value})
