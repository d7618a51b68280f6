import pytest

import blogcrawl
from blogcrawl.errors import BlogcrawlError, UnreadableError
from blogcrawl.extract.library import read_posts
from blogcrawl.model import RECORD_FIELDS, Post, Resource
from tests.support.notebook import HOME, Note, frame, post_page, rss, teasers

NOTES = [Note.numbered(number) for number in (4, 3, 2, 1)]


def test_a_posts_page_gives_a_record_with_every_field():
    note = NOTES[0]
    record = blogcrawl.extract_post(post_page(note).body, f"{note.path}?utm_source=x").to_dict()
    assert tuple(record) == RECORD_FIELDS
    assert (record["url"], record["title"], record["text"]) == (note.path, note.title, note.text)
    assert Post.from_dict(record).to_dict() == record


def test_a_post_has_one_id_in_its_page_its_listing_and_its_feed():
    note = NOTES[0]
    sources = [(post_page(note).body, note.path), (frame(teasers(NOTES)), HOME), (rss(NOTES), HOME)]
    found = [blogcrawl.extract_posts(content, url) for content, url in sources]
    assert [len(posts) for posts in found] == [1, 4, 4]
    assert len({posts[0].id for posts in found}) == 1


def test_text_is_not_decoded_again_by_the_encoding_that_it_declares():
    note = Note(**vars(NOTES[0]) | {"title": "Καλημέρα"})
    page = post_page(note).body.decode().replace("<head>", '<head><meta charset="iso-8859-7">')
    feed = rss([note]).replace('"1.0"?>', '"1.0" encoding="iso-8859-7"?>')
    for content in (page, page.encode("iso-8859-7"), feed, feed.encode("iso-8859-7")):
        assert [post.title for post in blogcrawl.extract_posts(content, note.path)] == [note.title]


@pytest.mark.parametrize("content", [b"", b"%PDF-1.4", b"<html><body></body></html>"])
def test_what_has_no_post_gives_none_and_a_reason(content):
    assert blogcrawl.extract_post(content, HOME) is None
    assert blogcrawl.extract_posts(content, HOME) == []
    with pytest.raises(UnreadableError):
        read_posts(Resource(HOME, content))


def test_only_the_methods_asked_for_are_used():
    assert blogcrawl.extract_posts(rss(NOTES), HOME, methods=["date"]) == []
    with pytest.raises(BlogcrawlError, match="'dates' is no method"):
        blogcrawl.extract_posts(rss(NOTES), HOME, methods=["dates"])


def test_a_record_of_another_schema_is_refused():
    with pytest.raises(BlogcrawlError, match="schema 2"):
        Post.from_dict({"schema": 2, "id": "a", "url": HOME})
