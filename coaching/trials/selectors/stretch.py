"""A run of a member's days, as follow-ups and experiments read it."""

from datetime import date, timedelta
from typing import Any

import numpy as np
from django.db.models import QuerySet

from accounts.models import Member
from accounts.reads import read_dates, read_standing
from coaching.trials.models import Answer, Pause
from devices.daytable import Flags, Floats, day_table
from devices.selectors import counted_days, days_between
from devices.selectors.half_days import without_half_days
from insights.catalogue.contexts import WEEKEND_NIGHTS
from insights.catalogue.levers import Lever
from insights.catalogue.outcomes import BETTER, OUTCOMES
from insights.methods.rules.streams import outcome_stream
from insights.methods.trials.adherence import Adherence, adherence, levels, on_target


def pauses_during(member: Member, first: date, last: date) -> list[Pause]:
    return [pause for pause in _pauses(member) if pause.first <= last and first <= (pause.last or date.max)]


@read_standing
def _pauses(member: Member) -> QuerySet[Pause]:
    return member.pauses.all()


@read_dates
def answers_between(member: Member, first: date, last: date) -> QuerySet[Answer]:
    return member.adherence_answers.filter(date__range=(first, last))


def data_is_in(member: Member, outcomes: list[str], last: date, today: date, wait: int) -> bool:
    """The last night is over, and it has synced or has had `wait` days to."""
    ends = {name: last + timedelta(name in OUTCOMES and OUTCOMES[name].next_day) for name in outcomes}
    days = counted_days(member)
    return today > last and (
        (today - last).days > wait
        or all(days.filter(date__gte=end, values__has_key=name).exists() for name, end in ends.items())
    )


class Stretch:
    """Every date from `first` to `last`. Paused days count for nothing."""

    def __init__(self, member: Member, first: date, last: date) -> None:
        dates = [first + timedelta(n) for n in range((last - first).days + 1)]
        after = last + timedelta(1)
        rows = {row.date: row for row in without_half_days(member, days_between(member, first, after))}
        self._day_after = rows[after].values if after in rows else {}
        self.table = day_table(
            dates,
            [rows[day].values if day in rows else {} for day in dates],
            [rows[day].sources if day in rows else {} for day in dates],
        )
        self.weekend = np.isin(self.table.weekdays, WEEKEND_NIGHTS)  # of nights
        self.paused = np.zeros(len(dates), bool)
        for pause in pauses_during(member, first, last):
            self.paused |= self.between(pause.first, pause.last or last)
        self._answers = answers_between(member, first, last)

    def between(self, first: date = date.min, last: date = date.max) -> Flags:
        return (self.table.dates >= np.datetime64(first)) & (self.table.dates <= np.datetime64(last))

    def nights(self, outcome: str) -> Floats:
        """With better as positive. A feeling is on the row of the day that led to it."""
        values = outcome_stream(self.table, outcome, every_day=True)
        if OUTCOMES[outcome].next_day:
            values[-1:] = self._day_after.get(outcome, np.nan)
        return np.where(self.paused, np.nan, BETTER[outcome] * values)

    def by_one_device(self, outcome: str, days: Flags) -> Floats:
        """Only from the source that recorded most of `days`, since a new device is a new level."""
        nights, sources = self.nights(outcome), self.table.sources.get(outcome)
        if (
            sources is None
            or OUTCOMES[outcome].felt
            or not (used := sources[days & np.isfinite(nights)]).size
        ):
            return nights
        return np.where(sources == np.bincount(used).argmax(), nights, np.nan)

    def levels(self, lever: Lever) -> Floats:
        return np.where(self.paused, np.nan, levels(self.table, lever))

    def on_target(self, lever: Lever, target: float) -> Floats:
        said = {answer.date: answer.kept for answer in self._answers if answer.lever == lever.key}
        return on_target(self.table, lever, target, said)

    def adherence(self, lever: Lever, target: float, days: Flags) -> Adherence:
        return adherence(self.table, lever, self.on_target(lever, target), days & ~self.paused)

    def dots(self, outcome: str, nights: Floats, days: Flags) -> dict[str, Any]:
        """The known nights among `days`, to keep for a picture."""
        days = days & np.isfinite(nights)
        values = BETTER[outcome] * nights[days]
        felt_on = self.table.dates[days] + np.timedelta64(int(OUTCOMES[outcome].next_day), "D")
        return {"dates": felt_on.astype(str).tolist(), "values": values.tolist()}
