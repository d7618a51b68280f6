"""The forms that a blog's permalinks take, learned from the posts found so far."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache

from blogcrawl.extract.page import url_kind


class PostShapes:
    """`/2024/03/first/` and `/2025/11/second/` have one shape, which `/tag/x/` has not."""

    def __init__(self, keys: Iterable[str] = ()) -> None:
        # For each outline: how many posts had it, and the segments that all of them shared.
        self._known: dict[str, tuple[int, list[str | None]]] = {}
        self._has_only_numbers = True  # as their last segments
        for key in keys:
            self.add(key)

    def __bool__(self) -> bool:
        return bool(self._known)

    def add(self, key: str) -> None:
        parts, outline = _outlined(key)
        count, shared = self._known.get(outline, (0, [*parts]))
        self._known[outline] = (
            count + 1,
            [p if p == s and not p.isdigit() else None for p, s in zip(parts, shared, strict=True)],
        )
        self._has_only_numbers &= url_kind.slug(key).isdigit()

    def fits(self, key: str) -> bool:
        parts, outline = _outlined(key)
        count, shared = self._known.get(outline, (0, []))
        if count == 1:
            shared = [*shared[:-1], None]  # one example cannot show that its slug varies
        elif self._has_only_numbers and not url_kind.slug(key).isdigit():
            return False
        return count > 0 and all(s in (None, p) for p, s in zip(parts, shared, strict=False))


def family_of(key: str) -> str:
    """The same for URLs of one outline in one folder."""
    parts, outline = _outlined(key)
    return f"{outline} {parts[0] if len(parts) > 1 and not parts[0].isdigit() else ''}"


@lru_cache(maxsize=1024)  # many of a blog's pages link to the same posts
def _outlined(key: str) -> tuple[Sequence[str], str]:
    """Its segments, and which of them are numbers."""
    parts = url_kind.segments(key)
    extension = url_kind.PAGE_EXTENSION.search("".join(parts[-1:]))
    kinds = "".join("9" if part.isdigit() else "a" for part in parts)
    return parts, kinds + (extension[0] if extension else "")
