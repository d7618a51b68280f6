"""Which post a page or an entry is: its permalink, and the id that it keeps from run to run."""

from __future__ import annotations

from blogcrawl import urls
from blogcrawl.extract.fields.declared import canonical_url
from blogcrawl.extract.page import url_kind
from blogcrawl.extract.site.entries import LINK, Entry, name_of, permalink_of
from blogcrawl.extract.site.reader import PostPage
from blogcrawl.jobs.harvest.post_summary import PostSummary
from blogcrawl.jobs.harvest.state import HarvestState
from blogcrawl.jobs.steps import Job
from blogcrawl.model import Resource

_CANONICALS_TO_TRUST = 2
_SHORTEST_TEXT = 100  # characters, to know a post by


class PostIdentifier:
    def __init__(self, state: HarvestState) -> None:
        self._state = state
        self._known = state.known
        self._true_canonicals: set[str] = set()
        self._false_canonicals: set[str] = set()

    def permalink(self, page: PostPage) -> Job[str]:
        """Some themes name one canonical URL on every page, so an unrelated one is checked."""
        here = urls.clean(page.document.url) or page.document.url
        named = permalink_of(page.draft, here)
        key, own = urls.page_key(named), urls.page_key(here)
        if key == own:
            return named
        if key in self._false_canonicals:
            return here
        is_trusted = len(self._true_canonicals) >= _CANONICALS_TO_TRUST
        is_related = url_kind.slug(key) == url_kind.slug(own)
        if (is_trusted or is_related) and not self._known.id_at(key):
            return named
        is_true = yield from self._shows_same_post(named, page)
        (self._true_canonicals if is_true else self._false_canonicals).add(key)
        return named if is_true else here

    def identify(self, post: PostSummary, entry: Entry, key: str, name: str) -> Job[str]:
        """`key` is that of its permalink, and `name` its day and title."""
        known = self._known
        by_url, by_entry = known.id_at(key), known.id_of(entry)
        if by_url and by_entry and by_url != by_entry:
            self._remove_if_at(by_entry, entry.key)  # its URL now leads to the other
        if id_ := by_url or by_entry:
            if not self._has_given_way(id_, post):
                return id_
            self._remove_if_at(id_, entry.key, key)
        return (
            (yield from self._id_by_name(post, entry, name))
            or (yield from self._id_by_text(post, entry))
            or known.removed_id_of(post, key, name)
            or known.new_id(key, name)
        )

    def _has_given_way(self, id_: str, post: PostSummary) -> bool:
        """Whether the known post's URL now has another one, and not an edit or a notice."""
        before = self._known.posts[id_]
        if id_ in self._known.met or self._state.reader.has_new_override:
            return False
        return post.day != before.day and post.is_unlike(before) and not post.is_cut_from(before)

    def _remove_if_at(self, id_: str, *keys: str) -> None:
        """A post outlives the loss of one of its aliases."""
        if urls.page_key(self._known.posts[id_].url) in keys:
            self._known.remove(id_)

    def _id_by_name(self, post: PostSummary, entry: Entry, name: str) -> Job[str | None]:
        """The post with the same day, title and first words at another URL."""
        id_ = self._known.id_named(name)
        if id_ is None:
            return None
        other = self._known.posts[id_]
        if other.opening != post.opening and other.has_page == post.has_page:
            return None
        # Posts of a series may share all of that, but not the whole of their text.
        are_listed_alike = post.has_page and other.has_page and post.from_feed == other.from_feed
        if entry.is_guess or not are_listed_alike or post.wording == other.wording:
            return id_
        has_moved = yield from self._has_moved(other, post)
        return id_ if has_moved or self._state.visit.last_failure else None

    def _id_by_text(self, post: PostSummary, entry: Entry) -> Job[str | None]:
        """The post with this text, where this is another URL of it, or its new one."""
        id_ = self._known.id_with_text_of(post)
        if id_ is None:
            return None
        before = self._known.posts[id_]
        if id_ in self._known.met:
            # Posts that only embed something share its words, but have their own titles.
            is_own = post.length < _SHORTEST_TEXT and before.title != post.title
            return id_ if entry.draft.method == LINK or (entry.is_guess and not is_own) else None
        if not before.has_page:
            return id_ if before.day == post.day else None
        # A new headline may change a post's URL and its guid, and leave its text.
        return id_ if (yield from self._has_moved(before, post)) else None

    def _has_moved(self, before: PostSummary, now: PostSummary) -> Job[bool]:
        """Whether the earlier URL leads to the present one, or nowhere."""
        visit = self._state.visit

        def final_url(response: Resource) -> str:
            return canonical_url(self._state.reader.document(response)) or response.url

        ends_at = yield from visit.probe(before.url, final_url)
        leads_here = ends_at is not None and urls.page_key(ends_at) == urls.page_key(now.url)
        return leads_here or visit.found_it_gone

    def _shows_same_post(self, url: str, page: PostPage) -> Job[bool]:
        def read(response: Resource) -> bool:
            other = self._state.reader.read_post(Entry.at(url, LINK), response)
            return isinstance(other, PostPage) and name_of(other.draft) == name_of(page.draft)

        return bool((yield from self._state.visit.attempt(url, read)))
