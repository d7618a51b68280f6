"""The Scrapy settings. They live in the package, so that an installed copy needs no checkout.

These suit any spider. The components that only `blogs` needs are in runner/components.py.
"""

import os

from blogcrawl.version import __version__

BLOGCRAWL_ALLOW_NETWORKS: list[str] = []
BLOGCRAWL_BROWSER = os.environ.get("BLOGCRAWL_BROWSER", "")
BLOGCRAWL_BROWSER_PAGES = 2
BLOGCRAWL_CACHE_MB = 4096
BLOGCRAWL_CONTACT = os.environ.get("BLOGCRAWL_CONTACT", "")
BLOGCRAWL_DATA = os.environ.get("BLOGCRAWL_DATA") or "blogcrawl-data"
BLOGCRAWL_JOB = ""
BLOGCRAWL_LEASE = 60
BLOGCRAWL_OFFLINE = False
BLOGCRAWL_PROCESSES = 0  # one for each core
BLOGCRAWL_REPORT = ""
BLOGCRAWL_WAYBACK_URL = os.environ.get("BLOGCRAWL_WAYBACK_URL") or "https://web.archive.org"
REDIS_URL = os.environ.get("BLOGCRAWL_REDIS_URL", "")  # keeps a password off the command line
REDIS_START_URLS_KEY = "%(name)s:start_urls"

BOT_NAME = "blogcrawl"
SPIDER_MODULES = ["blogcrawl.spiders"]
COMMANDS_MODULE = "blogcrawl.cli.scrapy_commands"
LOG_LEVEL = "WARNING"
LOG_FORMAT = "%(asctime)s %(levelname)s: %(message)s"
LOG_VERSIONS: list[str] = []
FEED_EXPORT_ENCODING = "utf-8"
FEED_EXPORTERS = {"ndjson": "blogcrawl.extensions.exporters.RecordLinesExporter"}

USER_AGENT = f"blogcrawl/{__version__}"
DEFAULT_REQUEST_HEADERS = {
    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
}
ROBOTSTXT_OBEY = True
COOKIES_ENABLED = False
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

CONCURRENT_REQUESTS = 256  # most of them are waiting for their host
CONCURRENT_REQUESTS_PER_DOMAIN = 1
DOWNLOAD_DELAY = 1.0
DOWNLOAD_DELAY_JITTER = 0.0
DOWNLOAD_TIMEOUT = 60
DOWNLOAD_MAXSIZE = 32 * 1024 * 1024
DOWNLOAD_VERIFY_CERTIFICATES = True
DNS_TIMEOUT = 20
REACTOR_THREADPOOL_MAXSIZE = 64  # DNS look-ups at a time
REDIRECT_MAX_TIMES = 10
RETRY_HTTP_CODES = [408, 425, 429, *range(500, 600)]
RETRY_GIVE_UP_LOG_LEVEL = "DEBUG"  # the summary counts the failures
