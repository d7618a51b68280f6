"""Values as they are told to a person."""

from __future__ import annotations

_JOINERS = "\u200c\u200d"  # invisible, but part of the spelling of Persian and of emoji


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def printable(text: str) -> str:
    """Crawled text must not steer a terminal."""
    return "".join(each if each.isprintable() or each in _JOINERS else " " for each in text)
