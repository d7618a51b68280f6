"""What the elements that one template wrote have in common."""

from __future__ import annotations

from blogcrawl.extract.draft import Element

Shape = tuple[str, str]


def shape_of(element: Element) -> Shape:
    """Its tag and first class. Later classes tend to name the one post, its tags or its number."""
    names = (element.get("class") or "").split(maxsplit=1)
    name = names[0].rstrip("0123456789") if names else ""
    return str(element.tag), "" if name in ("odd", "even", "alt") else name
