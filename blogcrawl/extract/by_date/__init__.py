"""The method `date`: the list of posts is the group of dates with the most text between them."""

from blogcrawl.extract.by_date.groups import candidates, find_posts

__all__ = ["candidates", "find_posts"]
