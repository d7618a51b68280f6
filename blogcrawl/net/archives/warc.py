"""WARC and WACZ files as an archive."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from http import HTTPStatus
from itertools import islice
from pathlib import Path
from time import time
from typing import Any

from scrapy.http import Headers
from warcio.archiveiterator import WARCIterator
from warcio.bufferedreaders import BufferedReader
from warcio.exceptions import ArchiveLoadFailed
from warcio.limitreader import LimitReader

from blogcrawl.jobs.steps import Failure
from blogcrawl.model import Resource
from blogcrawl.net.archives.base import Archive
from blogcrawl.net.archives.captures import NOT_ARCHIVED, ArchiveError, Capture
from blogcrawl.net.archives.files import READ_ERRORS, Segment, segments_of, unzipped
from blogcrawl.net.errors import TOO_LARGE
from blogcrawl.net.responses import kept_headers

_CUT_SHORT = Failure("cut short in the archive")
_RECORDS_AT_A_TIME = 500


class WarcArchive(Archive):
    def __init__(self, paths: Sequence[Path], max_bytes: int) -> None:
        super().__init__(time())
        self._max_bytes = max_bytes
        self._segments: list[Segment] = []
        self._temporary = ExitStack()
        self._unindexed = (capture for path in paths for capture in self._captures_in(path))

    def index_more(self) -> bool:
        """False once every record is in the index."""
        if captures := list(islice(self._unindexed, _RECORDS_AT_A_TIME)):
            self.index.add(captures)
        return bool(captures)

    def index_all(self) -> None:
        while self.index_more():
            pass

    async def list_captures(self, url: str, with_all_under: bool = False) -> None:
        while self.index_more():
            await asyncio.sleep(0)  # so that a long index does not keep the crawl from stopping

    async def load(self, capture: Capture) -> Resource | Failure:
        return self.read(capture)

    def read(self, capture: Capture) -> Resource | Failure:
        with self._record_of(capture) as record:
            headers = _headers_of(record)
            if record.rec_type != "revisit":
                body = self._body_of(record)
            elif not capture.is_page:
                body = b""
            elif isinstance(original := self._original_of(record, capture), Failure):
                return original
            else:
                headers, body = {**original.headers, **headers}, original.body
        if isinstance(body, Failure):
            return body
        fetched = datetime.fromtimestamp(capture.time, UTC)
        return Resource(capture.url, body, headers, fetched, capture.status)

    def close(self) -> None:
        self._unindexed.close()
        self._temporary.close()
        super().close()

    def _body_of(self, record: Any) -> bytes | Failure:
        body: bytes = record.content_stream().read(self._max_bytes + 1 if self._max_bytes else None)
        if len(body) > self._max_bytes > 0:
            return TOO_LARGE
        record.raw_stream.read()
        is_cut = record.raw_stream.limit or record.rec_headers.get_header("WARC-Truncated")
        return _CUT_SHORT if is_cut else body

    def _original_of(self, revisit: Any, capture: Capture) -> Resource | Failure:
        field = revisit.rec_headers.get_header
        url = field("WARC-Refers-To-Target-URI") or capture.url
        original = self.index.original(field("WARC-Refers-To"), capture.digest, url)
        return self.read(original) if original else NOT_ARCHIVED

    @contextmanager
    def _record_of(self, capture: Capture) -> Iterator[Any]:
        with _records(self._segments[capture.file], capture.offset) as records:
            yield next(records)

    def _captures_in(self, path: Path) -> Iterator[Capture]:
        try:
            for segment in segments_of(path, self._temporary):
                is_gzipped_whole = _is_gzipped_whole(segment)
                yield from self._scan(
                    unzipped(segment, self._temporary) if is_gzipped_whole else segment
                )
        except (ArchiveLoadFailed, *READ_ERRORS) as error:
            cause = getattr(error, "strerror", None) or "it is damaged, or no WARC file"
            raise ArchiveError(f"cannot read the archive {path}: {cause}") from error

    def _scan(self, segment: Segment) -> Iterator[Capture]:
        self._segments.append(segment)
        with _records(segment) as records:
            for record in records:
                if capture := _capture_of(record):
                    offset = records.get_record_offset()
                    yield capture._replace(file=len(self._segments) - 1, offset=offset)


@contextmanager
def _records(segment: Segment, offset: int = 0) -> Iterator[Any]:
    with segment.path.open("rb") as file:
        file.seek(segment.start + offset)
        yield WARCIterator(LimitReader(file, segment.size - offset))


def _is_gzipped_whole(segment: Segment) -> bool:
    """warcio notices that at the second record."""
    try:
        with _records(segment) as records:
            list(islice(records, 2))
    except ArchiveLoadFailed as error:
        if "non-chunked gzip" not in str(error):
            raise
        return True
    return False


def _capture_of(record: Any) -> Capture | None:
    field = record.rec_headers.get_header
    url = field("WARC-Target-URI", "")
    if record.rec_type not in ("response", "resource", "revisit") or "#" in url:
        return None
    captured = 0.0
    with suppress(ValueError):
        moment = datetime.fromisoformat(field("WARC-Date", ""))
        captured = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    code = record.http_headers.get_statuscode() if record.http_headers else "200"
    status = int(code) if code.isdecimal() else 0
    is_revisit = record.rec_type == "revisit"
    if status == HTTPStatus.NOT_MODIFIED and is_revisit:
        status = HTTPStatus.OK.value
    if status < HTTPStatus.OK or status in (HTTPStatus.PARTIAL_CONTENT, HTTPStatus.NOT_MODIFIED):
        return None
    content_type = _content_type_of(record, "" if is_revisit else "text/html")
    record_id = None if is_revisit else field("WARC-Record-ID", "")
    digest = field("WARC-Payload-Digest")
    return Capture(url, captured, status, content_type.lower(), digest, record_id=record_id)


def _content_type_of(record: Any, default: str) -> str:
    if not record.http_headers:
        return _headers_of(record).get("content-type", default)
    lines = reversed(record.http_headers.headers)
    return next((value for name, value in lines if name.lower() == "content-type"), default)


def _headers_of(record: Any) -> dict[str, str]:
    if not record.http_headers:
        return {"content-type": record.content_type or ""} if record.rec_type == "resource" else {}
    headers = Headers()
    for name, value in record.http_headers.headers:
        headers.appendlist(name, value)
    if record.rec_type != "response" or _is_decoded(headers):
        headers.pop("Content-Encoding", None)
    return kept_headers(headers)


def _is_decoded(headers: Headers) -> bool:
    """By warcio. Other encodings keep their header, and Scrapy's middleware decodes them."""
    encoding = (headers.get("Content-Encoding") or b"").decode(errors="replace").lower()
    return encoding in BufferedReader.get_supported_decompressors()
