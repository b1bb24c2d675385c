"""The stored summaries of members' days, cut down to what each shares at this moment."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django.db.models import QuerySet

from accounts.kinds import Kind
from accounts.models import Member, User
from accounts.reads import read
from accounts.selectors import kinds_shown
from coaching.caseload.models import Summary
from devices.metrics import NIGHT_SHIFT, metric
from devices.own_measures import is_own, why_closed

VERSION = 5  # raise it when the summary changes, and the sweep makes every one afresh
# Departures are kept twice, so that those which allow for the cycle are gone the moment that it is withheld.
BY_PHASE = "departures_by_phase"
TRENDED = ("sleep_minutes", "in_bed_minutes", "hrv_ms", "weight_kg", "exercise_minutes", "steps")
TREND_DAYS = 14


@dataclass(frozen=True)
class Shared:
    """Each section is keyed by metric. Dates are ISO."""

    latest: dict[str, str]  # the last date with a value
    synced: dict[str, str]  # the same, leaving out what anyone typed
    trends: dict[str, list[float | None]]  # the days up to the latest
    departures: dict[str, dict[str, Any]]
    poor_sleep: dict[str, dict[str, Any]]
    changes: dict[str, dict[str, Any]]  # slow ones, over a year: so far only of weight

    @property
    def last_data(self) -> date | None:
        """A roster tags its days whether or not the member is still there."""
        dates = [day for name, day in self.latest.items() if name != NIGHT_SHIFT]
        return date.fromisoformat(max(dates)) if dates else None

    def leading(self, goals: Collection[str]) -> str | None:
        """Of the trends that they still record: a goal's, then one of the practice's own, then the usual."""
        own = sorted(name for name in self.trends if is_own(name) and not why_closed(name))
        names = [name for name in (*own, *TRENDED) if name in self.trends]
        last = {name: date.fromisoformat(self.latest[name]) for name in names}
        current = [name for name in names if max(last.values()) - last[name] < timedelta(TREND_DAYS)]
        return min(current, key=lambda name: name not in goals, default=None)


def summaries_for(coach: User, members: Mapping[int, Member]) -> dict[int, Shared]:
    stored = _stored(list(members))
    return {pk: _within(data, kinds_shown(member=members[pk], to=coach)) for pk, data in stored}


@read
def _stored(members: list[int]) -> QuerySet[Summary, Any]:
    return Summary.objects.filter(member__in=members, version=VERSION).values_list("member", "data")


def _within(data: dict[str, dict[str, Any]], kinds: Kind) -> Shared:
    by_phase = data.pop(BY_PHASE, None)
    if by_phase is not None and Kind.CYCLE in kinds:
        data["departures"] = by_phase
    shown = {name for name in data["latest"] if metric(name).needs in kinds}
    if all(part.keys() <= shown for part in data.values()):
        return Shared(**data)
    return Shared(**{title: {n: part[n] for n in part if n in shown} for title, part in data.items()})
