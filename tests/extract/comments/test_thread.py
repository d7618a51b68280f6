import json

import pytest

from blogcrawl.errors import UnreadableError
from blogcrawl.extract.comments import CommentSection, Thread
from blogcrawl.model import Comment
from tests.support.markup import HOME, POST, atom, rss, served

FIRST = Comment("I saw the same birds last week.", "Bo", "2020-03-06")
ANSWER = Comment("They stay until the end of May.", "Ada", "2020-03-07", parent=0)
LATER = Comment("Which flats do you mean?", "Cy", "2020-03-09")


def item(number, comment, opening=""):
    return (
        f"<item><link>{POST}#comment-{number}</link><guid>{HOME}?p=1#comment-{number}</guid>"
        f"<dc:creator>{comment.author}</dc:creator><pubDate>{comment.published}</pubDate>"
        f"<content:encoded><![CDATA[{opening}<p>{comment.text}</p>]]></content:encoded></item>"
    )


def test_overlapping_pages_give_each_comment_once_and_oldest_first():
    thread = Thread()
    for page in ([LATER], [FIRST, ANSWER], [LATER]):
        thread.add_page(CommentSection(page))
    assert thread.comments() == [FIRST, ANSWER, LATER]


def test_a_comment_that_a_page_truly_has_twice_stays_twice():
    thread = Thread()
    thread.add_page(CommentSection([FIRST, FIRST]))
    assert thread.comments() == [FIRST, FIRST]


def test_a_wordpress_feed_gives_parents_and_no_pingbacks():
    note = f'<p>In reply to <a href="{POST}#comment-1">Bo</a>.</p>'
    pingback = item(3, Comment("[&#8230;] birds [&#8230;]", "A blog", "2020-03-08"))
    thread = Thread()
    assert thread.add_feed(served(rss(pingback + item(2, ANSWER, note) + item(1, FIRST)))) is None
    assert thread.comments() == [FIRST, ANSWER]


def test_a_blogger_reply_finds_its_parent_on_a_later_page():
    def page(number, comment, extra="", head=""):
        entry = (
            f"<entry><id>tag:blogger.com,1999:blog-9.post-{number}</id>{extra}"
            f"<author><name>{comment.author}</name></author><content>{comment.text}</content>"
            f"<published>{comment.published}</published><thr:in-reply-to ref='the-post'/></entry>"
        )
        return served(atom(entry, head), f"{HOME}feeds/5/comments/default")

    thread = Thread()
    related = "<link rel='related' href='http://www.blogger.com/feeds/9/5/comments/default/1'/>"
    following = thread.add_feed(
        page(2, ANSWER, related, "<link rel='next' href='?start-index=2'/>")
    )
    thread.add_feed(page(1, FIRST))
    assert following == f"{HOME}feeds/5/comments/default?start-index=2"
    assert thread.comments() == [FIRST, ANSWER]


def test_the_api_adds_the_parent_that_a_flat_page_lacks():
    records = [
        {
            "id": n,
            "parent": n - 1,
            "author_name": c.author,
            "date_gmt": "",
            "content": {"rendered": c.text},
        }
        for n, c in ((2, ANSWER), (1, FIRST))
    ]
    thread = Thread()
    thread.add_page(CommentSection([FIRST, Comment(ANSWER.text, "Ada", "2020-03-07")]))
    thread.add_feed(served(json.dumps(records)))
    assert thread.comments() == [FIRST, ANSWER]


def test_a_feed_of_posts_is_not_taken_for_comments():
    with pytest.raises(UnreadableError, match="not a feed of comments"):
        Thread().add_feed(served(rss(f"<item><link>{POST}</link></item>")))
