"""Rules are learned, reused, checked and overridden in the course of a harvest."""

from blogcrawl.extract.methods.rule import SharedRules, load_overrides
from tests.support.notebook import HOME, Note, Notebook, frame, other_theme, plain_theme

PITCH = "If you liked this, you can have every new note sent to you by letter, free of charge."


def texts(blog):
    return [blog.post(note).text for note in blog.notes]


def test_each_of_two_templates_gets_its_rule(web):
    blog = Notebook(web, 20)
    blog.theme = lambda note: (plain_theme if note.number > 10 else other_theme)(note)
    result = blog.publish().harvest()
    assert texts(blog) == [note.text for note in blog.notes]
    assert {post.method for post in blog.posts} == {"rule"} and len(result.rules) == 2


def test_a_stored_rule_reads_the_next_post_and_a_new_theme_is_learned(blog):
    blog.harvest()
    blog.add(1).harvest()
    assert [post.method for post in blog.posts] == ["rule"]
    blog.theme = other_theme
    result = blog.add(4).harvest()
    assert [post.text for post in blog.posts] == [note.text for note in blog.notes[:4]]
    assert "q2" in result.rules[0]["body"]


def test_a_new_blog_tries_the_rules_of_blogs_with_its_template(blog, web):
    rules = blog.harvest().rules
    twin = Notebook(web, 2, "http://twin.test/").publish()
    twin.notes[1].title = "Changed, so that nothing can be learned"
    del web.routes[twin.notes[1].path]
    twin.rules = SharedRules(
        stored=lambda template: [r for r in rules if r["template"] == template]
    )
    twin.harvest()
    assert [post.method for post in twin.posts] == ["rule"]


def test_what_every_post_ends_with_is_removed_from_the_first_pages_too(blog):
    for note in blog.notes:
        note.extra = f"<p>{PITCH}</p>"
    blog.publish().harvest()
    assert texts(blog) == [note.text for note in blog.notes]


def test_a_sidebar_that_passes_for_text_is_known_by_the_other_pages(blog):
    def theme(note):
        return (
            f"<table><tr><td><font>{PITCH}<br><br>{PITCH}</font></td><td><table>"
            f"<tr><td><b>{note.title}</b></td><td>{note.shown}</td></tr>"
            f"<tr><td><font>{'<br><br>'.join(note.paragraphs)}</font></td></tr></table></table>"
        )

    blog.theme = theme
    blog.publish().harvest()
    assert texts(blog) == [note.text for note in blog.notes]


def test_what_a_series_repeats_is_its_authors(blog):
    for note in blog.notes:
        note.title = f"Release {note.number} is out"
        note.paragraphs.append(PITCH)
    blog.publish().harvest()
    assert texts(blog) == [note.text for note in blog.notes]


def test_a_second_part_that_the_rule_has_not_met_is_not_lost(blog):
    note, more = blog.notes[8], Note.numbered(88)
    page = blog.web.routes[note.path]
    blog.web[note.path] = page.replace(
        f"{note.html}</div>", f'{note.html}</div><div class="k9">{more.html}</div>'
    )
    blog.harvest()
    assert blog.post(note).text == f"{note.text}\n\n{more.text}"


def test_a_rule_does_not_take_a_comments_date_for_the_posts(blog):
    def theme(note):
        comment = (
            '<div id="comments"><div class="comment"><b class="comment-author">reader</b> '
            '<span class="when">20 December 2024</span><p>Thanks, this was a help.</p></div></div>'
        )
        return (
            f'<h1>{note.title}</h1><div class="k3">{note.html}</div>{comment * (note.number < 7)}'
            f'<p>Posted on <span class="when">{note.shown}</span></p>'
        )

    blog.theme = theme
    blog.publish().harvest()
    assert [blog.post(note).published for note in blog.notes] == [str(n.day) for n in blog.notes]


def test_a_list_of_stock_words_and_links_inside_the_body_is_dropped(blog):
    for note in blog.notes:
        note.extra = (
            f'<dl class="k7"><dt>Read so far:</dt><dd>{note.number} times</dd>'
            f'<dt>Address:</dt><dd><a href="{note.path}">{note.path}</a></dd></dl>'
        )
    blog.publish().harvest()
    assert texts(blog) == [note.text for note in blog.notes]


def test_the_blogs_name_is_not_the_title_of_a_post_without_one(blog):
    blog.feed = lambda note: f"{note.paragraphs[0][:80]} […]"
    blog.theme = lambda note: f'<h1>Notebook</h1><div class="k3">{note.html}</div>{note.shown}'
    for note in blog.notes[:8]:
        note.title = ""
    blog.publish().harvest()
    assert {blog.post(note).title for note in blog.notes[:8]} == {None}


def test_the_time_that_the_site_was_built_is_not_its_posts_date(blog):
    built = "<p>Published: 7 January 2025 22:41</p>"
    blog.theme = lambda n: (
        f'<h1>{n.title}</h1>{built}<div class="k3">{n.html}</div><i>{n.shown}</i>'
    )
    links = "".join(f'<li><a href="{note.path}">{note.title}</a></li>' for note in blog.notes)
    blog.publish().web[HOME] = frame(f"<ul>{links}</ul>")
    blog.harvest()
    assert [blog.post(note).published for note in blog.notes] == [str(n.day) for n in blog.notes]


def test_a_users_new_rule_beats_the_feed_and_the_learned_rule_on_stored_posts_too(blog):
    blog.feed = lambda note: note.html
    blog.publish().harvest()
    rules = '["notes.test"]\nbody = ".k3"\ntitle = ".top a::text"\ndrop = "p:first-child"'
    blog.rules = SharedRules(load_overrides(rules))
    blog.publish().harvest()
    assert texts(blog) == ["\n\n".join(note.paragraphs[1:]) for note in blog.notes]
    assert {post.title for post in blog.posts} == {"Notebook"}


def test_an_authors_signature_stays_though_every_post_has_it(blog):
    for note in blog.notes:
        note.extra = "<p>Love, Ada</p>"
    blog.publish().harvest()
    assert texts(blog) == [f"{note.text}\n\nLove, Ada" for note in blog.notes]


def test_a_plea_on_every_page_is_cut_also_where_tags_follow_it(blog):
    for note in blog.notes:
        note.extra = f"<p>{PITCH}</p>"
    for note in blog.notes[5:]:
        note.extra += f'<p>Topics: <a rel="tag" href="/t/{note.number}">walks</a></p>'
    blog.publish().harvest()
    assert texts(blog) == [note.text for note in blog.notes]


def test_words_that_recur_within_sentences_are_not_cut(blog):
    def theme(note):
        text = "<br><br>".join(note.paragraphs)
        return plain_theme(note).replace(note.html, f"As <i>The Book of Tides</i> says: {text}")

    blog.theme = theme
    blog.publish().harvest()
    assert all(text.startswith("As The Book of Tides says") for text in texts(blog))


def test_a_short_post_does_not_lose_to_a_motto_in_the_template(blog):
    for note in blog.notes:
        note.paragraphs = [f"Saw the {note.title.lower()} today."]
    blog.theme = lambda note: f"{plain_theme(note)}</div><div><div><p>{PITCH} {PITCH} {PITCH}</p>"
    blog.publish().harvest()
    assert texts(blog) == [note.text for note in blog.notes]
