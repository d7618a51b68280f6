"""A page in; out comes what its job wanted of it, such as its posts and links."""

from __future__ import annotations

import logging

from blogcrawl.errors import UnreadableError
from blogcrawl.jobs.steps import Failure, Page

logger = logging.getLogger(__name__)


class ExtractionPipeline:
    def process_item(self, item: object) -> object:
        if isinstance(item, Page) and item.resource:
            try:
                item.reading = item.fetch.read(item.resource)
            except UnreadableError as error:
                item.failure = Failure.of(error)
            except Exception as error:
                item.failure = internal_failure(error, item.resource.url)
        return item


def internal_failure(error: Exception, url: str) -> Failure:
    """A fault of ours costs that page or site, and no more. LOG_LEVEL=INFO shows where it lies."""
    logger.warning("%r while reading %s", error, url)
    logger.info("Its traceback:", exc_info=error)
    # Temporary, so that the harvest shows as partial and a mended version reads the page again.
    return Failure(f"internal error ({type(error).__name__})", temporary=True)
