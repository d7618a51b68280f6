"""The root of the errors that a user is told about in one line."""


class BlogcrawlError(Exception):
    """Its message names the cause and, where there is one, the fix."""


class UnreadableError(BlogcrawlError):
    """A page or a feed gives no record. The message is a short reason, fit to be counted."""
