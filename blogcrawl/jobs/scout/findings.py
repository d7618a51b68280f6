"""What scouting found at a site, in the form that is remembered between runs."""

from __future__ import annotations

from dataclasses import asdict, dataclass, replace

from blogcrawl.jobs.leads import leads_in, site_key
from blogcrawl.jobs.steps import Memory, Scouted

VERSION = 1
MOST_LINKS = 2000  # sites that one blog can vouch for


@dataclass(frozen=True, slots=True)
class Findings:
    key: str
    home: str
    is_blog: bool
    title: str | None
    engine: str | None
    feed: str | None
    mark: str  # while the home page still gives this, its posts need not be read again
    cited: list[str]
    blogroll: list[str]

    @classmethod
    def recall(cls, memory: Memory) -> Findings | None:
        return cls(**memory["findings"]) if memory.get("version") == VERSION else None

    def with_links_of(self, before: Findings) -> Findings:
        """For a day on which some pages could not be read."""
        return replace(
            self,
            cited=list(dict.fromkeys(self.cited + before.cited)),
            blogroll=list(dict.fromkeys(self.blogroll + before.blogroll)),
        )

    def to_scouted(self) -> Scouted:
        rolled = leads_in(self.blogroll, self.key, are_homes=True)
        sites = {site_key(lead.url) for lead in rolled}
        cited = [lead for lead in leads_in(self.cited, self.key) if lead.key not in sites]
        links = rolled + cited if self.is_blog else []
        return Scouted(
            self.key,
            self.home,
            self.is_blog,
            reason=None if self.is_blog else "no dated posts of prose",
            title=self.title,
            engine=self.engine,
            feed=self.feed,
            links=links[:MOST_LINKS],
            memory={"version": VERSION, "findings": asdict(self)},
        )
