# ruff: noqa: E501 - each layout reads best on one line
"""What each comment carries: its id, its author's name and URL, and its HTML."""

import pytest

from blogcrawl import extract_post
from blogcrawl.extract.comments import find_comments
from tests.support.markup import POST, PROSE, html_page

ARTICLE = f"<div class=post><h1>Tides</h1><p>{PROSE * 3}</p><p>{PROSE * 3}</p></div>"
WHEN = "March 6, 2020 at 9:15 am"
RICH = (
    '<blockquote><p>They left.</p></blockquote><p>See <a href="/map" onclick="x()">the map</a>.</p>'
    "<pre>if tide:\n    leave()</pre>"
)
LAYOUTS = {
    "named": "<div class=comment id=comment-{n}><cite class=fn>{who}</cite> <time>{when}</time><div class=comment-content>{text}</div><a class=reply href=#r>Reply</a></div>",
    "unnamed": "<div><a name=c{n}></a><p>{who} on {when}</p>{text}<div><a href=#r>Reply</a></div></div>",
    "loose": "{text}Posted by: {who} at <a href=#comment-{n}>{when}</a><hr>",
}  # fmt: skip


def thread(layout, *names, text=RICH):
    said = enumerate(names, 151)
    return "".join(layout.format(n=n, who=who, when=WHEN, text=text) for n, who in said)


def comments_in(markup):
    return find_comments(html_page(f"{ARTICLE}<h3>Comments</h3><div>{markup}</div>")).comments


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_comment_has_its_id_its_authors_url_and_sanitised_html(layout):
    names = ['<a href="https://bo.test/">Bo</a>', "Cy", '<a href="javascript:x()">Di</a>']
    comments = comments_in(thread(LAYOUTS[layout], *names))
    assert [(c.id, c.author, c.author_url) for c in comments] == [
        ("151", "Bo", "https://bo.test/"),
        ("152", "Cy", None),
        ("153", "Di", None),
    ]
    html = RICH.replace('"/map" onclick="x()"', '"http://blog.test/map"')
    assert {comment.html for comment in comments} == {html}
    assert comments[0].text == "They left.\n\nSee the map.\n\nif tide:\n    leave()"


def test_a_byline_on_the_texts_own_line_stays_out_of_the_html():
    layout = "<p>{who} wrote on {when}: They left <em>at dusk</em>, {n} of them.</p>"
    first, _ = comments_in(thread(layout, "Bo", "Cy"))
    assert first.html == "They left <em>at dusk</em>, 151 of them."


@pytest.mark.parametrize(
    "name", ["La mouette", "Da Silva", "Sam El", "Link", "007", "wren_42", "Bo (Salt Notes)"]
)
def test_a_marked_name_is_what_its_element_holds(name):
    assert comments_in(thread(LAYOUTS["named"], name))[0].author == name


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_thread_that_is_printed_twice_is_read_once(layout):
    once = f"<div>{thread(LAYOUTS[layout], 'Bo', 'Cy')}</div>"
    assert [comment.author for comment in comments_in(once * 2)] == ["Bo", "Cy"]


def test_the_lists_template_tells_a_short_text_from_a_longer_badge():
    layout = (
        "<div><p><b>{who}</b> {when}</p><div class=rank>Member, {n} miles walked</div>{text}</div>"
    )
    texts = [PROSE.strip(), "Yes.", PROSE.strip()]
    markup = "".join(
        thread(layout, name, text=f"<div class=said>{text}</div>").replace("walked", name)
        for name, text in zip(("Bo", "Cy", "Di"), texts, strict=True)
    )
    assert [comment.text for comment in comments_in(markup)] == texts


def test_a_label_that_is_only_named_announces_all_the_comments_after_it():
    layout = "<div class=comments-body>{text}<span>Posted by: <b>{who}</b> at {when}</span></div>"
    names = ["Bo", "Cy", "Di", "Ed", "Flo", "Gus"]
    markup = f"{ARTICLE}<div class=comments-head>Comments</div>{thread(layout, *names)}"
    page = html_page(markup, "<meta name=generator content='Movable Type'>")
    assert [comment.author for comment in find_comments(page).comments] == names


def test_a_date_in_a_sentence_does_not_date_an_undated_comment():
    said = "We went on 2 May 2019, in the rain, and saw not one bird on all of the flats."
    layout = LAYOUTS["named"].replace("<time>{when}</time>", "")
    (comment,) = comments_in(thread(layout, "Bo", text=f"<p>{said}</p><p>A pity.</p>"))
    assert (comment.published, comment.text) == (None, f"{said}\n\nA pity.")


@pytest.mark.parametrize("name", ["Bo (not verified)", "<a href=//bo.test>Bo (non vérifié)</a>"])
def test_a_name_loses_the_note_on_its_standing(name):
    assert comments_in(thread(LAYOUTS["unnamed"], name, "Cy"))[0].author == "Bo"


def test_a_cited_title_in_the_text_is_not_the_author():
    said = "<p>What did you think of <cite>The Flats</cite>?</p><p>I liked it.</p>"
    first, _ = comments_in(thread(LAYOUTS["unnamed"], "Bo", "Cy", text=said))
    assert (first.author, first.text) == ("Bo", "What did you think of The Flats?\n\nI liked it.")


def test_a_trackback_is_known_by_its_bold_title_and_not_by_its_ellipses():
    said = "<p>{}</p><p>The birds went up ahead of it…</p>"
    markup = thread(LAYOUTS["named"], "A blog", text=said.format("<strong>On tides…</strong>"))
    markup += thread(LAYOUTS["named"], "Bo", text=said.format("Well…"))
    assert [comment.author for comment in comments_in(markup)] == ["Bo"]


@pytest.mark.parametrize(
    ("who", "text"),
    [
        ("Trackback by <a href=//b.test/>A blog</a>", "<p>The birds went up.</p>"),
        ("<a href=//b.test/2020/on-tides/>A blog</a>", "<p><strong>Tides</strong><p>The birds…"),
        ("<a href=//b.test/?p=7>A blog</a>", "<p>The birds went up […]</p>"),
    ],
    ids=["its byline says so", "a title over an excerpt", "one mark of omission"],
)
def test_a_trackback_needs_no_class(who, text):
    markup = thread(LAYOUTS["unnamed"], who, text=text)
    markup += thread(LAYOUTS["unnamed"], "<a href=//bo.test/>Bo</a>", "Cy", text=text)
    assert [comment.author for comment in comments_in(markup)] == ["Bo", "Cy"]


@pytest.mark.parametrize("name", ["eL", "Said Hamid", "Edward Said", "Ursula von Berg", "March"])
def test_an_unmarked_name_may_have_a_bylines_word_in_it(name):
    assert comments_in(thread(LAYOUTS["unnamed"], f"<b>{name}</b>", "Cy"))[0].author == name


def test_a_sentence_that_ends_in_a_name_and_a_date_is_no_comment():
    notice = f"<p>This topic has no replies, and was last updated by <b>Bo</b> <i>{WHEN}</i></p>"
    assert comments_in(notice) == []


def test_an_empty_preview_is_no_comment():
    preview = "<div class=comment><div class=comment-content></div><p>Posted by: | </p></div>"
    assert comments_in(f"<div id=comments>{preview}</div>") == []


@pytest.mark.parametrize("above", ["", "<p>Comments</p>"])
def test_an_article_is_not_filed_as_one_comment(above):
    byline = f"<p><b class=author>Ada</b> <time>{WHEN}</time></p>"
    article = f"<div class=comment>{byline}<div class=body><p>{PROSE * 9}</p></div></div>"
    post = extract_post(f"<h1>Tides</h1><p>{PROSE}</p>{above}{article}", POST)
    assert (post.comments, post.text.count(PROSE.strip()) >= 9) == ([], True)


def test_a_single_page_names_the_service_that_has_its_comments():
    assert extract_post(f"{ARTICLE}<div id=disqus_thread></div>", POST).comments_missing == "disqus"
