"""Small posts in a real store, for the tests of what reads one."""

from html import escape

from click.testing import CliRunner

from blogcrawl.cli import main
from blogcrawl.model import Post, Sentiment
from blogcrawl.store import Blog, Store
from blogcrawl.urls import host_of, page_key, post_id


def url_of(name):
    """`ada/soup` is a post of the blog ada.test."""
    blog, _, slug = name.partition("/")
    return f"http://{blog}.test/{slug}"


def name_of(post):
    url = post["url"] if isinstance(post, dict) else post.url
    return url.removeprefix("http://").replace(".test", "")


def make_post(name, text="Some words.", *, links=(), box=(), label=None, **fields):
    url, blog = url_of(name), name.partition("/")[0]
    usual = {
        "id": post_id(page_key(url)),
        "url": url,
        "blog": url_of(blog),
        "blog_title": blog.title(),
        "published": "2024-03-05",
        "language": "en",
        "method": "feed",
        "html": f"<p>{escape(text)}</p>",
        "links": [url_of(link) for link in links],
        "related_links": [url_of(link) for link in box],
        "sentiment": label and Sentiment(label, 0.9),
    }
    return Post(text=text, **usual | fields)


def put(folder, *posts):
    """Stores the posts, and their blogs as kept ones."""
    with Store.open(folder) as store:
        for post in posts:
            key = host_of(post.blog)
            if not store.sites.get(key):
                store.sites.put([Blog(key, post.blog, title=post.blog_title)])
            store.posts.put([post], key)
    return folder


def run(*arguments):
    """A command, in this process."""
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
