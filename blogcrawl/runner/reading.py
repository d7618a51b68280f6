"""Reads a page for the job that asked for it. A fault of ours costs that page, and no more."""

from __future__ import annotations

import logging
from typing import Any

from blogcrawl.errors import UnreadableError
from blogcrawl.jobs.steps import Failure, Page

logger = logging.getLogger(__name__)


def read_page(page: Page[Any]) -> None:
    if page.resource:
        try:
            page.reading = page.fetch.read(page.resource)
        except UnreadableError as error:
            page.failure = Failure.of(error)
        except Exception as error:
            page.failure = internal_failure(error, page.resource.url)


def internal_failure(error: Exception, url: str) -> Failure:
    """LOG_LEVEL=INFO shows where the fault lies."""
    logger.warning("%r while reading %s", error, url)
    logger.info("Its traceback:", exc_info=error)
    # Temporary, so that the harvest shows as partial and a mended version reads the page again.
    return Failure(f"internal error ({type(error).__name__})", temporary=True)
