from blogcrawl.extract.page.comment_signs import (
    COMMENT_ANCHOR,
    COMMENT_PAGE,
    LABEL,
    LONGEST_LABEL,
    comment_count,
    comment_link,
    speaks_of_comments,
)

__all__ = [
    "COMMENT_ANCHOR",
    "COMMENT_PAGE",
    "LABEL",
    "LONGEST_LABEL",
    "comment_count",
    "comment_link",
    "speaks_of_comments",
]
