"""A user's file as text, whatever it was saved with."""

from __future__ import annotations


def decoded(content: bytes) -> str | None:
    """None where `content` is not text."""
    import chardet  # slow to import, and a crawl of one address has no file to read

    encoding = chardet.detect(
        content,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(content) + 1,
        prefer_superset=True,
    )["encoding"]
    return content.decode(encoding, "replace").replace("\ufeff", "") if encoding else None
