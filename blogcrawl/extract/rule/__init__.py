"""The method `rule`: selectors learned for one blog from a few of its pages."""

from blogcrawl.extract.rule.book import RuleBook
from blogcrawl.extract.rule.overrides import load_overrides
from blogcrawl.extract.rule.rule import Rule

__all__ = ["Rule", "RuleBook", "load_overrides"]
