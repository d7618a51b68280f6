"""What `blogcrawl extract` prints. It is the same, and in one order, whichever process read it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, count, groupby
from pathlib import Path

import click
import orjson

from blogcrawl import urls
from blogcrawl.cli.archive_harvest import Harvest
from blogcrawl.cli.page_reader import PageReader, stands_alone
from blogcrawl.cli.sources import FILE_ORIGIN, Source, read_sources
from blogcrawl.model import Post, Record, Resource
from blogcrawl.runner.frames import Message, resource_message, setup_message
from blogcrawl.runner.pool import Pool
from blogcrawl.runner.user_files import read_user_files
from blogcrawl.store import Store
from blogcrawl.wording import printable

_COMPARED = ("title", "published", "updated", "authors", "tags", "text")
_LABELLED_AT_ONCE = 16


class Printer:
    def __init__(
        self,
        pool: Pool,
        expect: Callable[[int], None],
        methods: Sequence[str],
        explains: bool,
        data: Path,
    ) -> None:
        """`expect` is told how many pages there are so far, and grows the pool to suit."""
        self._pool, self._expect, self._pages = pool, expect, count(1)
        self._methods, self._explains, self._data = methods, explains, data
        files = read_user_files(data)
        self._reader = PageReader(files, methods, explains)
        self._setup = setup_message(
            PageReader.__module__, user_files=files, methods=methods, explains=explains
        )

    def print(self, names: Sequence[str], url: str | None, processes: int) -> bool:
        """Whether there was any record."""
        stored = self._stored_posts(names) if self._explains and not self._methods else {}
        is_plain = not (self._methods or self._explains)
        harvest = Harvest(self._data, self._pool, processes) if is_plain else None
        sources = read_sources([name for name in names if name not in stored], url, harvest)
        has_any = False
        for record in self._each_once(chain(stored.values(), self._records_of(sources))):
            click.echo(orjson.dumps(record).replace(FILE_ORIGIN.encode(), b"file://"))
            has_any = True
        return has_any

    def _records_of(self, sources: Iterable[Source]) -> Iterator[list[Record]]:
        for are_pages, group in groupby(sources, lambda one: isinstance(one.content, Resource)):
            if are_pages:
                for reply in self._answers(map(self._message, group)):
                    _say(*reply.fields["said"])
                    yield reply.fields["records"]
                continue
            for name, content, _ in group:
                if isinstance(content, Post):
                    yield [content.to_dict()]
                else:
                    _say(f"{name}: {content}")

    def _message(self, source: Source) -> Message:
        name, page, may_declare_url = source
        assert isinstance(page, Resource)
        self._expect(next(self._pages))
        return resource_message(page, name=name, may_declare_url=may_declare_url)

    def _answers(self, messages: Iterable[Message]) -> Iterator[Message]:
        return self._pool.answers(self._setup, messages, self._reader.answer)

    def _each_once(self, pages: Iterable[list[Record]]) -> Iterator[Record]:
        """An entry of a listing or a feed waits to the end, in case the post's own page comes."""
        printed: set[str] = set()
        listed: dict[str, Record] = {}
        for records in pages:
            if stands_alone(records):
                printed.add(records[0]["id"])
                yield records[0]
                continue
            for new in records:
                if new["id"] not in listed or len(new["text"]) > len(listed[new["id"]]["text"]):
                    listed[new["id"]] = new
        left = [record for record in listed.values() if record["id"] not in printed]
        starts = range(0, len(left), _LABELLED_AT_ONCE)
        batches = (Message({"records": left[n : n + _LABELLED_AT_ONCE]}) for n in starts)
        for reply in self._answers(batches):
            yield from reply.fields["records"]

    def _stored_posts(self, names: Iterable[str]) -> dict[str, list[Record]]:
        """Explains those of `names` that are the URLs of posts in the state folder."""
        with Store.open(self._data, readonly=True) as store:
            found = {name: store.posts.by_url(name) for name in names if urls.clean(name)}
            return {
                name: self._reader.labelled([self._explained(post, store).to_dict()])
                for name, post in found.items()
                if post
            }

    def _explained(self, stored: Post, store: Store) -> Post:
        """The post as the next crawl would read it, or else as it is stored."""
        from blogcrawl.extract.explain import explain
        from blogcrawl.runner.stored_post import reread  # slow to import

        post, document, draft, entry, failure = reread(stored, store, self._reader.rules)
        _say(stored.url, f"  stored: by the method {stored.method}, as fetched at {stored.fetched}")
        if entry is not None:
            _say(f"  listed at: {entry.source_url}")
        _say(*explain(document, [draft] if draft else [entry.draft] if entry else []))
        if post is None:
            _say(f"  {failure}, so the stored record is printed")
            return stored
        if stored.method == "feed":
            _say("  the stored body is the feed's, whose text was whole")
        if changed := [name for name in _COMPARED if getattr(stored, name) != getattr(post, name)]:
            _say(f"  differs from the stored record in: {', '.join(changed)}")
        return post


def _say(*lines: str) -> None:
    for line in lines:
        click.echo(printable(line).replace(FILE_ORIGIN, "file://"), err=True)
