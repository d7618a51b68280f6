"""A job's arguments and its result as JSON, so that another process can run it."""

from __future__ import annotations

from dataclasses import asdict, dataclass, fields, replace
from datetime import date
from typing import Any, Protocol, Self, TypeVar

from blogcrawl.extract.methods.rule import SharedRules
from blogcrawl.graph.topic import Topic
from blogcrawl.jobs.citations import Citation
from blogcrawl.jobs.harvest import harvest
from blogcrawl.jobs.scout import Findings, scout
from blogcrawl.jobs.steps import Failure, Harvested, Job, Lead, Limits, Memory
from blogcrawl.model import Record
from blogcrawl.runner.frames import post_fields, post_from

T = TypeVar("T")


class Order(Protocol[T]):
    def start(self, rules: SharedRules) -> Job[T]: ...

    def to_dict(self) -> Record: ...

    @classmethod
    def from_dict(cls, given: Record) -> Self: ...

    def result_to_dict(self, result: T) -> Record: ...

    def result_from_dict(self, given: Record) -> T: ...


@dataclass(frozen=True)
class ScoutOrder:
    lead: Lead
    memory: Memory
    is_seed: bool
    follow_links: bool
    topic: str | None

    def start(self, rules: SharedRules) -> Job[Findings]:
        return scout(
            self.lead,
            self.memory,
            is_seed=self.is_seed,
            follow_links=self.follow_links,
            book=rules,
            topic=Topic(self.topic) if self.topic else None,
        )

    def to_dict(self) -> Record:
        return vars(self) | {"lead": asdict(self.lead)}

    @classmethod
    def from_dict(cls, given: Record) -> Self:
        return replace(cls(**given), lead=Lead(**given["lead"]))

    def result_to_dict(self, result: Findings) -> Record:
        return _fields_of(result) | {"cited": {k: list(c) for k, c in result.cited.items()}}

    def result_from_dict(self, given: Record) -> Findings:
        cited = {key: Citation(*citation) for key, citation in given["cited"].items()}
        return replace(Findings(**given), cited=cited, failure=failure_from(given))


@dataclass(frozen=True)
class HarvestOrder:
    home: str
    limits: Limits
    memory: Memory
    feed: str | None
    former: Memory
    sitemaps: list[str]

    def start(self, rules: SharedRules) -> Job[Harvested]:
        return harvest(
            self.home, self.limits, self.memory, rules, self.feed, self.former, self.sitemaps
        )

    def to_dict(self) -> Record:
        since, today = self.limits.since, self.limits.today
        days = {"since": since and since.isoformat(), "today": today.isoformat()}
        return vars(self) | {"limits": asdict(self.limits) | days}

    @classmethod
    def from_dict(cls, given: Record) -> Self:
        limits = given["limits"]
        days: Any = {n: limits[n] and date.fromisoformat(limits[n]) for n in ("since", "today")}
        return replace(cls(**given), limits=Limits(**limits | days))

    def result_to_dict(self, result: Harvested) -> Record:
        return _fields_of(result) | {"pages": list(map(post_fields, result.pages))}

    def result_from_dict(self, given: Record) -> Harvested:
        pages = list(map(post_from, given["pages"]))
        return replace(Harvested(**given), pages=pages, failure=failure_from(given))


ORDERS: dict[str, type[Order[Any]]] = {"ScoutOrder": ScoutOrder, "HarvestOrder": HarvestOrder}


def failure_from(given: Record) -> Failure | None:
    return Failure(**given["failure"]) if given.get("failure") else None


def _fields_of(result: Findings | Harvested) -> Record:
    found = {each.name: getattr(result, each.name) for each in fields(result)}
    return found | {"failure": result.failure and asdict(result.failure)}
