"""A post's comments: from its page, from further pages, and from comment feeds and APIs."""

from blogcrawl.extract.comments.section import CommentSection, find_comments
from blogcrawl.extract.comments.thread import Thread

__all__ = ["CommentSection", "Thread", "find_comments"]
