"""The method `feed`: RSS, Atom, JSON Feed and WordPress's REST API."""

from blogcrawl.extract.feed.discovery import feed_addresses
from blogcrawl.extract.feed.model import Feed
from blogcrawl.extract.feed.reading import is_feed, read_feed

__all__ = ["Feed", "feed_addresses", "is_feed", "read_feed"]
