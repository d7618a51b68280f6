import pytest

from blogcrawl.errors import UnreadableError
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.parsing import MAX_ATTRIBUTES, MAX_BYTES, MAX_DEPTH, MAX_TAGS, fragment
from blogcrawl.extract.page.text import common_ancestor, text_of
from tests.support.markup import PROSE, html_page, served

RUSSIAN = "Прилив пришёл на отмели, и птицы поднялись перед ним одной длинной линией. " * 3


@pytest.mark.parametrize(
    ("head", "encoding", "headers"),
    [
        ("", "utf-8", {}),
        ("", "utf-8-sig", {"content_type": "text/html; charset=latin-1"}),
        ("", "utf-16", {}),
        ("<meta charset=windows-1251>", "cp1251", {}),
        ("", "koi8-r", {"content_type": "text/html; charset=koi8-r"}),
        ('<?xml version="1.0" encoding="utf-8"?>', "utf-8", {}),
    ],
)
def test_a_page_reads_the_same_in_any_encoding(head, encoding, headers):
    page = Document(served(f"{head}<p>{RUSSIAN}</p>".encode(encoding), **headers))
    assert text_of(page.root) == RUSSIAN.strip()


def test_a_few_bad_bytes_do_not_change_the_encoding():
    page = Document(served("<meta charset=utf-8><p>café ".encode() + b"\xff"))
    assert text_of(page.root) == "café \ufffd"


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: b" \n", "empty"),
        (lambda: b"%PDF-1.7 <</Type>>", "not HTML"),
        (lambda: b"<p>" + b"x" * MAX_BYTES, "larger than"),
        (lambda: b"<br>" * (MAX_TAGS + 1), "tags"),
        (lambda: b"<div>" * (MAX_DEPTH + 1), "nested deeper"),
        (lambda: "<p " + " ".join(f"a{n}=1" for n in range(150_000)) + ">", "attributes"),
        (lambda: "<p " + " ".join(f"a{n}='>'" for n in range(150_000)) + ">", "attributes"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_reason(make, reason):
    with pytest.raises(UnreadableError, match=reason):
        Document(served(make()))


def test_a_long_page_may_have_as_many_attributes_as_the_limit():
    attributes = " ".join(f"a{n}" for n in range(MAX_ATTRIBUTES))
    assert len(html_page(f"<p {attributes}>{PROSE * 4000}</p>").root.find(".//p").keys()) == 500


@pytest.mark.parametrize(
    "markup",
    [
        "<!doctype html><title>Tides</title><article>one</article> <p>two",
        "<title>Tides</title><main>one <p>two</main>",
        "<head><title>Tides</title><nav>one</nav></head><body> two",
    ],
)
def test_what_is_shown_is_in_the_body_with_or_without_its_tag(markup):
    root = Document(served(markup)).root
    assert (text_of(root.find("head")), text_of(root.find("body"))) == ("Tides", "one two")


def test_text_after_a_stray_end_of_the_page_is_kept():
    assert text_of(Document(served("<p>one</p></body></html><p>two</p>")).root) == "one two"


@pytest.mark.parametrize("wrapping", ["<noscript>{}</noscript>", "<button><div></button></div>{}"])
def test_a_post_inside_an_unread_element_is_uncovered(wrapping):
    page = html_page(wrapping.format(f"<h1>Tides</h1><p>{PROSE * 8}</p>"))
    assert "Tides" in page.index.blocks.lines.values()


def test_json_ld_is_flattened_and_broken_json_is_skipped():
    script = '<script type="application/ld+json">{}</script>'
    head = script.format("{broken") + script.format('[{"@graph": [{"@type": "Article"}]}]')
    assert html_page("", head).json_ld[-1] == {"@type": "Article"}


def test_addresses_start_from_the_base_element():
    page = html_page("", '<base href="/files/">')
    assert page.absolute("a.html") == "http://blog.test/files/a.html"
    assert page.absolute("javascript:go()") is None


def test_a_fragment_keeps_loose_text_and_loses_scripts():
    assert text_of(fragment("one<script>x()</script><p>two</p>three")) == "one two three"
    assert text_of(fragment("")) == ""


def test_the_outline_gives_each_block_its_own_line():
    outline = html_page("<div>one<p>two <a href=/>three</a></p>four<br>five</div>").index.blocks
    assert list(outline.lines.values()) == ["one four five", "two three"]
    assert list(outline.linked.values()) == [len("three")]


def test_the_common_ancestor_is_the_deepest():
    root = fragment("<div><p><b>a</b><i>b</i></p><p><u>c</u></p></div>")
    assert common_ancestor(root.iter("b", "i")).tag == "p"
    assert common_ancestor(root.iter("b", "i", "u")).tag == "div"


def test_the_nuls_that_pad_a_page_are_no_text():
    page = Document(served(f"<body><p>{PROSE * 20}</p></body></html>".encode() + b"\0" * 3000))
    assert text_of(page.root) == (PROSE * 20).strip()
