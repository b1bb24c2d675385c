from dataclasses import dataclass
from datetime import date

from django.db.models import QuerySet

from accounts.models import Member, User
from accounts.selectors import kinds_shown
from devices import records
from devices.metrics import is_tag
from devices.models.measures import Asking, Measure
from devices.records import Record
from devices.selectors import DayRow, counted_days, counted_events, rows_of
from devices.sources import COACH
from insights.catalogue.contexts import WORK
from insights.catalogue.levers import LEVERS_BY_KEY
from insights.catalogue.measurements import MEASUREMENTS
from insights.catalogue.tags import is_upheaval

LATEST = 5  # values, or months, that are listed


@dataclass(frozen=True)
class MemberMeasure:
    measure: Measure
    asking: Asking | None
    latest: list[DayRow]  # newest first
    months: list[tuple[date, int, int]]  # of a yes or no: the month, its days of yes, and those answered
    entered: dict[date, float]  # by a coach


def measures_for(member: Member, coach: User) -> QuerySet[Measure]:
    """Those in use whose kind of data the member shares with this coach."""
    return Measure.objects.filter(retired_at=None, kind__in=list(kinds_shown(member=member, to=coach)))


def member_measures(member: Member, coach: User) -> list[MemberMeasure]:
    """What they are asked or have recorded comes first."""
    askings = {each.measure_id: each for each in member.askings.all()}
    rows = rows_of(counted_days(member), kinds_shown(member=member, to=coach))[::-1]
    found = [
        MemberMeasure(
            measure,
            askings.get(measure.pk),
            [row for row in rows if measure.name in row.values][:LATEST],
            _by_month(rows, measure.name) if measure.yes_no else [],
            _entered(member, measure.name),
        )
        for measure in measures_for(member, coach)
    ]
    return sorted(found, key=lambda each: not (each.asking or each.latest))


def tags_to_turn(member: Member, coach: User) -> dict[str, int]:
    """Each with its days of yes. Not those that Cairn's methods know, such as alcohol, shifts or illness."""
    days: dict[str, int] = {}
    for row in rows_of(counted_days(member), kinds_shown(member=member, to=coach)):
        for tag in filter(is_tag, row.values):
            days[tag] = days.get(tag, 0) + (row.values[tag] == 1)
    known = {WORK, *LEVERS_BY_KEY, *MEASUREMENTS}
    return {tag: days[tag] for tag in sorted(days) if tag not in known and not is_upheaval(tag)}


def _by_month(rows: list[DayRow], name: str) -> list[tuple[date, int, int]]:
    answers: dict[date, list[float]] = {}
    for row in rows:
        if name in row.values:
            answers.setdefault(row.date.replace(day=1), []).append(row.values[name])
    return [(month, given.count(1), len(given)) for month, given in answers.items()][:LATEST]


def _entered(member: Member, name: str) -> dict[date, float]:
    events = counted_events(member).filter(source=COACH, key__contains=f" {name} ", batch__listed=False)
    shown = events.exclude(date__in=member.exclusions.values("date")).order_by("-date")
    return {
        day: records.values_of(Record(COACH, key, day, data))[name]
        for key, day, data in shown.values_list("key", "date", "data")
    }
