"""One job's requests to a site: how many there were, and which of them failed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import TypeVar

from blogcrawl.jobs.steps import Failure, Fetch, Job, Page
from blogcrawl.model import Resource

T = TypeVar("T")


class Visit:
    def __init__(self) -> None:
        self.requests = 0
        self.problems: Counter[str] = Counter()
        self.missed = 0  # pages that were there to read, but not today
        self.last_failure: Failure | None = None
        self.was_refused_today = False  # any request, a guess too, failed for a passing cause

    def get(
        self,
        url: str,
        read: Callable[[Resource], T],
        *,
        guess: bool = False,
        revalidate: bool = True,
    ) -> Job[T | None]:
        """What `read` makes of the page. A `guess` that fails is no problem of the site's."""
        self.requests += 1
        page: Page[T] = yield Fetch(url, read, revalidate)
        self.last_failure = page.failure
        self.was_refused_today |= bool(page.failure and page.failure.temporary)
        if page.failure and not guess:
            self.problems[page.failure.reason] += 1
            self.missed += page.failure.temporary
        return page.reading

    def follow(
        self, url: str, read: Callable[[Resource], T], *, is_linked: bool = False
    ) -> Job[T | None]:
        """As `get`, for a page that need not exist but is missed if it cannot be had today.

        Where it `is_linked` and does exist, any other failure is a problem too.
        """
        reading = yield from self.get(url, read, guess=True)
        failure = self.last_failure
        if failure and (failure.temporary or (is_linked and not self.found_it_gone)):
            self.problems[failure.reason] += 1
            self.missed += failure.temporary
        return reading

    @property
    def found_it_gone(self) -> bool:
        return self.last_failure is not None and self.last_failure.status in (404, 410)
