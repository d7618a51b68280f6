import json

from parsel import Selector

from blogcrawl.extract import single
from blogcrawl.extract.body import render
from blogcrawl.extract.draft import Draft
from blogcrawl.extract.methods.rule import Rule
from blogcrawl.extract.methods.rule.learning import KnownPage, learn_rule
from blogcrawl.extract.methods.rule.locate import confirmed_body
from blogcrawl.extract.methods.rule.sections import narrowed
from blogcrawl.extract.page.document import Document
from blogcrawl.extract.page.parsing import fragment
from tests.support.markup import PROSE, html_page
from tests.support.notebook import Note, other_theme, plain_theme, post_page


def example(number, theme=plain_theme):
    document = Document(post_page(Note.numbered(number), theme))
    return KnownPage(document, single.find_post(document))


def flat_theme(note):
    return (
        f"<h1>{note.title}</h1><p>Posted on {note.shown}</p>{note.html}<p>Filed: <a href=/x>x</a>"
    )


def test_learned_selectors_are_parsels_and_survive_storage():
    rule = learn_rule([example(number) for number in (1, 2, 3)])
    note = Note.numbered(9)
    page = Selector(post_page(note).body.decode())
    assert page.xpath(rule.title).xpath("string()").get() == note.title
    assert page.xpath(rule.published).xpath("string()").get() == note.shown
    assert page.xpath(rule.body).css("p::text").getall() == note.paragraphs
    assert Rule.from_dict(json.loads(json.dumps(rule.to_dict()))) == rule


def test_one_misread_example_is_outvoted():
    examples = [example(number) for number in (1, 2, 3)]
    examples[0].post.body = examples[0].document.root.xpath("//div[@class='top']")
    assert "k3" in learn_rule(examples).body


def test_pages_that_agree_on_nothing_give_no_rule():
    assert learn_rule([example(1), example(2, other_theme)]) is None


def test_a_body_without_a_container_loses_its_furniture_but_never_a_paragraph():
    examples = [example(number, flat_theme) for number in (1, 2, 3)]
    for found in examples:
        found.post.body = found.document.root.xpath("//div[@class='mid']/p")[1:-1]
    note = Note.numbered(9)
    note.paragraphs += ["A short fourth paragraph.", "And a fifth."]
    draft = learn_rule(examples).read_body(Document(post_page(note, flat_theme)))
    assert render(draft, note.path).text == note.text


def test_an_excerpt_shows_which_element_is_the_body():
    note = Note.numbered(4)
    document = Document(post_page(note))
    mistaken = Draft("structure", body=document.root.xpath("//div[@class='top']"))
    excerpt = Draft("feed", body=[fragment(f"{note.paragraphs[0][:90]}…")], truncated=True)
    assert render(confirmed_body(document, mistaken, excerpt), note.path).text == note.text


def test_a_summary_under_the_title_does_not_widen_the_body():
    summary = "A short account of what the tide did to the flats last spring."
    header = f"<header><h1>Tides</h1><p>{summary}</p></header>"
    document = html_page(f"<article>{header}<div id=b><p>{PROSE * 4}</p></div></article>")
    found = Draft("structure", body=document.root.findall(".//div"))
    listed = Draft("date", body=[fragment(summary)], truncated=True)
    assert confirmed_body(document, found, listed).body == found.body


def test_a_date_that_the_template_repeats_is_not_learned():
    examples = [
        example(number, lambda note: f"{plain_theme(note)}<p class=built>7 January 2025</p>")
        for number in (1, 2, 3)
    ]
    for found in examples[:2]:
        found.post.published, found.post.sources = "2025-01-07", {}
    assert "built" not in (learn_rule(examples).published or "")


def test_no_drop_is_learned_for_a_figure_or_a_heading_over_the_text():
    def theme(note):
        own = f"<h3 id=log>Changes</h3>{note.html}<figure class=wide><img src=/a.png></figure>"
        return f"<h1>{note.title}</h1><div class=text>{own}<div class=bar>Like this</div></div>"

    examples = [example(number, theme) for number in (1, 2, 3)]
    for found in examples:
        found.post.body = found.document.root.xpath("//div[@class='text']")
        found.post.excluded = {*found.document.root.xpath("//h3|//figure|//div[@class='bar']")}
    assert ["' bar '" in drop for drop in learn_rule(examples).drop] == [True]


def test_a_short_post_that_the_sidebar_quotes_is_no_part_of_the_template():
    notes = [f"The tide turned {word} this morning, long before we woke." for word in ("in", "out")]
    side = "".join(f"<p>{note}</p>" for note in notes)
    examples = []
    for note in notes:
        entry = f"<div class=entry><p>{note}</p><div>Posted in <a href=/n>Notes</a></div></div>"
        page = html_page(f"<main><h2>{note[:20]}</h2>{entry}</main><aside>{side}</aside>")
        examples.append(KnownPage(page, Draft("structure", body=page.root.findall(".//main"))))
    for note, found in zip(notes, narrowed(examples), strict=True):
        assert note in render(found.post, "").text


def test_a_plain_list_that_a_whole_feed_lacks_is_still_the_authors():
    added = "<ul><li>Ada: 3</li></ul><div class=likes>7 likes</div>"
    page = html_page(f"<div id=b><p>{PROSE * 2}</p>{added}</div>")
    found = Draft("structure", body=page.root.findall(".//*[@id='b']"))
    fed = Draft("feed", body=[fragment(f"<p>{PROSE * 2}</p>")])
    assert render(confirmed_body(page, found, fed), "").text.endswith("Ada: 3")
