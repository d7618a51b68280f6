"""The keys of `Request.meta` by which the download side's parts talk to each other.

A request from a user's own component has none of them, and so bypasses the page cache.
"""

FRESH_SINCE = "fresh_since"  # a cached response confirmed at this epoch time or later will do
REVALIDATE = "revalidate"  # False: so will any cached page or permanent redirect
FETCHED = "fetched"  # when the response's body was first fetched
IS_LIVE = "is_live"  # it goes out even where an archive stands in for the web
IS_IMAGE = "is_image"
PAGES_ONLY = "pages_only"  # the body of an image, a video or a PDF is not read
CRAWL_DELAY = "crawl_delay"
PAUSE_AFTER_429 = "pause_after_429"  # seconds, where there is no Retry-After
CHECKED_ADDRESSES = "checked_addresses"  # the IP addresses that the guard allows for the host
SENT = "sent"  # the monotonic time at which the request really left

# Scrapy's own.
IGNORES_ROBOTS = "dont_obey_robotstxt"
IS_VERBATIM = "verbatim_url"
SLOT = "download_slot"
