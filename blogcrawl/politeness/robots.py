"""What a site's robots.txt, or the lack of one, allows (RFC 9309)."""

from __future__ import annotations

from dataclasses import dataclass

from protego import Protego

from blogcrawl.jobs.steps import Failure
from blogcrawl.model import Resource

FORBIDDEN = Failure("forbidden by robots.txt")
MAX_BYTES = 512 * 1024


@dataclass(frozen=True, slots=True)
class RobotRules:
    agent: str
    parsed: Protego | None = None
    closed: Failure | None = None  # why nothing may be fetched for now

    @classmethod
    def from_answer(cls, answer: Resource | Failure, agent: str) -> RobotRules:
        if isinstance(answer, Resource):
            text = answer.body[:MAX_BYTES].decode("utf-8-sig", errors="replace")
            return cls(agent, Protego.parse(text))
        if answer.status is None:
            return cls(agent, closed=answer)
        if answer.temporary:
            reason = f"{answer.reason} for robots.txt"
            return cls(agent, closed=Failure(reason, temporary=True, status=answer.status))
        return cls(agent)

    def objection(self, url: str) -> Failure | None:
        if self.parsed and not self.parsed.can_fetch(url, self.agent):
            return FORBIDDEN
        return self.closed

    @property
    def crawl_delay(self) -> float:
        return (self.parsed.crawl_delay(self.agent) or 0.0) if self.parsed else 0.0
