"""Gathering the candidates for `graph.related` from the index, and from posts just fetched."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from heapq import nlargest
from typing import NamedTuple

from blogcrawl.graph.links import Link, explore, links_from
from blogcrawl.graph.related import blend, prune
from blogcrawl.graph.similarity import Rarity, Vector, compare
from blogcrawl.model import Post
from blogcrawl.search.index import Index, terms_of
from blogcrawl.store.database import to_json
from blogcrawl.urls import page_key

_CANDIDATES = 30  # of each kind, linked and similar, unless more results are asked for
_QUERY_TERMS = 24
_QUERY_POSTINGS = 30_000  # bounds the time that the search for similar texts takes
_LINKS_A_POST = 100

# A post without a permalink has its blog's address, and a link to a blog is no link to that post.
_OUTWARD = """
    SELECT target, in_box FROM posts JOIN entries ON post = row JOIN links USING (entry)
    WHERE url_key = ? AND EXISTS (SELECT 1 FROM posts WHERE url_key = target AND site != target)
    LIMIT ?
"""
_INWARD = """
    SELECT url_key, in_box FROM links JOIN entries USING (entry) JOIN posts ON row = post
    WHERE target = ?1 AND url_key != site
        AND NOT EXISTS (SELECT 1 FROM posts WHERE url_key = ?1 AND site = ?1)
    LIMIT ?2
"""
_SIMILAR = """
    SELECT post FROM words CROSS JOIN entries ON entry = words.rowid
    WHERE words MATCH ? ORDER BY bm25(words, 2, 1, 1, 0) LIMIT ?
"""


class Related(NamedTuple):
    post: Post
    score: float
    reasons: list[str]


def related(index: Index, post: Post, limit: int, fetched: Sequence[Post] = ()) -> list[Related]:
    """Best first. `fetched` are posts that the store lacks, perhaps `post` among them."""
    shelf = _Shelf(index, fetched)
    around = explore(page_key(post.url), shelf.links_at)
    standing = prune(around)
    most = max(limit, _CANDIDATES)
    linked = map(shelf.post_at, nlargest(most, standing, key=standing.__getitem__))
    found = [*filter(None, linked), *fetched, *shelf.similar_to(post, most + 1)]
    candidates = {_name_of(each): each for each in found if each.id != post.id}

    own, counts = terms_of(post), {key: terms_of(each) for key, each in candidates.items()}
    rarity = shelf.rarity_of(set(own).union(*counts.values()))
    vector = rarity.weigh(own)
    likeness = {key: compare(vector, rarity.weigh(words)) for key, words in counts.items()}
    best = blend(around, standing, likeness, shelf.title_at)[:limit]
    return [Related(candidates[key], score, reasons) for key, score, reasons in best]


class _Shelf:
    """The stored posts and the fetched ones, as one."""

    def __init__(self, index: Index, fetched: Sequence[Post]) -> None:
        self._index = index
        self._fetched = {page_key(post.url): post for post in fetched}
        self._fetched_terms = [terms_of(post) for post in fetched]
        self._fetched_links = [
            link for post in fetched for link in links_from(post) if self.post_at(link.target)
        ]

    def post_at(self, key: str) -> Post | None:
        found = self._index.db.execute("SELECT row FROM posts WHERE url_key = ?", (key,)).fetchone()
        return self._index.store.posts.at(found[0]) if found else self._fetched.get(key)

    def title_at(self, key: str) -> str:
        post = self.post_at(key)
        return post.title if post and post.title else key

    def links_at(self, key: str) -> Iterator[Link]:
        yield from (link for link in self._fetched_links if key in (link.source, link.target))
        for target, in_box in self._index.db.execute(_OUTWARD, (key, _LINKS_A_POST)):
            yield Link(key, target, bool(in_box))
        for source, in_box in self._index.db.execute(_INWARD, (key, _LINKS_A_POST)):
            yield Link(source, key, bool(in_box))

    def rarity_of(self, words: Iterable[str]) -> Rarity:
        query = "SELECT term, entries FROM json_each(?) CROSS JOIN terms ON term = value"
        having = Counter(dict(self._index.db.execute(query, (to_json(sorted(words)),))))
        for used in self._fetched_terms:
            having.update(used.keys())
        return Rarity(max(self._index.size + len(self._fetched), 1), having)

    def similar_to(self, post: Post, limit: int) -> list[Post]:
        words = terms_of(post)
        rarity = self.rarity_of(words)
        if not (telling := _telling(rarity.weigh(words), rarity.posts_with)):
            return []
        rows = self._index.db.execute(_SIMILAR, (" OR ".join(telling), limit)).fetchall()
        return [found for (row,) in rows if (found := self._index.store.posts.at(row))]


def _telling(vector: Vector, posts_with: Mapping[str, int]) -> list[str]:
    """The weightiest words that another post has too, quoted for FTS5."""
    shared = [word for word in vector if posts_with.get(word, 0) > 1]
    chosen: list[str] = []
    postings = 0
    for word in nlargest(_QUERY_TERMS, shared, key=vector.__getitem__):
        if not chosen or postings + posts_with[word] <= _QUERY_POSTINGS:
            chosen.append(f'"{word}"')
            postings += posts_with[word]
    return chosen


def _name_of(post: Post) -> str:
    """Its key in the graph. Posts without a permalink share an address, and go by their ids."""
    key = page_key(post.url)
    return post.id if key == page_key(post.blog or "") else key
