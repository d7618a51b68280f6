"""Full-text search."""

from __future__ import annotations

from contextlib import closing
from typing import NamedTuple

from blogcrawl.model import Post
from blogcrawl.search.index import Index
from blogcrawl.search.query import Query
from blogcrawl.search.snippets import Highlighter, Piece
from blogcrawl.store import PostFilter

# The weights of the title, the body, the tags and authors, and the comments.
_SCORE = "-bm25(words, 5, 1, 3, 0.3)"
_MATCHES = "words CROSS JOIN entries ON entry = words.rowid"


class Hit(NamedTuple):
    post: Post
    score: float
    title: list[Piece]
    snippet: list[Piece]


class Results(NamedTuple):
    total: int
    hits: list[Hit]


def search(index: Index, query: Query, wanted: PostFilter, limit: int, offset: int = 0) -> Results:
    """The best matches first. Where no word is wanted, the newest posts first."""
    if not (query.wanted or query.unwanted or query.is_blank):
        return Results(0, [])
    total, scored = (_ranked if query.wanted else _newest)(index, query, wanted, limit, offset)
    with closing(Highlighter(query)) as highlighter:
        hits = [
            Hit(
                post,
                score,
                highlighter.whole(post.title or ""),
                highlighter.passage(post.text, *(comment.text for comment in post.comments)),
            )
            for row, score in scored
            if (post := index.store.posts.at(row))
        ]
    return Results(total, hits)


_Page = tuple[int, list[tuple[int, float]]]


def _ranked(index: Index, query: Query, wanted: PostFilter, limit: int, offset: int) -> _Page:
    where, values = wanted.where()
    join = "CROSS JOIN posts ON row = post" if values else ""
    matches = f"FROM {_MATCHES} {join} WHERE words MATCH ? AND {where}"
    select = f"SELECT post, {_SCORE} AS score {matches} ORDER BY score DESC, post"
    return _page(index, select, matches, [query.expression, *values], limit, offset)


def _newest(index: Index, query: Query, wanted: PostFilter, limit: int, offset: int) -> _Page:
    where, values = wanted.where()
    if query.unwanted:
        where += f" AND row NOT IN (SELECT post FROM {_MATCHES} WHERE words MATCH ?)"
        values = [*values, query.any_unwanted]
    matches = f"FROM posts WHERE {where}"
    select = f"SELECT row, 0.0 {matches} ORDER BY published DESC"
    return _page(index, select, matches, values, limit, offset)


def _page(
    index: Index, select: str, matches: str, values: list[str], limit: int, offset: int
) -> _Page:
    scored = index.db.execute(f"{select} LIMIT ? OFFSET ?", (*values, limit, offset)).fetchall()
    if 0 < len(scored) < limit:
        return offset + len(scored), scored
    return index.db.execute(f"SELECT count(*) {matches}", values).fetchone()[0], scored
