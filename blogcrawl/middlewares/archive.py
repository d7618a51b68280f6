"""With the argument `archive`, answers the jobs' requests from it, and lets none reach a blog."""

from __future__ import annotations

from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property
from http import HTTPStatus
from urllib.parse import urlsplit

from scrapy import Request, signals
from scrapy.http import Response
from scrapy.utils.gz import gunzip

from blogcrawl.errors import BlogcrawlError
from blogcrawl.jobs.steps import Failure
from blogcrawl.middlewares.base import CrawlMiddleware
from blogcrawl.middlewares.cache import page_cache
from blogcrawl.model import Resource
from blogcrawl.net import meta
from blogcrawl.net.archives.base import Archive, is_page_list
from blogcrawl.net.archives.files import archive_files
from blogcrawl.net.archives.wayback import WaybackArchive, wayback_time
from blogcrawl.net.errors import FetchError, failure_of
from blogcrawl.net.responses import to_resource, to_response

_PAUSE_AFTER_429 = 60.0  # the Wayback Machine may not say how long


class ArchiveMiddleware(CrawlMiddleware):
    async def process_request(self, request: Request) -> Response | None:
        if not self._is_for_archive(request):
            return None
        if reason := self.scope.refusal(request.url):
            raise FetchError(Failure(reason))
        is_image = request.meta.get(meta.IS_IMAGE)
        found = await (self._archive.get_image if is_image else self._archive.get)(request.url)
        if isinstance(found, Failure):
            raise FetchError(found)
        request.meta[meta.FETCHED] = found.fetched
        return to_response(found, "archived")

    def process_response(self, request: Request, response: Response) -> Response:
        """The cache gets it decompressed, for `--offline` and the WARC export.

        `extract`, which opens the archive itself, throws its cache away.
        """
        is_page = not request.meta.get(meta.IS_IMAGE) and not is_page_list(request.url)
        if "archived" in response.flags and is_page and not self.scope.open_archive:
            captured = to_resource(response, request.meta[meta.FETCHED])
            for url in {captured.url, request.url}:
                self._keep(replace(captured, url=url))
        return response

    def _is_for_archive(self, request: Request) -> bool:
        """Only a request that does go out, as one to the service, waits for a robots.txt."""
        is_on = self.scope.archive and not self.crawler.settings.getbool("BLOGCRAWL_OFFLINE")
        return bool(is_on) and meta.FRESH_SINCE in request.meta and meta.IS_LIVE not in request.meta

    def _keep(self, captured: Resource) -> None:
        """A later copy stays, unless it is an error."""
        cache = page_cache(self.crawler)
        known = cache.get(captured.url)
        is_better = known and known.status >= HTTPStatus.BAD_REQUEST > captured.status
        if not known or known.fetched < captured.fetched or is_better:
            cache.put(captured)

    @cached_property
    def _archive(self) -> Archive:
        """Opened late: in a cluster, the argument may come from another worker."""
        if self.scope.open_archive:
            return self.scope.open_archive
        settings, argument = self.crawler.settings, self.scope.archive or ""
        archive: Archive
        if (time := wayback_time(argument)) is None:
            from blogcrawl.net.archives.warc import WarcArchive  # warcio is slow to import

            archive = WarcArchive(archive_files(argument), settings.getint("DOWNLOAD_MAXSIZE"))
        else:
            service = settings["BLOGCRAWL_WAYBACK_URL"]
            self.scope.seed_hosts.add(urlsplit(service).hostname or "")  # the user named it too
            archive = WaybackArchive(service, time, self._send, page_cache(self.crawler))
        self.crawler.signals.connect(archive.close, signals.engine_stopped)
        return archive

    async def _send(self, url: str, slot: str) -> Resource | Failure:
        options = {meta.SLOT: slot, meta.PAUSE_AFTER_429: _PAUSE_AFTER_429, "dont_redirect": True}
        try:
            response = await self.crawler.engine.download_async(Request(url, meta=options))
            if response.body.startswith(b"\x1f\x8b"):  # its Content-Encoding is often malformed
                most = self.crawler.settings.getint("DOWNLOAD_MAXSIZE")
                response = response.replace(body=gunzip(response.body, max_size=most))
        except BlogcrawlError:
            raise
        except Exception as error:
            return failure_of(error)
        return to_resource(response, datetime.now(UTC))
