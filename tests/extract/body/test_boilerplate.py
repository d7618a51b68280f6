import pytest

from blogcrawl.extract.body import render
from blogcrawl.extract.draft import Draft
from blogcrawl.extract.page.parsing import fragment
from tests.support.bodies import rendered
from tests.support.markup import POST, PROSE

TEXT = PROSE.strip()
LABELLED = "a label and its links"
DEED = "https://creativecommons.org/licenses/by/4.0/"


@pytest.mark.parametrize(
    ("stray", "reason"),
    [
        ('<div class="sharedaddy"><h3>Share this:</h3><a href=/x>Print</a></div>', "share buttons"),
        ('<div>Share: <a href="//x.test/intent/tweet?url=x">Tweet</a></div>', "share buttons"),
        ('<h3>Related posts</h3><ul><li><a href="/a">Another walk</a></li></ul>', LABELLED),
        ("<dl><dt>関連記事<dd><ul><li><a href=/a>A walk</a></ul></dl>", LABELLED),
        ('<div class="x-related"><b>Lue myös</b> <a href=/a>A walk</a></div>', "related links"),
        ('<p>Tags: <a href="/a">birds</a>, <a href="/b">water</a></p>', LABELLED),
        ('<p><small>Tags: <a href="/a">birds</a></small></p>', LABELLED),
        ('<h3>Etiquetas</h3><ul><li><a href="/a">aves</a></li></ul>', LABELLED),
        ('<p>Avainsanat <a rel="tag" href="/a">linnut</a></p>', "tags"),
        (f'<p>Teos on lisensoitu <a rel="license" href="{DEED}">näin</a>.</p>', "licence"),
        ('<p><a href="/a" rel="prev">Older</a></p>', "navigation"),
        ('<p>« <a href="/a">The moor</a> | <a href="/b">The coast</a> »</p>', "navigation"),
        ('<p>← <a href="/a">The moor</a></p><p><a href="/b">The coast →</a></p>', "navigation"),
        ('<p><small>You can <a href="trackback/">trackback</a>.</small></p>', "the engine's links"),
        ('<div class="ads-block"><a href="//shop.test/">Boots</a></div>', "advertisement"),
        ('<div class="subscription-widget"><p>Join 40 others</p></div>', "call to subscribe"),
        ('<div><h3>Pidätkö?</h3><a href="#/portal/signup">Tilaa</a></div>', "call to subscribe"),
        ('<div class="author-info"><h2>Author: Ada</h2></div>', "profile of the author"),
        ('<p style="display: none">Buy now</p>', "hidden"),
    ],
)
def test_boilerplate_is_cut_with_its_reason(stray, reason):
    body = rendered(f"<p>{PROSE}</p>{stray}")
    assert (body.text, {cut.reason for cut in body.cuts}) == (TEXT, {reason})


def test_a_line_of_categories_is_cut_above_the_text_too():
    link = '<a rel="category tag" href="/c/sea">Sea</a>'
    assert rendered(f"<span>{link}</span><p>{PROSE}</p>").text == TEXT
    assert rendered(f"<p>See {link} for all that I wrote.</p><p>{PROSE}</p>").text[:7] == "See Sea"


@pytest.mark.parametrize(
    "own",
    [
        '<section id="related-posts"><h2>On relations</h2></section>',
        f"<h2>Read more</h2><ul>{f'<li><a href=//b.test/>Tides</a>: {PROSE}' * 2}</ul>",
        f"<h2>Related</h2><p>{PROSE}</p>",
        '<h2>Sources</h2><ul><li><a href="http://b.test/">A tide table</a></li></ul>',
        '<p>Should you like it, do <a href="https://x.test/share?u=1">pass it on</a> today.</p>',
        '<h3>Read also</h3><ul><li><a href="http://b.test/">A tide table</a></li></ul>',
        f'<span class="byline-author">{PROSE * 2}</span>',
        '<p><a href="/tides.pdf">Get the table</a> »</p>',
        '<p>« <a href="http://b.test/">La mer</a> »</p>',
        '<p>I have written of <a rel="tag" href="/tag/birds/">birds</a>.</p>',
        f'<p>Photo by Bo, <a rel="license" href="{DEED}">CC BY</a></p>',
        f'<p>A friend asked what <a href="{DEED}">this deed</a> means.</p>',
        f'<div class="related"><p>{PROSE} See <a href="/a">this</a>.</p></div>',
    ],
)
def test_the_authors_own_text_is_not_taken_for_boilerplate(own):
    assert rendered(f"<p>{PROSE}</p>{own}").text == f"{TEXT}\n\n{rendered(own).text}"
    assert rendered(own).text


def test_the_title_is_dropped_only_where_it_opens_the_body():
    assert rendered(f"<h2>Tides!</h2><p>{PROSE}</p>", title="Tides").text == TEXT
    assert rendered(f"<p>{PROSE * 2}</p><h2>Tides</h2>", title="Tides").text.endswith("Tides")


def test_the_line_of_the_date_goes_but_a_sentence_with_a_date_stays():
    root = fragment(f"<p>Posted <i>3 May 2020</i></p><p>On <b>3 May 2020</b>: {PROSE * 2}</p>")
    sources = {"published": root.find(".//i"), "authors": root.find(".//b")}
    text = render(Draft("rule", body=[root], sources=sources), POST).text
    assert text.startswith("On 3 May 2020: The tide")


@pytest.mark.parametrize("wrapper", ["", "<div>"])
def test_links_above_a_title_in_the_bodys_own_element_are_cut(wrapper):
    links = "<p><a href=/a>The moor</a> | <a href=/>Main</a></p>"
    body = fragment(f"{links}{wrapper}<h3>Tides</h3>{PROSE}")
    draft = Draft("structure", title="Tides", body=[body], sources={"title": body.find(".//h3")})
    assert render(draft, POST).text == TEXT


@pytest.mark.parametrize(("line", "is_cut"), [("Posted by Ada", True), ("By the sea", False)])
def test_a_second_byline_above_the_text_is_cut(line, is_cut):
    body = fragment(f"<em>{line}</em><br><br>{PROSE}")
    assert (render(Draft("rule", authors=["Ada"], body=[body]), POST).text == TEXT) == is_cut


def test_a_sentence_stays_though_the_date_was_read_from_it():
    body = fragment(f"<p>{PROSE}</p><p>The last version is of 25 November 2002.</p><p>{PROSE}</p>")
    assert "2002" in render(Draft("rule", body=[body], sources={"published": body[1]}), POST).text


def test_a_byline_is_cut_without_the_video_beside_it():
    body = fragment('<div><em>Posted by Ada</em><video src="http://v.test/1"></video></div>')
    post = render(Draft("structure", body=[body], sources={"authors": body[0][0]}), POST)
    assert "Ada" not in post.text and "http://v.test/1" in post.html
