"""Keep a small summary of each member's days, so that a list of members reads no days."""

from dataclasses import asdict, replace
from math import inf
from typing import Any

import numpy as np
from django.db.models import F, PositiveBigIntegerField, Q
from django.db.models.functions import Coalesce

from accounts.models import Member
from accounts.selectors import active_members
from accounts.sweeps import sweep
from coaching.caseload.models import Summary
from coaching.caseload.selectors.summaries import BY_PHASE, TREND_DAYS, TRENDED, VERSION, Shared
from coaching.good_nights.selectors import scheduled_nights
from coaching.questions.services import call_for_look
from coaching.weight.selectors import weight_change
from devices import bulk
from devices.daytable import DayTable
from devices.own_measures import is_own
from devices.selectors import counted_days, rows_of, table_of
from devices.selectors.cycle import with_phases
from devices.selectors.finished import last_finished
from devices.selectors.half_days import without_half_days
from devices.sources import BY_PEOPLE
from insights.methods.normal_range import Departure, departures
from insights.methods.poor_sleep import Pattern, lasting_poor_sleep
from insights.methods.weight import WEIGHT

Episodes = dict[str, tuple[str, str]]

DAYS = 120
TYPED = (*BY_PEOPLE, "spreadsheet")  # no device stands behind these, so none can fall silent
# Both only rise. The second also does for a change to today alone, which lists show and mining waits out.
CHANGES = F("revision") + Coalesce("ledger__days_version", 0, output_field=PositiveBigIntegerField())


def refresh_summaries(seconds: float = inf) -> None:
    """This needs no lease: the work is brief, and a summary of an older revision is simply owed again."""
    behind = Q(summary=None) | ~Q(summary__revision=CHANGES, summary__version=VERSION)
    owed = list(active_members().filter(behind).order_by("pk").values_list("pk", flat=True))
    loaded = (
        Member.objects.select_related("consent", "summary").defer("summary__data").annotate(changes=CHANGES)
    )
    members = (member for some in bulk.batches(owed) for member in loaded.filter(pk__in=some))
    sweep(members, lambda member: _refresh(member, member.changes), seconds=seconds)


def _refresh(member: Member, revision: int) -> None:
    call_for_look(member)
    days = counted_days(member)
    recent = days.filter(date__in=days.order_by("-date").values("date")[:DAYS])
    rows = rows_of(recent, member.analysed_kinds)
    finished = last_finished(member)
    table = table_of(without_half_days(member, [row for row in rows if row.date <= finished]))
    pattern = lasting_poor_sleep(_without_set_lengths(member, table))
    episodes: Episodes = member.summary.episodes if hasattr(member, "summary") else {}
    dated = [(str(row.date), row) for row in rows]
    change = weight_change(member) if any(WEIGHT in row.values for row in rows) else None
    summary = Shared(
        latest={name: day for day, row in dated for name in row.values},
        synced={name: day for day, row in dated for name, by in row.sources.items() if by not in TYPED},
        trends={name: _trend(table, name) for name in table.columns if name in TRENDED or is_own(name)},
        departures={run.metric: _signal(run.metric, run, table, episodes) for run in departures(table)},
        poor_sleep={pattern.mostly: _signal("poor_sleep", pattern, table, episodes)} if pattern else {},
        changes={WEIGHT: change} if change else {},
    )
    data = dict(vars(summary))
    if (phased := with_phases(table, member, member.analysed_kinds)).phases:
        runs = departures(phased)
        data[BY_PHASE] = {run.metric: _signal(f"{run.metric}_by_phase", run, table, episodes) for run in runs}
    fields = {"revision": revision, "version": VERSION, "data": data, "episodes": episodes}
    Summary.objects.bulk_create(
        [Summary(member=member, **fields)],
        update_conflicts=True,
        unique_fields=["member"],
        update_fields=list(fields),
    )


def _without_set_lengths(member: Member, table: DayTable) -> DayTable:
    """A night on a sleep schedule is short on purpose. It can still be broken, or slow to start."""
    scheduled = scheduled_nights(member, table)
    lengths = table.columns.keys() & {"sleep_minutes", "in_bed_minutes"}
    unknown = {name: np.where(scheduled, np.nan, table.columns[name]) for name in lengths}
    return replace(table, columns=table.columns | unknown)


def _signal(name: str, found: Departure | Pattern, table: DayTable, episodes: Episodes) -> dict[str, Any]:
    """What was found, with dates. While it overlaps what was found before, it keeps that episode's mark."""
    first, last = str(table.dates[found.first]), str(table.dates[found.last])
    began, ended = episodes.get(name, (first, last))
    episodes[name] = (began if first <= ended else first, last)
    return asdict(found) | {"first": first, "last": last, "mark": f"{name}:{episodes[name][0]}"}


def _trend(table: DayTable, name: str) -> list[float | None]:
    values = table.columns[name]
    end = np.flatnonzero(~np.isnan(values))[-1] + 1
    return [None if np.isnan(value) else float(value) for value in values[:end][-TREND_DAYS:]]
