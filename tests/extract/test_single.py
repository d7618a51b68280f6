import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blogcrawl import extract_post, extract_posts
from blogcrawl.errors import UnreadableError
from blogcrawl.extract import single
from blogcrawl.extract.body import render
from blogcrawl.extract.page.parsing import MAX_DEPTH
from tests.support.markup import HOME, POST, PROSE, html_page

MENU = "<ul>" + "".join(f"<li><a href=/{n}>Section {n}</a></li>" for n in range(8)) + "</ul>"
FOOTER = "<div><p>© 2020 Shore Notes. All rights reserved.</p></div>"


def paragraphs(first, count):
    return "".join(f"<p>Day {n}. {PROSE * 2}</p>" for n in range(first, first + count))


def found(body, below="", methods=None):
    post = f"<div><h1>Tides</h1><p>By Ada King, 3 May 2020</p>{body}</div>"
    page = html_page(MENU + post + below + FOOTER, "<title>Tides | Shore Notes</title>")
    draft = single.find_post(page, methods)
    return draft, render(draft, POST).text


def test_a_page_without_any_markup_gives_its_body_and_fields():
    draft, text = found(f"<div id=x>{paragraphs(1, 4)}</div>")
    assert (draft.title, draft.authors, draft.published) == ("Tides", ["Ada King"], "2020-05-03")
    assert (draft.method, [part.get("id") for part in draft.body]) == ("structure", ["x"])
    assert draft.sources.keys() == {"title", "published", "authors"}
    assert text == "\n\n".join(f"Day {n}. {PROSE * 2}".strip() for n in range(1, 5))


@pytest.mark.parametrize("short", [PROSE.strip(), "潮が満ちてきて、鳥たちが一斉に飛び立った。"])
def test_a_post_of_one_sentence_is_found(short):
    assert found(f"<div><p>{short}</p></div>")[1] == short


def test_all_parts_of_a_long_article_are_joined():
    advertisement = '<div class="ad"><a href="http://shop.test/">Buy boots</a></div>'
    parts = (f'<section><div class="part">{paragraphs(n, 3)}</div></section>' for n in (1, 4, 7))
    _, text = found(advertisement.join(parts))
    assert text.count(PROSE.strip()) == 18
    assert "boots" not in text


def test_a_standfirst_joins_the_body_without_the_byline_below_it():
    lead = f"Why the sea comes in twice a day. {PROSE}".strip()
    byline = "By Ada King | 3 May 2020 | " + " | ".join(f"Share on site {n}" for n in range(7))
    head = f"<header><h1>Tides</h1><p class=intro>{lead}</p>{byline}</header>"
    page = html_page(f"{MENU}<article>{head}<div>{paragraphs(1, 5)}</div></article>")
    text = render(single.find_post(page), POST).text
    assert text.startswith(f"{lead}\n\nDay 1.")


def test_a_line_after_the_comments_is_not_the_posts():
    comments = "".join(
        f'<li class="comment"><cite class="fn">{name}</cite> <time>9 May 2020</time>'
        f"<p>Lovely, thank you.</p></li>"
        for name in ("Tom", "Eve")
    )
    closed = "<p>The discussion was closed in the summer.</p>"
    _, text = found(f'<div>{paragraphs(1, 4)}<ol id="comments">{comments}</ol>{closed}</div>')
    assert text.endswith(PROSE.strip())


def test_captions_code_and_lists_of_links_stay_in_the_body():
    _, text = found(
        f"<div>{paragraphs(1, 2)}<figure><img src=a.png><figcaption>A gull</figcaption></figure>"
        f"<pre>tide --now</pre><ul><li><a href=//b.test>The tide table</a></li></ul>"
        f"{paragraphs(3, 2)}</div>"
    )
    assert "A gull\n\ntide --now\n\nThe tide table" in text


def test_a_layout_repeated_for_another_screen_is_read_once():
    _, text = found(f"<div>{f'<div>{paragraphs(1, 4)}</div>' * 2}</div>")
    assert text.count("Day 1.") == 1


def test_a_comment_longer_than_the_post_is_never_the_body():
    comment = (
        '<li class="comment"><cite class="fn">Tom</cite> <time datetime="2020-05-09">9 May</time>'
        f'<div class="comment-content">{paragraphs(1, 9)}</div></li>'
    )
    draft, text = found(f"<div><p>{PROSE}</p></div>", f'<ol id="comments">{comment}</ol>')
    assert text == PROSE.strip()
    assert (draft.published, [c.author for c in draft.comments]) == ("2020-05-03", ["Tom"])


def test_the_run_of_paragraphs_works_alone():
    draft, text = found(f"<div>{paragraphs(1, 5)}</div>", methods=["iepad"])
    assert (draft.method, draft.title, text.count("Day")) == ("iepad", "Tides", 5)


def teasers(count):
    return "".join(
        f"<div><h2><a href=/2020/w{n}/>Walk {n}</a></h2><p>{n} May 2020</p><p>{PROSE * 2}</div>"
        for n in range(1, count + 1)
    )


@pytest.mark.parametrize("url", [HOME, f"{HOME}my-odd-corner/"])
def test_an_index_page_is_not_one_text_of_teasers(url):
    assert extract_post(f"<title>Shore</title>{MENU}<div>{teasers(6)}</div>", url) is None


def test_a_post_is_found_beside_a_longer_list_of_others():
    html = f"<aside>{MENU}</aside><div>{teasers(9)}</div><article>{paragraphs(1, 5)}</article>"
    url = f"{HOME}spring-tides-again/"
    assert len(extract_posts(html, url)) == 9
    assert extract_post(html, url).text.count("Day") == 5


@pytest.mark.parametrize(
    ("body", "head", "reason"),
    [
        ("<p>Please enable JavaScript to read this site.</p>", "", "needs JavaScript"),
        ("<noscript>You need to enable JavaScript.</noscript><div></div>", "", "needs JavaScript"),
        ("<p>Checking your browser before you go on to the site.</p>", "", "robots"),
        (
            "<p>We looked everywhere for it.</p>",
            "<title>Page not found | Shore</title>",
            "not found",
        ),
    ],
)
def test_a_notice_is_no_post(body, head, reason):
    with pytest.raises(UnreadableError, match=reason):
        single.find_post(html_page(body, head))


def test_a_post_about_javascript_is_no_notice():
    _, text = found(f"<div><p>Please enable JavaScript, it said.</p>{paragraphs(1, 4)}</div>")
    assert text.startswith("Please enable")


def test_a_post_nested_just_within_the_limit_is_read():
    assert found("<div>" * (MAX_DEPTH - 10) + paragraphs(1, 3))[1].count("Day") == 3


PIECES = [
    *(f"<{end}{tag}>" for tag in ["div", "p", "h1", "li", "td", "nav", "b"] for end in ("", "/")),
    *("<a href=/>", "</a>", "<br>", "<title>Tides</title>", "<time datetime=2020-05-03>", "\xa0"),
    *("Tides", "by ", "Ada King", " 3 May 2020 ", "<div class=comment>", "<div hidden>", PROSE),
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=20))
def test_any_tag_soup_gives_a_post_or_none(pieces):
    post = extract_post("".join(pieces), POST)
    assert post is None or post.html


def test_a_text_that_repeats_itself_is_no_copy_for_another_screen():
    _, text = found(f"<div>{f'<p>{PROSE * 2}</p>' * 15}</div>", methods=["structure"])
    assert text.count((PROSE * 2).strip()) == 15
