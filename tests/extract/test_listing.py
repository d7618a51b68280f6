# ruff: noqa: E501 - each layout reads best on one line
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blogcrawl.extract.explain import explain
from blogcrawl.extract.page.url_kind import url_kind
from blogcrawl.extract.page_kind import page_kind
from tests.support.listings import (
    HOME,
    NOW,
    day,
    document,
    entries,
    entry,
    page,
    paragraphs,
    text,
    title,
)
from tests.support.markup import html_page

LINK = '<a href="{url}">{title}</a>'
WHOLE_POSTS = {
    "blocks": f"<div><h2>{LINK}</h2><p>{{date}}</p>{{body}}</div>",
    "date in the footer": f'<div><h2>{LINK}</h2><div>{{body}}</div><div>Posted on {{date}} in <a href="/tag/x/">x</a></div></div>',
    "no blocks, title first": f"<h2>{LINK}</h2><div>{{date}}</div>{{body}}<hr>",
    "no blocks, date first": f"<h2>{{date}}</h2><h3>{LINK}</h3>{{body}}",
    "no blocks, date last": f"<h2>{LINK}</h2>{{body}}<p><small>{{date}}</small></p>",
    "date above a block": '<h2>{date}</h2><div><h3>{title}</h3>{body}<p>posted at 10:15 | <a href="{url}">#</a></p></div>',
    "the date is the link": '<div><h2>{title}</h2><a href="{url}">{date}</a>{body}</div>',
    "line breaks": f"<div><b>{LINK}</b><br><i>{{date}}</i><br>{{lines}}</div>",
    "tables": f"<table><tr><td><b>{LINK}</b></td><td>{{date}}</td></tr><tr><td>{{body}}</td></tr></table>",
    "calendar leaf": f"<div><div><b>{{day:%d}}</b><span>{{day:%b}}</span><span>{{day:%Y}}</span></div><h2>{LINK}</h2>{{body}}</div>",
    "plain blocks": '<div><div>{title}</div><div>{date}</div><div>{lines}</div><div><a href="{url}#comments">3 comments</a></div></div>',
    "link post": '<div><h2><a href="https://other{n}.test/x">{title}</a> <a href="{url}">∞</a></h2><p>{date}</p>{body}</div>',
    "edited first": f'<div><h2>{LINK}</h2><p><span class="a">May 1, 2023</span><span class="b">{{date}}</span></p>{{body}}</div>',
}  # fmt: skip
TEASERS = {
    "read more": f'<div><h2>{LINK}</h2><p>{{date}}</p>{{body}}<a href="{{url}}">Read more</a></div>',
    "ellipsis": f"<div><h2>{LINK}</h2><p>{{date}}</p><p>{{excerpt}} […]</p></div>",
    "cards": '<a href="{url}"><div><h3>{title}</h3><p>{excerpt}</p><span>{date}</span></div></a>',
    "items": f"<li>{{day}} » {LINK}</li>",
    "items, date last": f"<li>{LINK} ({{date}})</li>",
    "one link": '<li><a href="{url}"><span>{date}</span> <span>{title}</span></a></li>',
    "one run of text": '<li><a href="{url}">{day}: {title}</a></li>',
    "rows": f"<tr><td>{{day:%d.%m.%Y}}</td><td>{LINK}</td></tr>",
    "definitions": f"<dt>{{date}}</dt><dd>{LINK}</dd>",
    "lines": f"{{day}} {LINK}<br>",
    "lines, date last": f"{LINK} - {{date}}<br>",
    "lines with spans": f"<span>{{day}}</span> {LINK}<br>",
}  # fmt: skip
BLOCK = WHOLE_POSTS["blocks"]
RECENT = f"<h3>Recent posts</h3><ul>{entries(TEASERS['items, date last'], 6)}</ul>"
OLDER = '<p><a href="/page/2/">Older posts</a></p>'
POST = entry("<h1>A day out</h1><p>{date}</p>{body}", 7)


def find_listing(document, methods=None):
    return page_kind(document, methods).entries


def heads(drafts):
    return [(draft.url, draft.title, draft.published) for draft in drafts]


def expected(count=4):
    return [(f"{HOME}posts/{n}.html", title(n), day(n).isoformat()) for n in range(count)]


@pytest.mark.parametrize("layout", WHOLE_POSTS)
def test_whole_posts_lose_their_header_and_footer(layout):
    found = find_listing(page(entries(WHOLE_POSTS[layout]) + OLDER, aside=RECENT), ["date"])
    assert heads(found) == expected()
    assert [text(draft) for draft in found] == ["\n\n".join(paragraphs(n)) for n in range(4)]
    assert not any(draft.truncated for draft in found)


@pytest.mark.parametrize("method", ["date", "iepad"])
@pytest.mark.parametrize("layout", TEASERS)
def test_teasers_and_bare_titles_are_truncated(layout, method):
    found = find_listing(page(entries(TEASERS[layout], 6)), [method])
    assert heads(found) == expected(6)
    assert all(draft.truncated and "Read more" not in text(draft) for draft in found)


def test_an_archive_is_read_across_its_years():
    years = "".join(
        f"<div><h2>{day(start).year}</h2><ul>{entry(TEASERS['items'], start)}{entry(TEASERS['items'], start + 1)}</ul></div>"
        for start in (0, 2, 4)
    )  # fmt: skip
    assert heads(find_listing(page(years))) == expected(6)


def test_a_date_without_a_year_takes_that_of_its_heading():
    items = entries(f"<li><span>{{day:%b %d}}</span> {LINK}</li>")
    assert heads(find_listing(page(f"<h2>2021</h2><ul>{items}</ul>"))) == expected()
    assert not any(draft.published for draft in find_listing(page(f"<ul>{items}</ul>")))


@pytest.mark.parametrize("post", ["<div><h3>{title}</h3>{body}</div>", "<h3>{title}</h3>{body}"])
def test_one_date_heads_several_posts_without_permalinks(post):
    days = f"<h2>{day(0)}</h2>{entry(post, 0)}{entry(post, 1)}<h2>{day(1)}</h2>{entry(post, 2)}"
    found = find_listing(page(days))
    assert heads(found) == [(None, title(n), day(d).isoformat()) for n, d in enumerate((0, 0, 1))]
    assert [text(draft) for draft in found] == ["\n\n".join(paragraphs(n)) for n in range(3)]
    assert not any(draft.truncated for draft in found)


@pytest.mark.parametrize(
    "template",
    [
        "<h3>{date}</h3>{body}",
        "{date}<br>{lines}<br><hr>",
        "<p><b>{date}</b><br>{lines}</p>",
        "<b>{date}</b><br>{lines}<hr>",
    ],
)
def test_a_diary_has_neither_titles_nor_links(template):
    found = find_listing(page(entries(template)))
    assert heads(found) == [(None, None, day(n).isoformat()) for n in range(4)]
    assert [text(draft) for draft in found] == ["\n\n".join(paragraphs(n)) for n in range(4)]


def test_permalinks_into_a_monthly_page_keep_their_anchors():
    post = '<h2>{date}</h2><div>{body}<p>posted by Ada at <a href="/2021_09_01_archive.html#p{n}">9:15 PM</a></p></div>'  # fmt: skip
    found = find_listing(page(entries(post)))
    assert [draft.url for draft in found] == [
        f"{HOME}2021_09_01_archive.html#p{n}" for n in range(4)
    ]
    assert found[0].authors == ["Ada"]


def test_a_featured_post_and_a_pinned_one_belong_to_the_list():
    pinned = f'<div class="post"><h2>{LINK}</h2><p>{{excerpt}}</p></div>'
    others = "".join(entry(pinned.replace("<p>", "<p>{date}</p><p>"), n) for n in (2, 3, 4))
    found = find_listing(page(f"{entry(BLOCK, 0)}<div>{entry(pinned, 1)}{others}</div>"))
    assert [draft.title for draft in found] == [title(n) for n in range(5)]


@pytest.mark.parametrize(
    ("byline", "authors"),
    [
        ("{date} by Ada Quill", ["Ada Quill"]),
        ("{date} — Ada Quill", ["Ada Quill"]),
        ("By <b>Ada Quill</b> and Bo Reed on {date}", ["Ada Quill", "Bo Reed"]),
        ('<a href="/author/ada/">Ада</a>, {date}', ["Ада"]),
        ("{date} · 3 min read", []),
    ],
)
def test_authors_come_from_the_byline(byline, authors):
    found = find_listing(page(entries(BLOCK.replace("{date}", byline))))
    assert [draft.authors for draft in found] == [authors] * 4


def test_a_month_with_one_post_is_a_listing():
    month = page(entry(BLOCK, 0), f"{HOME}2021/09/", aside=RECENT)
    assert heads(find_listing(month)) == expected(1)


LONE = '<table><tr><td><b>{title}</b></td><td><font>{date}</font></td></tr><tr><td><font>{lines}<br><br>(May 5, 2019) {excerpt}</font></td></tr><tr><td><a href="/index.php?id=7">comments (2)</a></td></tr></table>'  # fmt: skip


def test_a_last_page_with_one_post_is_a_listing_and_the_posts_own_page_is_not():
    found = find_listing(page(entry(LONE, 0), f"{HOME}index.php?beyond=20"))
    assert heads(found) == [(f"{HOME}index.php?id=7", title(0), day(0).isoformat())]
    assert find_listing(page(entry(LONE, 0), f"{HOME}index.php?id=7")) == []


def test_a_heading_in_one_text_is_not_its_title_where_titles_are_plain_links():
    post = f"<div><div>{{date}}</div><p>{LINK}</p><div>{{body}}</div></div>"
    headed = post.replace("{body}", '<h2 id="a"><a href="#a"></a>First things</h2>{body}')
    found = find_listing(page(entries(post, 3) + entry(headed, 3)))
    assert heads(found) == expected()


def test_a_diarys_introduction_and_footer_are_part_of_no_entry():
    post = "<p><b>{date}</b></p><h3>{title}</h3>{body}<hr>"
    last = entry(post.replace("{body}", "<p>Rain all day, and nothing else to tell.</p>"), 3)
    introduction = f"<h1>Field Notes</h1><p>{paragraphs(7)[0][:300]}</p><hr>"
    found = find_listing(page(f"{introduction}{entries(post, 3)}{last}<address>Write!</address>"))
    assert heads(found) == [(None, *head[1:]) for head in expected()]
    assert text(found[3]) == "Rain all day, and nothing else to tell."


def test_dates_within_posts_do_not_split_them():
    table = "<table>" + entries("<tr><td>{day}</td><td>rain</td></tr>", 6) + "</table>"
    post = BLOCK.replace("{body}", f"{{body}}{table}{{body}}")
    assert heads(find_listing(page(entries(post)))) == expected()


def test_an_engines_entries_get_the_dates_that_its_selectors_miss():
    post = '<article class="h-entry"><h2 class="p-name"><a class="u-url" href="{url}">{title}</a></h2><i>{date}</i><div class="e-content">{body}</div></article>'  # fmt: skip
    found = find_listing(page(entries(post)))
    assert heads(found) == expected()
    assert found[0].method == "generator"


COMMENTS = entries('<div><b><a href="https://r{n}.test/">Reader</a></b> <i>{date}</i>{body}</div>')
NOT_LISTINGS = {
    "recent posts": (POST, RECENT),
    "related posts": (POST + f"<div>{entries(TEASERS['ellipsis'])}</div>", ""),
    "long comments": (f"<h1>A day out</h1><p>May 1, 2021</p><p>It rained on us all the way to the coast.</p><div>{COMMENTS}</div>", ""),
    "dated sections": (POST + entries("<h2>{date}</h2>{body}"), ""),
    "about": (f"<h1>A day out</h1><p>{paragraphs(0)[0][:100]}</p>", RECENT),
    "shop": (entries(f"<div><h2>{LINK}</h2><p>{{excerpt}}</p><span>$1{{n}}.99</span></div>"), ""),
    "forum": (f"<table>{entries(f'<tr><td>{LINK}</td><td>12</td><td>340</td><td>{{date}}</td></tr>')}</table>", ""),
    "months": (entries('<li><a href="/2021/{day:%m}/">{day:%B %Y}</a></li>', 6), ""),
    "recent comments": ("", entries('<li>Bo on <a href="{url}#comment-{n}">{title}</a> {date}<p>{excerpt}</p></li>')),
}  # fmt: skip


@pytest.mark.parametrize("method", ["date", "iepad"])
@pytest.mark.parametrize("kind", NOT_LISTINGS)
def test_other_lists_are_no_listings(kind, method):
    main, aside = NOT_LISTINGS[kind]
    found = page(main, f"{HOME}out.html", heading="A day out | Field Notes", aside=aside)
    assert find_listing(found, [method]) == []


def test_thousands_of_entries_are_read_up_to_the_limit(monkeypatch):
    monkeypatch.setattr("blogcrawl.extract.page.dates.MAX_DATES", 300)
    assert len(find_listing(page(entries(TEASERS["items"], 2000)), ["date"])) == 300


PIECES = [
    *("<div>", "</div>", "<p>", "<li>", "<h2>", "</h2>", "<br>", "<td>", "<b>", "</a>", "<title>"),
    *('<a href="/a">', '<a href="/b#c">', "<a>", '<time datetime="2020-01-02">', "2021", "Mar 5"),
    *("May 1, 2021", "3/4/2021", "2 days ago", "A title", paragraphs(0)[0], entry(BLOCK, 1)),
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES), max_size=12),
    st.integers(1, 4),
    st.sampled_from(["", "2021/05/"]),
)
def test_any_markup_gives_entries_that_can_be_rendered(pieces, times, path):
    soup = document("<html><body>" + "".join(pieces) * times, HOME + path)
    for method in ("date", "iepad"):
        for draft in find_listing(soup, [method]):
            assert draft.title or draft.body or draft.url
            assert draft.url or draft.published or draft.title
            assert "<" not in text(draft)


def test_entries_that_an_engines_selectors_miss_are_added():
    marked = '<div class="x h-entry"><h2 class="p-name"><a class="u-url" href="{url}">{title}</a></h2><i>{date}</i><div class="e-content">{body}</div></div>'
    found = find_listing(page(entries(marked, 3) + entry(marked.replace("h-entry", ""), 3)))
    assert heads(found) == expected()
    assert [draft.method for draft in found] == ["generator"] * 3 + ["date"]


def test_a_card_in_one_link_is_titled_by_its_headline_and_not_its_badge():
    cards = "".join(
        f'<a href="/blog/walk-{n}"><span>notes</span><p>The walk of week {n}</p>'
        f"<p>We followed the river for {n} miles, and then the path turned up through the wood.</p>"
        f"<div><span>May {n}, 2022</span></div></a>"
        for n in (9, 6, 3)
    )
    assert [draft.title for draft in find_listing(page(cards))] == [
        f"The walk of week {n}" for n in (9, 6, 3)
    ]


def test_dates_in_a_few_titles_do_not_cut_an_undated_list_short():
    titles = [
        "The weekly garden report of 5 May 2020",
        "A new ladder",
        "The weekly garden report of 5 April 2020",
        "On kettles",
    ]
    cards = "".join(
        f'<div><h2><a href="/misc/note-{n}/">{title}</a></h2><p>{n + 1} minute read</p>'
        f"<p>We followed the river for {n} miles, and the path turned up through the wood.</p></div>"
        for n, title in enumerate(titles)
    )
    assert [draft.title for draft in find_listing(page(cards))] == titles


def test_a_clock_under_the_blogs_name_does_not_make_its_front_page_a_post():
    layout = f"<div><div>{LINK}</div>{{body}}<div>{{date}}</div></div>"
    top = f"<title>Shore</title><h1>Shore</h1><div>{NOW:%d.%m.%Y, %H:%M}</div>"
    found = find_listing(document(f"{top}<div>{entries(layout)}</div>"))
    assert [draft.title for draft in found[:2]] == [title(0), title(1)]


def test_dates_give_the_permalinks_where_a_theme_has_hidden_them_from_the_engines_selectors():
    layout = (
        f"<div class=node><div><h3>{LINK}</h3></div><span class=submitted>{{date}}</span>"
        "<div class=field-name-body>{body}</div></div>"
    )
    found = find_listing(document(f"<meta name=generator content=Drupal>{entries(layout)}"))
    assert [draft.url for draft in found] == [f"{HOME}posts/{n}.html" for n in range(4)]


def test_a_title_above_a_block_that_ends_in_the_date_belongs_to_it():
    post = '<h2>{title}</h2><div>{body}<div><a href="{url}">{date}</a> | <a href="/c{n}.html">A shelf of notes</a></div></div>'
    assert heads(find_listing(page(entries(post)))) == expected()


def test_a_count_of_comments_is_kept_and_is_no_title():
    post = '<div><p>{date}</p><p>{title}.</p><h4><a href="{url}#comments">{n} comments</a></h4><p>{excerpt}</p></div>'
    found = find_listing(page(entries(post)))
    assert [(draft.title, draft.comment_count) for draft in found] == [(None, n) for n in range(4)]


def test_an_untitled_post_takes_no_link_of_its_footer_for_a_title():
    footer = '<div><a href="{url}#comment-form">No comments yet:</a> <a href="{url}">{day:%A, %d %B %Y}</a></div>'
    untitled = f"<div><p>{{date}}</p><p>A short note.</p>{footer}</div>"
    found = find_listing(
        page(entries(untitled.replace("<div>", f"<div><h3>{LINK}</h3>", 1), 3) + entry(untitled, 3))
    )
    assert [draft.title for draft in found] == [title(0), title(1), title(2), None]


def test_a_title_may_read_like_a_count_of_comments():
    found = find_listing(page(entries(BLOCK.replace("{title}", "1{n} responses to drought"))))
    assert [(d.title, d.comment_count) for d in found[:1]] == [("10 responses to drought", None)]


def test_a_list_of_other_days_is_not_what_a_dated_posts_url_leads_to():
    related = f"<p>Just a link today.</p><ul>{entries(TEASERS['items, date last'], 5)}</ul>"
    assert len(find_listing(page(related, f"{HOME}links.html"))) == 5
    assert find_listing(page(related, f"{HOME}2022/07/03/links-for-today.html")) == []


def test_a_tag_with_one_undated_post_is_a_listing():
    found = find_listing(page(entry(f"<div><h2>{LINK}</h2>{{body}}</div>", 0), f"{HOME}tag/birds/"))
    assert heads(found) == [(f"{HOME}posts/0.html", title(0), None)]


def test_the_pages_footer_is_no_part_of_the_last_day():
    post = f"<h2>{{date}}</h2><div><h3>{LINK}</h3>{{body}}</div>"
    found = find_listing(page(entries(post) + "<p>Written in a shed by the sea.</p>"))
    assert text(found[3]) == "\n\n".join(paragraphs(3))


def test_a_diary_stays_a_listing_at_a_url_like_a_posts():
    diary = page(entries("<h3>{date}</h3>{body}"), f"{HOME}my-year-out.html")
    assert len(find_listing(diary)) == 4
    post = page_kind(page(POST, f"{HOME}my-year-out.html"))
    assert (post.is_listing, "one text" in post.reason) == (False, True)


def test_explain_shows_why_an_entrys_title_won():
    entry = "<h4><a href=/sea/>Sea</a></h4><h2><a href=/{0}/>Walk {0}</a></h2><p>May {0}, 2020</p>"
    page = html_page("".join(f"<div>{entry.format(number)}</div>" for number in (1, 2, 3)))
    lines = list(explain(page, page_kind(page).entries))
    winner = next(number for number, line in enumerate(lines) if " * " in line)
    assert '"Walk 1"' in lines[winner]
    assert "usual_place +10.0" in lines[winner + 1]
    assert '"Sea"' in lines[winner + 2]


def test_untitled_posts_of_one_day_are_parted_by_their_footers():
    post = "<blockquote>{lines}</blockquote><div class=comments><a href='javascript:c()'></a></div>"
    dates = (day(0), "", day(1))
    days = (f"<div class=day>{date}</div>{entry(post, n)}" for n, date in enumerate(dates))
    found = find_listing(page("".join(days)))
    assert [draft.published for draft in found] == [day(n).isoformat() for n in (0, 0, 1)]
    assert [text(draft) for draft in found] == ["\n\n".join(paragraphs(n)) for n in range(3)]


def test_one_date_heads_several_posts_whose_titles_are_bold_anchors():
    post = "<p><a name=p{n}><b>{title}</b></a></p>{body}"
    days = f"<h2>{day(0)}</h2>{entry(post, 0)}{entry(post, 1)}<h2>{day(1)}</h2>{entry(post, 2)}"
    assert [draft.title for draft in find_listing(page(days))] == [title(n) for n in range(3)]


def test_a_months_only_post_needs_neither_a_title_nor_a_link():
    post = entry("<div><div class=day>{date}</div><blockquote>{lines}</blockquote></div>", 0)
    found = find_listing(page(post, f"{HOME}2021_09_01_archive.html"))
    assert heads(found) == [(None, None, day(0).isoformat())]
    assert find_listing(page(post, f"{HOME}{day(0):%Y/%m/%d}/")) == []


def test_a_months_only_post_has_its_title_over_its_date_and_its_link_on_its_time():
    post = (
        "<div><h2>{title}</h2><h3>{date}</h3><div>{body}</div><p><a href=/7.html>9:15 PM</a></div>"
    )
    found = find_listing(page(entry(post, 0), f"{HOME}2021_09.html"))
    assert heads(found) == [(f"{HOME}7.html", title(0), day(0).isoformat())]


def test_a_post_may_be_named_for_a_year():
    assert url_kind(f"{HOME}archives/2011/02/2010.html").period is None
    assert url_kind(f"{HOME}archives/2010.html").period == "2010"
