"""Fits the garbage collector to reading pages. Only for a process that is blogcrawl's own."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def starting_up() -> Iterator[None]:
    """For the imports. Their objects last to the end, so the collector need never look at them."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(20_000)  # a page is thousands of objects, which die without its help
        gc.enable()
