"""Scouting one site: where its home is, whether it is a blog, and which sites it links to."""

from blogcrawl.jobs.scout.job import scout

__all__ = ["scout"]
