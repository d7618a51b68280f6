"""A post's tags and categories."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

from blogcrawl import urls
from blogcrawl.extract.draft import Draft, Element, FieldCandidate
from blogcrawl.extract.fields.declared import described, names_in
from blogcrawl.extract.fields.names import BY
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.lines import Line
from blogcrawl.extract.page.roles import roles_in, roles_of
from blogcrawl.extract.page.text import (
    block_of,
    common_ancestor,
    letters,
    lineage,
    names_of,
    text_of,
)
from blogcrawl.extract.page.url_kind import leads_to_author, leads_to_tag, may_be_post, slug
from blogcrawl.extract.page.vocabulary import pattern

_LABEL = pattern("fields.tag_labels", r"(?<!\w){}\s*[:：]?\s*$", lowered=True)
_NEAR = 9  # farther away begins the sidebar's list of all tags
_WITHIN_THE_POST = 5
_LONGEST_LABEL = 30
_LONGEST = 60
_MARKS = " #,/"
_MOST = 50
_MOST_BY_THE_DATE = 10


def cleaned(tags: Iterable[str]) -> list[str]:
    """Each once, however it is capitalised."""
    distinct: dict[str, str] = {}
    for tag in tags:
        if len(tag) <= _LONGEST and (tag := tag.strip(_MARKS)):
            distinct.setdefault(tag.casefold(), tag)
    return list(distinct.values())[:_MOST]


def may_show_more(post: Draft, known: list[FieldCandidate]) -> bool:
    """A quick look for a tag that no candidate has, in the element that holds the whole post."""
    tags = {tag for found in known for tag in found.value}
    holder = common_ancestor([*post.body, *post.sources.values()])
    holder = next(holder.iterancestors(), holder) if holder in post.body else holder
    links = (link for link in holder.iter("a") if _is_tag_link(link) or _is_in_tags(link))
    return any(text_of(link).strip(_MARKS) not in tags for link in links)


def find_tags(lines: list[Line], document: Document) -> list[FieldCandidate]:
    tags: dict[Element, str] = {}
    for line in sorted((x for x in lines if x.distance <= _NEAR), key=lambda line: line.rank):
        shown = _on_line(line)
        if shown and line.distance > _WITHIN_THE_POST and _is_in_menu(line.block):
            continue
        if line.in_body:
            shown = {link: text for link, text in shown.items() if not _cites(link, document)}
        # Within the body, a link to a tag may be a sentence's.
        if not line.in_body or len(line.text) - len(", ".join(shown.values())) <= _LONGEST_LABEL:
            tags |= shown
    return [FieldCandidate(cleaned(tags.values()), "page", next(iter(tags)))] if tags else []


def tags_by_the_date(
    post: Draft, document: Document, known: list[FieldCandidate]
) -> list[FieldCandidate]:
    """Categories at bare paths: links in the dateline whose last segment spells their text.

    Beside known tags, they count only in a row with one of those.
    """
    dateline, tags = post.sources.get("published"), []
    anchors = () if dateline is None else islice(block_of(dateline).iter("a"), _MOST_BY_THE_DATE)
    links = {text_of(link): link for link in anchors}
    holders = {links[tag].getparent() for found in known for tag in found.value if tag in links}
    for text, link in links.items():
        if known and link.getparent() not in holders:
            continue
        key = urls.page_key(document.absolute(link.get("href")) or "")
        is_spelled = text[:1].isalpha() and letters(text) == letters(slug(key))
        is_other = letters(text) not in map(letters, (post.title or "", *post.authors))
        if is_spelled and is_other and urls.host_of(key) == urls.host_of(document.url):
            tags += [text] if may_be_post(key) else []
    return [FieldCandidate(cleaned(tags), "page")] if tags else []


def _on_line(line: Line) -> dict[Element, str]:
    texts = ((link, text_of(link)) for link in islice(line.block.iter("a"), _MOST))
    links = {a: text for a, text in texts if text and text in line.text and not leads_to_post(a)}
    tags = {link: text for link, text in links.items() if _is_tag_link(link) and not BY.match(text)}
    if tags or not links:
        return tags
    # A label or a class may say what the links' URLs do not.
    label = line.text.partition(next(iter(links.values())))[0].lower()
    is_labelled = len(label) <= _LONGEST_LABEL and bool(_LABEL.search(label))
    return {
        link: text
        for link, text in links.items()
        if (is_labelled or _is_in_tags(link)) and not BY.match(text)
        if not leads_to_author(link.get("href", ""))
    }


def leads_to_post(link: Element) -> bool:
    """A link to the comments may stand among the tags. Drupal gives "Read more" a `rel=tag`."""
    holder, href = link.getparent(), link.get("href", "")
    is_read_more = holder is not None and "readmore" in holder.get("class", "")
    return is_read_more or "#comm" in href or "#respond" in href


def _cites(link: Element, document: Document) -> bool:
    """Whether it leads to another site's category, or to a shop with a partner's `tag=`."""
    url = document.absolute(link.get("href")) or ""
    return "tag" not in link.get("rel", "") and urls.host_of(url) != urls.host_of(document.url)


def _is_in_menu(block: Element) -> bool:
    """A site's menu may list its categories. A post's own may be in a <nav> or a breadcrumb."""
    holders = lineage(block)[:6]
    if any(roles_of(e) & {"tags", "meta"} or "breadcrumb" in names_of(e) for e in holders):
        return False
    return any("menu" in roles_of(holder) for holder in holders[:4])


def _is_tag_link(link: Element) -> bool:
    href, text = link.get("href", ""), link.text or ""
    is_folder = text[:1] == "/" and href.rstrip("/").endswith(text)  # as Blosxom shows a category
    return is_folder or "tag" in link.get("rel", "").split() or leads_to_tag(href)


def _is_in_tags(link: Element) -> bool:
    holder = link.getparent()
    if holder is not None and holder.tag == "li":
        holder = holder.getparent()
    return holder is not None and roles_in(holder.get("class", "")) - {"article"} == {"tags"}


def tags_in_metadata(document: Document) -> Iterator[FieldCandidate]:
    keywords = names_in(document, next(described(document, "keywords"), []))
    values = document.meta_lists.get("article:tag") or keywords
    if tags := cleaned(tag for value in values for tag in value.split(",")):
        yield FieldCandidate(tags, "metadata")
