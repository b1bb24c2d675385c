"""A member's cycle. It is read whole, since a phase depends on days outside any window."""

from dataclasses import replace
from datetime import date
from typing import Any

from django.db.models import QuerySet

from accounts.kinds import Kind
from accounts.models import Member
from accounts.reads import read
from devices.cycle import CycleRecord, Phases
from devices.daytable import DayTable
from devices.metrics import CONTRACEPTION, PERIOD
from devices.models import Day
from devices.sources import OWN


@read
def _cycle_days(member: Member) -> QuerySet[Day, Any]:
    days = Day.objects.filter(member=member, values__has_any_keys=[PERIOD, CONTRACEPTION])
    return days.values_list("date", "values", "sources")


def cycle_record(member: Member) -> CycleRecord:
    if not (rows := _cycle_days(member)):
        return CycleRecord([], {}, {})
    excluded = set(member.exclusions.values_list("date", flat=True))
    # Excluding a day never brings back a phase that an answer on it has ruled out.
    answers = [(day, bool(values[CONTRACEPTION]), by) for day, values, by in rows if CONTRACEPTION in values]
    return CycleRecord(
        period_days=[day for day, values, _ in rows if values.get(PERIOD) and day not in excluded],
        contraception={day: answer for day, answer, _ in answers},
        own_contraception={day: answer for day, answer, by in answers if by[CONTRACEPTION] == OWN},
    )


def phases_within(member: Member, kinds: Kind, first: date, count: int) -> Phases | None:
    """Not even the member's own pages give a phase until they have chosen to have it analysed."""
    if Kind.CYCLE not in kinds or Kind.CYCLE not in member.analysed_kinds:
        return None
    return cycle_record(member).phases(first, count)


def with_phases(table: DayTable, member: Member, kinds: Kind) -> DayTable:
    if PERIOD not in table.columns:
        return table
    return replace(table, phases=phases_within(member, kinds, table.dates[0].item(), len(table)))
