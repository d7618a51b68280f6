"""Authors that no byline marks: a name beside the date, or the site's owner."""

import pytest

from blogcrawl.extract.draft import Draft
from blogcrawl.extract.fields.names import author_names
from blogcrawl.extract.fields.resolver import resolve
from tests.support.markup import PROSE, html_page


def authors(above="<h1>Tides</h1>", footer="", site="Shore Notes"):
    post = f"<div>{above}<div id=b><p>{PROSE * 3}</p></div></div>"
    page = html_page(
        f"<a href=/>{site}</a>{post}<div>{footer}</div>", f"<title>Tides | {site}</title>"
    )
    return resolve(page, Draft("structure", body=page.root.findall(".//*[@id='b']"))).authors


@pytest.mark.parametrize(
    ("notice", "name"),
    [
        ("© 2020 Anna King", "Anna King"),
        ("Copyright (c) 2004-2020 by Anna M. King. All rights reserved.", "Anna M. King"),
        ("© 2020 Oluwaseun Adeyemi", "Oluwaseun Adeyemi"),
        ("© 2020 Анна Волкова<br>Сделано на Driftwood", "Анна Волкова"),
        ("© Анна Волкова, 2015—2020", "Анна Волкова"),
        ("© 2020 Jérôme Blanc Powered by <a href=//e.test>Driftwood</a>", "Jérôme Blanc"),
    ],
)
def test_a_post_with_no_byline_is_by_the_person_who_holds_the_copyright(notice, name):
    assert authors(footer=notice) == [name]


def test_a_site_named_after_its_author_must_show_that_it_is_a_persons():
    assert authors(site="Anna King's blog") == ["Anna King"]
    assert authors(site="Anna King", footer="<a href=/cv/>CV</a>") == ["Anna King"]
    assert authors(site="Anna King") == []
    assert authors(site="Anna King's blog", footer="© 2020 Tidal Press") == []


@pytest.mark.parametrize(
    "notice",
    [
        "© 2020 Shore Notes",
        "© 2020 Anna King Ltd",
        "© 2020 Morgan Stanley <a href=/careers>Careers</a>",
        "Theme © 2020 Anna King",
        "© 2020. Powered by Anna King",
    ],
)
def test_a_firm_or_a_designer_is_not_the_author(notice):
    assert authors(footer=notice) == []


def test_a_byline_outweighs_the_owner():
    assert authors("<h1>Tides</h1><p>By Tom Reed</p>", "© 2020 Anna King") == ["Tom Reed"]


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("3 May 2020 <a href=/tom>Tom Reed</a>", ["Tom Reed"]),
        ("3 May 2020 <a href=https://github.com/wren>Wren Reed</a>", ["Wren Reed"]),
        ("3 May 2020 <a href=/tags/tom>Tom Reed</a>", []),
        ("作者:林小雨 | 分类:教程", ["林小雨"]),
        ("Posted by <span>Tom Reed</span> <span>May 3, 2020</span>", ["Tom Reed"]),
        ("Written by <b>Tom Reed</b> who lives and works by the sea.", ["Tom Reed"]),
        ("<a href=/user/password>Request New Password</a>", []),
        ("By gull at 9:53 am on Monday, 4. Dec", ["gull"]),
        ("3 May 2020 | <i class='fa fa-user'></i> Keeper", ["Keeper"]),
        ("Автор статьи: Пётр<br>Просмотров: 985", ["Пётр"]),
        ("Enviado por <span>admin</span> el Vie, 03/28/2014 - 04:25", ["admin"]),
        ("<a href=//talk.test>Kommentare gestellt von <b>Talk Box</b></a>", []),
        ("Protégé par <a rel=license href=//cc.test>Creative Commons</a>", []),
        ("Posted by gull at September 17, 2020 04:56 PM", ["gull"]),
        ("Filed under: Birds — gull @ 9:53 am", ["gull"]),
        ("3 May 2020 <img class=avatar> <a href=/?u=7>Keeper</a>", ["Keeper"]),
        ("3 May 2020. You agree to cookies by using this site", []),
        ("<a href=/by-year/>By Year</a>", []),
        ("由 林小雨 在 2020年5月3日发表", ["林小雨"]),
        ("Par Margot, classé dans oiseaux", ["Margot"]),
        (
            "3 May 2020 <a href=/tag/a>by Tom Reed</a>, <a href=/tag/b>by Bo Lind</a>",
            ["Tom Reed", "Bo Lind"],
        ),
    ],
)
def test_a_name_under_the_title_needs_no_class(line, names):
    assert authors(f"<h1>Tides</h1><p>{line}</p>") == names


def test_a_url_in_the_body_is_not_where_the_declared_author_is_shown():
    body = f"<div id=b><p><a>https://code.test/wren/tides</a> is the base.</p><p>{PROSE * 3}</p>"
    page = html_page(f"<h1>Tides</h1>{body}", "<meta name=author content=wren>")
    post = resolve(page, Draft("structure", body=page.root.findall(".//*[@id='b']")))
    assert (post.authors, post.sources.get("authors")) == (["wren"], None)


def test_a_title_or_a_caption_is_no_byline():
    assert authors("<h1>Sorting Gulls By Size</h1><p>3 May 2020</p>") == []
    assert authors("<h1>Tides</h1><p>3 May 2020</p><figcaption>Herring Gull</figcaption>") == []


def test_a_name_has_no_markup_and_a_placeholder_is_none():
    assert author_names("<i>Eve</i>") == ["Eve"]
    assert author_names("Your Name") == []


def test_a_name_may_close_the_post_beside_the_link_to_its_comments():
    closing = "<p>Wren de Wit | <a href=/tides/#comments>3 comments</a></p>"
    page = html_page(f"<h1>Tides</h1><div id=b><p>{PROSE * 3}</p><p>{PROSE * 3}</p>{closing}</div>")
    assert resolve(page, Draft("structure", body=page.root.findall(".//*[@id='b']"))).authors == [
        "Wren de Wit"
    ]
