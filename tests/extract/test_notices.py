import json

import pytest

from blogcrawl.errors import NeverReadableError, UnreadableError
from blogcrawl.extract.body import render
from blogcrawl.extract.draft import Draft
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.notices import NOT_FOUND, needs_javascript, without_notices
from tests.support.markup import POST, PROSE, html_page, served

PREVIEW = f"<p>{PROSE * 3}</p><p>{PROSE * 3}</p>"
PASSWORD = '<form><p>Tämä sisältö on suojattu.</p><p><input type="password"></p></form>'
WALLS = [
    '<aside class="gh-post-upgrade-cta"><h2>Vain tilaajille</h2><a>Tilaa</a></aside>',
    '<div class="paywall"><p>Vain tilaajille</p><button>Tilaa</button></div>',
    '<h2>This post is for paying subscribers only</h2><a href="/subscribe">Go on</a>',
    '<div><p>Cet article est réservé aux abonnés.</p><a href="/abonnement">Voir</a></div>',
]
SCRIPT = '<script src="/main.js"></script>'


def read(body, after="", head=""):
    page = html_page(f"<article><h1>Tides</h1><div id=b>{body}</div>{after}</article>", head)
    draft = without_notices(page, Draft("structure", body=[page.root.find(".//div[@id='b']")]))
    return render(draft, POST).text, draft.truncated


def declared(**facts):
    return f'<script type="application/ld+json">{json.dumps(facts)}</script>'


WHOLE = (PROSE * 3).strip() + "\n\n" + (PROSE * 3).strip()


@pytest.mark.parametrize(
    "wall",
    [
        *WALLS,
        PASSWORD,
        '<div class="restricted"><p>Ei pääsyä.</p></div><form><input type="password"></form>',
        '<div><h3>Lue koko juttu</h3><a href="/signup">Tilaa</a> <a href="/login">Sisään</a></div>',
        "<p>The rest of this post is for members.</p>",
        "<p>この記事は有料会員限定です。</p>",
    ],
)
def test_a_preview_is_truncated_and_loses_its_notice(wall):
    assert read(PREVIEW + wall) == (WHOLE, True)


@pytest.mark.parametrize("wall", [WALLS[0], WALLS[1], WALLS[3]])
def test_a_notice_may_follow_the_body(wall):
    assert read(PREVIEW, after=wall) == (WHOLE, True)


@pytest.mark.parametrize(
    ("wall", "reason"), [(PASSWORD, "password"), *((wall, "subscribers") for wall in WALLS)]
)
def test_a_notice_alone_is_no_post(wall, reason):
    with pytest.raises(NeverReadableError, match=reason):
        read(wall)


@pytest.mark.parametrize(
    "ending",
    [
        "<p>“This post is for subscribers only”, it said.</p>",
        "<p>This post is for the members of my club, and for new users.</p>",
        "<blockquote><p>This post is for subscribers only</p></blockquote>",
        '<p class="paywall">Birds wait for <a href="http://b.test/">low water</a>.</p>',
        '<p><a href="/login">Log in</a> or <a href="/signup">sign up</a> to comment.</p>',
        '<p>You can <a href="/subscribe">subscribe</a> for more.</p>',
        '<p>See <a href="http://b.test/members/">the members</a> and '
        '<a href="http://b.test/blogging/">their blog</a>.</p>',
    ],
)
def test_an_authors_own_ending_is_no_wall(ending):
    text, truncated = read(PREVIEW + ending)
    assert (len(text) > len(WHOLE), truncated) == (True, False)


@pytest.mark.parametrize(
    "after",
    [
        '<div class="paywall" hidden><a href="/subscribe">Subscribe</a></div>',
        '<div class="comments"><div class="locked"><a href="/login">Log in</a></div></div>',
        f'<div class="sidebar">{PASSWORD}</div>',
    ],
)
def test_what_else_follows_a_post_is_no_wall(after):
    assert read(PREVIEW, after) == (WHOLE, False)


def test_a_post_that_is_declared_paid_is_truncated_unless_its_paid_part_is_there():
    head = declared(isAccessibleForFree="False", hasPart={"cssSelector": ".paid"})
    assert read(PREVIEW, head=head)[1]
    assert not read(f'<div class="paid">{PREVIEW * 4}</div>', head=head)[1]
    assert not read(PREVIEW, head=declared(isAccessibleForFree=True))[1]


@pytest.mark.parametrize(
    "markup",
    [
        "<title>Page not found | Shore</title><p>We looked everywhere.</p>",
        "<title>Shore</title><h1>Oops! That page can’t be found.</h1>",
        f'<body class="error404"><h1>Sivua ei löytynyt</h1>{PREVIEW}',
    ],
)
def test_a_page_that_is_not_found_says_so(markup):
    page = Document(served(markup, POST))
    with pytest.raises(UnreadableError, match=NOT_FOUND):
        without_notices(page, Draft("structure", body=page.root.findall("body")))


@pytest.mark.parametrize(
    ("body", "needs"),
    [
        (f'<div id="root"></div>{SCRIPT}', True),
        (f"<header><h1>Shore</h1><a href=/a>About</a></header><main>Loading…</main>{SCRIPT}", True),
        (f"<div class=x></div>{SCRIPT}", True),
        ("<noscript>You need to enable JavaScript.</noscript><div></div>", True),
        ('<div id="root"></div>', False),
        (f"<h1>Ada Marsh</h1><p>I mend boats.</p>{SCRIPT}", False),
        (f'<div id="app"></div>{PREVIEW * 3}{SCRIPT}', False),
    ],
)
def test_a_shell_needs_javascript(body, needs):
    assert needs_javascript(html_page(body)) == needs


def test_a_short_post_is_no_notice_where_only_its_comments_need_a_script():
    notice = "<noscript>Please enable JavaScript to view the<a>comments</a></noscript>"
    assert read(f"<p>Version 2 is out.</p>{notice}")[0].startswith("Version 2 is out.")
