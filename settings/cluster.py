"""One worker of a shared crawl: SCRAPY_PROJECT=cluster. See docs/cluster.md."""

import os

from blogcrawl import defaults
from blogcrawl.defaults import *  # noqa: F403

REDIS_URL = os.environ.get("REDIS_URL") or defaults.REDIS_URL
BLOGCRAWL_JOB = os.environ.get("BLOGCRAWL_JOB") or "default"
BLOGCRAWL_LEASE = os.environ.get("BLOGCRAWL_LEASE") or defaults.BLOGCRAWL_LEASE
