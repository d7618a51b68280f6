from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blogcrawl.errors import BlogcrawlError
from blogcrawl.extract.methods.generator import find_posts
from blogcrawl.extract.page.engines import load_engines
from blogcrawl.extract.page.selectors import Selector
from blogcrawl.extract.page.user_config import UserConfig
from tests.support.markup import POST, PROSE, html_page

OWN = """
[Driftwood]
markup = "#driftwood"
post = ".log"
title = ".log-head::attr(data-title)"
body = [".missing", ".log-text"]
comment = ".note"
comment_author = ".who"
"""


@pytest.mark.parametrize("name", ["engines.toml", "standards.toml"])
def test_every_built_in_selector_compiles(name):
    text = (files("blogcrawl.extract.page") / name).read_text(encoding="utf-8")
    assert len(load_engines(text)) >= 3


@pytest.mark.parametrize(
    ("head", "body", "url", "name"),
    [
        ("<meta name=generator content='Serendipity v.2.4'>", "", POST, "Serendipity"),
        ("<meta name=Generator content='Movable Type Pro 4'>", "", POST, "Movable Type"),
        ("", "", "https://ada.livejournal.com/12.html", "LiveJournal"),
        ("<link rel=stylesheet href=/wp-content/a.css>", "", POST, "WordPress"),
        ("<link href=/theme/css/a.css><link href=/feeds/all.atom.xml>", "", POST, "Pelican"),
        ("<link href=/feeds/all.atom.xml>", "", POST, None),
        ("", "<div class='gh-content'></div>", POST, "Ghost"),
        ("<meta name=generator content=Ghostwriter>", "", "http://notmedium.com/", None),
        ("", "<img src=http://other.test/wp-content/a.png>", POST, None),
    ],
)
def test_an_engine_is_known_by_its_tag_host_or_markup(head, body, url, name):
    engine = html_page(body, head, url).engine
    assert (engine and engine.name) == name


@pytest.mark.parametrize("text", [OWN, "\ufeff" + OWN, OWN.replace("\n", "\r\n")])
def test_a_users_engine_comes_before_the_built_in_ones(text):
    body = "<div id=driftwood class=log><i class=log-head data-title=Tides></i>"
    body += f"<p class=log-text>{PROSE}"
    head = "<title>Shore</title><meta name=generator content=WordPress>"
    page = html_page(body, head, user_config=UserConfig.from_texts(text))
    (post,) = find_posts(page)
    assert (page.engine.name, post.title) == ("Driftwood", "Tides")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[Mine", "engines.toml"),
        ('body = ".a"', "under a heading"),
        ('[Mine]\nboddy = ".a"', r"\[Mine\] has 'boddy'"),
        ("[Mine]\nbody = 3", "must be text"),
        ('[Mine]\nbody = "div >"', r"\[Mine\] body: 'div >'"),
        ('[Mine]\ntitle = "h1::text"', "only ::attr"),
    ],
)
def test_a_mistake_in_a_users_file_is_named(text, message):
    with pytest.raises(BlogcrawlError, match=message):
        UserConfig.from_texts(text)


SIMPLE = st.sampled_from(
    [
        "p",
        ".a",
        "#b",
        "div.a",
        ".gone",
        "[rel~=next]",
        "[rel='a.b,c']",
        "p:not(.gone)",
        "*:has(.a)",
        "[rel^=ne]",
        "[rel$=xt].a",
        "[rel!=next]",
        "[id=b]",
    ]
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(SIMPLE, st.sampled_from([" ", " > ", " + ", ", "]), SIMPLE)
def test_a_selectors_short_cuts_never_change_its_matches(first, combinator, second):
    page = html_page(
        "<div class='a c'><p class=a rel=next>1</p><p id=b>2<i rel='a.b,c'></i></p></div><p>3</p>"
    )
    selector = Selector(first + combinator + second)
    for scope in (page.root, page.root.find(".//div"), page.root.find(".//p")):
        assert set(selector.select(scope, page.index)) == set(scope.cssselect(selector.css))
