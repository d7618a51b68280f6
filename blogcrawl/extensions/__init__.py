"""Scrapy's feed exports and statistics, fitted to a crawl."""
