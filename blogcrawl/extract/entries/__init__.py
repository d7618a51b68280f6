"""Turns marks on a page into the entries of a listing. The methods `date` and `iepad` share it."""

from blogcrawl.extract.entries.candidates import Candidate, best_entries, judge
from blogcrawl.extract.entries.verdict import objection

__all__ = ["Candidate", "best_entries", "judge", "objection"]
