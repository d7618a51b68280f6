import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blogcrawl.extract import single
from blogcrawl.extract.body import render
from blogcrawl.extract.comments import find_comments
from blogcrawl.extract.page.user_config import UserConfig
from tests.support.markup import HOME, POST, PROSE, html_page

ARTICLE = (
    f"<div><h1>Tides</h1><p>March 5, 2020</p><div><p>{PROSE * 2}</p><p>{PROSE * 2}</p></div></div>"
)
FORM = "<form><p>Your address stays private.</p><textarea></textarea></form>"
SAID = [
    ("Bo Lind", "March 6, 2020 at 9:15 am", "I saw the same birds last week."),
    ("wren42", "March 7, 2020 at 8:05 pm", "Thanks!"),
    ("Cy de Wit", "March 9, 2020 at 7:40 am", "Which flats do you mean? I know of two."),
]
EXPECTED = [(who, f"2020-03-0{when[6]}", text) for who, when, text in SAID]
THEMES = {
    "wordpress": """<li class=comment id=comment-{n}><article class=comment-body><footer>
        <div class=comment-author><b class=fn>{who}</b> <span class=says>says:</span></div>
        <div><a href=#comment-{n}>{when}</a></div></footer>
        <div class=comment-content><p>{text}</p></div>
        <div class=reply><a href=?replytocom={n}>Reply</a></div></article>{replies}</li>""",
    "footer": """<div class=comment><div><p>{text}</p></div>
        <p>Posted by: <a href=http://reader.test/>{who}</a> | {when}</p>{replies}</div>""",
    "terms": """<dt id=comment-{n}>{who} said...</dt><dd><p>{text}</p></dd><dd>{when}</dd>""",
    "named terms": """<dt class=comment-poster>{who} said...</dt><dd class=comment-body>{text}</dd>
        <dd class=comment-timestamp><a href=#{n}>{when}</a></dd>""",
    "heading": "<div><h4>{who} on {when}:</h4><p>{text}</p>{replies}</div>",
    "unknown language": "<div><p><b>{who}</b> kirjoitti:</p><p>{when}</p><div>{text}</div></div>",
    "plain blocks": "<div><div>{who}</div><div>{text}</div><div>{when}</div></div>",
    "subject": "<div><h4>Re: Tides</h4><div>By {who} (guest) on {when}</div><p>{text}</p></div>",
    "ruled": "<b>{who}</b> {when}<br>{text}<hr>",
    "unboxed": "<h4>{who}, {when}</h4><p>{text}</p>",
}


def written(theme, said=SAID, first=1, replies=""):
    blocks = (
        THEMES[theme].format(n=n, who=who, when=when, text=text, replies=replies)
        for n, (who, when, text) in enumerate(said, first)
    )
    tag = {"wordpress": "ol", "terms": "dl", "named terms": "dl"}.get(theme, "div")
    return f"<{tag}>{''.join(blocks)}</{tag}>"


def with_comments(markup, label="<h3>Comments</h3>"):
    return f"{ARTICLE}<div id=comments>{label}{markup}{FORM}</div>"


def unnamed(markup):
    return re.sub(r" (?:class|id)=[\w-]+", "", re.sub(r"\b(?:article|footer)\b", "div", markup))


def section_of(markup, **page):
    return find_comments(html_page(markup, **page))


def read(markup, **page):
    comments = section_of(markup, **page).comments
    return [(c.author, c.published and c.published[:10], c.text) for c in comments]


@pytest.mark.parametrize("strip", [str, unnamed])
@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize("theme", THEMES)
def test_comments_are_read_with_or_without_names_in_the_markup(theme, count, strip):
    assert read(strip(with_comments(written(theme, SAID[:count])))) == EXPECTED[:count]


@pytest.mark.parametrize("strip", [str, unnamed])
@pytest.mark.parametrize("theme", ["wordpress", "footer", "heading"])
def test_a_nested_reply_has_its_parent_and_stays_out_of_its_text(theme, strip):
    thread = written(theme, SAID[:1], replies=written(theme, SAID[1:], first=2))
    markup = strip(with_comments(thread))
    assert read(markup) == EXPECTED
    assert [comment.parent for comment in section_of(markup).comments] == [None, 0, 0]


@pytest.mark.parametrize(
    "indent", ["class='comment depth-{}'", "class=comment style='margin-left:{}em'"]
)
def test_a_flat_list_is_threaded_by_its_indents(indent):
    blocks = (
        f"<div {indent.format(depth)}><b>{who}</b> {when}<p>{text}</p></div>"
        for depth, (who, when, text) in zip((1, 2, 1), SAID, strict=True)
    )
    comments = section_of(with_comments("".join(blocks))).comments
    assert [comment.parent for comment in comments] == [None, 0, None]


def test_a_flat_list_is_threaded_by_its_outline_numbers():
    blocks = (
        f"<div class=comment><div>#{number} <b>{who}</b> {when}</div><p>{text}</p></div>"
        for number, (who, when, text) in zip(("1", "1.1", "2"), SAID, strict=True)
    )
    comments = section_of(with_comments("".join(blocks))).comments
    assert [comment.parent for comment in comments] == [None, 0, None]


def test_a_repeated_signature_needs_no_label():
    assert read(ARTICLE + written("heading")) == EXPECTED


def test_a_comment_keeps_its_paragraphs_and_a_date_in_them_is_not_its_own():
    said = [(*SAID[0][:2], "On 2 May 2019<br>it rained.</p><p>+1")]
    expected = [("Bo Lind", "2020-03-06", "On 2 May 2019\nit rained.\n\n+1")]
    assert read(with_comments(written("wordpress", said))) == expected


def test_a_time_alone_is_on_the_day_of_the_comment_before():
    said = [SAID[0], ("wren42", "at 11:30", "Thanks!")]
    assert read(with_comments(written("wordpress", said)))[1] == ("wren42", "2020-03-06", "Thanks!")


def test_a_line_that_the_theme_adds_to_every_comment_is_dropped():
    said = [(who, when, f"{text}</p><p>{len(who)} tykkäystä") for who, when, text in SAID]
    assert read(with_comments(written("heading", said))) == EXPECTED


def test_pingbacks_and_the_reply_form_are_not_comments():
    quoting = written("wordpress", [("A blog", SAID[0][1], "[…] the birds went up […]")], first=8)
    named = "<ol><li class=pingback id=comment-9><a href=//b.test>A blog</a> May 1, 2020<p>Birds"
    assert read(with_comments(f"{written('wordpress')}{quoting}{named}</ol>")) == EXPECTED
    assert read(ARTICLE + "<h3>3 Trackbacks</h3>" + written("heading")) == []


@pytest.mark.parametrize(
    "block",
    [
        "<li class=comment>{who} on <a href=/{n}/#c{n}>A post</a> <i>{when}</i><p>{text}</li>",
        "<div><h4><a href=/{n}/>Where the birds go</a></h4><p>{who}, {when}</p><p>{text}</p></div>",
        "<blockquote><p>{text}</p>— {who} <a href=//social.test/{n}>{when}</a></blockquote>",
    ],
    ids=["recent comments", "teasers", "quoted messages"],
)
@pytest.mark.parametrize("strip", [str, unnamed])
def test_other_signed_and_dated_texts_are_not_comments(block, strip):
    blocks = (
        block.format(n=n, who=who, when=when, text=text) for n, (who, when, text) in enumerate(SAID)
    )
    label = "" if "blockquote" in block else "<h3>Comments</h3>"
    assert read(strip(f"{ARTICLE}<div>{label}{''.join(blocks)}</div>")) == []


def test_a_post_about_comments_keeps_its_section():
    body = f"<section id=comments><h2>Comments</h2><p>{PROSE * 5}</p><pre><span class=comment># 1"
    section = section_of(ARTICLE + body)
    assert (section.comments, section.elements) == ([], [])


@pytest.mark.parametrize("strip", [str, unnamed])
def test_a_long_comment_is_never_the_body(strip):
    said = [(*SAID[0][:2], "My own view, at great length, is quite another one. " * 60)]
    post = single.find_post(html_page(strip(with_comments(written("wordpress", said)))))
    text = render(post, POST).text
    assert PROSE.strip() in text
    assert not re.search("My own view|Comments|private", text)
    assert len(post.comments) == 1


def test_labelled_comments_are_found_in_a_body_that_is_too_wide():
    page = html_page(f"<div>{ARTICLE}<h3>Comments</h3>{written('heading')}</div>")
    comments = find_comments(page, body=[page.root.find("body/div")]).comments
    assert [comment.author for comment in comments] == [who for who, _, _ in SAID]


def test_notes_that_link_to_their_own_comments_are_other_posts():
    block = "<li><h4>{} <a href=/{}/#comments>(2)</a> {}</h4><p>{}</p></li>"
    notes = "".join(block.format(who, n, when, text) for n, (who, when, text) in enumerate(SAID))
    assert read(f"{ARTICLE}<ul>{notes}</ul>") == []


def test_a_removed_comment_is_left_out_in_any_language():
    said = [SAID[0], (*SAID[1][:2], "<span class=deleted-comment>Poistettu.</span>")]
    assert read(with_comments(written("terms", said))) == EXPECTED[:1]


def test_a_long_loose_list_does_not_take_the_post_beside_it():
    comments = "".join(f"<b>N{n}</b> {SAID[0][1]}<br>{SAID[0][2]}<hr>" for n in range(300))
    post = single.find_post(
        html_page(f"<h1>Tides</h1><p>{PROSE * 2}</p><h3>Comments</h3>{comments}")
    )
    assert PROSE.strip() in render(post, POST).text
    assert len(post.comments) == 300


def test_nothing_in_a_known_body_is_a_comment():
    page = html_page(f"<div>{ARTICLE}{written('heading')}</div>")
    assert find_comments(page, body=[page.root.find("body/div")]).comments == []


@pytest.mark.parametrize(
    ("link", "pages"),
    [
        ('href="comment-page-1/#comments">Older', [f"{POST}comment-page-1/"]),
        ('href="?commentPage=2">Newer', [f"{POST}?commentPage=2"]),
        ('href="comments/">4 comments', [f"{POST}comments/"]),
        ('href="comments/">Add a comment', []),
        ('href="comment-page-2/#comment-7">May 1', []),
        (f'href="{HOME}other/comment-page-1/">Older', []),
    ],
)
def test_further_pages_of_this_posts_comments_are_named(link, pages):
    assert section_of(f"{ARTICLE}<a {link}</a>").more_pages == pages


def test_a_users_engine_names_the_parts_of_a_comment():
    engine = '[Mine]\nmarkup = ".note"\ncomment = ".note"\ncomment_author = "u"\ncomment_text = "q"'
    markup = f"{ARTICLE}<div class=note><p>Gold member</p><q>Lovely.</q><p><u>Bo</u></p></div>"
    assert read(markup, user_config=UserConfig.from_texts(engine)) == [("Bo", None, "Lovely.")]


def test_comments_that_only_json_ld_has_are_read():
    answer = {"text": "Thanks!", "author": "Ada"}
    first = {
        "text": "Lovely.",
        "author": {"name": "Bo"},
        "dateCreated": "2020-03-06",
        "comment": answer,
    }
    data = json.dumps({"@type": "BlogPosting", "comment": [first]})
    comments = section_of(
        ARTICLE, head=f"<script type=application/ld+json>{data}</script>"
    ).comments
    assert [(c.author, c.published, c.parent) for c in comments] == [
        ("Bo", "2020-03-06", None),
        ("Ada", None, 0),
    ]


PIECES = [
    "<div class=comment>",
    "<div>",
    "</div>",
    "<dt>",
    "<dd>",
    "<p>",
    "<b>Bo</b>",
    "<br>",
    "<time>",
]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, *SAID[0], "<h3>Comments</h3>", FORM]), max_size=30))
def test_any_markup_gives_comments_with_text_whose_parents_come_first(pieces):
    for number, comment in enumerate(section_of(ARTICLE + " ".join(pieces)).comments):
        assert comment.text
        assert comment.parent is None or comment.parent < number


@pytest.mark.parametrize(
    "post",
    [
        f"<h2>Comments on a draft</h2><div><p>By Ada on May 5, 2020 at 9:00<p>{PROSE}</div>",
        f"<p>{PROSE * 3}</p><h2>Discussion</h2><p>{PROSE}</p><p>Posted by Ada on May 5, 2020</p>",
    ],
    ids=["in its title", "in a heading"],
)
def test_a_post_that_speaks_of_comments_is_not_one(post):
    section = section_of(f"<p>{PROSE}</p>{post}", head="<title>Comments on a draft | Shore</title>")
    assert (section.comments, section.elements) == ([], [])
