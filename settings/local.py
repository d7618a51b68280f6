"""One machine. Add your own settings below; docs/crawling.md lists them."""

from blogcrawl.defaults import *  # noqa: F403
