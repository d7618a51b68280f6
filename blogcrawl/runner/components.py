"""The Scrapy components of the spider `blogs`. Other spiders keep Scrapy's own.

They go into the _BASE tables, so that a user's own tables add to them.
"""

from __future__ import annotations

from scrapy.settings import BaseSettings

from blogcrawl.errors import BlogcrawlError
from blogcrawl.net.archives.wayback import SLOTS as WAYBACK_SLOTS

_STOCK = "scrapy.downloadermiddlewares"
_OURS = "blogcrawl.middlewares"
_DOWNLOADER_MIDDLEWARES: dict[str, int | None] = {
    f"{_OURS}.archive.ArchiveMiddleware": 40,
    f"{_OURS}.guard.GuardMiddleware": 50,
    f"{_OURS}.cache.CacheMiddleware": 100,
    f"{_OURS}.robots.RobotsMiddleware": 200,
    f"{_STOCK}.httpauth.HttpAuthMiddleware": 300,
    f"{_STOCK}.downloadtimeout.DownloadTimeoutMiddleware": 350,
    f"{_STOCK}.defaultheaders.DefaultHeadersMiddleware": 400,
    f"{_OURS}.identity.IdentityMiddleware": 500,
    f"{_OURS}.retry.RetryMiddleware": 550,
    f"{_STOCK}.httpcompression.HttpCompressionMiddleware": 590,
    f"{_STOCK}.redirect.RedirectMiddleware": 600,  # for the requests of a user's components
    f"{_OURS}.proxy.ProxyMiddleware": 750,
    f"{_OURS}.cache.NotModifiedMiddleware": 900,
    # After any of the user's, which may still choose a proxy or answer by themselves.
    f"{_OURS}.guard.DnsGuardMiddleware": 10_000,
    f"{_OURS}.pacing.PacingMiddleware": 10_100,
    f"{_STOCK}.stats.DownloaderStats": 10_200,
}
# Whoever moves Scrapy's, or switches it off, means ours.
_STAND_INS = {
    f"{_STOCK}.retry.RetryMiddleware": f"{_OURS}.retry.RetryMiddleware",
    f"{_STOCK}.httpproxy.HttpProxyMiddleware": f"{_OURS}.proxy.ProxyMiddleware",
}
_SPIDER_MIDDLEWARES = {"scrapy.spidermiddlewares.referer.RefererMiddleware": 700}  # for redirects
_HANDLER = "blogcrawl.net.handler.CurlDownloadHandler"
_TWISTED_HANDLERS = "scrapy.core.downloader.handlers.http11."

# Below zero, so that a user's pipelines come after them and see only records.
_EXTRACTION = {"blogcrawl.pipelines.extraction.ExtractionPipeline": -40}
_PIPELINES = _EXTRACTION | {
    "blogcrawl.pipelines.cache.CachePipeline": -35,
    "blogcrawl.pipelines.hits.HitsPipeline": -30,
    "blogcrawl.pipelines.label.LabelPipeline": -20,
    "blogcrawl.pipelines.store.StorePipeline": -10,
}
_STOCK_REDIS_PIPELINE = "scrapy_redis.pipelines.RedisPipeline"
_REDIS_PIPELINE = "blogcrawl.pipelines.redis.RedisListPipeline"

_EXPORTERS = dict.fromkeys(
    ("jsonl", "jsonlines", "jl"), "blogcrawl.extensions.exporters.RecordLinesExporter"
) | {
    "csv": "blogcrawl.extensions.exporters.RecordCsvExporter",
    "xml": "blogcrawl.extensions.exporters.RecordXmlExporter",
}
# Slow to import, so they are left out unless their setting is on.
_OPTIONAL_EXTENSIONS = {
    "scrapy.extensions.telnet.TelnetConsole": "TELNETCONSOLE_ENABLED",
    "scrapy.extensions.remote_control.RemoteControl": "REMOTE_CONTROL_ENABLED",
}


def override(settings: BaseSettings, name: str, value: object) -> None:
    settings.set(name, value, settings.getpriority(name) or 0)


def install_for_pages(settings: BaseSettings) -> None:
    """What it takes to download pages and read them."""
    middlewares = dict(_DOWNLOADER_MIDDLEWARES)
    given = settings.getdict("DOWNLOADER_MIDDLEWARES")
    for stock in given.keys() & _STAND_INS.keys():
        middlewares[_STAND_INS[stock]] = given.pop(stock)
    override(settings, "DOWNLOADER_MIDDLEWARES", given)
    override(settings, "DOWNLOADER_MIDDLEWARES_BASE", middlewares)
    override(settings, "SPIDER_MIDDLEWARES_BASE", _SPIDER_MIDDLEWARES)
    override(settings, "ITEM_PIPELINES_BASE", _EXTRACTION)
    override(settings, "DOWNLOAD_SLOTS", WAYBACK_SLOTS | settings.getdict("DOWNLOAD_SLOTS"))
    # Not the _BASE table: without a Twisted reactor, Scrapy writes its own handler there.
    handlers = dict.fromkeys(("http", "https"), _HANDLER) | settings.getdict("DOWNLOAD_HANDLERS")
    settings.set("DOWNLOAD_HANDLERS", handlers, "cmdline")
    if all(handler == _HANDLER for handler in handlers.values()):
        # To know the errors of Scrapy's own handler, its retries would import it, which is slow.
        retried = settings.getlist("RETRY_EXCEPTIONS")
        ours = [error for error in retried if not str(error).startswith(_TWISTED_HANDLERS)]
        override(settings, "RETRY_EXCEPTIONS", ours)


def install_for_crawl(settings: BaseSettings) -> None:
    install_for_pages(settings)
    pipelines = settings.getdict("ITEM_PIPELINES")
    if pipelines.pop(_STOCK_REDIS_PIPELINE, None) is not None or settings["REDIS_ITEMS_KEY"]:
        if not settings["REDIS_URL"]:
            raise BlogcrawlError("delivering records to a Redis list needs REDIS_URL")
        override(settings, "ITEM_PIPELINES", pipelines | {_REDIS_PIPELINE: 1000})
    override(settings, "ITEM_PIPELINES_BASE", _PIPELINES)
    if not settings.getpriority("STATS_CLASS"):
        override(settings, "STATS_CLASS", "blogcrawl.extensions.stats.QuickStatsCollector")
    override(settings, "FEED_EXPORTERS_BASE", settings.getdict("FEED_EXPORTERS_BASE") | _EXPORTERS)
    extensions = settings.getdict("EXTENSIONS_BASE")
    extensions |= {
        extension: None
        for extension, switch in _OPTIONAL_EXTENSIONS.items()
        if not settings.getbool(switch)
    }
    extensions["scrapy.extensions.feedexport.FeedExporter"] = None
    extensions["blogcrawl.extensions.feed_export.CheckedFeedExporter"] = 0
    in_use = {name: order for name, order in extensions.items() if order is not None}
    override(settings, "EXTENSIONS_BASE", in_use)
