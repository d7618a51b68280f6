"""Scrapy's statistics, at a tenth of the cost."""

from __future__ import annotations

from scrapy.statscollectors import MemoryStatsCollector


class QuickStatsCollector(MemoryStatsCollector):
    """Its parent raises and catches an exception at each attribute, to warn of an old argument."""

    __getattribute__ = object.__getattribute__
