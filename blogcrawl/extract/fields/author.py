"""Who wrote a post: the byline where there is one, and else what the metadata says."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import islice

from blogcrawl.extract.draft import FieldCandidate
from blogcrawl.extract.fields.bylines import may_be_byline
from blogcrawl.extract.fields.declared import declared_site_name, described, names_in
from blogcrawl.extract.fields.names import BY, author_names, introduces, looks_like_name
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.lines import Line
from blogcrawl.extract.page.text import letters, words
from blogcrawl.extract.page.vocabulary import entries

_MOST_OTHER_WORDS = 5  # of a signature, such as a date
_AUTHOR_META = entries("fields.author_meta")


def authors_in_metadata(document: Document) -> Iterator[FieldCandidate]:
    """The declared names, up to the first that are not just the site's."""
    claims = [names_in(document, value) for value in islice(described(document, "author"), 3)]
    claims += [document.meta_lists[name][:20] for name in _AUTHOR_META if name in document.meta]
    if BY.fullmatch(document.meta.get("twitter:label1", "")[:50] + " "):
        claims.append(document.meta_lists.get("twitter:data1", []))
    cited = document.meta_lists.get("citation_author", [])[:20]  # "Lovelace, Ada"
    claims.append([" ".join(reversed(name.split(", "))) for name in cited])
    for claim in claims:
        if names := list(dict.fromkeys(name for text in claim for name in author_names(text))):
            is_the_site = _is_the_site(names[0], document)
            yield FieldCandidate(names, "metadata", signs={"the_sites_own": is_the_site})
            if not is_the_site:
                return


def _is_the_site(name: str, document: Document) -> bool:
    site = letters(declared_site_name(document) or "")
    return letters(name) == site or (
        not looks_like_name(name) and letters(name) in letters(document.url)
    )


def names_the_blog(authors: list[str], blog_names: Collection[str]) -> bool:
    """A feed may give the blog itself as the author of every post."""
    name = set(words(authors[0]))
    return not looks_like_name(authors[0]) and any(name <= {*words(blog)} for blog in blog_names)


def find_declared(candidates: list[FieldCandidate], lines: list[Line]) -> None:
    """A declared name is surer where the page shows it."""
    for found in (found for found in candidates if found.source == "metadata"):
        name = found.value[0]
        if line := next((x for x in lines if name in x.text and _may_credit(name, x)), None):
            found.element = line.showing(name)
            found.signs["shown_as_the_site" if found.signs["the_sites_own"] else "shown"] = 1


def _may_credit(name: str, line: Line) -> bool:
    """The body may have the name in a URL, or in a sentence."""
    is_short = len(line.text.split()) <= len(name.split()) + _MOST_OTHER_WORDS
    is_signature = (is_short and f"/{name}" not in line.text) or introduces(line.text)
    return may_be_byline(line) and (is_signature or not line.in_body)


def weigh_authors(candidates: list[FieldCandidate]) -> None:
    """Only what has the shape of a name can outweigh a declared one."""
    if any(found.source == "metadata" for found in candidates):
        for found in (found for found in candidates if found.source == "page"):
            found.signs["unlike_a_name"] = not looks_like_name(found.value[0])
