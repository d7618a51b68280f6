"""Fits the interpreter to reading pages. Only for a process that is blogcrawl's own."""

from __future__ import annotations

import gc


def tune_process() -> None:
    """Call it once the imports are done."""
    # Start-up's objects last to the end, so the garbage collector need not look at them again.
    gc.freeze()
    gc.set_threshold(20_000)  # a page is thousands of objects, which die without its help
