from html import escape

import pytest

import blogcrawl

URL = "https://ada.example/walk"
LICENCE = 'Some rights reserved under a <a rel="license" href="{}">Creative Commons licence</a>'
FOOTER = LICENCE.format("https://creativecommons.org/licenses/by/4.0/")


@pytest.mark.parametrize(
    ("ending", "text"),
    [
        (f'<br>{FOOTER}<br><a href="{URL}#comments">Réagissez</a>', "We walked."),
        (f'<br>Tell me <a href="{URL}#comments">below</a>.', "We walked.\nTell me below."),
        ('<br><a href="https://bo.example/#comments">Bo</a>', "We walked.\nBo"),
    ],
)
def test_closing_lines_after_a_break_go_unless_they_are_the_authors(ending, text):
    item = f"<title>Walk</title><link>{URL}</link><description>{escape(f'We walked.{ending}')}"
    feed = f'<rss version="2.0"><channel><item>{item}</description></item></channel></rss>'
    (post,) = blogcrawl.extract_posts(feed, "https://ada.example/feed")
    assert post.text == text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (escape("<p>We walked.</p><p>Far.</p>"), "We walked.\n\nFar."),
        (f"<p>Close it with {escape('</p></div>')}</p>", "Close it with </p></div>"),
    ],
)
def test_markup_that_is_escaped_twice_is_read_but_quoted_markup_is_not(html, text):
    item = f"<title>Walk</title><link>{URL}</link><description>{escape(html)}</description>"
    feed = f'<rss version="2.0"><channel><item>{item}</item></channel></rss>'
    (post,) = blogcrawl.extract_posts(feed, "https://ada.example/feed")
    assert post.text == text
